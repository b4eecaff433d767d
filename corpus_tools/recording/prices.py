"""What tokens and pages cost, in US dollars."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tagcorpus.corpus_tools.recording.calls import Refusal

Units = Mapping[str, int]
TOKEN_UNITS = (
    "input_tokens",
    "output_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "cache_write_1h_tokens",
)
REGIONAL_PREMIUM = 1.1
GOVCLOUD_PREMIUM = 1.2


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars for a million tokens of each kind, and for each call."""

    input: float = 0
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0
    cache_write_1h: float = 0
    call: float = 0
    max_input_tokens: int = 1_000_000
    max_output_tokens: int = 128_000
    factor: float = 1
    long_context: tuple[float, float, float] = (math.inf, 1, 1)
    """Past this many tokens of input, the factors on the prices of input and of output."""
    configured: bool = False

    @property
    def by_token(self) -> bool:
        return bool(self.input or self.output)

    def cost(self, units: Units) -> float:
        fresh, output, read, written, written_1h = (units.get(name, 0) for name in TOKEN_UNITS)
        prompt = fresh * self.input + read * self.cache_read
        prompt += written * self.cache_write + written_1h * self.cache_write_1h
        answer = output * self.output
        threshold, on_prompt, on_answer = self.long_context
        if fresh + read + written + written_1h > threshold:
            prompt, answer = prompt * on_prompt, answer * on_answer
        return round(self.call + self.factor * (prompt + answer) / 1e6, 10)


def _tokens(prompt: float, answer: float, **others: Any) -> Price:
    cached = {"cache_read": prompt * 0.1, "cache_write": prompt * 1.25, "cache_write_1h": prompt * 2}
    return Price(prompt, answer, **{**cached, **others})


_OLDER: dict[str, Any] = {"max_input_tokens": 200_000, "max_output_tokens": 64_000}
MODEL_PRICES = {
    "claude-3-haiku": _tokens(
        0.25, 1.25, cache_read=0.03, cache_write=0.3, max_input_tokens=200_000, max_output_tokens=4096
    ),
    "claude-3-5-haiku": _tokens(0.8, 4, max_input_tokens=200_000, max_output_tokens=8192),
    "claude-3-5-sonnet": _tokens(3, 15, max_input_tokens=200_000, max_output_tokens=8192),
    "claude-3-7-sonnet": _tokens(3, 15, max_input_tokens=200_000),
    "claude-haiku-4-5": _tokens(1, 5, **_OLDER),
    "claude-sonnet-4": _tokens(3, 15, long_context=(200_000, 2, 1.5), **_OLDER),
    "claude-sonnet-4-5": _tokens(3, 15, long_context=(200_000, 2, 1.5), **_OLDER),
    "claude-sonnet-4-6": _tokens(3, 15),
    "claude-opus-4": _tokens(15, 75, **_OLDER),
    "claude-opus-4-1": _tokens(15, 75, **_OLDER),
    "claude-opus-4-5": _tokens(5, 25, **_OLDER),
    **{f"claude-opus-{version}": _tokens(5, 25) for version in ("4-6", "4-7", "4-8", "5")},
    **dict.fromkeys(("claude-opus-5-5", "claude-opus-5-6"), _tokens(4, 20, cache_read=0.2)),
    "claude-haiku-5-5": _tokens(0.1, 0.5, long_context=(100_000, 5, 5)),
    "claude-sonnet-5": _tokens(2, 10),
    **dict.fromkeys(("claude-sonnet-5-5", "claude-sonnet-5-6"), _tokens(2, 10, cache_read=0.1)),
    **dict.fromkeys(("claude-fable-5", "claude-mythos-5"), _tokens(10, 50)),
    **dict.fromkeys(("claude-fable-5-1", "claude-mythos-5-1"), _tokens(10, 50, cache_read=0.25)),
    **dict.fromkeys(("claude-fable-5-2", "claude-mythos-5-2"), _tokens(8, 40, cache_read=0.2)),
}
_WITHOUT_REGIONAL_PREMIUM = re.compile(r"claude-3-.*|claude-(sonnet|opus)-4(-1)?")
TEXTRACT_PRICES = {
    "text": 1.5,
    "tables": 15.0,
    "queries": 15.0,
    "forms": 50.0,
    "signatures": 3.5,
    "layout": 4.0,
}
_QUERIES_BESIDE_TABLES_OR_FORMS = 5.0


def with_geography(price: Price, geography: str | None) -> Price:
    """The list price when inference is kept to one part of the world, by the request or by its workspace."""
    if price.configured or geography in (None, "global", "not_available"):
        return price
    return replace(price, factor=max(price.factor, REGIONAL_PREMIUM))


def family(model: str) -> str:
    """`us.anthropic.claude-sonnet-4-5-20250929-v1:0`, or an ARN that ends so, is `claude-sonnet-4-5`."""
    name = re.sub(r"^([a-z-]+\.)?anthropic\.", "", model.rpartition("/")[2])
    return re.sub(r"(-0|-latest|-\d{8})?(-v\d+(:\w+)*)?$", "", name, count=1)


class Prices:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._configured: Mapping[str, Mapping[str, Any]] = settings.get("prices", {})
        self._textract: Mapping[str, float] = settings.get("textract_prices", {})

    def model_of(self, name: str) -> str:
        """The model that the config says a function or an opaque ARN stands for, if it does."""
        return str(self._configured.get(name, {}).get("model", ""))

    def find(self, name: str, region: str = "") -> Price | None:
        model = self.model_of(name) or name
        without_profile = re.sub(r"^(global|us|us-gov|eu|apac|au|jp|ca)\.", "", model.rpartition("/")[2])
        for candidate in (name, model, without_profile, family(model)):
            entry = {
                key: value for key, value in self._configured.get(candidate, {}).items() if key != "model"
            }
            if "input" in entry or "call" in entry:
                return _tokens(entry.pop("input", 0), entry.pop("output", 0), configured=True, **entry)
        price = MODEL_PRICES.get(family(model))
        if price and "us-gov" in f"{model} {region}":
            return replace(price, factor=GOVCLOUD_PREMIUM)
        regional = "anthropic." in model and "global.anthropic." not in model
        if price and regional and not _WITHOUT_REGIONAL_PREMIUM.fullmatch(family(model)):
            return replace(price, factor=REGIONAL_PREMIUM)
        return price

    def require(self, model: str, region: str = "") -> Price:
        price = self.find(model, region)
        if price is None:
            raise Refusal(
                f"{model} has no known price, so it was not called; "
                f'set input and output under [recording.prices."{model}"]'
            )
        return price

    def textract_page(self, features: Collection[str]) -> float:
        charged = set(features) - ({"layout"} if "tables" in features else set())
        listed = {"queries": _QUERIES_BESIDE_TABLES_OR_FORMS} if charged & {"tables", "forms"} else {}
        prices = {**TEXTRACT_PRICES, **listed, **self._textract}
        for feature in sorted(charged - set(prices)):
            raise Refusal(
                f"Textract's {feature} feature has no known price, so it was not called; "
                "set it under [recording.textract_prices]"
            )
        return sum(prices[feature] for feature in sorted(charged)) / 1000
