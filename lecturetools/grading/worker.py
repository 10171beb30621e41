"""The process that reads one submission and runs its code. The grader itself does neither."""

import contextlib
import json
import os
import signal
import threading
import time
from pathlib import Path
from typing import Any

import psutil

from lecturetools.classroom.checks.checks import Checks
from lecturetools.classroom.checks.verdict import BLANK, FAILED, PASSED, Verdict, describe
from lecturetools.grading import doubts, written
from lecturetools.grading.files import File
from lecturetools.grading.log import SETUP, Log
from lecturetools.grading.readings import readings
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Cell, Statement, defines, parse_notebook, statements
from lecturetools.grading.trial import Result, Trial

LONGEST_CELL = 500_000  # characters; Python's parser needs over 100 bytes for each


def _read(file: File, log: Log) -> list[Cell]:
    cells = parse_notebook(file.name, file.read())["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code" and len(cell["source"]) > LONGEST_CELL:
            log.write(review=f"cell {number} is too large to run, at over {LONGEST_CELL:,} characters")
            cell["source"] = ""
    return cells


def _grade(sheet: Sheet, cells: list[Cell], log: Log, stopped: dict[str, Any]) -> None:
    code, errors = statements(cells)
    for number, error in list(errors.items())[:10]:
        log.write(note=f"Cell {number} has a {error}.")
    if other := doubts.wrong_sheet(sheet, code):
        log.write(review=f"wrong sheet: this is {other}, not {sheet.name}")
    trial = Trial(sheet, log, stopped)
    for reading in readings(sheet, cells, code):
        trial.follow(reading)
        if trial.is_settled:
            break
    log.write(step="explaining", kind=SETUP)
    for name in sheet.questions:
        _explain(name, trial, cells, code, errors)
    if not trial.results and not other:
        log.write(review=f"it defines none of the functions of {sheet.name}: is it the wrong sheet?")


def _explain(
    name: str, trial: Trial, cells: list[Cell], code: list[Statement], errors: dict[int, str]
) -> None:
    result = trial.results.get(name)
    broken = [error for number, error in errors.items() if defines(name, cells[number - 1]["source"])]
    if broken and (not result or result.verdict.status == BLANK):
        trial.results[name] = Result(verdict := Verdict(FAILED, f"Its cell has a {broken[-1]}."))
        trial.log.write(result=name, verdict=verdict, doubts=[])
    if result and result.verdict.status == PASSED and sum(name in x.binds for x in code) > 1:
        trial.log.write(note=f"{name} is defined more than once. The one in cell {result.cell} counted.")
    for reason in doubts.about(name, trial, cells, code):
        trial.log.write(review=reason)


def _work(job: dict[str, Any], log: Log) -> None:
    sheet, stopped = Sheet(**job["sheet"]), job["stopped"]
    log.write(step="reading", kind=SETUP)
    try:
        cells = _read(File(*job["file"]), log)
    except ValueError as why:
        log.write(review=str(why))
        return
    if job["with_written"] and "writing" not in stopped:
        log.write(step="writing", kind=SETUP)
        answers, problems = written.gather(sheet, cells)
        log.write(written=answers)
        for problem in problems:
            log.write(review=problem)
    log.write(step="parsing", kind=SETUP)
    _grade(sheet, cells, log, stopped)


def _end() -> None:
    """Neither a thread nor a process that the student's code started may live on."""
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    os._exit(0)


def _end_with(grader: psutil.Process) -> None:
    """A grader that is killed outright cannot stop this process, so look out for that."""
    with contextlib.suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    _end()


def main(job_path: Path, log_path: Path) -> None:
    job, log = json.loads(job_path.read_bytes()), Log(log_path)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader, and is no fault of an answer
    threading.Thread(target=_end_with, args=[psutil.Process(job["grader"])], daemon=True).start()
    # The notebook's own checks do nothing here, and the cells that wait for them do not run.
    for method in ("__call__", "all_passed", "question", "mistake"):
        setattr(Checks, method, lambda *args, **options: False)
    try:
        _work(job, log)
    except Exception as error:
        log.write(review=f"grading did not finish: {describe(error)}")
    log.write(done=True)
    _end()
