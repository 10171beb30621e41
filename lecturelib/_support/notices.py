"""Warnings that point at the user's own line."""

import sys
import warnings

_OURS = ("lecturelib", "lecturetools", "contextlib")


def warn(message: str) -> None:
    """It is shown every time. Python's own would stay silent when a cell is run again."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _OURS:
        frame = frame.f_back
    module = frame.f_globals.get("__name__")
    warnings.warn_explicit(message, UserWarning, frame.f_code.co_filename, frame.f_lineno, module)
