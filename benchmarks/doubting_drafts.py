"""Damage each real PDF's tree, draft from the damaged one, and count how often the undamaged file passes.

    python benchmarks/doubting_drafts.py FOLDER --places 2 --failures

`undoubting` is the same draft less its flags, which accepts only the source's reading. `flagged` is the share in which
the damage raised a doubt that the undamaged file does not.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mutation_sweep import add_selection, selected_files, share

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS
from tagcorpus.engine.evaluation.doubts import doubts_of
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import score_document

DAMAGE = (
    *("heading_demoted", "paragraph_made_heading", "table_headers_lost"),
    *("list_made_paragraphs", "table_made_paragraphs"),
)
COLUMNS = ("flagged", "undoubting", "passes")


def trials(path: Path, options: argparse.Namespace) -> Iterator[tuple[str, dict[str, bool]]]:
    source = read_document(path)
    known = set(doubts_of(draft_spec(source).data))
    for kind in options.kind or DAMAGE:
        for mutant in FAULTS[kind].mutants(source.view(), seed=options.seed, places=options.places):
            draft = draft_spec(mutant.document, strict=options.strict).data
            flagged = not known.issuperset(doubts_of(draft))
            failures = score_document(source, draft).failures
            undoubting = not failures and score_document(source, {**draft, "review_flags": []}).passed
            yield kind, {"flagged": flagged, "undoubting": undoubting, "passes": not failures}
            if failures and options.failures:
                print(
                    f"{kind} {'flagged' if flagged else 'unseen'} {path.name} p{mutant.page}: {mutant.message}"
                )
                for failure in failures[:3]:
                    print(f"      {failure.id}: {failure.faults[0].code}: {failure.reason}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_selection(parser)
    parser.add_argument("--places", type=int, default=2, help="damaged copies of each kind for each file")
    parser.add_argument("--strict", action="store_true", help="strict drafts")
    parser.add_argument(
        "--failures", action="store_true", help="list the drafts that the undamaged file fails"
    )
    options = parser.parse_args()
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for path in selected_files(options):
        for kind, outcome in trials(path, options):
            for row in (kind, "all"):
                tally[row].update({**outcome, "drafts": 1})
    print(f"\n{'':28}{'drafts':>8}" + "".join(f"{column:>12}" for column in COLUMNS))
    for row in filter(tally.__contains__, [*FAULTS, "all"]):
        shares = (share(tally[row][column], tally[row]["drafts"]) for column in COLUMNS)
        print(f"{row:28}{tally[row]['drafts']:8}" + "".join(f"{each:>12}" for each in shares))


if __name__ == "__main__":
    main()
