"""The adapters of the transformer build. Each gives a stage MiniLM's real weights, and its real input."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from lecturetools.classroom.checks.builds.training import require
from lecturetools.classroom.checks.verdict import Fault

_EVERY = 96  # a check file holds every 96th number of a vector. Each of them depends on all the inputs.


@cache
def _minilm() -> Any:
    from lecturetools.data.minilm import load_minilm

    return load_minilm()


def _model() -> Any:
    if _minilm() is None:
        _minilm.cache_clear()
        raise Fault("It cannot be checked without MiniLM. To fetch that, run: lecturelib data --get minilm")
    return _minilm()


def _vocabulary() -> dict[str, int]:
    return {piece: row for row, piece in enumerate(_model().pieces)}


def _batch(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    lists = [_model().ids(_model().tokenize(text)) for text in texts]
    mask = np.arange(max(map(len, lists))) < np.array([[len(each)] for each in lists])
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate(lists)
    return ids, mask


@lru_cache(maxsize=32)
def _layers(text: str) -> list[np.ndarray]:
    return [X[0] for X, _ in _model().layers(_batch([text])[0])]


def _input_of(layer: int, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """What the real model gives this layer, which is not the first. The padding holds ones."""
    ids, mask = _batch(texts)
    X = np.ones((*ids.shape, 384), dtype=np.float32)
    X[mask] = np.concatenate([_layers(text)[layer - 1] for text in texts])
    return X, mask


def _sample(result: Any, mask: np.ndarray) -> np.ndarray:
    """What the padding turns into does not matter."""
    shape = (*mask.shape, 384)
    require(np.shape(result) == shape, f"The result has shape {np.shape(result)}, and should have {shape}.")
    return np.asarray(result)[mask][:, ::_EVERY]


def real_ids(token_ids: Any, text: str, times: int) -> tuple[int, list[int]]:
    ids = list(token_ids.unchecked(" ".join([text] * times), _vocabulary()))
    return len(ids), ids if len(ids) <= 40 else ids[:20] + ids[-20:]


def real_embeddings(embed: Any, texts: list[str]) -> np.ndarray:
    ids, mask = _batch(texts)
    return _sample(embed.unchecked(ids, _model().weights), mask)


def _in_layer(stage: Callable, texts: list[str], layer: int, with_mask: bool) -> np.ndarray:
    X, mask = _input_of(layer, texts)
    before = X.copy()
    result = stage(X, *[mask] * with_mask, _model().weights, f"encoder.layer.{layer}")
    require(
        np.array_equal(X, before), "It changed X, which the residual connection still needs. Avoid `+=` on X."
    )
    return _sample(result, mask)


def real_masked_layer(stage: Any, texts: list[str], layer: int) -> np.ndarray:
    return _in_layer(stage.unchecked, texts, layer, with_mask=True)


def real_feed_forward(feed_forward: Any, texts: list[str], layer: int) -> np.ndarray:
    return _in_layer(feed_forward.unchecked, texts, layer, with_mask=False)


def real_last_layer(encoder: Any, texts: list[str]) -> np.ndarray:
    ids, mask = _batch(texts)
    return _sample(encoder.unchecked(ids, mask, _model().weights), mask)


def real_sentence_vectors(encode: Any, texts: list[str]) -> np.ndarray:
    vectors = np.asarray(encode.unchecked(texts, _vocabulary(), _model().weights))
    require(vectors.shape == (len(texts), 384), "It should return one row of 384 numbers for each text.")
    return vectors[:, ::_EVERY]
