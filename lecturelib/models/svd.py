"""Vectors from counts: reweight the cells, then keep the strongest directions."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, svds
from threadpoolctl import threadpool_limits

from lecturelib._support.progress import progress_bar
from lecturelib._support.settings import checked_settings, require_choice, require_room
from lecturelib.corpus import Corpus, require_corpus
from lecturelib.models.counts import document_counts, require_neighbours, window_counts
from lecturelib.models.training import run_info
from lecturelib.models.weightings import WEIGHTINGS, reweight
from lecturelib.vectors import WordVectors


def _as_operator(X: sparse.csr_array, mean: np.ndarray, pool: ThreadPoolExecutor) -> LinearOperator:
    """X less its `mean` row, which is never subtracted for real: that would fill every cell."""

    def product(A: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
        cut = np.searchsorted(A.indptr, A.nnz // 2)
        top, bottom = A[:cut], A[cut:]  # these products are nearly all of the work, so two cores share each

        def times(x: np.ndarray) -> np.ndarray:
            later = pool.submit(bottom.__matmul__, x)
            return np.concatenate([top @ x, later.result()])

        return times

    right, left = product(X), product(X.T.tocsr())
    return LinearOperator(
        X.shape,
        lambda x: right(x) - mean @ x,
        lambda y: left(y) - (mean * y.sum()).reshape(-1, *y.shape[1:]),
        dtype=np.float32,
    )


def _largest(X: LinearOperator, k: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    solve = partial(svds, X, k, rng=seed, return_singular_vectors="u")
    # PROPACK takes half of ARPACK's time, but where singular values repeat it fails, and not always aloud.
    with suppress(np.linalg.LinAlgError):
        U, sigma, _ = solve(solver="propack", tol=0.03)
        if np.allclose(U.T @ U, np.eye(k), atol=0.01):
            return U, sigma
    return solve(solver="arpack")[:2]


def _left_factors(X: sparse.csr_array, k: int, centre: bool, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """U_k and the k largest singular values of X, less its mean row if `centre`."""
    mean = X.mean(axis=0, dtype=np.float64).astype(np.float32) * centre
    if min(X.shape) <= 2 * k + 1:  # most of the SVD is wanted, so take all of it
        U, sigma, _ = np.linalg.svd(X.toarray() - mean, full_matrices=False)
    else:
        # BLAS's own threads spin while they wait, on the very core that the pool needs.
        with ThreadPoolExecutor(1) as pool, threadpool_limits(1, "blas"):
            U, sigma = _largest(_as_operator(X, mean, pool), k, seed)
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
    settings = checked_settings({name: value for name, value in locals().items() if name != "corpus"})
    require_choice("weighting", weighting, WEIGHTINGS)
    (require_corpus if weighting == "lsa" else require_neighbours)(corpus)
    if power > 2:  # past this, one column outweighs all the rest, and soon overflows
        raise ValueError(f"power must be from 0 to 2, not {power!r}. The usual choices are 0, 0.5 and 1.")
    require_room(len(corpus.vocabulary), settings["dim"])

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
        try:
            U, sigma = _left_factors(X, settings["dim"], weighting == "hellinger", settings["seed"])
        except MemoryError:
            gigabytes = 4 * sum(X.shape) * min(10 * dim, *X.shape) / 1e9  # PROPACK keeps 10 k vectors a side
            raise MemoryError(
                f"With dim={dim} this SVD needs {gigabytes:.1f} GB or more. Lower dim."
            ) from None
    info = run_info("svd", settings, started, singular_values=sigma.tolist())
    return WordVectors(words, U * sigma**power, info=info)
