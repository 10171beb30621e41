"""Checks on the settings that users pass, so that a mistake is named before any work starts."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any

MAX_WINDOW = 1000
MAX_NUMBERS = 300_000_000  # in one matrix of vectors: 1.2 GB


def require_whole(name: str, value: object, least: int = 1, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")


def require_positive(name: str, value: object, *, or_zero: bool = False) -> None:
    if not isinstance(value, Real) or not (0 < float(value) < math.inf or (or_zero and value == 0)):
        raise ValueError(f"{name} must be {'0 or ' if or_zero else ''}a number above 0, not {value!r}.")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _require_flag(name: str, value: object) -> None:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


_not_negative = partial(require_positive, or_zero=True)
# Each trainer setting's check, and the plain type that it is then given.
_SETTINGS: dict[str, tuple[Callable[[str, Any], None], type]] = {
    "alpha": (_not_negative, float),
    "buckets": (partial(require_whole, most=10_000_000), int),
    "dim": (partial(require_whole, most=2000), int),
    "epochs": (require_whole, int),
    "hidden": (partial(require_whole, most=2000), int),
    "learning_rate": (require_positive, float),
    "longest": (require_whole, int),
    "loss": (partial(require_choice, choices=("negative", "hierarchical")), str),
    "negatives": (partial(require_whole, least=0, most=1000), int),
    "noise_exponent": (_not_negative, float),
    "power": (_not_negative, float),
    "ramp": (_require_flag, bool),
    "seed": (partial(require_whole, least=0), int),
    "senses": (partial(require_whole, most=20), int),
    "shortest": (require_whole, int),
    "subsample": (_not_negative, float),
    "threads": (partial(require_whole, most=256), int),
    "window": (partial(require_whole, most=MAX_WINDOW), int),
    "x_max": (require_positive, float),
}


def checked_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Sound settings in one spelling, so that 0, 0.0 and np.int64(0) share a cache entry and a kernel."""
    plain = dict(settings)
    for name in filter(_SETTINGS.__contains__, settings):
        check, kind = _SETTINGS[name]
        check(name, settings[name])
        plain[name] = kind(settings[name])
    return plain


def require_room(words: int, dim: int, buckets: int = 0) -> None:
    if (words + buckets) * dim > MAX_NUMBERS:
        raise ValueError(
            f"{words + buckets:,} vectors of {dim} numbers are past the limit of {MAX_NUMBERS:,} numbers. "
            f"Lower dim{' or buckets' if buckets else ''}, or raise min_count."
        )
