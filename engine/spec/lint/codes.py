"""The manual entries of the engine's own lint codes and results. A check brings those of its own."""

LINT_CODES = {
    "encoding": "The file is not UTF-8, UTF-16 or UTF-32. No code page is guessed: save it as UTF-8.",
    "yaml-syntax": "The file is not valid YAML, or has a tag or a second document. The usual causes are a "
    "tab, a bracket or quote left open, and text that needs quotes.",
    "duplicate-key": "A mapping has the same key twice, so one of the two values would be lost.",
    "unknown-key": "A key is misspelt, stands at the wrong depth, or belongs to a plugin that is not "
    "installed.",
    "missing-key": "A required key is left out.",
    "empty-value": "A key has no value.",
    "unknown-version": "`spec_version` is not one that this release reads.",
    "half-review": "Only one of `reviewed_by` and `reviewed_at` is set. Set both, or neither.",
    "wrong-type": "A value is of the wrong kind, such as text where a number belongs. Booleans are `true` "
    "and `false`; `yes` and `no` are text.",
    "bad-value": "A value is of the right kind but not allowed: out of range, of the wrong length, or no "
    "real date.",
    "unquoted-text": "YAML took text apart at a comma or a colon, as in `{H2: Fares, times}`. Put it in "
    "quotes.",
    "cut-at-hash": "YAML ends unquoted text at ` #`, as in `Route #4`. Put it in quotes.",
    "cut-at-comma": "In square brackets YAML ends unquoted text at a comma, as in `5,000`. Put it in quotes.",
    "curly-quotes": "Text stands in curly quotes, which YAML reads as part of it. This is a warning where "
    "the text only locates something, and an error elsewhere.",
    "too-many-errors": "Validation stops after 1,000 errors.",
    "not-compiled": "A check made no assertion of a value, or raised while it tried.",
    "cannot-evaluate": "A check found that an assertion could not be evaluated on any document.",
    "plugin-error": "A plugin could not be loaded, clashes with another check, or raised while it linted.",
    "spec-empty": "No assertion is required: there is none, or all are advisory or expected to fail.",
    "asserts-nothing": "A check's mapping has nothing in it that could fail.",
    "duplicate-id": "Two assertions have the same `id`, in one file or across `extends`, so "
    "their results could not be told apart.",
    "bad-pattern": "A regular expression does not compile, or YAML changed its backslashes. Use single "
    "quotes.",
    "pattern-never-matches": "`text_matches` runs on squashed text, which has only lower-case letters, marks "
    "and digits. A pattern that needs a capital, a space or punctuation never matches: write "
    "`^page\\d+$`, not `^Page \\d+$`.",
    "squashes-to-nothing": "Text that is compared squashed has no letter or digit, so nothing is left to "
    "compare.",
    "inverted-box": "A box is `[x0, y0, x1, y1]` from the bottom left of the page, so x0 ≤ x1 and y0 ≤ y1.",
    "outside-page": "A box or gutter lies wholly outside its page, so nothing could be found in it.",
    "page-out-of-range": "A page number is greater than `document.pages`, or with `--against`, than the "
    "document's page count.",
    "cannot-fail": "An assertion holds on every document, such as `count(P) >= 0` or a coverage of at least 0.",
    "cannot-pass": "An assertion holds on no document, such as `count(P) between 5 and 3`.",
    "bad-extends": "A spec under `extends` does not exist, cannot be read, or leads back to itself.",
    "bad-template": "A `for`, `when` or `${…}` is malformed, or its data is of the wrong kind.",
    "unknown-variable": "A `${…}` or a `--var` names a variable that `vars` does not declare.",
    "missing-data": "A template needs a value that was not given. Without `--data`, `--var` or `--against`, "
    "`check` makes the data up.",
    "bad-correction": "A correction finds nothing, or several things, or makes no sense for what it finds.",
    "contradiction": "Two things that the spec requires cannot both hold, so no document can pass.",
    "unknown-wrapper": "A role in `tolerated.wrapper_roles` looks like a misspelt standard one.",
    "bad-source": "`source` is not `synthetic`, `public:<url>` or `approved-customer:<reference>`.",
    "missing-source": "A reviewed spec has no `source`, so nobody can tell whether its document may be "
    "shared.",
    "flags-left": "A reviewed spec still has `review_flags`. Settle each against the source, then remove it.",
    "fails-on-source": "With `--against`: an assertion fails on the document that the spec describes.",
}

RESULTS = {
    "spec.schema": "The spec is invalid, so nothing was scored: it is not YAML, or has an unknown or "
    "repeated key, a missing or empty required key, an unknown `spec_version` or half a review. `tagcorpus "
    "check` shows each error in place.",
    "spec.empty": "No assertion is required. A spec with none, or with only advisory ones and expected "
    "failures, could not fail, so it never passes.",
    "spec.plugins": "An installed plugin could not be loaded, or its key belongs to another check. No "
    "document passes until it is mended or uninstalled.",
    "document.tagged": "The document has no structure tree, or the tree holds nothing.",
    "document.content_unread": "Some content could not be read, such as a broken stream or forms nested past "
    "the limit. What was not read could hold any fault.",
    "document.tree_problems": "An element is its own ancestor or has two parents, so readers disagree on the "
    "tree.",
    "output.pixels": "In a run: every page of the tagger's output must render as its input does.",
}
