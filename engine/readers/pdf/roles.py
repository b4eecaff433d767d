"""From a tag as it is written to a standard role, through the RoleMap or PDF 2.0 namespaces."""

from typing import Any

from tagcorpus.engine.model.roles import is_standard
from tagcorpus.engine.readers.pdf import objects

_STANDARD_NAMESPACES = ("http://iso.org/pdf/ssn", "http://iso.org/pdf2/ssn")
_MATHML = "http://www.w3.org/1998/Math/MathML"


class RoleResolver:
    def __init__(self, role_map: Any) -> None:
        self._role_map = objects.named_entries(role_map)
        self._namespaces: dict[int, tuple[str | None, objects.Entries]] = {}
        self._resolved: dict[tuple[str, int], tuple[str | None, bool]] = {}

    def resolve(self, tag: str, namespace: Any) -> tuple[str, bool]:
        """The role, and whether it is MathML. A standard name is remapped too, if that leads to a standard role."""
        chain: dict[tuple[str, int], bool] = {}
        name: str | None = tag
        found: tuple[str | None, bool] = (None, False)
        while name is not None:
            key = name, -1 if namespace is None else objects.object_number(namespace)
            if key in self._resolved or key in chain:
                found = self._resolved.get(key, found)
                break
            uri, mapping = self._namespace(namespace)
            if uri == _MATHML:
                found = name, True
                break
            chain[key] = is_standard(name)
            if (
                chain[key]
                and namespace is not None
                and uri in _STANDARD_NAMESPACES
                and "/" + name not in mapping
            ):
                break
            mapped = mapping.get("/" + name)
            if mapped is None and not chain[key]:
                mapped = self._role_map.get("/" + name)
            target = [*objects.items(mapped), None, None]
            name, namespace = objects.name(target[0]), target[1]
            if name is not None and namespace is None and is_standard(name) and key[1] < 0:
                # In the RoleMap, a chain ends at the first standard role that it reaches.
                found = name, False
                break
        for key, standard in reversed(chain.items()):
            if found[0] is None and standard:
                found = key[0], False
            if key[1]:
                self._resolved[key] = found
        return found[0] or tag, found[1]

    def _namespace(self, namespace: Any) -> tuple[str | None, objects.Entries]:
        if namespace is None:
            return None, self._role_map
        key = objects.object_number(namespace)
        if not key or key not in self._namespaces:
            found = objects.entries(namespace)
            uri = objects.text(found.get("/NS"))
            default = self._role_map if uri == _STANDARD_NAMESPACES[0] else {}
            self._namespaces[key] = uri, objects.named_entries(found.get("/RoleMapNS")) or default
        return self._namespaces[key]
