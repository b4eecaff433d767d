"""The elements as they are written, for rules that the normalised tree would hide."""

from collections.abc import Sequence

from tagcorpus.engine.model import Annotation, Content, Element, Node, Passage, View
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS

Kid = Element | Content | Annotation


def all_elements(view: View) -> list[Element]:
    """In tree order, the root first."""
    return list(view.root.element.elements())


def elements_by_uid(view: View) -> dict[int, Element]:
    return {element.uid: element for element in view.derived(all_elements)}


def kids_through_wrappers(element: Element) -> Sequence[Kid]:
    """Its kids, with each wrapper that holds anything replaced by what it holds."""
    for kid in element.kids:
        if isinstance(kid, Element) and kid.role in DEFAULT_WRAPPERS:
            break
    else:
        return element.kids
    found, pending = [], list(element.kids[::-1])
    while pending:
        kid = pending.pop()
        if isinstance(kid, Element) and kid.role in DEFAULT_WRAPPERS and kid.kids:
            pending += kid.kids[::-1]
        else:
            found.append(kid)
    return found


def families(view: View) -> dict[Element, Sequence[Kid]]:
    """The root and each element that is no wrapper, with its kids through wrappers."""
    elements = view.derived(all_elements)
    return {each: kids_through_wrappers(each) for each in elements if each.role not in DEFAULT_WRAPPERS}


def nodes_by_element(view: View) -> dict[Element, Node]:
    return {node.element: node for node in view.nodes}


def passage_of(view: View, element: Element) -> Passage:
    """An element's node or, if it is see-through or hidden, the pieces that it holds."""
    node = view.derived(nodes_by_element).get(element)
    return node or Passage([view.claims[each] for each in element.contents() if each in view.claims])
