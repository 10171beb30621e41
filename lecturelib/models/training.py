"""The training loop that the gradient methods share: settings, epochs, threads, progress and losses."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from lecturelib.corpus import Corpus
from lecturelib.support.progress import progress_bar
from lecturelib.support.settings import require_choice, require_positive, require_whole

TRAINER_VERSION = 3  # raise it when any trainer's results change, so that cached models are rebuilt
MAX_DIM = 2000
MAX_WINDOW = 1000
MAX_NUMBERS = 300_000_000  # in one matrix of vectors: 1.2 GB

_CHECKS: dict[str, Callable[[str, Any], None]] = {
    "alpha": partial(require_positive, or_zero=True),
    "buckets": partial(require_whole, most=10_000_000),
    "dim": partial(require_whole, most=MAX_DIM),
    "epochs": require_whole,
    "learning_rate": require_positive,
    "loss": partial(require_choice, choices=("negative", "hierarchical")),
    "negatives": partial(require_whole, least=0, most=1000),
    "noise_exponent": partial(require_positive, or_zero=True),
    "seed": partial(require_whole, least=0),
    "subsample": partial(require_positive, or_zero=True),
    "threads": partial(require_whole, most=256),
    "window": partial(require_whole, most=MAX_WINDOW),
    "x_max": require_positive,
}

# A job does a few milliseconds of training. It returns its summed loss and the number of examples.
Job = Callable[[], tuple[float, int]]


def require_room(words: int, dim: int, buckets: int = 0) -> None:
    if (words + buckets) * dim > MAX_NUMBERS:
        raise ValueError(
            f"{words + buckets:,} vectors of {dim} numbers are past the limit of {MAX_NUMBERS:,} numbers. "
            f"Lower dim{' or buckets' if buckets else ''}, or raise min_count."
        )


def checked_settings(corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """A trainer's arguments, less the corpus, once each has been found sound."""
    if len(corpus.vocabulary) < 2:
        raise ValueError(
            "The vocabulary has only one word, so there is nothing to learn. Use more varied text."
        )
    for name, value in settings.items():
        _CHECKS[name](name, value)
    require_room(len(corpus.vocabulary), int(settings["dim"]), int(settings.get("buckets", 0)))
    # Plain numbers, so that a NumPy integer does not make numba compile everything again.
    return {
        name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()
    }


def small_random_rows(rng: np.random.Generator, rows: int, dim: int) -> np.ndarray:
    """Uniform in ±0.5 / dim, as word2vec and GloVe start."""
    return (rng.random((rows, dim), dtype=np.float32) - 0.5) / dim


def slices(length: int, cost_of_one: int) -> list[tuple[int, int]]:
    """Cut an epoch so finely that Ctrl-C is answered at once. The cost is in multiplications."""
    parts = min(length, max(32, length * cost_of_one // 50_000_000))
    return list(pairwise(np.linspace(0, length, parts + 1).astype(int).tolist()))


def run_info(method: str, settings: dict[str, Any], started: float, **results: Any) -> dict[str, Any]:
    """A trainer's `info`. `started` is from time.perf_counter()."""
    return {"method": method, "settings": settings, **results, "seconds": time.perf_counter() - started}


def divergence(learning_rate: float) -> ValueError:
    return ValueError(
        f"Training diverged: the loss blew up with learning_rate={learning_rate:g}. Lower learning_rate."
    )


def run_epochs(
    name: str, rounds_of: Callable[[int], list[list[Job]]], epochs: int, threads: int
) -> list[float]:
    """Run each epoch's rounds in turn, and return each epoch's mean loss.

    The jobs of a round run side by side without locks. Where they share rows, only one thread gives the
    same result every time.
    """
    history: list[float] = []
    pool = ThreadPoolExecutor(threads)

    def results(rounds: list[list[Job]]) -> Iterator[tuple[float, int]]:
        if not history:
            yield rounds[0].pop(0)()  # the first call compiles, and only this thread can be interrupted
        for jobs in rounds:
            yield from (map if threads == 1 else pool.map)(lambda job: job(), jobs)

    try:
        with progress_bar(f"Training {name}", epochs) as bar:
            for epoch in range(epochs):
                rounds = rounds_of(epoch)
                total, examples, jobs = 0.0, 0, sum(map(len, rounds))
                for done, (loss, count) in enumerate(results(rounds), 1):
                    total, examples = total + loss, examples + count
                    bar.update(epoch + done / jobs - bar.n)
                if examples:
                    history.append(total / examples)
                    bar.set_postfix_str(f"loss {history[-1]:.3f}", refresh=False)
    finally:
        pool.shutdown(cancel_futures=True)
    return history
