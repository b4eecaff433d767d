"""A ratio with the counts behind it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True, slots=True)
class Score:
    value: float | None
    """From 0 to 1; None when there was nothing to measure."""
    expected: int
    found: int
    matched: int

    @classmethod
    def f1(cls, expected: int, found: int, matched: int) -> "Score":
        return cls(2 * matched / (expected + found) if expected + found else None, expected, found, matched)

    @property
    def precision(self) -> float | None:
        """0 when something was expected and nothing found."""
        return self.matched / self.found if self.found else 0.0 if self.expected else None

    @property
    def recall(self) -> float | None:
        return self.matched / self.expected if self.expected else None

    def counts(self) -> dict[str, int]:
        return {"expected": self.expected, "found": self.found, "matched": self.matched}


NOTHING = Score(None, 0, 0, 0)


def multiset_f1(expected: Iterable[Hashable], found: Iterable[Hashable]) -> Score:
    """F1 where equal things match one to one."""
    wanted, given = Counter(expected), Counter(found)
    return Score.f1(wanted.total(), given.total(), (wanted & given).total())


def pooled(scores: Sequence[Score]) -> Score:
    """F1 of the summed counts."""
    return Score.f1(
        sum(score.expected for score in scores),
        sum(score.found for score in scores),
        sum(score.matched for score in scores),
    )


def averaged(scores: Sequence[Score]) -> tuple[float, float, float] | None:
    """Precision and recall averaged by document, and the F1 of the two. None with nothing to measure."""
    precisions = [score.precision for score in scores if score.precision is not None]
    recalls = [score.recall for score in scores if score.recall is not None]
    if not precisions:
        return None
    precision, recall = fmean(precisions), fmean(recalls or [0.0])
    return precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0
