"""Trying a function on a question's stored cases, and saying what went wrong."""

import copy
import linecache
import re
import traceback
import warnings
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from lecturetools.classroom.checks.values import decode, difference, show

Question = dict[str, Any]  # as in a check file: see docs/homework-formats.md
PASSED, FAILED, BLANK = "passed", "failed", "not attempted"
CAUSE = "Likely cause: "
# A known mistake is named if it gives this share of the results that either it or the student gets wrong.
_LIKENESS = 0.3
# NumPy's own errors say for certain which kind of operation was given the wrong shapes.
_SHAPE_ERRORS = [
    (
        "could not be broadcast together",
        "The shapes do not fit an operation that works entry by entry, such as *, - or /. A matrix product "
        "is `@`, and an outer product is np.outer. After a sum or a mean, keepdims=True keeps the rows "
        "lined up.",
    ),
    *(
        (sign, "The shapes do not fit a matrix product. Check the order, and whether a transpose is missing.")
        for sign in ("has a mismatch in its core dimension", "not aligned")
    ),
]
_STUDENTS = re.compile(r"__main__|my_\w+")  # the modules: a notebook, and a build's file


class Verdict(NamedTuple):
    status: str
    detail: str = ""


class Outcome(NamedTuple):
    parts: list[Any]  # the returned values; none if the call failed
    faults: list[str]


class Fault(Exception):
    """A call whose result cannot be compared. An adapter may raise it too."""


def describe(error: BaseException) -> str:
    """The error, with the last line of the notebook's own code that it passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        (f.f_code.co_filename, n) for f, n in frames if _STUDENTS.fullmatch(f.f_globals.get("__name__", ""))
    ]
    line = linecache.getline(*own[-1]).strip() if own else ""
    return f"{type(error).__name__}: {error}"[:400].rstrip(": ") + (f", at `{line[:200]}`" if line else "")


def _changed(name: str, old: Any, new: Any) -> str:
    said = f"It changed its argument {name}. The caller still needs it: work on a copy."
    if show("", old) == show("", new) and isinstance(old, np.ndarray):  # too slight or too far in to be seen
        place = np.unravel_index(np.argmax(old != new), old.shape)
        return f"{said}\n    {name}{list(map(int, place))} was {old[place]} before, and {new[place]} after"
    return "\n".join([said, show(f"{name} before", old), show(f" {name} after", new)])


def call(question: Question, function: Callable, through: Callable | None, arguments: list[Any]) -> Outcome:
    """One call, on fresh copies of the stored arguments. NotImplementedError is left to the caller."""
    faults = []

    def watched(*args: Any, **options: Any) -> Any:
        before = copy.deepcopy(args)
        value = function(*args, **options)
        for name, old, new in zip(question["parameters"], before, args, strict=False):
            if not (callable(old) or isinstance(old, np.random.Generator)) and difference(old, new, 1e-10):
                faults.append(_changed(name, old, new))
        if value is None:
            raise Fault("It returned None. Is a `return` missing?")
        return value

    watched.unchecked = function  # type: ignore[attr-defined]  # for an adapter that expects a change
    names = question["returns"]
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            value = through(watched, *decode(arguments)) if through else watched(*decode(arguments))
        if len(names) == 1:
            return Outcome([value], faults)
        if isinstance(value, tuple | list) and len(value) == len(names):
            return Outcome(list(value), faults)
        raise Fault(f"It should return {len(names)} values: {', '.join(names)}.")
    except Fault as fault:
        return Outcome([], [*faults, str(fault)])
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        return Outcome([], [f"It raised {describe(error)}"])


def wrong_parts(question: Question, outcomes: list[Outcome]) -> list[tuple[int, int]]:
    """(case, part) for each returned value that is not the expected one."""
    return [
        (c, p)
        for c, (case, outcome) in enumerate(zip(question["cases"], outcomes, strict=True))
        for p, part in enumerate(outcome.parts)
        if difference(decode(case["expected"][p]), part, margin=question.get("margin", 0))
    ]


def failed_cases(outcomes: list[Outcome], wrong: list[tuple[int, int]]) -> list[int]:
    return sorted({c for c, _ in wrong} | {c for c, outcome in enumerate(outcomes) if outcome.faults})


def unwritten(name: str, error: NotImplementedError) -> str:
    """Why a function that raised NotImplementedError is not finished. It is empty for an untouched one."""
    frame, number = list(traceback.walk_tb(error.__traceback__))[-1]
    blank, lines = frame.f_code.co_name, linecache.getlines(frame.f_code.co_filename)
    raised, *below = [line for line in lines[number - 1 :] if line.strip()] or [""]
    body = takewhile(lambda line: line.startswith(raised[: raised.find("raise")] or " "), below)
    if any(line.split()[0] == "return" for line in body):
        return f"{blank} stops at `raise NotImplementedError`, above its `return`. Delete that line."
    if blank != name:
        return f"It calls {blank}, which is not written."
    is_begun = len(frame.f_locals) > frame.f_code.co_argcount + frame.f_code.co_kwonlyargcount
    return "It is not finished: it still reaches `raise NotImplementedError`." if is_begun else ""


def judge(question: Question, function: Callable, through: Callable | None) -> Verdict:
    try:
        outcomes = [call(question, function, through, case["arguments"]) for case in question["cases"]]
    except NotImplementedError as error:
        return Verdict(BLANK, unwritten(question["name"], error))
    return assess(question, outcomes)


def assess(question: Question, outcomes: list[Outcome]) -> Verdict:
    """The verdict on what a function returned for each case."""
    cases, wrong = question["cases"], wrong_parts(question, outcomes)
    failed = failed_cases(outcomes, wrong)
    if not failed:
        inputs = {1: "the one input", 2: "both inputs"}.get(len(cases), f"all {len(cases)} inputs")
        return Verdict(PASSED, f"Right on {inputs}.")

    lines, margin = (
        [f"Right on {len(cases) - len(failed)} of {len(cases)} inputs."],
        question.get("margin", 0),
    )
    if certain := [fault for c in failed for fault in outcomes[c].faults if fault.startswith(CAUSE)]:
        return Verdict(FAILED, "\n".join([*lines, certain[0]]))  # an adapter has found the cause
    c, p = next((place for place in wrong if place[0] == failed[0]), (failed[0], 0))
    likeness, hint, shared = max(
        (
            _compare(mistake, outcomes, wrong, margin, "adapters" not in question)
            for mistake in question["mistakes"]
        ),
        key=lambda found: found[0],
        default=(0, "", []),
    )
    if likeness >= question.get("likeness", _LIKENESS):
        lines.append(CAUSE + hint)
        c, p = shared[0]
    elif misfits := [
        (n, hint) for n in failed for sign, hint in _SHAPE_ERRORS if sign in str(outcomes[n].faults)
    ]:
        c, hint = misfits[0]
        lines.append(CAUSE + hint)
    parts, faults = outcomes[c]
    expected = decode(cases[c]["expected"][p])
    lines += {fault.partition("\n")[0]: fault for fault in faults}.values()  # an adapter may call it often
    # A build's adapters are not shown, and what they measure is not always what the function returns.
    name, is_measured = question["returns"][p], "adapters" in question
    if (c, p) in wrong:
        how = difference(expected, parts[p], margin=margin)
        lines.append(f"The {name} {how}." if is_measured else f"The returned {name} {how}.")
    is_adapted = question["through"] and not is_measured
    lines.append(f"For this input to {question['through']}:" if is_adapted else "For this input:")
    lines += map(show, question["inputs"], decode(cases[c]["arguments"]))
    if parts and (c, p) not in wrong:
        return Verdict(FAILED, "\n".join([*lines, "What it returns is right."]))
    if parts or not is_measured:
        lines.append(f"The right {name}:" if is_measured else f"The {name} that it should return:")
        lines.append(show("expected", expected))
    return Verdict(FAILED, "\n".join(lines + [show("   yours", part) for part in parts[p : p + 1]]))


def _compare(
    mistake: dict[str, Any],
    outcomes: list[Outcome],
    wrong: list[tuple[int, int]],
    margin: float,
    is_strict: bool,
) -> tuple:
    theirs = {(c, p): decode(value) for c, p, value in mistake["gives"] if outcomes[c].parts}
    shared = [(c, p) for c, p in wrong if (c, p) in theirs]
    shared = [(c, p) for c, p in shared if not difference(theirs[c, p], outcomes[c].parts[p], margin=margin)]
    # The hint is true only if some returned value is the mistake's own, on every input that gave a result.
    unexplained = {p for c, p in {*wrong, *theirs} if (c, p) not in shared}
    if is_strict and not (shared := [(c, p) for c, p in shared if p not in unexplained]):
        return 0, "", []
    return len(shared) / max(len({*wrong, *theirs}), 1), mistake["hint"], shared
