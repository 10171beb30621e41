"""Rated pairs of words, alone or in their contexts, and a model's score on them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lecturelib._support.text import tokenize
from lecturelib.evaluation.similarity import cosines
from lecturelib.vectors import WordVectors
from lecturetools.scoring.scores import Score

Similarity = Callable[[Any, Any], float | None]  # of two words, or of two occurrences


class Pair(NamedTuple):
    a: str
    b: str
    rating: float


@dataclass(frozen=True)
class Occurrence:
    """A word, in lower case, with the text on each side of it. `tokens[position]` is the word."""

    before: str
    word: str
    after: str

    @cached_property
    def tokens(self) -> list[str]:
        return [*tokenize(self.before), self.word, *tokenize(self.after)]

    @cached_property
    def position(self) -> int:
        return len(tokenize(self.before))


class ContextPair(NamedTuple):
    a: Occurrence
    b: Occurrence
    rating: float


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_) and math.isfinite(value)


def _judged(similarity: Similarity, pair: Pair | ContextPair) -> float | None:
    value = similarity(pair.a, pair.b)
    if value is not None and not _is_number(value):
        raise ValueError(
            f"The similarity of {pair.a!r} and {pair.b!r} came out as {value!r:.40}. "
            "The function must give a finite number, or None to skip the pair."
        )
    return value


def score_pairs(model: WordVectors | Similarity, pairs: Sequence[Pair | ContextPair]) -> Score:
    """Spearman's correlation with the ratings. A zero vector has cosine 0 with every word.

    A function gives None for a pair that it does not know.
    """
    for a, b, rating in pairs:
        if not _is_number(rating):
            raise ValueError(f"The rating of {a!r} and {b!r} must be a finite number, not {rating!r:.40}.")
    if isinstance(model, WordVectors):
        words = [[each if isinstance(each, str) else each.word for each in (a, b)] for a, b, _ in pairs]
        values = cosines(model, words)
    else:
        values = np.array([_judged(model, pair) for pair in pairs], dtype=np.float64)
    return Score(values, np.array([pair.rating for pair in pairs], dtype=np.float64))
