"""The process that runs a submission. It is given code and inputs, and it returns plain values.

It never holds a solution, an expected result or a mark. When an answer calls an earlier question's function,
the call goes through the grader to a second worker, which runs the master's solutions.
"""

import concurrent.futures
import contextlib
import multiprocessing.context
import multiprocessing.pool
import os
import signal
import sys
import threading
import time
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import psutil

from lecturetools.classroom.checks.checks import Checks
from lecturetools.classroom.checks.verdict import Question, call, describe, unwritten
from lecturetools.grading import shortcuts, wire
from lecturetools.grading.channel import Channel
from lecturetools.grading.kernel import Kernel
from lecturetools.grading.survey import survey


class Orders:
    """Each public method is an order that the grader can give."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._students_names: ChainMap[str, Any] = ChainMap()
        # The sheet's own code, such as an adapter. It finds the answers among the student's names.
        self._sheet = Kernel("master", self._students_names)
        channel.by_name = self._sheet.names

    survey = staticmethod(survey)

    def prepare(self, source: str) -> None:
        """Run a statement of the sheet's own."""
        with contextlib.suppress(BaseException):
            self._sheet.run(source)

    def begin(self, questions: list[str]) -> None:
        """Start the notebook again, as if its kernel had been restarted."""
        self._kernel = Kernel("__main__", dict(self._sheet.names))
        self._students_names.maps = [self._kernel.names]
        self._answers: dict[str, Any] = dict.fromkeys(questions)
        sys.modules["__main__"] = self._kernel.module  # dataclasses and pickle look for it

    def run(self, source: str) -> dict[str, Any]:
        """Run a statement of the notebook. Return its error, and the answers that it defined."""
        failure = None
        try:
            self._kernel.run(source)
        except BaseException as error:
            failure = {
                "text": describe(error),
                "is_lookup": isinstance(error, NameError | LookupError),
                "is_from_outside": isinstance(error, ImportError | OSError),
            }
        now = {name: self._kernel.names.get(name) for name in self._answers}
        defined = [name for name in now if callable(now[name]) and now[name] is not self._answers[name]]
        self._answers = now
        return {"error": failure, "defined": defined, "has": [name for name in now if callable(now[name])]}

    def attempt(self, question: Question, lent: list[str], restore: bool) -> dict[str, Any] | None:
        """What the answer returns for each case. With `restore`, None if the notebook hides no builtin."""
        if restore and not self._kernel.hidden():
            return None
        with self._setting(question, lent, restore) as task:
            try:
                outcomes = [call(*task, case["arguments"]) for case in question["cases"]]
                return {"outcomes": [[wire.encode(parts), faults] for parts, faults in outcomes]}
            except NotImplementedError as error:
                return {"unwritten": unwritten(question["name"], error)}
            except BaseException as error:
                return {"raised": describe(error)}

    def watch(
        self, question: Question, lent: list[str], restore: bool, right: list[str], avoid: list[str]
    ) -> dict[str, Any]:
        """Run a right answer again, to see how it finds its results. The `right` functions have passed."""
        with self._setting(question, lent, restore, right) as task:
            return {"calls": sorted(shortcuts.ready_made(*task, avoid)), "nudges": shortcuts.nudges(*task)}

    @contextlib.contextmanager
    def _setting(
        self, question: Question, lent: list[str], restore: bool, right: Sequence[str] = ()
    ) -> Iterator[tuple[Question, Callable, Callable | None]]:
        """Put the `lent` solutions in place of the student's functions, under every name that those have."""
        names, function = self._kernel.names, self._answers[question["name"]]
        earlier = {name: names.get(name) for name in right}
        earlier |= {name: partial(self._channel.call, name) for name in lent}
        values = {name: shortcuts.unwatched(each) for name, each in earlier.items() if each}
        own = {id(names[name]): values[name] for name in values if callable(names.get(name))}
        values |= {alias: own[id(value)] for alias, value in list(names.items()) if id(value) in own}
        with self._kernel.holding(values | (self._kernel.hidden() if restore else {})):
            yield question, function, self._sheet.names.get(question["through"])


def _use_threads_for_pools() -> None:
    """The sandbox allows no new process. A pool of threads gives a student's code the same results."""
    replacements = [
        (concurrent.futures, "ProcessPoolExecutor", concurrent.futures.ThreadPoolExecutor),
        (multiprocessing.context.BaseContext, "Lock", staticmethod(threading.Lock)),
        (multiprocessing.context.BaseContext, "Pool", multiprocessing.pool.ThreadPool),
        (multiprocessing, "Pool", multiprocessing.pool.ThreadPool),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def _end() -> None:
    """Neither a thread nor a process that the student's code started may live on."""
    with contextlib.suppress(psutil.Error, OSError):
        for child in psutil.Process().children(recursive=True):
            child.kill()
    os._exit(0)


def _end_with(grader: int) -> None:
    """A grader that is killed outright cannot stop this process, so look out for that."""
    while psutil.pid_exists(grader) if sys.platform == "win32" else os.getppid() == grader:
        time.sleep(0.5)
    _end()


def main(grader: int) -> None:
    os.environ.pop("LD_LIBRARY_PATH", None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader, and is no fault of an answer
    threading.Thread(target=_end_with, args=[grader], daemon=True).start()
    # The notebook's own checks do nothing here, and the cells that wait for them do not run.
    for method in ("__call__", "all_passed", "question", "mistake"):
        setattr(Checks, method, lambda *args, **options: False)
    _use_threads_for_pools()
    orders = Orders(channel := Channel())
    channel.orders |= {name: getattr(orders, name) for name in vars(Orders) if not name.startswith("_")}
    try:
        channel.serve()
    finally:
        _end()
