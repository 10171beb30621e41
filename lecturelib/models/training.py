"""What every `train_*` does around its loop: check the settings, choose the fast path, and report."""

import time
from collections.abc import Callable
from types import SimpleNamespace as Settings
from typing import Any

import numpy as np

from lecturelib._support.notices import warn
from lecturelib._support.settings import checked_settings, require_room
from lecturelib.corpus import Corpus
from lecturelib.models.counts import require_neighbours
from lecturelib.vectors import NotFiniteError, WordVectors

TRAINER_VERSION = 4  # raise it when any trainer's results change, so that cached models are rebuilt
_warned_of_slowness = False


def small_random_rows(rng: np.random.Generator, rows: int, dim: int) -> np.ndarray:
    """Uniform in ±0.5 / dim, as word2vec and GloVe start."""
    return (rng.random((rows, dim), dtype=np.float32) - 0.5) / dim


def require_no_worse(loss: float, untrained: float) -> None:
    """Stop a run whose summed loss is far above what vectors of zeros would have."""
    if not loss <= 3 * untrained + 200:
        raise OverflowError


def mean_losses(losses: np.ndarray, predictions: np.ndarray) -> list[float]:
    """The mean loss of each epoch that made any prediction."""
    return (losses[predictions > 0] / predictions[predictions > 0]).tolist()


def train(readable: Callable[[Corpus, Settings], WordVectors], corpus: Corpus, **given: Any) -> WordVectors:
    """Run the compiled twin of a readable trainer, or the trainer itself where there can be none."""
    require_neighbours(corpus)
    if len(corpus.vocabulary) < 2:
        raise ValueError(
            "The vocabulary has only one word, so there is nothing to learn. Use more varied text."
        )
    s, started = Settings(**checked_settings(given)), time.perf_counter()
    require_room(len(corpus.vocabulary), s.dim, getattr(s, "buckets", 0))
    try:
        with np.errstate(all="ignore"):
            vectors = _compiled(readable.__name__, corpus, s) or readable(corpus, s)
    except (NotFiniteError, ArithmeticError):
        raise ValueError(
            f"Training diverged: the loss blew up with learning_rate={s.learning_rate:g}. "
            "Lower learning_rate."
        ) from None
    if idle := s.epochs - len(vectors.info["loss"]):
        warn(
            f"Subsampling left no pair of words in {idle} of {s.epochs} epochs. "
            "On a corpus this small, pass subsample=0."
        )
    vectors.info = run_info(readable.__name__, vars(s), started, **vectors.info)
    return vectors


def _compiled(method: str, corpus: Corpus, s: Settings) -> WordVectors | None:
    global _warned_of_slowness
    try:
        from lecturetools.training.compiled.trainers import run

        return run(method, corpus, s)
    except (ArithmeticError, MemoryError, ValueError):
        raise
    except Exception as error:  # numba can fail to import, to compile or to cache, each in its own way
        if not _warned_of_slowness:
            _warned_of_slowness = True
            reason = (str(error).strip() or type(error).__name__).splitlines()[0]
            warn(
                f"The compiled trainers cannot run here ({reason}), so the readable ones will. They are "
                "hundreds of times slower: use a small corpus, or bring models with `lecturelib data --from`."
            )
        return None


def run_info(method: str, settings: dict[str, Any], started: float, **results: Any) -> dict[str, Any]:
    """A trainer's `info`. `started` is from time.perf_counter()."""
    return {"method": method, "settings": settings, **results, "seconds": time.perf_counter() - started}
