"""Seeded random selectors and trees."""

from dataclasses import replace

from support.trees import document, el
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
    text = rng.choice(["", "> ", "+ ", "~ "]) if relative else ""
    text += _compound(rng, depth)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        text += rng.choice([" ", " ", " > ", ">", " + ", " ~ "]) + _compound(rng, depth)
    return text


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


def random_tree(rng):
    def element(depth):
        kids = [element(depth - 1) for _ in range(rng.randrange(4) if depth else 0)]
        words = [rng.choice(WORDS)] if rng.random() < 0.6 else []
        return el(rng.choice(ROLES), *words, *kids, id=rng.choice([None, *WORDS]))

    return document(*(element(3) for _ in range(rng.randint(2, 5))))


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
