"""One document in memory with a place for every kind of fault and harmless change."""

from support.trees import document, el, image, numbered_list, run, table, text
from tagcorpus.engine.model import Annotation, Content


def lines(strings, x, y, page=1):
    return Content(page, tuple(run(string, x, y - 12 * index, page) for index, string in enumerate(strings)))


def _columns():
    def paragraph(topic, x, y):
        wording = [
            f"The {topic} opens early in the day",
            f"and the {topic} closes at dusk,",
            f"so visit the {topic} soon.",
        ]
        return el("P", lines(wording, x, y))

    return el(
        "Sect",
        paragraph("harbour", 72, 660),
        paragraph("bakery", 72, 600),
        paragraph("museum", 330, 660),
        paragraph("chapel", 330, 600),
    )


def _fares():
    def row(y, page, role, *strings, **fields):
        cells = (el(role, el("P", text(s, 72 + 100 * c, y, page)), **fields) for c, s in enumerate(strings))
        return el("TR", *cells)

    head = el("THead", row(160, 2, "TH", "Ticket", "Single", "Return", Scope="Column"))
    body = el(
        "TBody",
        row(140, 2, "TD", "Adult", "4.50", "8.00"),
        row(120, 2, "TD", "Child", "2.25", "4.10"),
        row(700, 3, "TD", "Bicycle", "1.00", "1.75"),
        row(680, 3, "TD", "Van", "30.00", "55.00"),
    )
    return el(
        "Table",
        el("Caption", text("Table 1: Fares in summer", y=180, page=2)),
        head,
        body,
        Summary="One row for each ticket",
    )


def _nested_list():
    inner = numbered_list(["Cash is taken", "Cards are too"], x=100, y=386, page=2)

    def item(label, string, y, *more):
        return el("LI", el("Lbl", text(label, 72, y, 2)), el("LBody", text(string, 92, y, 2), *more))

    return el(
        "L",
        item("a.", "Buy a ticket", 400, inner),
        item("b.", "Find the gate", 350),
        item("c.", "Wait there", 336),
    )


def _contents(sights):
    def entry(string, y, **fields):
        return el("TOCI", el("P", text(string, y=y, page=3)), **fields)

    return el(
        "TOC",
        entry("Sights 1", 500, refs=(sights.uid,)),
        el("TOC", entry("Boarding 2", 486)),
        entry("Prices 2", 472),
    )


def specimen():
    link = Annotation(
        "Link", 1, 0, (72, 300, 160, 310), target="https://example.org/ferry", contents="All sailing times"
    )
    widget = Annotation(
        "Widget", 3, 0, (150, 400, 250, 412), field_name="name", field_type="Tx", accessible_name="Your name"
    )
    footers = [text(f"Ferry Guide, page {page}", y=30, page=page, artifact=True) for page in (1, 2, 3)]
    sights = el("H2", text("Sights", y=700, size=14))
    mathml = {"mathml": True, "mathml_file": "<math><mi>v</mi><mo>=</mo><mn>9</mn></math>"}
    return document(
        el("H1", text("Island Ferry Guide", y=740, size=20)),
        sights,
        _columns(),
        el("Figure", image((72, 400, 300, 540)), alt="A map of the three ferry routes"),
        el("Caption", text("Figure 1: The three routes", y=380)),
        el("P", text("Every crossing takes less than an hour in calm weather.", y=340)),
        el("P", el("Link", text("See the timetable", y=300), link)),
        el("P", text("Dogs travel free.", y=280), el("Span", text("Bon voyage", 170, 280), lang="fr")),
        el("Note", el("Lbl", text("1", y=100)), text("Except in storms.", 90, 100)),
        el("H2", text("Boarding", y=700, page=2, size=14)),
        el("P", text("The time of a crossing follows from its length.", y=670, page=2)),
        el("Formula", text("t = d / v", y=640, page=2), alt="t equals d over v"),
        el(
            "Formula",
            text("v = 9", y=620, page=2),
            el("Lbl", text("(2)", 200, 620, 2)),
            alt="the speed equals nine",
            **mathml,
        ),
        el("BlockQuote", text("A fine little boat, and never late.", y=600, page=2)),
        _nested_list(),
        el("H2", text("Prices", y=220, page=2, size=14)),
        _fares(),
        el("P", text("Prices hold until the autumn.", y=640, page=3)),
        table([["Day", "Boats"], ["Monday", "6"], ["Sunday", "2"]], y=600, page=3),
        _contents(sights),
        el("P", text("Your name:", y=400, page=3), el("Form", widget)),
        outside=footers,
    )
