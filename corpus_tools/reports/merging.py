"""Several reports, such as those of shards, as one."""

from collections.abc import Sequence
from dataclasses import replace

from tagcorpus.corpus_tools.reports.redaction import redacted
from tagcorpus.corpus_tools.reports.run_report import Fingerprint, RunReport, in_order
from tagcorpus.corpus_tools.reports.selection import Selection
from tagcorpus.engine.errors import InputError

Named = tuple[str, RunReport]

_MUST_AGREE = ("tagger", "variables")
_MOST_NAMED = 10


def merge(reports: Sequence[Named], *, partial: bool = False) -> RunReport:
    """Refuses overlaps, different taggers and, unless `partial`, gaps between shards."""
    _require_one_tagger(reports)
    _require_no_overlap(reports)
    parts = [report for _, report in reports]
    selections = [each for report in parts for each in report.selections]
    if any(each.shard for each in selections):
        gap = _gap(reports, selections)
        if gap and not partial:
            raise InputError(gap)
        selections = selections if gap else [replace(selections[0], shard=None)]
    first = replace(min(parts, key=lambda report: report.started_at), selections=selections)
    if len(parts) == 1:
        return first
    docs = in_order(doc for report in parts for doc in report.docs)
    merged = replace(
        first,
        docs=docs,
        seconds=max(report.seconds for report in parts),
        warnings=[each for report in parts for each in report.warnings],
        corpus=first.corpus if any(each.shard for each in selections) else Fingerprint.of(d.id for d in docs),
        comparison=None,
    )
    return redacted(merged) if any(report.redacted for report in parts) else merged


def _require_one_tagger(reports: Sequence[Named]) -> None:
    first_name, first = reports[0]
    for name, report in reports:
        for field in _MUST_AGREE:
            if getattr(report.environment, field) != getattr(first.environment, field):
                raise InputError(
                    f"{name}: cannot be merged with {first_name}, which has a different `{field}`; "
                    "--baseline compares two runs"
                )


def _require_no_overlap(reports: Sequence[Named]) -> None:
    seen: dict[str, str] = {}
    for name, report in reports:
        shards = [f"shard {each.shard}" for each in report.selections if each.shard]
        for part in [*shards, *(doc.id for doc in report.docs)]:
            if part in seen:
                raise InputError(f"{name}: overlaps {seen[part]}: both have {part}")
            seen[part] = name


def _gap(reports: Sequence[Named], selections: Sequence[Selection]) -> str | None:
    names = ", ".join(name for name, _ in reports[:_MOST_NAMED])
    splits = {(each.ids, each.types, each.shard.total if each.shard else 0) for each in selections}
    if len(splits) > 1:
        return f"{names}: are not shards of one run: their --id, --type or number of shards differ"
    total = splits.pop()[2]
    absent = sorted(set(range(1, total + 1)) - {each.shard.number for each in selections if each.shard})
    if absent:
        listed = ", ".join(f"{number}/{total}" for number in absent[:_MOST_NAMED])
        return f"{names}: there is a gap: shard {listed} is missing (--partial takes what there is)"
    whole = Fingerprint.of(doc.id for _, report in reports for doc in report.docs)
    if any(report.corpus != whole for _, report in reports):
        return f"{names}: there may be a gap: the shards did not all see the same documents in the corpus"
    return None
