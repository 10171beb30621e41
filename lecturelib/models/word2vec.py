"""word2vec: learn vectors by predicting words from their neighbours."""

import math
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lecturelib.corpus import Corpus
from lecturelib.models import kernels, sampling
from lecturelib.models.counts import require_neighbours
from lecturelib.models.huffman import NO_PATHS, huffman_paths
from lecturelib.models.rows import empty_table, table_of
from lecturelib.models.training import (
    Job,
    checked_settings,
    divergence,
    run_epochs,
    run_info,
    slices,
    small_random_rows,
)
from lecturelib.vectors import WordVectors

# From (stream, windows, seed, rate) to the summed loss, and the numbers of predictions and of terms in it.
Steps = Callable[[np.ndarray, np.ndarray, int, float], tuple[float, int, int]]


def train_skipgram(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    loss: str = "negative",
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.05,
    epochs: int = 10,
    seed: int = 0,
    threads: int = 1,
) -> WordVectors:
    """Skip-gram, as `objectives.negative_sampling` or `objectives.hierarchical_softmax` specifies it.

    dim: d. window: m, the largest radius. loss: "negative" or "hierarchical".
    negatives: K, drawn in proportion to count ** noise_exponent.
    subsample: t, the frequency above which words are thinned out; 0 keeps every token.
    learning_rate: the first step size, which falls in a line to zero.
    Returns V, with U as its `context`. `info["loss"]` is each epoch's mean loss for one pair.
    Under the hierarchical loss, U's rows are the |𝒱| - 1 inner nodes of the Huffman tree, then a zero row.
    """
    require_neighbours(corpus)
    return _train(corpus, "skipgram", kernels.skipgram_steps, checked_settings(**locals()))


def train_cbow(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    loss: str = "negative",
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.15,
    epochs: int = 10,
    seed: int = 0,
    threads: int = 1,
) -> WordVectors:
    """CBOW, as `objectives.cbow` specifies it. The settings and the result are as in `train_skipgram`.

    Each context word gets its true 1/n share of the gradient, so the rate is higher than word2vec's.
    `info["loss"]` is each epoch's mean loss for one window.
    """
    require_neighbours(corpus)
    return _train(corpus, "cbow", kernels.cbow_steps, checked_settings(**locals()))


def _train(corpus: Corpus, method: str, kernel: Callable, settings: dict[str, Any]) -> WordVectors:
    started = time.perf_counter()
    words, counts, dim = corpus.vocabulary.words, corpus.vocabulary.counts, settings["dim"]
    rng = np.random.default_rng(settings["seed"])
    V, U = table_of(small_random_rows(rng, len(words), dim)), empty_table(len(words), dim)
    noise_table = sampling.noise_table(counts, settings["noise_exponent"])
    paths, negatives = NO_PATHS, settings["negatives"]
    if settings["loss"] == "hierarchical":
        paths, negatives = huffman_paths(counts), 0
    outputs = int(np.diff(paths.offsets).max(initial=negatives + 1))

    def steps(stream: np.ndarray, windows: np.ndarray, seed: int, rate: float) -> tuple[float, int, int]:
        noise = sampling.draw_noise(noise_table, kernels.draws_for(len(windows)), negatives, seed)
        work = kernels.workspace(2 * settings["window"], outputs, dim)
        return kernel(V, U, stream, windows, noise, paths, work, rate)

    history = slide_window(corpus, method, steps, outputs, rng, settings)
    if not (np.isfinite(V.values).all() and np.isfinite(U.values).all()):
        raise divergence(settings["learning_rate"])
    info = run_info(method, settings, started, loss=history)
    return WordVectors(words, V.values[:, :dim], context=U.values[:, :dim], info=info)


def slide_window(
    corpus: Corpus,
    method: str,
    steps: Steps,
    outputs: int,
    rng: np.random.Generator,
    settings: dict[str, Any],
) -> list[float]:
    """Give `steps` every window of every epoch, at a falling rate. Returns each epoch's mean loss."""
    window, epochs, learning_rate = settings["window"], settings["epochs"], settings["learning_rate"]
    keep = sampling.keep_probabilities(corpus.vocabulary.counts, settings["subsample"])

    def train_slice(stream: np.ndarray, start: int, stop: int, rate: float, seeds: list) -> tuple[float, int]:
        windows = sampling.draw_windows(stream, start, stop, window, seeds[0])
        loss, predictions, terms = steps(stream, windows, seeds[1], rate)
        if not loss <= 3 * math.log(2) * (terms + 100):  # guessing costs log 2 a term
            raise divergence(learning_rate)
        return loss, predictions

    def rounds_of(epoch: int) -> list[list[Job]]:
        stream = sampling.subsampled_stream(corpus.ids, corpus.offsets, keep, int(rng.integers(2**63)))
        jobs: list[Job] = []
        for start, stop in slices(len(stream), settings["dim"] * window * outputs):
            rate = learning_rate * (1 - (epoch + start / len(stream)) / epochs)
            jobs.append(partial(train_slice, stream, start, stop, rate, rng.integers(2**63, size=2).tolist()))
        return [jobs]

    history = run_epochs(method, rounds_of, epochs, settings["threads"])
    if len(history) < epochs:
        warnings.warn(
            f"Subsampling left no pair of words in {epochs - len(history)} of {epochs} epochs. "
            "On a corpus this small, pass subsample=0.",
            stacklevel=2,
        )
    return history
