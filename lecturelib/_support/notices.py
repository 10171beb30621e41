"""Warnings that point at the user's own line."""

import inspect
import warnings

_OURS = ("lecturelib", "lecturetools", "contextlib")


def warn(message: str) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _OURS:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
