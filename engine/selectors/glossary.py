"""What each word of the assertion language means, for `explain` and the editor."""

from tagcorpus.engine.selectors.attributes import ATTRIBUTES

KEYWORDS = {
    "exists": "`exists S` passes when something matches.",
    "no": "`no S` passes when nothing matches.",
    "count": "`count(S) OP N` or `count(S) OP count(T)` compares how many match.",
    "between": "`count(S) between A and B` includes both bounds.",
    "every": "`every S is T` passes when S matches something, and each match also matches T.",
    "is": "`every S is T` takes a selector after `is`.",
    "before": "`S before T` passes when both match something, and every S starts before every T.",
    "unique": "`unique S by ATTRIBUTE` passes when no two matches have the same value.",
    "by": "`unique S by ATTRIBUTE` takes the name of an attribute after `by`.",
    "each": "`each S satisfies A` passes when A holds for every match, or nothing matches. In A, `:scope` is the "
    "match and `${this.text}` its text.",
    "satisfies": "`each S satisfies A` takes an assertion after `satisfies`, up to the end or a closing parenthesis.",
    "not": "`not A` passes when A fails. What could not be evaluated stays so.",
    "and": "`A and B` passes when both do. It binds more tightly than `or`.",
    "or": "`A or B` passes when either does, and both could be evaluated.",
    "if": "`if A then B` passes when A fails or B passes.",
    "then": "`if A then B` takes an assertion after `then`, up to the end or a closing parenthesis.",
}

PSEUDO_CLASSES = {
    ":root": "The document, which has `pages`, `title`, `lang` and `bookmarks`.",
    ":scope": "The element that `each` is at.",
    ":heading": "An H, H1 to Hn, or Title.",
    ":cell": "A TH or TD.",
    ":block": "What is read as a unit: a paragraph, heading, caption, cell, item or note, or a figure outside one.",
    ":empty": "An element with no element, text, drawing or annotation in it.",
    ":has": "`:has(S)` is an element from which the relative selector matches, as in `H2:has(+ P)`.",
    ":is": "`:is(S)` is an element that matches the selector.",
    ":not": "`:not(S)` is an element that does not match the selector.",
    **{
        f":{place}-{among}": f"{words} among its siblings{' of the same role' * (among == 'of-type')}."
        for among in ("child", "of-type")
        for place, words in {
            "first": "The first",
            "last": "The last",
            "only": "The only one",
            "nth": "One at a place such as 2, odd or 3n+1",
            "nth-last": "One at a place such as 2, odd or 3n+1 from the end",
        }.items()
    },
}

ATTRIBUTE_MEANINGS = {
    name: each.meaning + (f" It is an attribute of {each.owners}." if each.owners else "")
    for name, each in ATTRIBUTES.items()
}

DIRECTIVES = {
    "for": "In a template, `{for: NAME, in: LIST, do: […]}` in any list repeats its entries for each value.",
    "in": 'The list that `for` goes through, such as "${rows}".',
    "do": "The entries that `for` repeats.",
    "when": "In a template, `{when: VALUE, then: […], else: […]}` in any list chooses entries.",
    "then": "The entries that `when` gives unless its value is false, null, zero or empty.",
    "else": "The entries that `when` gives otherwise.",
}
