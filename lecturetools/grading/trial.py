"""Running a notebook's statements in order, and trying each answer from the moment that it is defined."""

import contextlib
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lecturetools.classroom.checks.verdict import (
    BLANK,
    FAILED,
    PASSED,
    Verdict,
    call,
    describe,
    judge,
    wrong_parts,
)
from lecturetools.grading import shortcuts
from lecturetools.grading.kernel import Kernel
from lecturetools.grading.log import ANSWER, OTHER, SETUP, Log, key
from lecturetools.grading.readings import Reading
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Statement

_RAISES, _WRONG, _RIGHT = range(3)
_RETRYING_SECONDS = 2.0  # a slow wrong answer is then retried only at its check, and at the end


class Result(NamedTuple):
    verdict: Verdict
    cell: int = 0
    doubts: tuple[str, ...] = ()  # each continues a sentence that starts with the function's name
    fails_seen: bool = True  # does it fail an input that the student's own check has?

    @property
    def rank(self) -> int:
        return [BLANK, FAILED, PASSED].index(self.verdict.status) + self.is_settled

    @property
    def is_settled(self) -> bool:
        return self.verdict.status == PASSED and not self.doubts


@dataclass
class _Answer:
    name: str
    function: Callable
    cell: int
    key: str
    case: int = 0  # the first that it fails
    outcome: int = _RAISES  # on that case
    seconds: float = 0
    is_over: bool = False


class Trial:
    """One submission. `stopped` says why each step that ended an earlier process did so."""

    def __init__(self, sheet: Sheet, log: Log, stopped: dict[str, dict[str, Any]]) -> None:
        self.sheet, self.log, self.stopped = sheet, log, stopped
        self.results: dict[str, Result] = {}
        self.errors: dict[Statement, BaseException] = {}
        self._is_first_reading = True
        master = Kernel("master", {})
        for source in sheet.solved:
            self._run(master, Statement(0, source, frozenset()))
        self.errors.clear()
        self._master = master.names
        given = set(re.findall(r"\w+", "\n".join(sheet.given))) - sheet.questions.keys()
        self._lent = {name: value for name, value in self._master.items() if name in given}

    @property
    def is_settled(self) -> bool:
        return all(name in self.results and self.results[name].is_settled for name in self.sheet.questions)

    def follow(self, reading: Reading) -> None:
        self._kernel, self._repair = Kernel("__main__", self._lent), reading.repair
        self._answers: dict[str, _Answer] = {}
        sys.modules["__main__"] = self._kernel.module  # dataclasses and pickle look for it
        waiting = reading.code
        while waiting:
            for statement in waiting:
                if self.is_settled:
                    return
                self._run(self._kernel, statement)
                self._try_answers(statement, is_last=statement is waiting[-1])
            # In a reordered notebook, a statement may need one that comes after it.
            failed = [x for x in waiting if isinstance(self.errors.get(x), NameError | LookupError)]
            waiting = failed if len(failed) < len(waiting) else []
        self._is_first_reading = False

    def _run(self, kernel: Kernel, statement: Statement) -> None:
        step = key(statement.source)
        if step in self.stopped or step in self.sheet.skipped:
            return
        is_setup = statement.is_import or not statement.cell or statement.source in self.sheet.given
        self.log.write(step=step, kind=SETUP if is_setup else OTHER, cell=statement.cell)
        try:
            kernel.run(statement.source)
            self.errors.pop(statement, None)
        except BaseException as error:
            if self._is_first_reading and statement.binds & self.sheet.questions.keys():
                verdict = Verdict(FAILED, f"Its definition could not be run.\n{describe(error)}")
                for name in statement.binds & self.sheet.questions.keys() - self.results.keys():
                    self._record(name, Result(verdict, statement.cell))
            self.errors[statement] = error.with_traceback(None)  # its frames may hold large arrays

    def _try_answers(self, statement: Statement, is_last: bool) -> None:
        for name in self.sheet.questions:
            function, answer = self._kernel.names.get(name), self._answers.get(name)
            if not callable(function) or (name in self.results and self.results[name].is_settled):
                continue
            is_checked = bool(re.match(rf"check\({name}\b", statement.source))
            if answer is None or answer.function is not function:
                answer = self._answers[name] = _Answer(
                    name, function, statement.cell, key(name, statement.source)
                )
                is_checked = True
            if not answer.is_over and (is_checked or is_last or answer.seconds < _RETRYING_SECONDS):
                started = time.process_time()
                self._try(answer, in_full=is_checked)
                answer.seconds += time.process_time() - started

    def _try(self, answer: _Answer, in_full: bool) -> None:
        """Judge the answer afresh if the case that it last failed now goes better."""
        for number, (label, values) in enumerate(self._settings(answer.name)):
            step = key(answer.key, label)
            if stop := self.stopped.get(step):
                if number == 0:
                    verdict = Verdict(FAILED, f"It {stop['why']}. {stop['advice']}".strip())
                    self._record(answer.name, Result(verdict, answer.cell, fails_seen=False))
                    answer.is_over = True
                    return
                continue
            with self._kernel.holding(values):
                self._begin(step, answer)
                needed = answer.outcome + 1 if number == 0 else _RIGHT
                if not (in_full and number == 0) and self._outcome(answer, answer.case) < needed:
                    continue
                self._begin(step, answer)
                if (verdict := self._judge(answer)).status == PASSED:
                    self._record(answer.name, Result(verdict, answer.cell, self._doubts(answer, step)))
                    answer.is_over = True
                    return
                if number == 0:
                    self._begin(step, answer)
                    self._record_failure(answer, verdict)

    def _settings(self, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """What stands in for the notebook's names. The master's earlier answers come first."""
        names, order = self._kernel.names, list(self.sheet.questions)
        earlier = {each: self._master[each] for each in order[: order.index(name)] if each in self._master}
        own = {id(names[each]): earlier[each] for each in earlier if callable(names.get(each))}
        earlier |= {alias: own[id(value)] for alias, value in list(names.items()) if id(value) in own}
        yield "", earlier
        # The student's own may take an extra argument. One that had to be stopped is not run again.
        halted = {stop["question"] for stop in self.stopped.values()}
        if own:
            yield "own", {each: x for each, x in earlier.items() if each not in names or each in halted}
        if hidden := self._kernel.hidden():
            yield "builtins", earlier | hidden

    def _begin(self, step: str, answer: _Answer) -> None:
        self.log.write(step=step, kind=ANSWER, cell=answer.cell, question=answer.name)

    def _task(self, answer: _Answer) -> tuple[dict[str, Any], Callable, Callable | None]:
        question = self.sheet.questions[answer.name]
        return question, answer.function, self._master.get(question["through"])

    def _judge(self, answer: _Answer) -> Verdict:
        try:
            return judge(*self._task(answer))
        except BaseException as error:
            return Verdict(FAILED, f"It raised {describe(error)}")

    def _outcome(self, answer: _Answer, number: int) -> int:
        question, function, through = self._task(answer)
        case = question["cases"][number]
        with contextlib.suppress(BaseException):
            if (outcome := call(question, function, through, case["arguments"])).parts:
                return _WRONG if outcome.faults or wrong_parts({"cases": [case]}, [outcome]) else _RIGHT
        return _RAISES

    def _record_failure(self, answer: _Answer, verdict: Verdict) -> None:
        outcomes = ((n, self._outcome(answer, n)) for n in range(len(self._task(answer)[0]["cases"])))
        answer.case, answer.outcome = next((x for x in outcomes if x[1] != _RIGHT), (0, _WRONG))
        self._record(
            answer.name, Result(verdict, answer.cell, (), answer.case < self.sheet.seen[answer.name])
        )

    def _doubts(self, answer: _Answer, step: str) -> tuple[str, ...]:
        repaired = [f"passes only if {self._repair}"] if self._repair else []
        if (step := key(step, "watched")) in self.stopped:
            return (*repaired, "could not be watched for shortcuts")
        self._begin(step, answer)
        found = shortcuts.ready_made(*self._task(answer), self.sheet.avoid[answer.name])
        self._begin(step, answer)
        if shortcuts.numerical(*self._task(answer), self._master[answer.name]):
            found.add(shortcuts.NUMERICAL)
        return (*repaired, *sorted(found.difference(self.sheet.allowed.get(answer.name, ()))))

    def _record(self, name: str, result: Result) -> None:
        """Keep the best result, and of equals the last from top to bottom."""
        old = self.results.get(name)
        if old is None or result.rank + self._is_first_reading > old.rank:
            self.results[name] = result
            self.log.write(result=name, verdict=result.verdict, doubts=result.doubts)
