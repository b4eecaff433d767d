"""Seeded random selectors and trees."""

from dataclasses import replace

from bs4 import BeautifulSoup

from support.trees import document, el, text
from tagcorpus.engine.model import Element

# Roles that normalisation leaves alone wherever they stand, so that the tree is the same for a CSS engine.
ROLES = ["P", "H1", "H2", "BlockQuote", "Note", "Caption"]
WORDS = ["quay", "quayside", "side", "pier"]
PLAIN = ["first-child", "last-child", "only-child", "first-of-type", "last-of-type", "only-of-type", "empty"]
NTH = ["nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type"]
FORMULAS = ["1", "2", "3", "odd", "even", "2n+1", "-n+2", "n+2", "3n - 1"]


def random_selector(rng, depth=2, relative=False):
    return ", ".join(_chain(rng, depth, relative) for _ in range(rng.choice([1, 1, 1, 2])))


def _chain(rng, depth, relative):
    chain = rng.choice(["", "> ", "+ ", "~ "]) if relative else ""
    chain += _compound(rng, depth)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        chain += rng.choice([" ", " ", " > ", ">", " + ", " ~ "]) + _compound(rng, depth)
    return chain


def _compound(rng, depth):
    filters = "".join(_filter(rng, depth) for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
    return rng.choice([*ROLES, "*", "*", "" if filters else "*"]) + filters


def _filter(rng, depth):
    kind = rng.randrange(6 if depth else 3)
    if kind == 0:
        return f":{rng.choice(PLAIN)}"
    if kind == 1:
        return f":{rng.choice(NTH)}({rng.choice(FORMULAS)})"
    if kind == 2:
        return rng.choice(["[id]", f'[id{rng.choice(["=", "^=", "$=", "*=", "!="])}"{rng.choice(WORDS)}"]'])
    name = ("has", "not", "is")[kind - 3]
    return f":{name}({random_selector(rng, depth - 1, relative=name == 'has')})"


def random_assertion(rng, depth=2, scoped=False):
    """`scoped` lets it speak of the match of an `each`."""

    def selector():
        plain = random_selector(rng, depth=rng.choice([0, 0, 1]))
        if not scoped or rng.random() < 0.2:
            return plain
        step, part = rng.choice([" ", " > ", " + ", " ~ "]), _compound(rng, 0)
        this = f"[id{rng.choice(['=', '^=', '$=', '*=', '!='])}${{this.id}}]"
        forms = [f":scope{step}{plain}", f"{plain}{step}:scope", f"{part}:scope", f"{part}:has({step}:scope)"]
        return rng.choice([*forms, f"{part}:not(:scope)", f"{plain}{this}", f"{part}{this}{step}{plain}"])

    def inner(scoped=scoped):
        return random_assertion(rng, depth - 1, scoped)

    forms = [
        lambda: f"exists {selector()}",
        lambda: f"no {selector()}",
        lambda: f"count({selector()}) {rng.choice(['==', '!=', '<', '<=', '>', '>='])} {rng.randrange(4)}",
        lambda: f"count({selector()}) {rng.choice(['==', '<', '>='])} count({selector()})",
        lambda: f"every {selector()} is {selector()}",
        lambda: f"{selector()} before {selector()}",
        lambda: f"unique {selector()} by id",
        lambda: f"not ({inner()})",
        lambda: f"({inner()}) and ({inner()})",
        lambda: f"({inner()}) or ({inner()})",
        lambda: f"if {inner()} then {inner()}",
        *[lambda: f"each {selector()} satisfies {inner(True)}"] * 5,
    ]
    return rng.choice(forms if depth else forms[:7])()


def as_soup(source):
    soup = BeautifulSoup("<top/>", "xml")

    def add(parent, element):
        for kid in element.kids:
            if isinstance(kid, Element):
                tag = soup.new_tag(kid.role, uid=str(kid.uid), **({"id": kid.id} if kid.id else {}))
                parent.append(tag)
                add(tag, kid)
            else:
                parent.append(kid.painted)

    # The top elements stand right in the document, so no ancestor of theirs can match.
    soup.clear()
    add(soup, source.root.kids[0])
    return soup


def random_tree(rng, depth=3):
    def element(depth):
        kids = [element(depth - 1) for _ in range(rng.randrange(4) if depth else 0)]
        words = [rng.choice(WORDS)] if rng.random() < 0.6 else []
        return el(rng.choice(ROLES), *words, *kids, id=rng.choice([None, *WORDS]))

    return document(*(element(depth) for _ in range(rng.randint(2, 5))))


def with_wrappers(rng, source):
    """The same document with wrappers around random stretches of siblings, at every depth."""

    def wrap(element):
        kids = [wrap(kid) if isinstance(kid, Element) else kid for kid in element.kids]
        for _ in range(rng.randrange(3)):
            start = rng.randint(0, len(kids))
            end = rng.randint(start, len(kids))
            kids[start:end] = [el(rng.choice(["Sect", "Div", "Span", "NonStruct", "Part"]), *kids[start:end])]
        return replace(element, kids=tuple(kids))

    return replace(source, root=wrap(source.root))


def berths(count):
    def section(n):
        page = n // 50 + 1
        cell = el("TD", text(f"{n}.50", page=page))
        rows = el("TR", el("TH", text("Cost", page=page))), el("TR", cell)
        return (
            el("H2", text(f"Berth {n}", page=page)),
            el("P", text(f"Berth {n} is free: Berth {n}")),
            el("Table", *rows),
        )

    return document(*(part for n in range(count) for part in section(n)))


LINEAR_ASSERTIONS = [
    "unique H2 by text",
    "each Table satisfies count(:scope TH) == 1 and exists :scope > TR",
    "each H2 satisfies exists P[text^=${this.text}]",
    "each H2 satisfies exists P[text$=${this.text}] and exists P[text*=${this.text}]",
    "each H2 satisfies count(H2[text=${this.text}]) == 1",
    "each H2 satisfies no H2[text==${this.text}]:not(:scope)",
    "each H2 satisfies exists :scope + P and exists :scope ~ Table",
    "each TD satisfies exists Table :scope and every :scope is [header=Cost]",
    "each H2 satisfies exists Table[page=${this.page}]",
]
