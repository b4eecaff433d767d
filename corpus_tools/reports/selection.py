"""Which documents of a corpus a run is about."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagcorpus.engine.errors import UsageError


class Shard(NamedTuple):
    number: int
    """From 1."""
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(f"--shard {text}: must be I/N with I from 1 to N, such as 1/4")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"

    def holds(self, doc_id: str) -> bool:
        """By a hash of the id, so that adding a document moves no other."""
        digest = hashlib.sha256(doc_id.encode(errors="surrogatepass")).digest()
        return int.from_bytes(digest) % self.total == self.number - 1


@dataclass(frozen=True, slots=True)
class Selection:
    ids: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    shard: Shard | None = None

    def holds(self, doc_id: str, doc_type: str) -> bool:
        return (
            (not self.ids or doc_id in self.ids)
            and (not self.types or doc_type in self.types)
            and (not self.shard or self.shard.holds(doc_id))
        )

    def to_json(self) -> dict[str, Any]:
        shard = str(self.shard) if self.shard else None
        return {"ids": sorted(set(self.ids)), "types": sorted(set(self.types)), "shard": shard}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Selection":
        return cls(
            tuple(value["ids"]),
            tuple(value["types"]),
            Shard.parse(value["shard"]) if value["shard"] else None,
        )


EVERYTHING = Selection()
