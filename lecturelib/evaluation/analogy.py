"""Is the word nearest b - a + c the right one?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lecturelib.evaluation.spellings import fold, spellings_of
from lecturelib.vectors import WordVectors, unit_rows

CANDIDATES = 300_000  # as in gensim, whose scores the literature quotes
_CANDIDATES_AT_ONCE = 256
_TIE = 1e-6  # closer than this, float32 cannot say which word is nearer


class Analogy(NamedTuple):
    """a is to b as c is to d."""

    a: str
    b: str
    c: str
    d: str
    section: str = ""


def answers(vectors: WordVectors, questions: Sequence[Analogy]) -> np.ndarray:
    """For each question, 1 if 3CosAdd answers it correctly, 0 if not, and NaN if a word is unknown.

    The three given words are left out in every spelling. A tie, as between zero vectors, is a wrong answer.
    """
    first, several = spellings_of(tuple(vectors.words[:CANDIDATES]))
    words = [word for question in questions for word in question[:4]]
    numbers = {word: n for n, word in enumerate(dict.fromkeys(words))}
    rows_of = [several.get(word, [first.get(word, -1)]) for word in map(fold, numbers)]
    # A line for each word, filled out to one width by repeating its first row. -1 marks an unknown word.
    width = max([1, *map(len, rows_of)])
    lines = np.array([rows + rows[:1] * (width - len(rows)) for rows in rows_of], dtype=np.intp)
    asked = lines[[numbers[word] for word in words]].reshape(-1, 4, width)
    covered = (asked >= 0).all(axis=(1, 2))
    values = np.full(len(questions), np.nan)
    if covered.any():
        values[covered] = _right(unit_rows(vectors.matrix[:CANDIDATES]), asked[covered])
    return values


def _right(unit: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """`asked[question]` has the rows of a, b, c and d: for each, all its spellings, the commonest first."""
    a, b, c, d = asked[:, :, 0].T
    targets = unit[b] - unit[a] + unit[c]
    (question, role, _), row = np.indices(asked.shape).reshape(3, -1), asked.ravel()
    to_beat = np.full(len(asked), -np.inf, np.float32)
    answers = role == 3
    np.maximum.at(to_beat, question[answers], (targets[question[answers]] * unit[row[answers]]).sum(axis=1))

    # One nearer word settles a question, so most drop out long before the end of the vocabulary.
    right = (d != a) & (d != b) & (d != c) & targets.any(axis=1)
    # Questions share their words, so adding three cosines is cheaper than a dot product for each question.
    given, places = np.unique(np.concatenate([a, b, c]), return_inverse=True)
    given_unit, places = unit[given], places.reshape(3, -1)
    for start in range(0, len(unit), _CANDIDATES_AT_ONCE):
        unsettled, stop = np.flatnonzero(right), start + _CANDIDATES_AT_ONCE
        cosines, (of_a, of_b, of_c) = given_unit @ unit[start:stop].T, places[:, unsettled]
        nearness = cosines[of_b]
        nearness -= cosines[of_a]
        nearness += cosines[of_c]
        here = np.flatnonzero((start <= row) & (row < stop))
        here = here[right[question[here]]]
        nearness[np.searchsorted(unsettled, question[here]), row[here] - start] = -np.inf
        right[unsettled] = nearness.max(axis=1) < to_beat[unsettled] - _TIE
    return right
