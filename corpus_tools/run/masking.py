"""Keeping secrets out of reports and logs."""

import re
from collections.abc import Mapping

MASK = "***"

_SECRET_NAME = re.compile(
    r"secret|passw|passphrase|credential|authorization|cookie|connection.?string|webhook"
    r"|(key|keys|token)(?![a-z])|(?<![a-z])(pass|auth|pat|dsn|sig|signature|jwt|bearer)(?![a-z])|[_-]pwd?$",
    re.IGNORECASE,
)
_SECRET_SHAPE = re.compile(
    r"(?<=://)[^/\s]+(?=@)|(?<=Bearer )[\w.~+/=-]+"
    r"|\b(?:sk-|sb_secret_|ghp_|github_pat_|xox[bp]-|AKIA|ASIA|eyJ)[\w.-]{12,}"
)
_NAMED_VALUE = re.compile(r"""(?<![\w-])(--?[\w-]+\s+(?!-)|[\w-]+=)(?=("[^"]*"|'[^']*'|[^\s&'"]+))""")
# Masking a shorter value wherever it occurs would eat ordinary words and numbers.
_SHORTEST_SECRET = 6


def masked_variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: MASK if _SECRET_NAME.search(name) else masked_setting(value, variables)
        for name, value in variables.items()
    }


def masked_setting(text: str, env: Mapping[str, str]) -> str:
    """A command or a URL, without the values of its `--api-key X` or `token=X`."""
    for start, end in reversed(_secret_spans(text)):
        text = text[:start] + MASK + text[end:]
    return scrub(text, env)


def scrub(text: str, env: Mapping[str, str], command: str = "") -> str:
    """A tagger's own words, without the secrets that it was given."""
    secrets = {value for name, value in env.items() if _SECRET_NAME.search(name)}
    secrets.update(command[start:end].strip("'\"") for start, end in _secret_spans(command))
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    return _SECRET_SHAPE.sub(MASK, text)


def _secret_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for match in _NAMED_VALUE.finditer(text):
        if _SECRET_NAME.search(match[1].rstrip("= ")) and (not spans or match.start() >= spans[-1][1]):
            spans.append(match.span(2))
    return spans
