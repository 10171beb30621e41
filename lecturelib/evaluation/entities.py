"""Sentences tagged with names, and entity F1, kept article by article so that it can be resampled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from lecturelib.evaluation.score import RESAMPLES, Difference, Interval, middle_95

# Unlike a corpus, a tagger keeps capitals and punctuation. "Mr." and "U.S." are one token, "Ann's" is two.
TOKEN = regex.compile(
    r"(?:\p{L}\.){2,}|(?:\p{Lu}|Mrs?|Ms|Dr|St|Jr|Sen|Rep|Gov|Gen|Lt|Col)\."
    r"|[\p{L}\p{M}\p{N}]+(?:'(?![sS]\b)[\p{L}\p{M}\p{N}]+)*|'[sS]\b|\S"
)


class Sentence(NamedTuple):
    """Tokens, and for each a tag: B-PER begins a person's name, I-PER continues it, O is outside any name."""

    tokens: list[str]
    tags: list[str]

    def entities(self) -> list[tuple[int, int, str]]:
        """Each name as (start, stop, type). As in IOB1, an I- tag that continues nothing begins a name."""
        found: list[tuple[int, int, str]] = []
        for t, tag in enumerate(self.tags):
            if tag.startswith("I-") and found and found[-1][1:] == (t, tag[2:]):
                found[-1] = (found[-1][0], t + 1, tag[2:])
            elif tag != "O":
                found.append((t, t + 1, tag[2:]))
        return found

    def name(self, start: int, stop: int) -> str:
        return " ".join(self.tokens[start:stop])


Article = list[Sentence]


def tagged(tokens: Sequence[str], entities: Iterable[tuple[int, int, str]]) -> Sentence:
    """The sentence that has these entities, in IOB2."""
    tags = ["O"] * len(tokens)
    for start, stop, kind in entities:
        tags[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return Sentence(list(tokens), tags)


def _f1(counts: np.ndarray) -> np.ndarray:
    right, predicted, true = counts.T
    return 2 * right / np.maximum(predicted + true, 1)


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
        return float(_f1(np.array(self.counts))) if self.counts[2] else None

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
        return _f1(copies @ self._counts.sum(axis=1))

    def _interval_of(self, resampled: np.ndarray) -> Interval | None:
        if self.score is None or len(self._counts) < 2:
            return None  # one article is the same in every resample, which would pass for certainty
        return middle_95(resampled)

    def __repr__(self) -> str:
        value = "unknown" if self.score is None else f"{self.score:.3f}"
        span = " (95% interval {:.3f} to {:.3f})".format(*self.interval) if self.interval else ""
        return f"entity F1 {value}{span} on {self.counts[2]:,} names"
