"""Vectors from counts: reweight the cells, then keep the strongest directions."""

import time

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from lecturelib.corpus import Corpus, require_corpus
from lecturelib.models.counts import document_counts, require_neighbours, window_counts
from lecturelib.models.training import MAX_DIM, MAX_WINDOW, require_room, run_info
from lecturelib.models.weightings import WEIGHTINGS, reweight
from lecturelib.support.progress import progress_bar
from lecturelib.support.settings import require_choice, require_positive, require_whole
from lecturelib.vectors import WordVectors


def _new_directions(Y: np.ndarray, basis: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Y's columns, made of length 1 and perpendicular to each other and to the rows of `basis`."""
    Y = linalg.qr(Y - basis.T @ (basis @ Y), mode="economic")[0]
    while True:  # a second pass removes the rounding error of the first
        Y, R = linalg.qr(Y - basis.T @ (basis @ Y), mode="economic")
        spent = np.abs(R.diagonal()) < 0.5
        if not spent.any():
            return Y
        Y[:, spent] = rng.standard_normal((len(Y), spent.sum()))  # those held nothing new, so draw afresh


def _block_lanczos(X: LinearOperator, k: int, seed: int) -> np.ndarray:
    """U_k, sought in the span of Y, (X Xᵀ) Y, (X Xᵀ)² Y, ... for a random block of vectors Y.

    scipy's solvers multiply X by one vector at a time, which costs about three times as much a vector.
    """
    rng, size, block = np.random.default_rng(seed), X.shape[0], max(16, k // 6)
    most = min(size, 64 * block)
    basis, projected = np.empty((most, size), np.float32), np.zeros((most, most))
    Y, squares = X @ rng.standard_normal((X.shape[1], block), np.float32), np.zeros(k)
    for start in range(0, most, block):
        stop = min(start + block, most)
        Y = _new_directions(Y[:, : stop - start], basis[:start], rng)
        basis[start:stop] = Y.T
        Y = X @ (X.H @ Y)
        projected[:stop, start:stop] = basis[:stop] @ Y
        if stop >= k:
            values, vectors = np.linalg.eigh(projected[:stop, :stop], UPLO="U")
            if np.allclose(values[-k:], squares, rtol=2e-4, atol=0):
                break
            squares = values[-k:]
    return basis[:stop].T @ vectors[:, -k:].astype(np.float32)


def _left_factors(X: sparse.csr_array, k: int, centre: bool, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """U_k and the k largest singular values of X, less its mean row if `centre`."""
    mean = X.mean(axis=0, dtype=np.float64).astype(np.float32)[None, :] * centre
    if min(X.shape) <= 2 * k + 1:  # most of the SVD is wanted, so take all of it
        U, sigma, _ = np.linalg.svd(X.toarray() - mean, full_matrices=False)
    else:
        operator = aslinearoperator(X)
        if centre:  # subtracting the mean for real would fill every cell
            operator -= aslinearoperator(np.ones((X.shape[0], 1), np.float32)) @ aslinearoperator(mean)
        U = _block_lanczos(operator, k, seed)
        sigma = np.linalg.norm(operator.H @ U, axis=0)
    best = np.argsort(-sigma, kind="stable")[:k]
    U = U[:, best]
    U[np.diff(X.indptr) == 0] = 0  # a word with no counts gets no direction from noise, or from the mean
    # Either sign of a column is right. Fix one, so that pictures do not flip between machines.
    return U * np.sign(U[np.abs(U).argmax(axis=0), np.arange(k)]), sigma[best]


def train_svd(
    corpus: Corpus,
    *,
    weighting: str = "ppmi",
    dim: int = 100,
    window: int = 5,
    ramp: bool = True,
    power: float = 0.5,
    seed: int = 0,
) -> WordVectors:
    """The rows of U_k Σ_k ** power, where U_k Σ_k V_kᵀ is the best rank-k fit to the weighted counts.

    weighting: raw, log, sqrt, cap (at 100), no-function-words, coals, ppmi, or hellinger (Hellinger PCA),
    all on `window_counts(corpus, window=window, ramp=ramp)`; or lsa, on `document_counts(corpus)`.
    dim: k. seed: where the solver starts. `info["singular_values"]` is the diagonal of Σ_k.
    """
    settings = {name: value for name, value in locals().items() if name != "corpus"}
    require_choice("weighting", weighting, WEIGHTINGS)
    (require_corpus if weighting == "lsa" else require_neighbours)(corpus)
    require_whole("dim", dim, most=MAX_DIM)
    require_whole("window", window, most=MAX_WINDOW)
    require_positive("power", power, or_zero=True)
    if power > 2:  # past this, one column outweighs all the rest, and soon overflows
        raise ValueError(f"power must be from 0 to 2, not {power!r}. The usual choices are 0, 0.5 and 1.")
    require_whole("seed", seed, 0)
    require_room(len(corpus.vocabulary), int(dim))

    started = time.perf_counter()
    words = corpus.vocabulary.words
    with progress_bar(f"Training SVD ({weighting})", 1) as bar:
        X = document_counts(corpus) if weighting == "lsa" else window_counts(corpus, window=window, ramp=ramp)
        if dim > min(X.shape):
            raise ValueError(
                f"The counts are only {X.shape[0]} x {X.shape[1]}, too few for dim={dim}. "
                f"Lower dim to {min(X.shape)} or less, or use more text."
            )
        X = reweight(X, weighting, words)
        if X.nnz == 0:
            raise ValueError(f"The {weighting} weighting leaves every count at 0. Use more varied text.")
        bar.update(0.25)
        U, sigma = _left_factors(X, dim, weighting == "hellinger", seed)
    info = run_info("svd", settings, started, singular_values=sigma.tolist())
    return WordVectors(words, U * sigma**power, info=info)
