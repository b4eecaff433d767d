"""Saying what is wrong with text that does not parse, and what its author most likely meant."""

import re

from tagcorpus.grammar.suggestions import closest
from tagcorpus.grammar.syntax import Span

_FORMS = "exists S, no S, every S is T, count(S) == N, count(S) between A and B, or S before T"
_KEYWORDS = ("exists", "no", "every", "count", "is", "before", "between", "and")
_SYNONYMS = {"all": "every", "each": "every", "none": "no", "not": "no", "never": "no", "some": "exists"}
_SYNONYMS |= {"any": "exists", "are": "is", "has": "is :has(…)", "precedes": "before"}
_WORD = re.compile(r"[\w-]+|[=!<>]+|\S")
_QUOTED = re.compile(r"""\[[^\]]*\]?|:[\w-]+""")

# For each set of terminals that may come next: the first of these in it says what is expected.
_EXPECTED = (
    ("FORMULA", "a place such as 2, odd or 3n+1"),
    ("OPERATOR", "an operator such as = or ^=, or `]`"),
    ("STRING", "a value: text in quotes, a number or a /pattern/"),
    ("NUMBER", "a number"),
    ("LPAR", "`(`"),
    ("_AND", "`and`"),
    ("_BETWEEN", "a comparison such as == 1, or `between`"),
    ("_EXISTS", "an assertion"),
    ("STAR", "a selector"),
    ("NAME", "the name of an attribute"),
    ("RSQB", "`]`"),
)
_HINTS = {
    "#": 'match an id with [id="…"]',
    ".": 'there are no classes; match the role as it is written in the file with [tag="…"]',
    "=": "compare counts with ==",
    "&": "write each assertion on a line of its own",
    "|": "separate alternatives with a comma",
    "!": "negate with :not(…)",
    **dict.fromkeys("“”‘’„", "curly quotes are not quotes here; type straight ones"),
}


class ParseError(Exception):
    def __init__(self, message: str, span: Span, hint: str | None = None) -> None:
        super().__init__(message, span, hint)
        self.message, self.span, self.hint = message, span, hint

    def __str__(self) -> str:
        return self.message


def explain_failure(
    text: str, position: int, expected: set[str], bracket: str, *, is_assertion: bool
) -> ParseError:
    """`expected` has the terminals that could follow, and `bracket` is the innermost one still open."""
    word = _WORD.search(text, position)
    found, span = (word[0], word.span()) if word else ("", (len(text), len(text)))
    if is_assertion and (error := _misspelt_keyword(text, span[1])):
        return error
    if "STRING" in expected and found in ('"', "'", "/"):
        what = "pattern" if found == "/" else "string"
        hint = f"close it with {found}" + (", and close each [ in it" if found == "/" else "")
        return ParseError(f"this {what} is never closed", (span[0], len(text)), hint)
    wanted = next((words for terminal, words in _EXPECTED if terminal in expected), None)
    if wanted is None or (wanted == "`and`" and not re.search(r"between\s+\S+\s*$", text[:position])):
        wanted = _after_selector(text[:position], bracket, is_assertion)
    message = f"expected {wanted}, found " + (f"`{found[:30]}`" if found else "the end")
    return ParseError(message, span, _hint(text[: span[0]], found, bracket, wanted, is_assertion))


def _after_selector(before: str, bracket: str, is_assertion: bool) -> str:
    if bracket:
        return "`)`" if bracket == "(" else "`]`"
    words = re.findall(r"[\w-]+", _QUOTED.sub(" ", before))
    if is_assertion and words[:1] == ["every"] and "is" not in words:
        return "`is`"
    if is_assertion and not set(words) & set(_KEYWORDS):
        return "`before`"
    return "the end"


def _hint(before: str, found: str, bracket: str, wanted: str, is_assertion: bool) -> str | None:
    if found in _HINTS and (found != "=" or not bracket) and not (bracket == "[" and found in "#.&|!"):
        return _HINTS[found]
    if bracket == "[" and found:
        if found.startswith("=") and before.endswith("="):
            return "inside brackets, equality is a single ="
        return "put text in quotes, and one attribute in each pair of brackets" if wanted == "`]`" else None
    if re.search(r":(?:contains|text|has-text)\(\s*$", before[-30:]):
        return 'match text with [text*="…"]'
    if wanted == "`before`" and not found and before.strip():
        return f"a selector alone asserts nothing; did you mean `exists {' '.join(before.split())}`?"
    return f"an assertion is one of: {_FORMS}" if is_assertion and not bracket else None


def _misspelt_keyword(text: str, end: int) -> ParseError | None:
    """A keyword in the wrong case or spelling parses as a role, and the error surfaces only later."""
    bare = _QUOTED.sub(lambda match: " " * len(match[0]), text[:end])
    for word in re.finditer(r"[^\W\d][\w-]*", bare):
        name, folded = word[0], word[0].lower()
        if folded == "after":
            return ParseError("there is no `after`", word.span(), "turn it round and write `before`")
        if name in _KEYWORDS or (name[0].isupper() and folded not in _KEYWORDS):
            continue
        keyword = _SYNONYMS.get(folded) or (
            closest(name, _KEYWORDS) if len(name) > 3 or name != folded else None
        )
        if keyword and (name != folded or keyword[0] == name[0] or folded in _SYNONYMS):
            return ParseError(f"`{name[:30]}` is not a keyword", word.span(), f"did you mean `{keyword}`?")
    return None
