"""Which fault it is when an assertion fails, as far as its selectors tell; and where missing elements should be."""

from tagcorpus.engine.analysis.fields import fields_of
from tagcorpus.engine.analysis.links import stray_annotations
from tagcorpus.engine.faults import Place
from tagcorpus.engine.model import Marking, View, roles
from tagcorpus.engine.selectors.reasoning import possible_roles
from tagcorpus.grammar.syntax import Attribute, Selector

ANY_FAILURE = "assertion_failed"

_THINGS = {
    "H": "heading",
    "Table": "table",
    "TR": "table_row",
    "L": "list",
    "LI": "list_item",
    "TOCI": "toc_entry",
    "Figure": "figure",
    "Formula": "formula",
    "Link": "link",
    "Form": "field",
}
_LACKS = {
    ("Figure", "[alt]"): "figure_without_alt",
    ("Formula", "[alt]"): "formula_without_alt",
    ("Table", ":has(TH)"): "table_without_th",
    ("Table", "[regular]"): "table_ragged_rows",
    ("TD", "[header]"): "cell_headers_wrong",
    ("L", "[numbering]"): "list_numbering",
    ("Link", "[href]"): "link_broken",
}


def _role(selector: Selector) -> str | None:
    found = {
        "H" if roles.is_heading(role) else role
        for chain in selector.chains
        for role in possible_roles(chain.compounds[-1])
    }
    return found.pop() if len(found) == 1 else None


def _thing(selector: Selector) -> str | None:
    """What it matches, if it only says which ones and not what they must be like."""
    tests = (each for chain in selector.chains for each in chain.compounds[-1].filters)
    only_names = all(each.name.text in ("text", "page", "heading") for each in tests)
    return _THINGS.get(_role(selector) or "") if only_names else None


def code_of_too_few(selector: Selector) -> str:
    return f"{thing}_missing" if (thing := _thing(selector)) else ANY_FAILURE


def code_of_too_many(selector: Selector) -> str:
    if thing := _thing(selector):
        return f"{thing}_extra"
    last = selector.chains[0].compounds[-1].filters[-1:]
    lacked = "".join(
        str(each.argument) for each in last if not isinstance(each, Attribute) and each.name.text == "not"
    )
    return code_of_lack(selector, lacked)


def code_of_lack(selector: Selector, lacked: Selector | str) -> str:
    return _LACKS.get((_role(selector) or "", str(lacked)), ANY_FAILURE)


def untagged_places(selector: Selector, view: View) -> list[Place]:
    """What the pages have that would be an element of its role if it were tagged."""
    role = _role(selector) if all(len(chain.compounds) == 1 for chain in selector.chains) else None
    if role in ("Form", "Link"):
        widgets = [field.widget for field in fields_of(view) if field.form is None]
        spots = [(each.page, each.box) for each in (widgets if role == "Form" else stray_annotations(view))]
    elif role == "Figure":
        contents = (
            each
            for page in view.document.pages
            for each in page.contents
            if view.marking(each) is not Marking.TAGGED
        )
        spots = [
            (each.page, each.visible)
            for content in contents
            for each in content.graphics
            if each.kind == "image"
        ]
    else:
        return []
    return [Place(page, box, expected=True) for page, box in spots if box]
