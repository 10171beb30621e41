"""Arguments and results: stored as JSON, compared, and shown."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

_DTYPES = {"f": "float64", "i": "int64", "u": "int64", "b": "bool"}


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in _DTYPES:
        entries = encode(value.ravel().tolist())
        return {"array": entries, "shape": list(value.shape), "dtype": _DTYPES[value.dtype.kind]}
    if isinstance(value, dict):
        return {"dict": [encode(list(item)) for item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.10g}")  # further digits differ between processors
    if value is None or isinstance(value, int | str):
        return value
    raise ValueError(f"A check cannot store a {type(value).__name__}. Convert it in an adapter (through=).")


def decode(stored: Any) -> Any:
    if isinstance(stored, list):
        return [decode(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        return np.array(stored["array"], dtype=stored["dtype"]).reshape(stored["shape"])
    return dict(decode(stored["dict"])) if "dict" in stored else tuple(decode(stored["tuple"]))


def difference(expected: Any, got: Any, tolerance: float = 1e-4, margin: float = 0) -> str:
    """How `got` differs, as the rest of a sentence, or "". A list may stand for an array or a tuple.

    The `tolerance` is relative. A `margin` is added to it, for an array that is an average of random draws.
    """
    if isinstance(expected, np.ndarray | np.number | Real):
        return _numeric_difference(np.asarray(expected, dtype=np.float64), got, tolerance, margin)
    if isinstance(expected, list | tuple):
        got = got.tolist() if isinstance(got, np.ndarray) else got
        if not isinstance(got, list | tuple):
            return f"should be a {type(expected).__name__}, not {type(got).__name__}"
        if len(got) != len(expected):
            return f"has length {len(got)}, and should have length {len(expected)}"
        pairs = enumerate(zip(expected, got, strict=True))
        return next((f"is wrong at [{i}]" for i, pair in pairs if difference(*pair, tolerance)), "")
    if isinstance(expected, dict):
        if not isinstance(got, Mapping) or got.keys() != expected.keys():
            return "should be a dict with the expected keys"
        return next((f"is wrong at [{k!r}]" for k in got if difference(expected[k], got[k], tolerance)), "")
    return "" if expected is got or (isinstance(got, type(expected)) and got == expected) else "is wrong"


def _holds_text(value: Any) -> bool:
    """NumPy would pad every entry to the length of the longest text, which can fill the memory."""
    is_nested = isinstance(value, Collection) and not hasattr(value, "shape")
    return isinstance(value, str | bytes) or (is_nested and any(map(_holds_text, value)))


def _numeric_difference(expected: np.ndarray, got: Any, tolerance: float, margin: float) -> str:
    try:
        numbers = np.asarray(got.toarray() if hasattr(got, "toarray") else None if _holds_text(got) else got)
    except (ValueError, RecursionError):  # rows of unequal length, or a list that contains itself
        numbers = np.array(None)
    if numbers.dtype.kind not in _DTYPES:
        return "should be an array of real numbers" if expected.ndim else "should be one real number"
    if numbers.shape != expected.shape:
        wanted = f"have shape {expected.shape}" if expected.ndim else "be one number"
        return f"has shape {numbers.shape}, and should {wanted}"
    wrong = ~np.isclose(numbers, expected, rtol=tolerance, atol=tolerance / 100 + margin, equal_nan=True)
    if not wrong.any():
        return ""
    if not np.isfinite(numbers[wrong]).all():
        return "holds NaN or infinity. Look for 0 / 0, a log of 0 or less, or an overflow in exp"
    return f"is wrong, first at {np.argwhere(wrong)[0].tolist()}" if expected.ndim else "is wrong"


def show(label: str, value: Any) -> str:
    """An indented `label = value`, with the rows of an array lined up."""
    with np.printoptions(precision=5, suppress=True, threshold=150, linewidth=90, legacy="1.25"):
        text = str(value) if isinstance(value, np.ndarray) else repr(value)
    text = f"{value:.7g}" if isinstance(value, float) else text if len(text) < 1200 else text[:1200] + " ..."
    return f"    {label} = " + text.replace("\n", "\n" + " " * (len(label) + 7))
