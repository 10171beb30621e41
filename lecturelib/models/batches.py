"""What the trainers share: drawing windows from the text, and adding a batch's steps to a matrix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecturelib._support.progress import with_progress
from lecturelib.corpus import Corpus

OUTSIDE = -1  # in place of a word's id, for a position beyond either end of a sentence


class Batch(NamedTuple):
    """B windows, with P neighbours in all. Each neighbour makes a pair with its window's middle word."""

    middles: np.ndarray  # (B,) word ids
    neighbours: np.ndarray  # (P,) word ids
    window_of: np.ndarray  # (P,) the window of each neighbour, from 0 to B - 1
    done: float  # the share of the epoch that came before this batch


def draw_batches(
    corpus: Corpus, window: int, subsample: float, pairs: int, epoch: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """The windows of one epoch in a random order, in batches that make about this many pairs or fewer."""
    # Subsample: drop most tokens of the frequent words, and find where each sentence now starts.
    keep = keep_probabilities(corpus.vocabulary.counts, subsample)
    kept = np.flatnonzero(rng.random(len(corpus)) < keep[corpus.ids])  # positions in the text
    ids = corpus.ids[kept]
    offsets = np.searchsorted(kept, corpus.offsets)  # the number of kept tokens before each old start

    # Every token is the middle of one window, unless it is alone in its sentence.
    lengths = np.diff(offsets)
    has_neighbour = np.repeat(lengths > 1, lengths)
    order = rng.permutation(np.flatnonzero(has_neighbour))

    # The steps of a batch add up, and too many on one row would overshoot. So a batch has no more pairs
    # than there are words, and the commonest word is in at most about 8 of them.
    kept_counts = keep * corpus.vocabulary.counts
    pairs = min(pairs, len(keep), int(8 * kept_counts.sum() / kept_counts.max()))
    # The mean radius is (window + 1) / 2 on each side, so a window makes about window + 1 pairs.
    batch_size = pairs // (window + 1) + 1  # in windows
    distances = np.abs(steps_to_neighbours(window))
    for start in with_progress(range(0, len(order), batch_size), f"Epoch {epoch + 1}"):
        positions = order[start : start + batch_size]  # (B,)
        around = words_around(ids, offsets, positions, window)  # (B, 2m)
        # Each window draws its own radius, so that near words count more often than far ones.
        radius = rng.integers(1, window + 1, size=(len(positions), 1))
        is_neighbour = (around != OUTSIDE) & (distances <= radius)  # (B, 2m)
        window_of, column = np.nonzero(is_neighbour)
        yield Batch(ids[positions], around[window_of, column], window_of, start / len(order))


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """min(1, √(t/f) + t/f) for a word of frequency f, as in word2vec's code. t = 0 keeps everything."""
    if threshold == 0:
        return np.ones(len(counts))
    ratio = threshold * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1.0, np.sqrt(ratio) + ratio)


def steps_to_neighbours(m: int) -> np.ndarray:
    """-m, ..., -1, 1, ..., m."""
    return np.append(np.arange(-m, 0), np.arange(1, m + 1))


def words_around(ids: np.ndarray, offsets: np.ndarray, positions: np.ndarray, m: int) -> np.ndarray:
    """For each of B positions in the text `ids`, the m words on each side, or OUTSIDE. Shape (B, 2m)."""
    sentence = np.searchsorted(offsets, positions, side="right") - 1
    start, stop = offsets[sentence, None], offsets[sentence + 1, None]  # (B, 1) each
    places = positions[:, None] + steps_to_neighbours(m)  # (B, 2m)
    inside = (start <= places) & (places < stop)
    return np.where(inside, ids.take(places, mode="clip"), OUTSIDE)  # "clip" allows places past the text


def small_random_rows(rng: np.random.Generator, rows: int, dim: int) -> np.ndarray:
    """Uniform in ±0.5 / dim, as word2vec and GloVe start."""
    return (rng.random((rows, dim), dtype=np.float32) - 0.5) / dim


def add_rows(matrix: np.ndarray, rows: np.ndarray, changes: np.ndarray) -> None:
    """`matrix[rows] += changes`, except that a row which is listed twice gets both of its changes.

    This is `np.add.at(matrix, rows, changes)`, which runs five times as fast on a flattened matrix.
    """
    d = matrix.shape[1]
    cells = rows.astype(np.intp)[:, None] * d + np.arange(d)  # cell (i, j) is number i d + j
    np.add.at(matrix.reshape(-1, copy=False), cells.ravel(), changes.astype(matrix.dtype, copy=False).ravel())
