"""Optional content: what the default configuration switches off."""

from typing import Any

from tagcorpus.engine.readers.pdf import objects


class Layers:
    def __init__(self, properties: Any) -> None:
        found = objects.entries(properties)
        default = objects.entries(found.get("/D"))
        self._off = _numbers(default.get("/OFF"))
        if objects.name(default.get("/BaseState")) == "OFF":
            self._off |= _numbers(found.get("/OCGs")) - _numbers(default.get("/ON"))

    def hides(self, value: Any) -> bool:
        """Whether content in this group or membership dictionary is off. Visibility expressions count as on."""
        if value is None:
            return False
        found = objects.entries(value)
        if objects.name(found.get("/Type")) != "OCMD":
            return objects.object_number(value) in self._off
        off = [number in self._off for number in _numbers(found.get("/OCGs"))]
        if not off or "/VE" in found:
            return False
        policies = {"AllOn": any(off), "AnyOff": not any(off), "AllOff": not all(off)}
        return policies.get(objects.name(found.get("/P")) or "", all(off))


def _numbers(value: Any) -> set[int]:
    return set(map(objects.object_number, objects.items(value))) - {0}
