"""What a reply says that its call cost."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeGuard

from tagcorpus.corpus_tools.recording.misses import plain_name
from tagcorpus.corpus_tools.recording.prices import Price, Units, with_geography

_USAGE_FIELDS = {
    "inputtokens": "input_tokens",
    "inputtokencount": "input_tokens",
    "prompttokens": "input_tokens",
    "outputtokens": "output_tokens",
    "outputtokencount": "output_tokens",
    "completiontokens": "output_tokens",
    "cachereadinputtokens": "cache_read_tokens",
    "cachereadinputtokencount": "cache_read_tokens",
    "cachewriteinputtokens": "cache_write_tokens",
    "cachewriteinputtokencount": "cache_write_tokens",
    "cachecreationinputtokens": "cache_write_tokens",
}


class Charge(NamedTuple):
    model: str
    units: Units
    cost: float
    estimate: bool = False


class Reported(NamedTuple):
    """The usage in a reply."""

    passes: list[tuple[str | None, Units]]
    """Each time that a model read the prompt: the model, if it is named, and its tokens."""
    geography: str | None


def reported_usage(messages: Iterable[Mapping[str, Any]], headers: Mapping[str, str]) -> Reported | None:
    """The usage in a reply or in the events of a stream, where later counts replace earlier ones."""
    prefix = "x-amzn-bedrock-"
    found: list[Any] = [
        {name.removeprefix(prefix): int(value) for name, value in headers.items() if value.isdecimal()}
    ]
    for message in messages:
        for holder in (message, message.get("message"), message.get("metadata")):
            if isinstance(holder, dict):
                found += [holder.get("usage"), holder.get("amazon-bedrock-invocationMetrics")]
    reports = [each for each in found if isinstance(each, dict)]
    total = _units(reports)
    if "input_tokens" not in total:
        return None
    latest = {name: value for report in reports for name, value in report.items() if value}
    iterations = [each for each in latest.get("iterations", ()) if isinstance(each, dict)]
    passes = [(each.get("model"), _units([each])) for each in iterations]
    # The total leaves out compaction, advisors and declined attempts, and repeats the other iterations.
    if not any(each.get("type") in ("message", "fallback_message") for each in iterations):
        passes.append((None, total))
    return Reported(passes, latest.get("inference_geo"))


def _units(reports: Iterable[dict[str, Any]]) -> Units:
    units: dict[str, int] = {}
    for report in reports:
        for name, count in report.items():
            if is_count(count) and (unit := _USAGE_FIELDS.get(plain_name(name))):
                units[unit] = count
        if hour := _written_for_an_hour(report):
            units["cache_write_1h_tokens"] = hour
    if hour := units.get("cache_write_1h_tokens", 0):
        units["cache_write_tokens"] = max(units.get("cache_write_tokens", 0) - hour, 0)
    return {unit: count for unit, count in units.items() if count or not unit.startswith("cache")}


def _written_for_an_hour(report: dict[str, Any]) -> int:
    creation, details = report.get("cache_creation"), report.get("cacheDetails")
    counts = [creation.get("ephemeral_1h_input_tokens")] if isinstance(creation, dict) else []
    if isinstance(details, list):
        counts += [d.get("inputTokens") for d in details if isinstance(d, dict) and d.get("ttl") == "1h"]
    return sum(count for count in counts if isinstance(count, int))


def token_charge(
    worst: Charge, price: Price, usage: Reported | None, price_of: Callable[[str], Price | None]
) -> Charge:
    """What a finished call cost. `price` is for the passes that name no model, or one with no price.

    A call that does not say is put down at its worst case.
    """
    if usage is None:
        return worst._replace(estimate=price.by_token)
    units: Counter[str] = Counter()
    cost, guessed = price.call, False
    for model, counts in usage.passes:
        known = price_of(model) if model and price.by_token else price
        rate = with_geography(known or price, usage.geography)
        cost, guessed = cost + rate.cost(counts) - rate.call, guessed or known is None
        units.update(counts)
    return Charge(worst.model, dict(units), round(max(cost, worst.cost) if guessed else cost, 10), guessed)


def reported_pages(reply: Any) -> int | None:
    metadata = reply.get("DocumentMetadata") if isinstance(reply, dict) else None
    pages = metadata.get("Pages") if isinstance(metadata, dict) else None
    return pages if is_count(pages) else None


def is_count(value: object) -> TypeGuard[int]:
    return isinstance(value, int) and not isinstance(value, bool) and value >= 0
