"""Draft a portable spec from one layout of a document, and try it on other layouts, whole and with faults.

    python benchmarks/portable_drafts.py --documents 2 --places 2

Each seeded document is laid out by WeasyPrint and by Typst, on three papers with their own margins and fonts.
"""

import argparse
import time
from collections import Counter
from random import Random

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import load_spec_text

LAYOUTS = [(595, 842, 60, 10), (612, 792, 100, 12), (360, 520, 30, 11)]
"""Width, height, margin and font size, in points."""
HTML_FONTS = ["Liberation Sans", "Liberation Serif", "DejaVu Sans"]
TYPST_FONTS = ["Libertinus Serif", "New Computer Modern", "Libertinus Serif"]
_WORDS = (
    "harbour ferry ticket berth anchor cargo island morning crossing passenger timetable weather signal office "
    "pilot channel mooring bicycle luggage season winter northern quay lantern visitors arrive before after with "
    "the and from every uncharacteristically well-known"
)
_SVG = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'><circle cx='5' cy='5' r='{}'/></svg>"


class Content:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def words(self, low: int, high: int) -> str:
        return " ".join(self.random.choices(_WORDS.split(), k=self.random.randint(low, high))).capitalize()

    def prose(self) -> str:
        return " ".join(self.words(6, 16) + "." for _ in range(self.random.randint(2, 5)))

    def rows(self) -> list[list[str]]:
        count, price = self.random.choice([3, 8, 28]), self.random.uniform
        return [[self.words(1, 3), str(number), f"€{price(1, 900):.2f}"] for number in range(1, count + 1)]

    def items(self) -> list[str]:
        return [self.words(3, 18) for _ in range(self.random.choice([3, 7]))]


def as_html(seed: int, layout: int) -> str:
    content, (width, height, margin, size) = Content(seed), LAYOUTS[layout]
    body = ["<h1>Harbour guide</h1>"]
    for number in range(1, 4):
        rows = "".join(f"<tr><td>{'<td>'.join(row)}" for row in content.rows())
        items, inner = ("".join(f"<li>{item}" for item in content.items()) for _ in range(2))
        body += [
            f"<h2 id=s{number}>{content.words(2, 6)}</h2><p>{content.prose()}<p>{content.prose()}",
            f"<p>See <a href='https://example.org/{number}'>{content.words(2, 5)}</a> and <a href=#s1>the start</a>.",
            f"<ol>{items}<ul>{inner}</ul></ol><h3>{content.words(2, 4)}</h3>",
            f"<table><caption>Table {number}: {content.words(2, 4)}</caption>",
            f"<thead><tr><th>Item<th>Count<th>Cost<tbody>{rows}</table><p>{content.prose()}",
            f'<img width=50 alt="{content.words(3, 5)}" src="data:image/svg+xml,{_SVG.format(number)}">',
            f"<p>{content.prose()}",
        ]
    style = (
        f"@page {{ size: {width}pt {height}pt; margin: {margin}pt; @bottom-center {{ content: counter(page) }} }}"
        f"body {{ font: {size}pt '{HTML_FONTS[layout]}' }} td, th {{ padding: 2pt 10pt }}"
    )
    return (
        f"<html lang=en><meta charset=utf-8><title>Harbour guide</title><style>{style}</style>{''.join(body)}"
    )


def as_typst(seed: int, layout: int) -> str:
    content, (width, height, margin, size) = Content(seed), LAYOUTS[layout]
    lines = [
        '#set document(title: "Harbour guide", date: none)',
        f'#set page(width: {width}pt, height: {height}pt, margin: {margin}pt, numbering: "1")',
        f'#set text(font: "{TYPST_FONTS[layout]}", size: {size}pt, lang: "en")',
        "#set par(justify: true)",
        "#show figure.where(kind: table): set block(breakable: true)",
        "= Harbour guide <start>\n#outline(title: none)",
    ]
    for number in range(1, 4):
        cells = ", ".join(f"[{cell}]" for row in content.rows() for cell in row)
        table = f"table(columns: 3, table.header([Item], [Count], [Cost]), {cells})"
        image = f'image(bytes("{_SVG.format(number)}"), width: 40pt, alt: "{content.words(3, 5)}")'
        lines += [
            f"== {content.words(2, 6)}\n{content.prose()}#footnote[{content.words(5, 9)}.]\n\n{content.prose()}\n",
            f'See #link("https://example.org/{number}")[{content.words(2, 5)}] and #link(<start>)[the start].\n',
            *(f"+ {item}" for item in content.items()),
            *(f"  - {item}" for item in content.items()),
            f"\n=== {content.words(2, 4)}\n#figure({table}, caption: [{content.words(2, 4)}])\n\n{content.prose()}\n",
            f"#figure({image}, caption: [{content.words(2, 4)}])\n",
            f'#math.equation(block: true, alt: "x equals {number}", $x = {number}$)\n',
            f'{content.prose()} #text(lang: "de")[Gute Reise und auf Wiedersehen.]\n',
        ]
    return "\n".join(lines)


def rendered(producer: str, seed: int, layout: int) -> bytes:
    if producer == "typst":
        import typst

        return bytes(typst.compile(as_typst(seed, layout).encode(), ignore_system_fonts=True))
    import weasyprint

    return bytes(weasyprint.HTML(string=as_html(seed, layout)).write_pdf(pdf_variant="pdf/ua-1"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=2, help="for each producer")
    parser.add_argument("--places", type=int, default=2, help="mutants of each kind in each reflowed copy")
    parser.add_argument("--seed", type=int, default=0, help="of the first document")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    for seed in range(options.seed, options.seed + options.documents):
        for producer in ("weasyprint", "typst"):
            copies = [read_document(rendered(producer, seed, layout)) for layout in range(len(LAYOUTS))]
            source = copies.pop(seed % len(copies))
            for strict in (False, True):
                depth = "strict" if strict else "default"
                spec = load_spec_text(draft_spec(source, strict=strict, portable=True).text, "draft")
                for copy in copies:
                    name = f"{producer} {seed}, {depth}, {len(source.pages)} to {len(copy.pages)} pages"
                    alarms = evaluate(copy, spec).failures
                    totals.update({f"{depth} copies": 1, f"{depth} copies that pass": not alarms})
                    for alarm in alarms:
                        print(f"ALARM {name}: {alarm.id}: {alarm.reason}")
                    for kind in FAULTS.values() if strict and not alarms else ():
                        for mutant in kind.mutants(copy.view(), seed=seed, places=options.places):
                            caught = not evaluate(mutant.document, spec).passed
                            totals.update({"faults": 1, "faults caught": caught})
                            if not caught:
                                print(f"SURVIVED {name}: {mutant.kind}: {mutant.message}")
    print(*(f"{name}: {count}" for name, count in totals.items()), sep="\n")
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
