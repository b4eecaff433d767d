"""From a tag as it is written to a standard role, through the RoleMap or PDF 2.0 namespaces."""

from typing import Any, NamedTuple

from tagcorpus.engine.model.document import QualifiedTag
from tagcorpus.engine.model.roles import (
    MATHML_NAMESPACE,
    PDF_1_NAMESPACE,
    PDF_2_NAMESPACE,
    is_standard,
    is_standard_in,
)
from tagcorpus.engine.readers.pdf import objects

_STANDARD_NAMESPACES = (None, PDF_1_NAMESPACE, PDF_2_NAMESPACE)


class Resolved(NamedTuple):
    """As in `Element`."""

    tag: str
    role: str
    namespace: str | None
    role_namespace: str | None
    unmapped: bool


class RoleResolver:
    def __init__(self, role_map: Any, namespaces: Any) -> None:
        self.steps: dict[QualifiedTag, QualifiedTag] = {}
        self._learned: set[int | str] = set()
        self._ends: dict[QualifiedTag, QualifiedTag | None] = {}
        self._learn(self._add_steps(None, role_map) + objects.items(namespaces))

    def resolve(self, tag: str, namespace: Any) -> Resolved:
        self._learn([namespace])
        start = QualifiedTag(tag, _uri(namespace))
        end = self._follow(start)
        if end is None:
            private = is_standard(tag) and start.namespace not in _STANDARD_NAMESPACES
            return Resolved(
                tag, f"{{{start.namespace}}}{tag}" if private else tag, start.namespace, start.namespace, True
            )
        mapped = end.namespace == MATHML_NAMESPACE or is_standard_in(*end)
        return Resolved(tag, end.tag, start.namespace, end.namespace, not mapped)

    def _learn(self, namespaces: list[Any]) -> None:
        while namespaces:
            namespace = namespaces.pop()
            uri = _uri(namespace)
            if uri is not None and (key := objects.object_number(namespace) or uri) not in self._learned:
                self._learned.add(key)
                namespaces += self._add_steps(uri, namespace.get("/RoleMapNS"))

    def _add_steps(self, uri: str | None, mapping: Any) -> list[Any]:
        """Returns the namespaces that the steps lead into."""
        reached: list[Any] = []
        for key, value in objects.named_entries(mapping).items():
            name, namespace, *_ = [*objects.items(value), None, None]
            if (target := objects.name(name)) is not None:
                self.steps[QualifiedTag(key[1:], uri)] = QualifiedTag(target, _uri(namespace))
                reached.append(namespace)
        return reached

    def _step(self, name: QualifiedTag) -> QualifiedTag | None:
        if name in self.steps or name.namespace not in _STANDARD_NAMESPACES or is_standard_in(*name):
            return self.steps.get(name)
        return self.steps.get(QualifiedTag(name.tag))

    def _follow(self, start: QualifiedTag) -> QualifiedTag | None:
        """Where the mapping leads. A standard tag is remapped too, if that leads to a standard role."""
        if start.namespace == MATHML_NAMESPACE:
            return start
        chain: dict[QualifiedTag, None] = {}
        name = self._step(start)
        while name is not None and name not in self._ends and name not in chain:
            if name.namespace == MATHML_NAMESPACE or is_standard_in(*name):
                self._ends[name] = name
            else:
                chain[name] = None
                name = self._step(name)
        end = self._ends.get(name) if name else None
        for passed in reversed(chain):
            end = self._ends[passed] = end or _of_other_version(passed)
        return end or _of_other_version(start)


def _of_other_version(name: QualifiedTag) -> QualifiedTag | None:
    """A name that only the other version of PDF defines is taken at its word, where it leads nowhere."""
    return name if is_standard(name.tag) and name.namespace in _STANDARD_NAMESPACES else None


def _uri(namespace: Any) -> str | None:
    return objects.text(objects.entries(namespace).get("/NS"))
