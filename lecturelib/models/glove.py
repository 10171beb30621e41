"""GloVe: fit dot products to the logs of co-occurrence counts."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from lecturelib import objectives
from lecturelib._support.progress import progress_bar
from lecturelib.corpus import Corpus
from lecturelib.models.counts import weighted_window_counts
from lecturelib.models.training import Settings, small_random_rows, train
from lecturelib.vectors import WordVectors


def glove(corpus: Corpus, s: Settings) -> WordVectors:
    """The whole of GloVe: count, then take one AdaGrad step for each nonzero cell."""
    words, rng = corpus.vocabulary.words, np.random.default_rng(s.seed)
    X = glove_counts(corpus, s)
    V, U = (small_random_rows(rng, len(words), s.dim).astype(float) for _ in range(2))
    b, c = np.zeros((2, len(words)))
    squares = [np.ones(part.shape) for part in (V, U, b, c)]
    losses = [0.0] * s.epochs
    for epoch in range(s.epochs):
        for i, j, x in shuffled_cells(X, epoch, rng):
            loss, *gradients = objectives.glove(V[i], U[j], b[i], c[j], x, x_max=s.x_max, alpha=s.alpha)
            for part, sums, row, gradient in zip(
                (V, U, b, c), squares, (i, j, i, j), map(np.array, gradients), strict=True
            ):
                sums[row] += gradient**2
                part[row] -= s.learning_rate * gradient / np.sqrt(sums[row])
            losses[epoch] += float(loss) / X.nnz
    require_a_fit(losses[-1], np.minimum(1, X.data / s.x_max) ** s.alpha @ np.log(X.data) ** 2 / X.nnz)
    return WordVectors(words, V + U, context=U, biases=np.column_stack([b, c]), info={"loss": losses})


def require_a_fit(loss: float, untrained: float) -> None:
    """Both are a cell's mean. AdaGrad's steps are bounded, so a bad rate gives no infinity to catch."""
    if not loss <= 2 * untrained + 0.01:
        raise OverflowError


def glove_counts(corpus: Corpus, s: Settings) -> sparse.csr_array:
    return weighted_window_counts(corpus, [1 / distance for distance in range(1, s.window + 1)])


def shuffled_cells(X: sparse.csr_array, epoch: int, rng: np.random.Generator) -> Iterator[tuple]:
    """(i, j, X[i, j]) for each cell that is not zero."""
    cells = X.tocoo()
    with progress_bar(f"Epoch {epoch + 1}", X.nnz) as bar:
        for n in rng.permutation(X.nnz):
            yield cells.row[n], cells.col[n], cells.data[n]
            bar.update()


def train_glove(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 20,
    x_max: float = 50,
    alpha: float = 0.75,
    learning_rate: float = 0.3,
    epochs: int = 15,
    seed: int = 0,
    threads: int = 1,
) -> WordVectors:
    """GloVe, as `objectives.glove` specifies it, on counts in which a word j places away adds 1/j.

    x_max, alpha: f(x) = min(1, x / x_max) ** alpha. learning_rate: AdaGrad's, whose sums start at 1 and take
    in each gradient before its step. No step is then longer than the rate, and nothing needs clipping.
    Returns V + U, with U as its `context` and (b, c) as its `biases`. `info["loss"]` is each epoch's mean
    loss for one nonzero cell. The number of threads does not change the result.
    """
    return train(glove, **locals())
