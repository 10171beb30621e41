"""fastText: skip-gram in which a centre word is the sum of its character n-grams."""

import time

import numpy as np
from scipy import sparse

from lecturelib.corpus import Corpus
from lecturelib.models import kernels, sampling
from lecturelib.models.counts import require_neighbours
from lecturelib.models.rows import compiled, empty_table, inlined
from lecturelib.models.training import checked_settings, divergence, run_info, small_random_rows
from lecturelib.models.word2vec import slide_window
from lecturelib.subwords import LONGEST, SHORTEST, fnv1a
from lecturelib.vectors import WordVectors

_fnv1a = inlined(fnv1a)


@compiled
def _hash_ngrams(
    text: np.ndarray, characters: np.ndarray, words: np.ndarray, buckets: int
) -> tuple[np.ndarray, np.ndarray]:
    """`characters` has the byte at which each character starts, and `words` the character for each word."""
    offsets, parts = np.zeros(len(words), np.int64), np.empty(4 * len(characters), np.int32)
    for w in range(len(words) - 1):
        parts[offsets[w]], end = buckets + w, offsets[w] + 1
        for n in range(SHORTEST, LONGEST + 1):
            for first in range(words[w], words[w + 1] - n + 1):
                parts[end] = _fnv1a(text[characters[first] : characters[first + n]]) % buckets
                end += 1
        offsets[w + 1] = end
    return offsets, parts[: offsets[-1]]


def parts_of(words: list[str], buckets: int) -> tuple[np.ndarray, np.ndarray]:
    """Word w is made of the rows parts[offsets[w]:offsets[w + 1]]: its own, then `subwords.buckets_of`."""
    marked = [f"<{word}>" for word in words]
    text = np.frombuffer("".join(marked).encode("utf-8"), np.int8)
    characters = np.append(np.flatnonzero(text >= -64), len(text))  # a lower byte continues a character
    return _hash_ngrams(text, characters, np.cumsum([0, *map(len, marked)]), buckets)


def train_fasttext(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    buckets: int = 200_000,
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.015,
    epochs: int = 5,
    seed: int = 0,
    threads: int = 1,
) -> WordVectors:
    """fastText, as `objectives.fasttext` specifies it. Other settings are as in `train_skipgram`.

    buckets: the rows that all n-grams share, by their hash. Some twenty rows of a word move at once, so the
    rate is lower than skip-gram's. Returns each word's sum, with the buckets as `subwords`.
    """
    require_neighbours(corpus)
    settings = checked_settings(**locals())
    started = time.perf_counter()
    words, rng = corpus.vocabulary.words, np.random.default_rng(seed)
    offsets, parts = parts_of(words, settings["buckets"])
    Z, U = empty_table(buckets + len(words), dim), empty_table(len(words), dim)
    # The buckets start at zero, so one that training never meets adds no noise to an unseen word.
    Z.values[buckets:, :dim] = small_random_rows(rng, len(words), dim)
    noise_table = sampling.noise_table(corpus.vocabulary.counts, noise_exponent)

    def steps(stream: np.ndarray, windows: np.ndarray, seed: int, rate: float) -> tuple[float, int, int]:
        first, last = windows[:, 0].min(initial=len(stream)), windows[:, 2].max(initial=0)
        stream, windows = stream[first : last + 1], windows - first
        noise = sampling.draw_noise(noise_table, len(stream), negatives, seed)
        work = kernels.workspace(1, 2 * window * (negatives + 1), dim)
        return kernels.fasttext_steps(Z, U, stream, windows, noise, offsets, parts, work, rate)

    history = slide_window(corpus, "fasttext", steps, negatives + 1, rng, settings)
    sums = sparse.csr_array((np.ones(len(parts), np.float32), parts, offsets)) @ Z.values
    if not (np.isfinite(sums).all() and np.isfinite(U.values).all()):
        raise divergence(learning_rate)
    info = run_info("fasttext", settings, started, loss=history)
    return WordVectors(
        words, sums[:, :dim], context=U.values[:, :dim], subwords=Z.values[:buckets, :dim], info=info
    )
