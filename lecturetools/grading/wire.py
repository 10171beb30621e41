"""Python values as JSON, to cross between processes. Decoding builds plain data, and never runs code."""

import base64
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

_NUMERIC = "biufc"
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}


class Other:
    """An object of any other type: its text, and its items if it has any."""

    def __init__(self, text: str, items: Any) -> None:
        self._text, self._items = text, items

    def __repr__(self) -> str:
        return self._text


class OtherCollection(Other):
    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]


def encode(value: Any, offer: Callable[[Callable], int] | None = None) -> Any:
    """With `offer`, a function is sent as a number by which the other side can ask for it to be called."""

    def each(items: Any) -> list[Any]:
        return [encode(item, offer) for item in items]

    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.kind not in _NUMERIC:
            return encode(array.tolist(), offer)
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return {kind: [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list):
        return each(value)
    if isinstance(value, Mapping):
        return {"dict": [each(item) for item in value.items()]}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, bytes):
        return {"bytes": list(value)}
    for name, collection in _COLLECTIONS.items():
        if isinstance(value, collection):
            return {name: each(value)}
    if offer and callable(value):
        return {"function": offer(value)}
    items = None
    with suppress(Exception):
        if hasattr(value, "__array__"):  # such as a tensor, or a column of a table
            return encode(np.asarray(value), offer)
        items = each(value) if isinstance(value, Collection) else None
    return {"other": [type(value).__name__, repr(value)[:1200], items]}


def decode(data: Any, stand_in: Callable[[int], Callable] | None = None) -> Any:
    if isinstance(data, list):
        return [decode(item, stand_in) for item in data]
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    if kind in ("array", "scalar"):
        return _array(*content) if kind == "array" else _array(*content)[()]
    content = decode(content, stand_in)
    if kind == "function" and stand_in:
        return stand_in(content)
    if kind == "other":
        name, text, items = content
        return type(name[:80], (Other if items is None else OtherCollection,), {})(text[:1200], items)
    if kind == "complex":
        return complex(*content)
    return (_COLLECTIONS | {"dict": dict, "bytes": bytes})[kind](list(content))


def _array(dtype: str, shape: list[int], text: str) -> np.ndarray:
    content = base64.b64decode(text)
    # An empty array can claim any number of rows, and listing those would fill the memory.
    if np.dtype(dtype).kind not in _NUMERIC or math.prod(max(n, 1) for n in shape) > len(content) + 10**4:
        raise ValueError("it is not an array of numbers")
    return np.frombuffer(content, dtype)[: math.prod(shape)].reshape(shape).copy()
