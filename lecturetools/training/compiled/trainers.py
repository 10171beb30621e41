"""Each readable trainer's compiled twin. A method needs none."""

from collections.abc import Callable
from pickle import UnpicklingError

from numba import config

from lecturelib.corpus import Corpus
from lecturelib.models.training import Settings
from lecturelib.vectors import WordVectors
from lecturetools.training.compiled import glove, rows, word2vec

TWINS: dict[str, Callable[[Corpus, Settings], WordVectors]] = {
    "skipgram": word2vec.skipgram,
    "cbow": word2vec.cbow,
    "fasttext": word2vec.fasttext,
    "glove": glove.glove,
}


def run(method: str, corpus: Corpus, s: Settings) -> WordVectors | None:
    if method not in TWINS:
        return None
    if config.DISABLE_JIT:  # type: ignore[attr-defined]
        raise RuntimeError("NUMBA_DISABLE_JIT is set")
    try:
        return TWINS[method](corpus, s)
    except (EOFError, UnpicklingError):  # a crash left half a file in numba's cache
        for kernel in rows.CACHED:
            kernel.recompile()
        return TWINS[method](corpus, s)
