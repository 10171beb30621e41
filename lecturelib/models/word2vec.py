"""word2vec: learn vectors by predicting words from their neighbours. Read `skipgram` first."""

from collections.abc import Callable

import numpy as np

from lecturelib import objectives
from lecturelib.corpus import Corpus
from lecturelib.models.huffman import huffman_paths
from lecturelib.models.training import Settings, mean_losses, require_no_worse, small_random_rows, train
from lecturelib.models.windows import guessing_loss, noise_source, slide_window
from lecturelib.vectors import WordVectors


def skipgram(corpus: Corpus, s: Settings) -> WordVectors:
    """The whole of skip-gram: one step for each window, in which every neighbour predicts the middle word."""
    words, rng = corpus.vocabulary.words, np.random.default_rng(s.seed)
    V, U = small_random_rows(rng, len(words), s.dim), np.zeros((len(words), s.dim))
    questions_about = questions(corpus, s, rng)
    losses, predictions = np.zeros((2, s.epochs))
    for epoch in range(s.epochs):
        for middle, neighbours, rate in slide_window(corpus, epoch, s, rng):
            rows, objective = questions_about(middle)
            loss, grad_v, grad_rows = zip(*[objective(V[c], U[rows]) for c in neighbours], strict=True)
            np.add.at(V, neighbours, -rate * np.array(grad_v))  # a word that is there twice moves twice
            np.add.at(U, rows, -rate * sum(grad_rows))
            losses[epoch] += sum(loss)
            predictions[epoch] += len(neighbours)
        require_no_worse(losses[epoch], predictions[epoch] * guessing_loss(corpus, s))
    return WordVectors(words, V, context=U, info={"loss": mean_losses(losses, predictions)})


def cbow(corpus: Corpus, s: Settings) -> WordVectors:
    """The whole of CBOW: as `skipgram`, but the neighbours' mean makes the one prediction."""
    words, rng = corpus.vocabulary.words, np.random.default_rng(s.seed)
    V, U = small_random_rows(rng, len(words), s.dim), np.zeros((len(words), s.dim))
    questions_about = questions(corpus, s, rng)
    losses, predictions = np.zeros((2, s.epochs))
    for epoch in range(s.epochs):
        for middle, neighbours, rate in slide_window(corpus, epoch, s, rng):
            rows, objective = questions_about(middle)
            loss, grad_neighbours, grad_rows = objectives.cbow(V[neighbours], objective, U[rows])
            np.add.at(V, neighbours, -rate * grad_neighbours)
            np.add.at(U, rows, -rate * grad_rows)
            losses[epoch] += loss
            predictions[epoch] += 1
        require_no_worse(losses[epoch], predictions[epoch] * guessing_loss(corpus, s))
    return WordVectors(words, V, context=U, info={"loss": mean_losses(losses, predictions)})


def questions(corpus: Corpus, s: Settings, rng: np.random.Generator) -> Callable:
    """From a target word to the few rows of U that its loss needs, and that loss, of v and those rows."""
    if s.loss == "hierarchical":
        offsets, nodes, signs = huffman_paths(corpus.vocabulary.counts)

        def along_its_path(target: int) -> tuple[np.ndarray, Callable]:
            path = slice(offsets[target], offsets[target + 1])
            return nodes[path], lambda v, U: objectives.hierarchical_softmax(v, range(len(U)), signs[path], U)

        return along_its_path
    draw_noise = noise_source(corpus, s, rng)

    def against_noise(target: int) -> tuple[np.ndarray, Callable]:
        noise = draw_noise()
        rows = np.append(target, noise[noise != target])
        return rows, lambda v, U: objectives.negative_sampling(v, 0, range(1, len(U)), U)

    return against_noise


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
    return train(skipgram, **locals())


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
    return train(cbow, **locals())
