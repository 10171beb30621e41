"""Marking one submission: what to run for each question, and the process that runs it."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import psutil

from lecturelib.homework.verdict import BLANK, FAILED, PASSED, Verdict
from lecturetools.grading.master import WRITE_HERE, Master
from lecturetools.grading.source import Statement, read_notebook, statements, supplying

TIMEOUT = 20.0
MEMORY_GB = 2.0
_START_SECONDS = 120
_MOST_ATTEMPTS = 12
_WORKER = "import sys, pathlib, lecturetools.grading.worker as w; w.main(*map(pathlib.Path, sys.argv[1:]))"


@dataclass
class Submission:
    student: str
    verdicts: dict[str, Verdict]
    attempts: list[dict[str, Any]] = field(default_factory=list)
    written: str = ""
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    calls: set[tuple[str, str]] = field(default_factory=set)  # (question, a ready-made function that it used)

    @property
    def status(self) -> str:
        reasons = self.review + [f"{name} calls {function}" for name, function in sorted(self.calls)]
        return "needs review: " + "; ".join(reasons) if reasons else "ok"

    def marks(self, master: Master) -> dict[str, float]:
        return {
            name: master.hidden[name]["points"] * (v.status == PASSED) for name, v in self.verdicts.items()
        }


def _attempts(master: Master, name: str, code: list[Statement]) -> Iterator[dict[str, Any]]:
    """Each reading of the notebook that could be the student's answer, the likeliest first.

    A name may be defined more than once, and the order in which cells were run is unknown.
    """
    names = list(master.hidden)
    earlier, later = names[: names.index(name)], names[names.index(name) :]
    answers = sorted((x for x in code if name in x.binds), key=lambda x: (x.is_import, -x.place))
    # The student's own earlier functions get a turn as well, since they may take an extra argument.
    for known, nearest, answer in product((earlier, []), range(3), answers[:_MOST_ATTEMPTS]):
        rest = [x for x in code if name not in x.binds or x.place < answer.place]
        scopes = [
            [x for x in rest if x.cell == answer.cell],
            [x for x in rest if x.cell <= answer.cell],
            rest,
        ]
        own, missing = supplying(answer.needs, scopes[nearest:], known)
        borrowed = sorted(missing - set(later))
        given, _ = supplying([*borrowed, master.hidden[name]["through"]], [master.statements])
        student = [x.source for x in [*own, answer]]
        yield {
            "question": name,
            "student": student,
            "master": [x.source for x in given],
            "borrowed": borrowed,
        }


def _written(master: Master, cells: list[dict[str, Any]]) -> str:
    """The lines of text that the student added, under the labels of the answer cells."""

    def lines(cells: list[dict[str, Any]]) -> list[str]:
        return [line.rstrip() for c in cells if c["cell_type"] != "code" for line in c["source"].split("\n")]

    prose = set(lines([cell for cell in master.blank_cells if WRITE_HERE not in cell["source"]])) - {""}
    kept = [line for line in lines(cells) if line not in prose and line != WRITE_HERE]
    if set(kept) <= set(lines(master.blank_cells)):
        return ""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def read(master: Master, student: str, source: Path | list[dict[str, Any]]) -> Submission:
    """All that can be known of a file, or of its cells, without running the student's code."""
    submission = Submission(
        student, {name: Verdict(BLANK, f"No {name} was found.") for name in master.hidden}
    )
    try:
        cells = read_notebook(source)["cells"] if isinstance(source, Path) else source
    except (OSError, ValueError) as why:
        submission.review.append(
            f"it cannot be read: {why.strerror}" if isinstance(why, OSError) else str(why)
        )
        return submission
    code, errors = statements(cells)
    submission.written = _written(master, cells)
    submission.notes = [f"Cell {number} has a {error}." for number, error in errors.items()]
    for name in master.hidden:
        distinct = {json.dumps(attempt): attempt for attempt in _attempts(master, name, code)}
        submission.attempts += list(distinct.values())[:_MOST_ATTEMPTS]
        for number, error in errors.items():
            if re.search(rf"def\s+{name}\b", cells[number - 1]["source"]):
                submission.verdicts[name] = Verdict(FAILED, f"Its cell has a {error}.")
    sheets = [sheet for x in code for sheet in re.findall(r"^check = Checks\('(.{1,80})'\)", x.source)]
    if sheets and master.name not in sheets:
        submission.review.append(f"wrong sheet: this is {sheets[0]}, not {master.name}")
    elif not submission.attempts:
        submission.review.append(f"it defines none of the functions of {master.name}: is it the wrong sheet?")
    return submission


def _supervise(process: psutil.Popen, log: Path, timeout: float) -> str:
    """Wait for the worker to end, and return why its last attempt, if unfinished, got no further."""
    size, deadline, family = 0, time.monotonic() + _START_SECONDS, [process]
    try:
        while process.poll() is None:
            if (now := log.stat().st_size) > size:
                size, deadline = now, time.monotonic() + timeout
            if time.monotonic() > deadline:
                return f"It was stopped after {timeout:g} seconds. Look for a loop that never ends."
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                if sum(member.memory_info().rss for member in family) > MEMORY_GB * 1e9:
                    return f"It was stopped for using over {MEMORY_GB:g} GB of memory."
            time.sleep(0.1)
        return "It ended or crashed the Python process."
    finally:
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait()


def _work(master: Master, attempts: list[dict[str, Any]], timeout: float) -> list[Any]:
    """The results of as many attempts as one process gets through, the one that stopped it included."""
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    settings = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
    settings |= {"MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job, log, scratch = (Path(folder, name) for name in ("job.json", "log.jsonl", "scratch"))
        job.write_text(json.dumps([attempts, master.hidden]), encoding="utf-8")
        log.touch()
        scratch.mkdir()
        silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        command = [sys.executable, "-c", _WORKER, str(job), str(log)]
        why = _supervise(
            psutil.Popen(command, cwd=scratch, env=os.environ | settings, **silent), log, timeout
        )
        lines = log.read_text(encoding="utf-8").split("\n")[:-1]
    if not lines:
        raise OSError("Python could not start")
    return [*map(json.loads, lines[1:]), [FAILED, why, []]][: len(attempts)]


def run(master: Master, submission: Submission, timeout: float) -> Submission:
    """Fill in the verdicts. When an attempt stops the process, a new process takes the rest."""
    waiting, verdicts = submission.attempts, submission.verdicts
    while waiting:
        try:
            results = _work(master, waiting, timeout)
        except (OSError, ValueError) as error:
            submission.review.append(f"grading did not finish: {error}")
            break
        for attempt, result in zip(waiting, results, strict=False):
            name = attempt["question"]
            if result and (result[0] == PASSED or verdicts[name].status == BLANK):
                verdicts[name] = Verdict(*result[:2])
                source = "\n".join(attempt["student"])
                avoided = [
                    f
                    for f in master.definitions[name].avoid
                    if re.search(rf"(\.|import .*)\b{re.escape(f)}\b", source)
                ]
                submission.calls |= {(name, function) for function in result[2] + avoided}
        waiting = [a for a in waiting[len(results) :] if verdicts[a["question"]].status != PASSED]
    return submission
