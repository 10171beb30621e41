"""A benchmark's result, kept item by item so that it can be split, resampled or compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lecturelib.evaluation.analogy import Analogy, answers
from lecturelib.evaluation.similarity import spearman
from lecturelib.vectors import WordVectors

RESAMPLES = 1000
_RESAMPLES_AT_ONCE = 20

Interval = tuple[float, float]


def middle_95(resampled: np.ndarray) -> Interval:
    low, high = np.nanpercentile(resampled, [2.5, 97.5])  # NaN marks a resample that was all ties
    return float(low), float(high)


@dataclass(frozen=True)
class Difference:
    """One score less another, on the items that both cover. `interval` is the 95% paired bootstrap's."""

    score: float | None
    interval: Interval | None
    covered: int
    total: int

    def __repr__(self) -> str:
        value = "unknown"
        if self.interval is not None:
            value = f"{self.score:+z.3f} (95% interval {self.interval[0]:+z.3f} to {self.interval[1]:+z.3f})"
        return f"difference {value} on {self.covered:,} of {self.total:,} items"


@dataclass(frozen=True, eq=False)
class Score:
    """`values` has an entry for each item: a pair's similarity, or 1 or 0 for an analogy; NaN if skipped.

    Subtract one score from another of the same benchmark to get their `Difference`.
    """

    values: np.ndarray
    ratings: np.ndarray | None = None  # people's ratings, for pairs
    _questions: np.ndarray | None = None  # each analogy's section and its four words

    @property
    def metric(self) -> str:
        return "accuracy" if self.ratings is None else "spearman"

    @property
    def total(self) -> int:
        return len(self.values)

    @property
    def covered(self) -> int:
        return int(self._known.sum())

    @cached_property
    def score(self) -> float | None:
        """Over the covered items. None for no question, under three pairs, or pairs that all tie."""
        if self.covered < (1 if self.ratings is None else 3):
            return None
        score = self._scores(np.ones((1, self.covered)))[0]
        return None if np.isnan(score) else float(score)

    @property
    def interval(self) -> Interval | None:
        """Where 95% of the scores fall when the covered items are redrawn with replacement."""
        return None if self.score is None else middle_95(self._resampled)

    @property
    def sections(self) -> dict[str, "Score"]:
        """The score of each section of a set of analogies."""
        if self._questions is None:
            raise ValueError("Only analogies have sections. This is a score on word pairs.")
        names = self._questions[:, 0]
        return {
            name: Score(self.values[names == name], None, self._questions[names == name])
            for name in dict.fromkeys(names)
        }

    def __sub__(self, other: "Score") -> Difference:
        if not isinstance(other, Score):
            return NotImplemented
        a, b = on_common_items([self, other])
        if a.score is None or b.score is None:
            return Difference(None, None, a.covered, a.total)
        return Difference(a.score - b.score, middle_95(a._resampled - b._resampled), a.covered, a.total)

    @property
    def _known(self) -> np.ndarray:
        return np.isfinite(self.values)

    @cached_property
    def _levels(self) -> list[np.ndarray]:
        assert self.ratings is not None
        return [np.unique(x[self._known], return_inverse=True)[1] for x in (self.values, self.ratings)]

    def _scores(self, copies: np.ndarray) -> np.ndarray:
        if self.ratings is None:
            return copies @ self.values[self._known] / self.covered
        return spearman(self._levels[0], self._levels[1], copies)

    @cached_property
    def _resampled(self) -> np.ndarray:
        # The seed is fixed, so two scores on the same items get the same resamples: that pairs them.
        rng, n = np.random.default_rng(0), self.covered
        scores = []
        for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
            draws = rng.integers(n, size=(_RESAMPLES_AT_ONCE, n))
            scores.append(self._scores(np.array([np.bincount(row, minlength=n) for row in draws], float)))
        return np.concatenate(scores)

    def __repr__(self) -> str:
        value = "unknown" if self.score is None else f"{self.score:z.3f}"
        items = "questions" if self.ratings is None else "pairs"
        return f"{self.metric} {value} on {self.covered:,} of {self.total:,} {items}"


def on_common_items(scores: list[Score]) -> list[Score]:
    """Scores of one benchmark, with each item that any of them skipped now skipped by all."""
    items = [np.asarray(score._questions if score.ratings is None else score.ratings) for score in scores]
    if not all(np.array_equal(items[0], other) for other in items[1:]):
        raise ValueError("These scores come from different benchmarks, so they cannot be compared.")
    common = np.all([score._known for score in scores], axis=0)
    return [
        score
        if score.covered == common.sum()
        else replace(score, values=np.where(common, score.values, np.nan))
        for score in scores
    ]


def score_analogies(vectors: WordVectors, questions: Sequence[Analogy]) -> Score:
    return Score(
        answers(vectors, questions), None, np.array([(q.section, *q[:4]) for q in questions], dtype=object)
    )
