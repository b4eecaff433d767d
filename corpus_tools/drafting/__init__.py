"""Drafting a spec from a well-tagged source."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

from tagcorpus.checks.inspections import grouped
from tagcorpus.corpus_tools.drafting.ambiguous import ambiguous_roles
from tagcorpus.corpus_tools.drafting.checksums import Checksums, entry_checksums, with_checksums
from tagcorpus.corpus_tools.drafting.doubts import as_accepted, doubts_raised_by
from tagcorpus.corpus_tools.drafting.portable import leave_out_failures, without_layout
from tagcorpus.engine.errors import UntaggedError
from tagcorpus.engine.evaluation.check import Check, Flag, Source
from tagcorpus.engine.evaluation.doubts import Doubts
from tagcorpus.engine.evaluation.registry import PluginError, Registry, default_registry
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document, View
from tagcorpus.engine.spec.yaml.writer import dump_spec

SPEC_VERSION = 1


@dataclass(frozen=True)
class Draft:
    data: dict[str, Any]
    flags: tuple[Flag, ...]
    strict: bool = False
    portable: bool = False

    @cached_property
    def text(self) -> str:
        checksums = Checksums(self.strict, self.portable, entry_checksums(json.loads(json.dumps(self.data))))
        return with_checksums(dump_spec(self.data), checksums, "draft")


def draft_spec(
    document: Document,
    *,
    strict: bool = False,
    portable: bool = False,
    doc_type: str | None = None,
    name: str | None = None,
    source: str | None = None,
    registry: Registry | None = None,
    settled: Collection[str] | Literal[True] = (),
) -> Draft:
    """The same document always gives the same draft, and the draft passes on it.

    A `portable` one has no page number, box or gutter.
    `settled` has the codes of the flags whose doubts a reviewer has dismissed, or is True for all.
    """
    if not document.is_tagged:
        raise UntaggedError(f"{document.name}: is not tagged, so there is no tree to draft a spec from")
    registry = registry or default_registry()
    if registry.problems:
        raise PluginError("; ".join(registry.problems))
    data: dict[str, Any] = {
        "spec_version": SPEC_VERSION,
        "doc": name or _file_name(document),
        "type": doc_type or "other",
        "source": source,
        "reviewed_by": None,
        "reviewed_at": None,
    }
    if data["doc"] is None:
        del data["doc"]
    with paused_collection():
        found = list(_inspected(document.view(), registry))
        if not (strict or portable):
            found += ambiguous_roles(
                document.view(), Doubts(doubt for flag in found for doubt in flag.doubts)
            )
        inspected = [] if settled is True else [flag for flag in found if flag.code not in settled]
        if portable:
            # A doubt is accepted by its place on the page.
            inspected = [flag._replace(doubts=()) for flag in inspected]
        doubts = Doubts(doubt for flag in inspected for doubt in flag.doubts)
        drafting = Source(document.view(), strict, list(inspected), doubts, portable)
        invariants = []
        for key, check in registry.checks.items():
            for value in _drafted(check, drafting):
                if check.section == "invariants":
                    invariants.append({key: value})
                else:
                    data[key] = value
        if invariants:
            data["invariants"] = invariants
        if portable:
            drafting.flags += leave_out_failures(data, document, registry)
        flags = grouped(drafting.flags)
    data["review_flags"] = [_as_entry(flag) for flag in flags]
    return Draft(data, tuple(flags), strict, portable)


def _inspected(view: View, registry: Registry) -> Iterator[Flag]:
    for fault in registry.inspect.faults(view):
        yield Flag(
            fault.code, fault.page, fault.message, fault.corrections, list(doubts_raised_by(fault, view))
        )


def _as_entry(flag: Flag) -> dict[str, Any]:
    entry = {**flag._asdict(), "doubts": None, "accepts": as_accepted(flag.doubts)}
    return {key: value for key, value in entry.items() if value}


def _file_name(document: Document) -> str | None:
    return None if document.name.startswith("<") else PurePath(document.name).name or None


def _drafted(check: Check[Any], source: Source) -> list[Any]:
    try:
        values = list(check.draft(source))
        if source.portable:
            return list(filter(None, (without_layout(value, check.schema) for value in values)))
        return values
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise PluginError(
            f"{source.view.document.name}: the check {check.key} could not draft itself: {cause}"
        ) from error
