"""Marking a class: the master first, then several students at a time."""

import contextlib
import json
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from lecturelib._support.progress import progress_bar
from lecturetools.classroom.checks.verdict import PASSED
from lecturetools.grading.downloads import Student
from lecturetools.grading.files import File
from lecturetools.grading.marks import Mark, total
from lecturetools.grading.process import TIMEOUT, Limits
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.submission import Submission, mark_file, status_of
from lecturetools.grading.written import ELSEWHERE


@dataclass
class Grade:
    student: Student
    submission: Submission  # the one that counted
    by_hand: list[Mark] = field(default_factory=list)

    @property
    def total(self) -> float:
        return total(self.submission.marks, self.by_hand)

    @property
    def given(self) -> dict[str, float]:
        """The instructor's points for each question that has some."""
        return {mark.question: mark.points for mark in self.by_hand if mark.points is not None}

    @property
    def status(self) -> str:
        """A mark for a question settles the doubts about it. A review row with "ok" settles every doubt."""
        work = self.submission
        open_questions = [name for name in work.points if name not in self.given]
        if not open_questions or any(mark.accepts for mark in self.by_hand):
            return "ok"
        return status_of(work.review + [reason for name in open_questions for reason in work.reasons(name)])

    def unmarked(self, sheet: Sheet) -> list[str]:
        """The written questions that this student may have answered, and that have no mark yet."""
        written, counting = (
            self.submission.written,
            [x for x in sheet.written if sheet.written[x]["points"] != 0],
        )
        return [x for x in counting if x not in self.given and (x in written or ELSEWHERE in written)]

    def for_gradebook(self, sheet: Sheet) -> float | str:
        """The total, or the reason why it is not final."""
        if self.status != "ok":
            return "needs review."
        if sheet.written_points.keys() & self.unmarked(sheet):
            return "has a written answer that is not marked yet."
        return self.total


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """Treat a request to end as Ctrl-C, so that the workers are killed on the way out."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    signals = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = [each for each in signals if signal.getsignal(each) == signal.SIG_DFL]  # nohup is respected
    for each in usual:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in usual:
            signal.signal(each, signal.SIG_DFL)


def proved(sheet: Sheet, limits: Limits) -> Sheet:
    """Grade the master's own solutions, and refuse it if they fail. Whatever they do is allowed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "master.py" if sheet.is_build else "master.ipynb")
        notebook = json.dumps({"cells": [{"source": source} for source in sheet.solved]})
        path.write_text("\n".join(sheet.solved) if sheet.is_build else notebook, encoding="utf-8")
        model = mark_file(
            sheet, File(path.name, str(path)), replace(limits, timeout=max(limits.timeout, TIMEOUT)), False
        )
    for name, verdict in model.verdicts.items():
        if verdict.status != PASSED:
            why = model.review[0] if model.review else verdict.detail.split("\nFor this input")[0]
            raise ValueError(f"{sheet.name}: the solution of {name} fails when it is graded. {why}")
    return replace(sheet, allowed=model.doubts, skipped=model.stopped)


def mark_student(sheet: Sheet, student: Student, limits: Limits, with_written: bool = True) -> Grade:
    """Of several notebooks in one attempt, the one with the most points counts."""
    marked = [mark_file(sheet, file, limits, with_written) for file in student.files]
    best = max(
        marked, key=lambda each: (each.score, bool(each.found), each.status == "ok", len(each.written))
    )
    best.review[:0], best.notes[:0] = student.review, student.notes
    if others := [each for each in marked if each is not best]:
        names = ", ".join(each.file.name for each in others)
        best.notes.append(f"{best.file.name} counted, and not {names}.")
        if any(each.found or each.stopped for each in others):
            best.review.append(f"there are several notebooks, and {best.file.name} counted as the best")
    return Grade(student, best)


def mark_class(sheet: Sheet, students: list[Student], limits: Limits) -> list[Grade]:
    pool = ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, 4))  # one may be waiting, not working
    try:
        futures = [pool.submit(mark_student, sheet, student, limits) for student in students]
        waiting = set(futures)
        with progress_bar(f"Grading a class of {len(students)}", len(students)) as bar:
            while waiting:
                done, waiting = wait(waiting, 0.2)  # on Windows, Ctrl-C cannot break an endless wait
                bar.update(len(done))
        return [future.result() for future in futures]
    except BaseException:
        limits.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
