"""Running a notebook's statements in order, and judging each answer from the moment that it is defined.

This is the grader's side. The student's code runs in a worker, which sees inputs and never a verdict.
"""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lecturetools.classroom.checks.verdict import (
    BLANK,
    FAILED,
    PASSED,
    Outcome,
    Verdict,
    assess,
    failed_cases,
    wrong_parts,
)
from lecturetools.grading import shortcuts, wire
from lecturetools.grading.lending import Lender
from lecturetools.grading.process import ANSWER, OTHER, SETUP, Step, Stopped
from lecturetools.grading.readings import Reading
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Statement, key

_RAISES, _WRONG, _RIGHT = range(3)
_RETRYING_SECONDS = 3.0  # a slow wrong answer is then retried only at its check, and at the end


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
class Findings:
    """What is known of a submission so far. It outlasts each worker."""

    results: dict[str, Result] = field(default_factory=dict)
    errors: dict[Statement, dict[str, Any]] = field(default_factory=dict)  # as the worker describes them
    stopped: dict[str, Stopped] = field(default_factory=dict)  # by the key of the step


class _Setting(NamedTuple):
    """What stands in for the notebook's own names while an answer is tried."""

    label: str
    lent: list[str]  # the master's versions of these functions
    restore: bool = False  # the builtins and modules whose names the notebook has given to something else


class _Attempt(NamedTuple):
    verdict: Verdict
    went: list[int]  # how each case went: _RAISES, _WRONG or _RIGHT
    outcomes: list[Outcome]


@dataclass
class _Answer:
    name: str
    cell: int
    key: str
    case: int = 0  # the first that it fails
    outcome: int = _RAISES  # on that case
    seconds: float = 0
    is_over: bool = False
    is_right: bool = False


class Trial:
    """One worker's run of a submission, in which the `questions` are judged."""

    def __init__(self, sheet: Sheet, questions: list[str], lender: Lender, findings: Findings) -> None:
        self._sheet, self._lender, self._findings = sheet, lender, findings
        self._questions, self._order = questions, list(sheet.questions)
        self._is_first_reading = True
        # A worker that was lent a solution could repeat its results, so these must pass again in a new one.
        self.unconfirmed: list[str] = []

    def _is_open(self, name: str) -> bool:
        result = self._findings.results.get(name)
        return name in self._questions and name not in self.unconfirmed and not (result and result.is_settled)

    def follow(self, reading: Reading) -> None:
        self._repair = reading.repair
        self._answers: dict[str, _Answer] = {}
        self._lender.ask(Step("starting", SETUP), [], "begin", self._order)
        waiting = reading.code
        while waiting:
            for statement in waiting:
                if not any(map(self._is_open, self._order)):
                    return
                self._run(statement)
                self._try_answers(statement, is_last=statement is waiting[-1])
            # In a reordered notebook, a statement may need one that comes after it.
            failed = [x for x in waiting if self._findings.errors.get(x, {}).get("is_lookup")]
            waiting = failed if len(failed) < len(waiting) else []
        self._is_first_reading = False

    def _run(self, statement: Statement) -> None:
        is_setup = statement.is_import or statement.source in self._sheet.given
        step = Step(key(statement.source), SETUP if is_setup else OTHER, statement.cell)
        if step.key in self._findings.stopped or step.key in self._sheet.skipped:
            return
        reply = self._lender.ask(step, [], "run", statement.source, longest=10**5)
        self._answers = {name: answer for name, answer in self._answers.items() if name in reply["has"]}
        for name in (name for name in self._order if name in reply["defined"]):
            self._answers[name] = _Answer(name, statement.cell, key(name, statement.source))
        self._findings.errors.pop(statement, None)
        if error := reply["error"]:
            self._findings.errors[statement] = error = {**error, "text": str(error["text"])[:700]}
            verdict = Verdict(FAILED, f"Its definition could not be run.\n{error['text']}")
            for name in statement.binds & self._sheet.questions.keys() - self._findings.results.keys():
                if self._is_first_reading:
                    self._record(name, Result(verdict, statement.cell))

    def _try_answers(self, statement: Statement, is_last: bool) -> None:
        for name in self._order:
            answer = self._answers.get(name)
            if answer is None or answer.is_over or not self._is_open(name):
                continue
            in_full = not answer.seconds or bool(re.match(rf"check\({name}\b", statement.source))
            if in_full or is_last or answer.seconds < _RETRYING_SECONDS:
                started = time.perf_counter()
                self._try(answer, in_full)
                answer.seconds += time.perf_counter() - started

    def _earlier(self, name: str) -> list[str]:
        return self._order[: self._order.index(name)]

    def _is_right(self, name: str) -> bool:
        return name in self._answers and self._answers[name].is_right

    def _settings(self, name: str) -> Iterator[_Setting]:
        """First each earlier function is the student's own if that was right, and else the master's."""
        earlier = [] if self._sheet.is_build else self._earlier(name)  # a build must work as one program
        doubtful = [each for each in earlier if not self._is_right(each)]
        yield _Setting("", doubtful)
        if doubtful != earlier:
            yield _Setting("master's", earlier)
        # The student's own may take an extra argument. One that had to be stopped is not run again.
        halted = {stop.step.question for stop in self._findings.stopped.values()}
        if (
            missing := [each for each in doubtful if each not in self._answers or each in halted]
        ) != doubtful:
            yield _Setting("own", missing)
        yield _Setting("builtins", doubtful, restore=True)

    def _try(self, answer: _Answer, in_full: bool) -> None:
        """Judge the answer afresh if the case that it last failed now goes better."""
        for setting in self._settings(answer.name):
            is_first = not setting.label
            step = Step(key(answer.key, setting.label), ANSWER, answer.cell, answer.name)
            if stop := self._findings.stopped.get(step.key):
                if is_first:
                    verdict = Verdict(FAILED, f"It {stop.why}. {stop.advice}".strip())
                    self._record(answer.name, Result(verdict, answer.cell, fails_seen=False))
                    answer.is_over = True
                    return
                continue
            if not (in_full and is_first):
                (outcome,) = self._attempt(step, setting, slice(answer.case, answer.case + 1)).went
                if outcome < (answer.outcome + 1 if is_first else _RIGHT):
                    continue
            attempt = self._attempt(step, setting)
            if attempt.verdict.status == PASSED:
                self._passes(answer, attempt, step, setting)
                return
            if is_first:
                answer.case, answer.outcome = next(x for x in enumerate(attempt.went) if x[1] != _RIGHT)
                fails_seen = answer.case < self._sheet.seen[answer.name]
                self._record(answer.name, Result(attempt.verdict, answer.cell, (), fails_seen))

    def _attempt(self, step: Step, setting: _Setting, chosen: slice = slice(None)) -> _Attempt:
        """Have the worker call the answer on the chosen cases, and judge what comes back."""
        question = self._sheet.questions[step.question]
        if chosen != slice(None):  # the mistakes are numbered by the whole list of cases
            question = question | {"cases": question["cases"][chosen], "mistakes": []}
        longest = 10**6 + 10 * len(json.dumps(question["cases"]))
        arguments = (self._sheet.posed(step.question, chosen), setting.lent, setting.restore)
        reply = self._lender.ask(step, setting.lent, "attempt", *arguments, longest=longest) or {"raised": ""}
        if "outcomes" not in reply:
            is_blank = "unwritten" in reply
            detail = str(reply["unwritten"]) if is_blank else f"It raised {reply['raised']}"
            verdict = Verdict(BLANK if is_blank else FAILED, detail[:1000])
            return _Attempt(verdict, [_RAISES] * len(question["cases"]), [])
        outcomes = [Outcome(wire.decode(parts), [*map(str, faults)]) for parts, faults in reply["outcomes"]]
        if any(len(x.parts) != len(question["returns"]) and (x.parts or not x.faults) for x in outcomes):
            raise Stopped(step, "interfered with the grader")  # a result that is left out is not a right one
        failed = failed_cases(outcomes, wrong_parts(question, outcomes))
        went = [_RIGHT if n not in failed else _WRONG if x.parts else _RAISES for n, x in enumerate(outcomes)]
        return _Attempt(assess(question, outcomes), went, outcomes)

    def _passes(self, answer: _Answer, attempt: _Attempt, step: Step, setting: _Setting) -> None:
        answer.is_over = True
        if self._lender.called.difference(self._earlier(answer.name)):
            self.unconfirmed.append(answer.name)
            return
        doubts = self._doubts(step._replace(key=key(step.key, "watched")), setting, attempt.outcomes)
        answer.is_right = not doubts and not setting.label
        self._record(answer.name, Result(attempt.verdict, answer.cell, doubts))

    def _doubts(self, step: Step, setting: _Setting, outcomes: list[Outcome]) -> tuple[str, ...]:
        name, repaired = step.question, [f"passes only if {self._repair}"] if self._repair else []
        if step.key in self._findings.stopped:
            return (*repaired, "could not be watched for shortcuts")
        right = [each for each in self._earlier(name) if self._is_right(each)]
        arguments = (self._sheet.posed(name), setting.lent, setting.restore, right, self._sheet.avoid[name])
        seen = self._lender.ask(step, setting.lent, "watch", *arguments, longest=10**4)
        found = {f"calls {function}" for function in seen["calls"]}
        exact = wire.decode(self._sheet.exact.get(name, []))
        if seen["nudges"] or shortcuts.is_inexact(self._sheet.questions[name], outcomes, exact):
            found.add(shortcuts.NUMERICAL)
        return (*repaired, *sorted(found.difference(self._sheet.allowed.get(name, ()))))

    def _record(self, name: str, result: Result) -> None:
        """Keep the best result, and of equals the last from top to bottom."""
        if self._repair and result.verdict.status != PASSED:
            return  # it would describe code that the student did not hand in
        old = self._findings.results.get(name)
        if old is None or result.rank + self._is_first_reading > old.rank:
            self._findings.results[name] = result
