"""Saying what is wrong with text that does not parse, and what its author most likely meant."""

import re

from tagcorpus.grammar.suggestions import closest, only_match
from tagcorpus.grammar.syntax import Span

KEYWORDS: tuple[str, ...] = ("exists", "no", "every", "each", "unique", "count", "not", "if")
KEYWORDS += ("is", "satisfies", "by", "before", "between", "and", "or", "then")

_FORMS = "exists S, no S, every S is T, each S satisfies A, unique S by text, count(S) == N, or S before T"
_SYNONYMS = {"all": "every", "none": "no", "never": "no", "some": "exists", "any": "exists", "are": "is"}
_SYNONYMS |= {"has": "is :has(…)", "precedes": "before", "when": "if", "implies": "if … then"}
_SECOND_WORDS = {"every": "is", "each": "satisfies", "unique": "by"}
_WORD = re.compile(r"[\w-]+|[=!<>]+|\S")
_PART_START = re.compile(r"(?<![\w:-])(?:and|or|not|if|then|satisfies)(?![\w-])")
_QUOTED = re.compile(r"""\[(?:"[^"]*"|'[^']*'|[^\]])*\]?|:[\w-]+|\$\{[^}]*\}?|\bby\s+[\w-]+""")

# For each set of terminals that may come next: the first of these in it says what is expected.
_EXPECTED = (
    ("FORMULA", "a place such as 2, odd or 3n+1"),
    ("OPERATOR", "an operator such as = or ^=, or `]`"),
    ("STRING", "a value: text in quotes, a number or a /pattern/"),
    ("NUMBER", "a number"),
    ("_EXISTS", "an assertion"),
    ("LPAR", "`(`"),
    ("_BETWEEN", "a comparison such as == 1, or `between`"),
    ("STAR", "a selector"),
    ("NAME", "the name of an attribute"),
    ("RSQB", "`]`"),
)
_HINTS = {
    "#": 'match an id with [id="…"]',
    ".": 'there are no classes; match the role as it is written in the file with [tag="…"]',
    "=": "compare counts with ==",
    "&": "join assertions with `and`",
    "|": "join assertions with `or`, and selectors with a comma",
    "!": "negate an assertion with `not`, and a selector with :not(…)",
    "$": "`${name}` needs `vars` in the spec, and `each` gives `${this.text}`",
    **dict.fromkeys("“”‘’„", "curly quotes are not quotes here; type straight ones"),
}


class ParseError(Exception):
    def __init__(
        self, message: str, span: Span, hint: str | None = None, fix: tuple[str, str] | None = None
    ) -> None:
        super().__init__(message, span, hint, fix)
        self.message, self.span, self.hint = message, span, hint
        self.fix = fix
        """What stands at `span` and what was meant, if there is one clear answer."""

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
    if re.search(r"between\s+\S+\s*$", text[max(position - 60, 0) : position]):
        wanted = "`and`"
    wanted = wanted or _after_selector(text[:position], bracket, is_assertion)
    message = f"expected {wanted}, found " + (f"`{found[:30]}`" if found else "the end")
    fix = ("=", "==") if found == "=" and "COMPARISON" in expected else None
    return ParseError(message, span, _hint(text[: span[0]], found, bracket, wanted, is_assertion), fix)


def bare_words(text: str) -> list[str]:
    """Its roles and keywords: the words outside square brackets, less the names of pseudo-classes."""
    return re.findall(
        r"[\w-]+", _QUOTED.sub(lambda match: " by " if match[0].startswith("by") else " ", text)
    )


def _after_selector(before: str, bracket: str, is_assertion: bool) -> str:
    if bracket:
        return "`)`" if bracket == "(" else "`]`"
    if not is_assertion:
        return "the end"
    bare = " ".join(bare_words(before))
    words = _PART_START.split(bare)[-1].split()
    if words and (second := _SECOND_WORDS.get(words[0])) and second not in words:
        return f"`{second}`"
    if not set(words) & set(KEYWORDS) and not (words and words[0].isdecimal()):
        return "`before`"
    words = bare.split()
    return "`then`" if words.count("if") > words.count("then") else "the end"


def _hint(before: str, found: str, bracket: str, wanted: str, is_assertion: bool) -> str | None:
    if found in _HINTS and (found != "=" or not bracket) and not (bracket == "[" and found in "#.&|!"):
        return _HINTS[found]
    if bracket == "[" and found:
        return "put text in quotes, and one attribute in each pair of brackets" if wanted == "`]`" else None
    if re.search(r":(?:contains|text|has-text)\(\s*$", before[-30:]):
        return 'match text with [text*="…"]'
    if wanted == "`before`" and (alone := " ".join(_PART_START.split(before)[-1].split())):
        return f"a selector alone asserts nothing; did you mean `exists {alone}`?"
    if (wanted, found) in (("`is`", "satisfies"), ("`satisfies`", "is")):
        return "write `every S is T` with a selector, or `each S satisfies A` with an assertion"
    return f"an assertion is one of: {_FORMS}" if is_assertion and not bracket else None


def _misspelt_keyword(text: str, end: int) -> ParseError | None:
    """A keyword in the wrong case or spelling parses as a role, and the error surfaces only later."""
    bare = _QUOTED.sub(lambda match: " " * len(match[0]), text[:end])
    for word in re.finditer(r"[^\W\d][\w-]*", bare):
        name, folded = word[0], word[0].lower()
        if folded == "after":
            return ParseError("there is no `after`", word.span(), "turn it round and write `before`")
        if name in KEYWORDS or (name[0].isupper() and folded not in KEYWORDS):
            continue
        keyword = _SYNONYMS.get(folded) or (
            closest(name, KEYWORDS) if len(name) > 3 or name != folded else None
        )
        if keyword and (name != folded or keyword[0] == name[0] or folded in _SYNONYMS):
            fix = (
                (name, keyword) if only_match(name, KEYWORDS) == keyword and folded not in _SYNONYMS else None
            )
            return ParseError(
                f"`{name[:30]}` is not a keyword", word.span(), f"did you mean `{keyword}`?", fix
            )
    return None
