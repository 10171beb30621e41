"""Skip-gram, CBOW and fastText on the compiled kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lecturelib.corpus import Corpus
from lecturelib.models import batches
from lecturelib.vectors import WordVectors
from lecturetools.training import after
from lecturetools.training.compiled import kernels, sampling
from lecturetools.training.compiled.epochs import Job, run_epochs, slices
from lecturetools.training.compiled.hot_rows import HotRows, spare_rows
from lecturetools.training.compiled.logistic import workspace
from lecturetools.training.compiled.ngrams import parts_of, places_by_first_use
from lecturetools.training.compiled.rows import GROUP, empty_table, table_of
from lecturetools.training.paths import huffman_paths

# From (stream, windows, seed, rate) to the summed loss and the number of predictions.
Steps = Callable[[np.ndarray, np.ndarray, int, float], tuple[float, int]]


class Settings(NamedTuple):
    dim: int
    window: int
    negatives: int
    noise_exponent: float
    subsample: float
    learning_rate: float
    epochs: int
    seed: int
    threads: int
    loss: str = "negative"


def skipgram(corpus: Corpus, **settings: Any) -> WordVectors:
    return _word2vec("skipgram", kernels.skipgram_steps, corpus, Settings(**settings))


def cbow(corpus: Corpus, **settings: Any) -> WordVectors:
    return _word2vec("cbow", kernels.cbow_steps, corpus, Settings(**settings))


def _word2vec(name: str, kernel: Callable, corpus: Corpus, s: Settings) -> WordVectors:
    words, counts, rng = corpus.vocabulary.words, corpus.vocabulary.counts, np.random.default_rng(s.seed)
    V = table_of(batches.small_random_rows(rng, len(words), s.dim))
    U = empty_table(len(words) + spare_rows(s.threads), s.dim)
    if s.loss == "hierarchical":
        paths = huffman_paths(counts)
        outputs = int(np.diff(paths.offsets).max())
        near_the_root = HotRows(U, paths.offsets, paths.nodes, counts, s.threads)

        def steps(stream: np.ndarray, windows: np.ndarray, seed: int, rate: float) -> tuple[float, int]:
            no_noise, work = np.zeros((0, 0), np.int32), workspace(2 * s.window, outputs // GROUP + 1, s.dim)
            with near_the_root.own_lists() as nodes:
                return kernel(V, U, stream, windows, no_noise, paths._replace(nodes=nodes), work, rate)
    else:
        noise_table, outputs = sampling.noise_table(counts, s.noise_exponent), s.negatives + 1

        def steps(stream: np.ndarray, windows: np.ndarray, seed: int, rate: float) -> tuple[float, int]:
            noise = sampling.draw_noise(noise_table, kernels.draws_for(len(windows)), s.negatives, seed)
            work = workspace(2 * s.window, s.negatives // GROUP + 1, s.dim)
            return kernel(V, U, stream, windows, noise, kernels.NO_PATHS, work, rate)

    info = {"loss": _slide_window(corpus, name, steps, outputs, rng, s)}
    return WordVectors(words, V.values[:, : s.dim], context=U.values[: len(words), : s.dim], info=info)


def fasttext(corpus: Corpus, *, buckets: int, shortest: int, longest: int, **settings: Any) -> WordVectors:
    s = Settings(**settings)
    words, counts, rng = corpus.vocabulary.words, corpus.vocabulary.counts, np.random.default_rng(s.seed)
    rows = buckets + len(words)
    offsets, parts = parts_of(words, buckets, shortest, longest)
    place = places_by_first_use(parts, rows)
    Z, U = empty_table(rows + spare_rows(s.threads), s.dim), empty_table(len(words), s.dim)
    Z.values[place[buckets:], : s.dim] = batches.small_random_rows(rng, len(words), s.dim)
    common = HotRows(
        Z, offsets, place[parts], counts * batches.keep_probabilities(counts, s.subsample), s.threads
    )
    noise_table = sampling.noise_table(counts, s.noise_exponent)

    def steps(stream: np.ndarray, windows: np.ndarray, seed: int, rate: float) -> tuple[float, int]:
        first, last = windows[:, 0].min(initial=len(stream)), windows[:, 2].max(initial=0)
        stream, windows = stream[first : last + 1], windows - first
        noise = sampling.draw_noise(noise_table, len(stream), s.negatives, seed)
        work = workspace(1, 2 * s.window * (s.negatives // GROUP + 1), s.dim)
        with common.own_lists() as own_parts:
            return kernels.fasttext_steps(Z, U, stream, windows, noise, offsets, own_parts, work, rate)

    info = {"loss": _slide_window(corpus, "fasttext", steps, s.negatives + 1, rng, s)}
    Z.values[:rows] = Z.values[place]  # back in the order of the hash
    sums = sparse.csr_array((np.ones(len(parts), np.float32), parts, offsets)) @ Z.values[:rows]
    V, subwords = sums[:, : s.dim], Z.values[:buckets, : s.dim]
    context, lengths = U.values[:, : s.dim], (shortest, longest)
    return WordVectors(words, V, context=context, subwords=subwords, ngram_lengths=lengths, info=info)


def _slide_window(
    corpus: Corpus, name: str, steps: Steps, outputs: int, rng: np.random.Generator, s: Settings
) -> list[float]:
    """Give `steps` every window of every epoch, at a falling rate. Returns each epoch's mean loss."""
    keep = batches.keep_probabilities(corpus.vocabulary.counts, s.subsample)
    guess = after.guessing_loss(corpus, s._asdict())

    def train_slice(stream: np.ndarray, start: int, stop: int, rate: float, seeds: list) -> tuple[float, int]:
        windows = sampling.draw_windows(stream, start, stop, s.window, seeds[0])
        loss, predictions = steps(stream, windows, seeds[1], rate)
        after.require_no_blow_up(loss, predictions * guess)
        return loss, predictions

    def subsample(seed: int) -> tuple[float, int]:
        streams.append(sampling.subsampled_stream(corpus.ids, corpus.offsets, keep, seed))
        return 0, 0

    def rounds_of(epoch: int) -> list[list[Job]]:
        stream = streams.pop()
        jobs: list[Job] = []
        for start, stop in slices(len(stream), s.dim * s.window * outputs):
            rate = s.learning_rate * (1 - (epoch + start / len(stream)) / s.epochs)
            jobs.append(partial(train_slice, stream, start, stop, rate, rng.integers(2**63, size=2).tolist()))
        if epoch + 1 < s.epochs:  # one thread prepares the next epoch while the others train
            jobs.insert(1, partial(subsample, int(rng.integers(2**63))))
        return [jobs]

    streams: list[np.ndarray] = []
    subsample(int(rng.integers(2**63)))
    return run_epochs(name, rounds_of, s.epochs, s.threads)
