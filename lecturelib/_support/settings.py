"""Checks on the settings that users pass, so that a mistake is named before any work starts."""

import math
from collections.abc import Collection
from numbers import Integral, Real

MAX_WINDOW = 1000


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


def require_flag(name: str, value: object) -> None:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
