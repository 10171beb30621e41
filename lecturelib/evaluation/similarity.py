"""Do the vectors rank word pairs as people do?"""

from collections.abc import Sequence

import numpy as np

from lecturelib.evaluation.spellings import fold, folded_rows
from lecturelib.vectors import WordVectors, unit_rows


def cosines(vectors: WordVectors, pairs: Sequence[Sequence[str]]) -> np.ndarray:
    """The cosine of each pair of words, or NaN if either word is unknown."""
    rows = folded_rows(vectors)
    ids = np.array([[rows.get(fold(a), -1), rows.get(fold(b), -1)] for a, b in pairs])
    a, b = (unit_rows(vectors.matrix[column]) for column in ids.T)
    # Rounding noise would put pairs in order that should tie, such as "tiger, tiger" and "cat, cat".
    values = np.where((a == b).all(axis=1), a.any(axis=1), np.einsum("ij,ij->i", a, b, dtype=np.float64))
    return np.where((ids >= 0).all(axis=1), values, np.nan)


def _centred_ranks(levels: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Each item's rank less the mean rank, in each row of `copies`. Ties share the middle of their run."""
    tied = np.array([np.bincount(levels, row) for row in copies])
    return (tied.cumsum(axis=1) - (tied + len(levels)) / 2)[:, levels]


def spearman(a_levels: np.ndarray, b_levels: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """The correlation of two lists' ranks, in each sample, which holds item i `copies[sample, i]` times.

    A level is the place of an item's value among the list's distinct values, the lowest first.
    """
    a, b = _centred_ranks(a_levels, copies), _centred_ranks(b_levels, copies)
    ab, aa, bb = (np.einsum("si,si,si->s", copies, x, y) for x, y in [(a, b), (a, a), (b, b)])
    return np.divide(ab, np.sqrt(aa * bb), out=np.full(len(ab), np.nan), where=aa * bb > 0).clip(-1, 1)
