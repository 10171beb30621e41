"""Entity F1, kept article by article so that it can be resampled or compared."""

from dataclasses import dataclass

import numpy as np

from lecturelib.evaluation.entities import f1
from lecturetools.scoring.scores import RESAMPLES, Difference, Interval, middle_95


@dataclass(frozen=True, eq=False)
class EntityScore:
    """Entity F1. Subtract one score from another of the same articles to get their `Difference`."""

    _counts: np.ndarray  # articles x (unseen, seen) x (right, predicted, true)

    @property
    def counts(self) -> tuple[int, int, int]:
        """How many entities were (right, predicted, true)."""
        return tuple(self._counts.sum(axis=(0, 1)).tolist())

    @property
    def score(self) -> float | None:
        """None if the articles hold no entity."""
        return float(f1(np.array(self.counts))) if self.counts[2] else None

    @property
    def interval(self) -> Interval | None:
        """Where 95% of the scores fall when whole articles are redrawn with replacement."""
        return self._interval_of(self._resampled())

    @property
    def seen(self) -> "EntityScore":
        """The score on the names, true or predicted, that were names in the training articles too."""
        return EntityScore(self._counts * [[0], [1]])

    @property
    def unseen(self) -> "EntityScore":
        return EntityScore(self._counts * [[1], [0]])

    def __sub__(self, other: "EntityScore") -> Difference:
        if not isinstance(other, EntityScore):
            return NotImplemented
        if not np.array_equal(self._counts[..., 2].sum(axis=1), other._counts[..., 2].sum(axis=1)):
            raise ValueError("These scores come from different names, so they cannot be compared.")
        if self.score is None or other.score is None:
            return Difference(None, None, 0, 0)
        interval = self._interval_of(self._resampled() - other._resampled())
        return Difference(self.score - other.score, interval, self.counts[2], self.counts[2])

    def _resampled(self) -> np.ndarray:
        # The seed is fixed, so two scores on the same articles get the same resamples: that pairs them.
        n = len(self._counts)
        copies = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), size=RESAMPLES)
        return f1(copies @ self._counts.sum(axis=1))

    def _interval_of(self, resampled: np.ndarray) -> Interval | None:
        if self.score is None or len(self._counts) < 2:
            return None  # one article is the same in every resample, which would pass for certainty
        return middle_95(resampled)

    def __repr__(self) -> str:
        value = "unknown" if self.score is None else f"{self.score:.3f}"
        span = " (95% interval {:.3f} to {:.3f})".format(*self.interval) if self.interval else ""
        return f"entity F1 {value}{span} on {self.counts[2]:,} names"
