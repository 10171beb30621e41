"""Watching a right answer for a way round the question: a ready-made function, or finite differences."""

import dis
import re
import sys
from collections.abc import Callable, Collection
from types import CodeType, FrameType
from typing import Any

import numpy as np

from lecturetools.classroom.checks.verdict import Outcome, Question, call

NUMERICAL = "seems to find its gradient by finite differences"
_NOTEBOOKS = ("__main__", "master")
_CHECKER = "lecturetools.classroom.checks"
_LIBRARY = ("lecturelib.", "lecturetools.classroom.", "lecturetools.data.", "lecturetools.training.")
_LARGEST_NUDGE = 0.02
_ROUNDING = 1e-13  # two exact formulas agree to this; no finite difference that passes the check does


def ready_made(
    question: Question, function: Callable, through: Callable | None, avoid: list[str]
) -> set[str]:
    """The functions in `avoid` that the answer reaches, by whatever name, and those of lecturelib."""
    found = _named([function, getattr(function, "func", None)], avoid)
    seen: set[CodeType] = set()

    def note(frame: FrameType, event: str, builtin: Any) -> None:
        module, name = frame.f_globals.get("__name__") or "", frame.f_code.co_name
        if event == "c_call" and module == "__main__":
            found.update(_named([builtin], avoid))
        if event != "call" or module == "master" or module.startswith(_CHECKER):
            return
        if module == "__main__":
            if frame.f_code not in seen:
                seen.add(frame.f_code)
                found.update(_mentioned(frame, avoid))
        elif module.startswith(_LIBRARY) and frame.f_back and not name.startswith(("__", "<")):
            if frame.f_back.f_globals.get("__name__") in ("__main__", call.__module__):
                found.add(f"{module}.{name}")
        elif name in avoid:
            found.add(name)

    sys.setprofile(note)
    try:
        for case in question["cases"]:
            call(question, function, through, case["arguments"])
    finally:
        sys.setprofile(None)
    return found


def unwatched(function: Callable) -> Callable:
    """An earlier question's function, which `ready_made` must not hold against the answer that calls it."""

    def earlier_function(*args: Any, **options: Any) -> Any:
        profiler = sys.getprofile()
        sys.setprofile(None)
        try:
            return function(*args, **options)
        finally:
            sys.setprofile(profiler)

    return earlier_function


def _named(values: list[Any], avoid: Collection[str]) -> set[str]:
    """A student's own helper may well be called `softmax`."""
    foreign = (x for x in values if callable(x) and getattr(x, "__module__", None) not in _NOTEBOOKS)
    return {getattr(x, "__name__", "") for x in foreign}.intersection(avoid)


def _mentioned(frame: FrameType, avoid: Collection[str]) -> set[str]:
    """A ufunc such as `log_expit` runs unseen by the profiler, so look at what the code refers to."""
    code = frame.f_code
    by_name = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM", "LOAD_CONST")
    names = {x.argval for x in dis.get_instructions(code) if x.opname in by_name and type(x.argval) is str}
    values = [*map(frame.f_globals.get, code.co_names), *frame.f_locals.values()]
    return names.intersection(avoid) | _named(values, avoid)


def _nudged(change: np.ndarray) -> list[int]:
    """The place of a lone small change. A nudge that was undone may have left a rounding error."""
    places = np.flatnonzero((np.abs(change.real) > _ROUNDING) | (change.imag != 0)).tolist()
    return places if len(places) == 1 and abs(change[places[0]]) < _LARGEST_NUDGE else []


def nudges(question: Question, function: Callable, through: Callable | None) -> bool:
    """One sign of finite differences: is each entry of an argument moved a little, one at a time?"""
    originals: list[np.ndarray] = []
    moved: list[set[int]] = []

    def found() -> bool:
        return any(len(places) == x.size for places, x in zip(moved, originals, strict=True))

    def look(frame: FrameType, event: str, _: object) -> Any:
        if frame.f_globals.get("__name__") not in _NOTEBOOKS or found():
            return None
        for value in list(frame.f_locals.values()):
            if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
                for places, original in zip(moved, originals, strict=True):
                    if value.size == original.size:
                        places.update(_nudged(np.asarray(value).ravel() - original))
        return look

    def traced(*args: Any, **options: Any) -> Any:
        arrays = (x for x in args if isinstance(x, np.ndarray) and x.dtype.kind == "f" and x.size >= 3)
        originals[:] = [x.flatten() for x in arrays]
        moved[:] = [set() for _ in originals]
        sys.settrace(look if originals else None)
        try:
            return function(*args, **options)
        finally:
            sys.settrace(None)

    for case in question["cases"][:3]:  # the smallest, since tracing is slow
        call(question, traced, through, case["arguments"])
        if found():
            return True
    return False


def gradients_of(question: Question) -> list[int]:
    """Which of the returned values are gradients of the first one."""
    parts = [p for p, name in enumerate(question["returns"]) if re.search(r"(?i)∂|∇|grad", name)]
    return [] if 0 in parts else parts


def is_inexact(question: Question, outcomes: list[Outcome], solutions: list[list[Any]]) -> bool:
    """The other sign: is the loss always right to the last digits, and a float64 gradient mostly not?"""
    if not (gradients := gradients_of(question)):
        return False
    inexact = 0
    for (theirs, _), exact in zip(outcomes, solutions, strict=True):
        if not _agree(theirs[0], exact[0]):
            return False
        inexact += any(not _agree(theirs[p], exact[p]) and not _is_float32(theirs[p]) for p in gradients)
    return inexact > len(outcomes) / 2


def _agree(theirs: Any, exact: Any) -> bool:
    return bool(np.all(np.abs(np.subtract(theirs, exact)) <= _ROUNDING * max(np.max(np.abs(exact)), 1)))


def _is_float32(values: Any) -> bool:
    return np.array_equal(np.float32(values), values)
