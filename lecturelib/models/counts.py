"""Sparse co-occurrence counts: word by word, and word by document."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lecturelib._support.settings import MAX_WINDOW, require_flag, require_whole
from lecturelib.corpus import Corpus, require_corpus

MAX_PAIRS = 1_000_000_000


def _sentence_of_each_token(corpus: Corpus) -> np.ndarray:
    return np.repeat(np.arange(len(corpus.offsets) - 1, dtype=np.int32), np.diff(corpus.offsets))


def weighted_window_counts(corpus: Corpus, weights: Sequence[float]) -> sparse.csr_array:
    """Symmetric counts in which two words j positions apart in one sentence add weights[j - 1]."""
    size, lengths = len(corpus.vocabulary), np.diff(corpus.offsets)
    weights = weights[: lengths.max() - 1]
    # Refuse a window whose counts would not fit in memory.
    reach = np.minimum(lengths - 1, len(weights))
    # A sentence of n tokens has n - k pairs at distance k. This adds them up for k = 1 to reach.
    total = int((reach * lengths - reach * (reach + 1) // 2).sum())
    if min(total, size**2) > MAX_PAIRS:
        raise ValueError(
            f"This window makes {total:,} pairs to count, and the limit is {MAX_PAIRS:,}. "
            "Lower window, raise min_count, or use skip-gram, which stores no counts."
        )
    # Count the pairs at each distance, by laying the text over a shifted copy of itself.
    sentence = _sentence_of_each_token(corpus)
    rightward = sparse.csr_array((size, size))
    for distance, weight in enumerate(weights, 1):
        together = sentence[distance:] == sentence[:-distance]
        # One number for each pair: NumPy sorts those much faster than scipy sorts the cells of a matrix.
        pairs = corpus.ids[:-distance].astype(np.int64) * size + corpus.ids[distance:]
        pairs, times = np.unique(pairs[together], return_counts=True)
        cells = (pairs // size).astype(np.int32), (pairs % size).astype(np.int32)
        rightward += sparse.csr_array((times * float(weight), cells), shape=(size, size))
    return (rightward + rightward.T).tocsr()


def window_counts(corpus: Corpus, *, window: int = 5, ramp: bool = False) -> sparse.csr_array:
    """X (|𝒱| x |𝒱|): X[i, j] is how often word j stands within `window` places of word i in a sentence.

    With `ramp`, the nearest neighbour counts 1, and each further place 1/window less.
    """
    require_corpus(corpus)
    require_whole("window", window, most=MAX_WINDOW)
    require_flag("ramp", ramp)
    return weighted_window_counts(corpus, [(window - j) / window if ramp else 1 for j in range(window)])


def document_counts(corpus: Corpus) -> sparse.csr_array:
    """X (|𝒱| x documents): X[i, j] is how often word i occurs in the corpus's j-th sentence.

    To count by article, make a corpus in which each article is one sentence, as load_corpus("documents") is.
    """
    require_corpus(corpus)
    shape = len(corpus.vocabulary), len(corpus.offsets) - 1
    return sparse.csr_array(
        (np.ones(len(corpus)), (corpus.ids, _sentence_of_each_token(corpus))), shape=shape
    )
