"""Marking one notebook. When a step stops its worker, a new one starts again and leaves that step out."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from lecturetools.classroom.checks.verdict import BLANK, FAILED, PASSED, Verdict
from lecturetools.grading import doubts
from lecturetools.grading.files import File
from lecturetools.grading.lending import Lender, prepare
from lecturetools.grading.process import SETUP, TIMEOUT, Limits, Step, Stopped, Worker
from lecturetools.grading.readings import Reading
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Statement
from lecturetools.grading.survey import COPY
from lecturetools.grading.trial import Findings, Result, Trial

_MOST_STOPS = 30
_MOST_TIMEOUTS = 45  # on the clock for one notebook, however quick each of its statements is
_NEEDED_STEPS = ("starting", "code")


@dataclass
class Submission:
    file: File
    points: dict[str, float]  # what each question is worth
    found: dict[str, Verdict] = field(default_factory=dict)
    written: dict[str, dict[str, str]] = field(default_factory=dict)  # for each question, text and html
    notes: list[str] = field(default_factory=list)
    # Reasons for the instructor to look: at the whole file, and at one question.
    review: list[str] = field(default_factory=list)
    doubts: dict[str, list[str]] = field(default_factory=dict)  # each follows the function's name
    stopped: list[str] = field(default_factory=list)  # the keys of the steps

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: self.found.get(name, Verdict(BLANK, f"No {name} was found.")) for name in self.points}

    @property
    def marks(self) -> dict[str, float]:
        return {name: self.points[name] * (v.status == PASSED) for name, v in self.verdicts.items()}

    @property
    def score(self) -> float:
        return sum(self.marks.values())

    def reasons(self, question: str) -> list[str]:
        return [f"{question} {doubt}" for doubt in self.doubts.get(question, [])]

    @property
    def status(self) -> str:
        return status_of(self.review + [reason for name in self.points for reason in self.reasons(name)])


def status_of(reasons: list[str]) -> str:
    return "needs review: " + "; ".join(dict.fromkeys(reasons)) if reasons else "ok"


class _Marker:
    def __init__(self, sheet: Sheet, file: File, limits: Limits, with_written: bool) -> None:
        self._sheet, self._limits = sheet, limits
        self.submission, self._findings = Submission(file, sheet.points), Findings()
        self._unread = ["writing"] * with_written + ["code"]
        self._facts: dict[str, Any] = {}
        self._readings: list[Reading] = []

    def run(self) -> None:
        rounds, stopped = [list(self._sheet.questions)], self._findings.stopped
        while rounds:
            try:
                unconfirmed = self._trial(rounds[0])
                rounds = rounds[1:] + [[name] for name in unconfirmed]
            except Stopped as stop:
                is_stuck = stop.step.key in (*stopped, *_NEEDED_STEPS)
                stopped[stop.step.key] = stop
                if is_stuck or len(stopped) >= _MOST_STOPS or time.monotonic() > self._limits.deadline:
                    self.submission.review.append("grading did not finish")
                    break
            except Exception as error:  # the student's code can make its worker send anything
                self.submission.review.append(
                    f"grading did not finish: {type(error).__name__}: {error}"[:300]
                )
                break
        if self._facts:
            self._explain_results()
        self._explain_stops()

    def _trial(self, questions: list[str]) -> list[str]:
        sheet, findings = self._sheet, self._findings
        with ExitStack() as stack:
            worker = stack.enter_context(Worker(self._limits, len(findings.stopped)))
            self._read(worker)
            if not self._facts:
                return []
            prepare(worker, sheet.setup, [*sheet.skipped, *findings.stopped])
            trial = Trial(sheet, questions, Lender(sheet, self._limits, worker, stack), findings)
            for reading in self._readings:
                trial.follow(reading)
            return trial.unconfirmed

    def _read(self, worker: Worker) -> None:
        """No code of the student's has run in this worker yet, so what it reports can be trusted."""
        work = self.submission
        try:
            if self._unread:
                work.file.copy_to(worker.scratch / COPY)
        except ValueError as why:
            work.review.append(str(why))
            return
        while self._unread:
            part = self._unread.pop(0)
            found = worker.ask(Step(part, SETUP), "survey", part, work.file.name, vars(self._sheet.outline()))
            work.review += [reason for reason in found["review"] if reason not in work.review]
            work.written, self._facts = found.get("written", work.written), found.get("code", {})
        (worker.scratch / COPY).unlink(missing_ok=True)
        self._readings = [
            Reading([Statement(cell, source, frozenset(binds)) for cell, source, binds in code], repair)
            for code, repair in self._facts.get("readings", [])
        ]

    def _explain_results(self) -> None:
        sheet, work, results, code = (
            self._sheet,
            self.submission,
            self._findings.results,
            self._readings[0].code,
        )
        work.notes += [f"Cell {number} has a {error}." for number, error in self._facts["syntax_errors"][:10]]
        for name in sheet.questions:
            result, broken = results.get(name), self._facts["answers"][name]["syntax_errors"]
            if broken and (not result or result.verdict.status == BLANK):
                result = results[name] = Result(Verdict(FAILED, f"Its cell has a {broken[-1]}."))
            if result and result.verdict.status == PASSED and sum(name in x.binds for x in code) > 1:
                work.notes.append(f"{name} is defined more than once. The one in cell {result.cell} counted.")
            work.doubts[name] = list(result.doubts) if result else []
            work.doubts[name] += doubts.about(name, sheet, self._findings, code, self._facts)
        work.found = {name: result.verdict for name, result in results.items()}
        if other := doubts.wrong_sheet(sheet, code):
            work.review.append(f"wrong sheet: this is {other}, not {sheet.name}")
        elif not results:
            work.review.append(f"it defines none of the functions of {sheet.name}: is it the wrong sheet?")

    def _explain_stops(self) -> None:
        """A stopped answer is always flagged. Another statement is, unless it cannot have cost a mark."""
        work = self.submission
        work.stopped = list(self._findings.stopped)
        for stop in self._findings.stopped.values():
            key, _, cell, question = stop.step
            what = (
                f"cell {cell}" if cell else "reading its written answers" if key == "writing" else "grading"
            )
            if question:
                work.doubts.setdefault(question, []).extend([stop.why] * stop.in_doubt)
            elif stop.in_doubt and (not cell or work.marks != work.points):
                work.review.append(f"{what} {stop.why}")
            elif (note := f"{what.capitalize()} {stop.why}.") not in work.notes:
                work.notes.append(note)


def mark_file(sheet: Sheet, file: File, limits: Limits, with_written: bool = True) -> Submission:
    deadline = min(limits.deadline, time.monotonic() + _MOST_TIMEOUTS * max(limits.timeout, TIMEOUT))
    marker = _Marker(sheet, file, replace(limits, deadline=deadline), with_written)
    marker.run()
    return marker.submission
