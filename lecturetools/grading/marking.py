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
from lecturetools.grading.submission import Submission, mark_file


@dataclass
class Grade:
    student: Student
    submission: Submission  # the one that counted
    by_hand: list[Mark] = field(default_factory=list)

    @property
    def total(self) -> float:
        return total(self.submission.marks, self.by_hand)

    @property
    def is_empty(self) -> bool:
        """With no function found and no mark given, a 0 would only be a guess."""
        return not self.submission.found and all(mark.points is None for mark in self.by_hand)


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
        path = Path(folder, "master.ipynb")
        path.write_text(
            json.dumps({"cells": [{"source": source} for source in sheet.solved]}), encoding="utf-8"
        )
        model = mark_file(
            sheet, File(path.name, str(path)), replace(limits, timeout=max(limits.timeout, TIMEOUT)), False
        )
    for name, verdict in model.verdicts.items():
        if verdict.status != PASSED:
            why = model.review[0] if model.review else verdict.detail.split("\nFor this input")[0]
            raise ValueError(f"{sheet.name}: the solution of {name} fails when it is graded. {why}")
    return replace(sheet, allowed=model.doubts, skipped=list(model.stopped))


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
