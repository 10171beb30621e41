"""The process in which one submission's code runs. It appends a line to the log for each attempt."""

import json
import linecache
import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from lecturelib.homework.verdict import FAILED, PASSED, Question, Verdict, describe, judge


def execute(source: str, namespace: dict[str, Any]) -> None:
    name = f"<statement {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)  # for describe()
    exec(compile(source, name, "exec"), namespace)


def _try(attempt: dict[str, Any], question: Question) -> Verdict:
    reference: dict[str, Any] = {"__name__": "master"}
    for source in attempt["master"]:
        execute(source, reference)
    borrowed = {name: reference[name] for name in attempt["borrowed"] if name in reference}
    namespace: dict[str, Any] = borrowed | {"__name__": "__main__", "display": print}
    waiting = attempt["student"]
    for _ in range(3):  # in a reordered notebook, a statement may need one that comes after it
        errors = {}
        for source in waiting:
            try:
                execute(source, namespace)
            except BaseException as error:
                errors[source] = describe(error)
        waiting = list(errors)
    if question["name"] not in namespace:
        return Verdict(FAILED, "\n".join(["Its definition could not be run.", *errors.values()]))
    return judge(question, namespace[question["name"]], reference.get(question["through"]))


def _watch(attempt: dict[str, Any], question: Question) -> tuple[str, str, list[str]]:
    """The verdict, and the functions of lecturelib that the student's code called."""
    called = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        module, function = frame.f_globals.get("__name__") or "", frame.f_code.co_qualname
        if (
            event == "call"
            and module.startswith("lecturelib.")
            and ".homework" not in module
            and frame.f_back
        ):
            caller = frame.f_back.f_globals.get("__name__")
            if caller in ("__main__", judge.__module__) and not function.startswith("__"):
                called.add(f"{module}.{function}")

    sys.setprofile(note)
    try:
        return *_try(attempt, question), sorted(called)
    except BaseException as error:
        return FAILED, f"It raised {describe(error)}", sorted(called)
    finally:
        sys.setprofile(None)


def main(job: Path, log: Path) -> None:
    attempts, questions = json.loads(job.read_bytes())

    def report(result: object) -> None:
        with log.open("a", encoding="utf-8") as file:
            file.write(json.dumps(result) + "\n")

    report("started")
    passed = set()
    for attempt in attempts:
        name = attempt["question"]
        result = None if name in passed else _watch(attempt, questions[name])
        if result and result[0] == PASSED:
            passed.add(name)
        report(result)
    os._exit(0)  # a thread that the student's code started must not keep the process alive
