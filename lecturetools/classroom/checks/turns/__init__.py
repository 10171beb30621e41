"""The "Your turn" cells of the lessons. `lesson_NN.py` holds one lesson's solutions, inputs and mistakes."""

import inspect
import pkgutil
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

from lecturelib._support.settings import require_choice
from lecturetools.classroom.checks.checks import SHEET_SEEDS, Definition
from lecturetools.classroom.checks.turns.cost import excess
from lecturetools.classroom.checks.verdict import BLANK, PASSED, Question, call, judge

_DEFINED: dict[str, dict[str, Definition]] = {}  # by module, then by function


def turn(
    inputs: Callable[[np.random.Generator], Iterable[Any]],
    mistakes: Mapping[str, Any],
    *,
    returns: Sequence[str] = ("value",),
    through: Callable | None = None,
) -> Callable[[Callable], Callable]:
    """Make a solution into a turn. `inputs(rng)` yields tuples of arguments, the smallest first.

    mistakes: each hint, with the function or functions that earn it. The options are a homework question's.
    """

    def define(solution: Callable) -> Callable:
        named = [(hint, f) for hint, fs in mistakes.items() for f in (fs if isinstance(fs, list) else [fs])]
        definition = Definition(solution, inputs, 1, through, returns, (), named)
        _DEFINED.setdefault(solution.__module__, {})[solution.__name__] = definition
        return solution

    return define


def turns_of(lesson: str) -> dict[str, Definition]:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    lessons = [name.removeprefix("lesson_") for name in modules if name.startswith("lesson_")]
    require_choice("The lesson of your_turn", lesson, lessons)
    return _DEFINED[import_module(f"{__name__}.lesson_{lesson}").__name__]


def your_turn(lesson: str) -> Callable[[Callable], Callable]:
    """Check the function below at once. The lesson goes on with it if it is right, or else with our own."""
    turns = turns_of(lesson)

    def check(function: Callable) -> Callable:
        name = function.__name__
        require_choice("The function's name", name, turns)
        definition = turns[name]
        question = definition.stored(SHEET_SEEDS) | {"likeness": 1}  # name a cause only if every result fits
        status, detail = judge(question, function, definition.through)
        if status == PASSED and (problem := excess(lesson, function)):
            print(textwrap.fill(f"{name} gives the right results, but {problem}", 100))
            print("Until that is fixed, the cells below use the course's version.")
            return definition.solution
        if status == PASSED:
            print(f"✓ {name}: {detail} The cells below now use your function.")
            return _in_place_of(definition.solution, function, _example(definition, question))
        if status == BLANK:
            print(f"{name}: not tried yet. Replace `raise NotImplementedError`, and run this cell again.")
        else:
            print(f"✗ {name}: not right yet.")
            for line in detail.splitlines():
                print(line if line.startswith(" ") else textwrap.fill(line, 100, subsequent_indent="  "))
        print("Until it is right, the cells below use the course's version.")
        return definition.solution

    return check


def _example(definition: Definition, question: Question) -> Any:
    """What the course's version returns, before any adapter changes it."""
    returned = []

    def recorded(*args: Any, **options: Any) -> Any:
        returned.append(definition.solution(*args, **options))
        return returned[-1]

    call(question, recorded, definition.through, question["cases"][-1]["arguments"])
    return returned[-1]


def _in_place_of(solution: Callable, function: Callable, example: Any) -> Callable:
    """A check forgives renamed parameters, and a list for an array. The cells below it would not."""

    @wraps(function)
    def adapted(*args: Any, **options: Any) -> Any:
        args = inspect.signature(solution).bind(*args, **options).args if options else args
        return _like(example, function(*args))

    return adapted


def _like(example: Any, value: Any) -> Any:
    if isinstance(example, np.ndarray):
        return np.asarray(value) if isinstance(value, list | tuple) else value
    if isinstance(example, tuple) and len(value) == len(example):
        return tuple(map(_like, example, value))
    if isinstance(example, list) and example:
        return [_like(example[0], item) for item in value]
    return value
