"""Grading a folder of submissions."""

import os
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from lecturelib.homework.checks import SUFFIX
from lecturelib.homework.verdict import PASSED
from lecturelib.support.progress import progress_bar
from lecturelib.support.settings import require_positive
from lecturetools.grading import reports
from lecturetools.grading.master import Master
from lecturetools.grading.submission import TIMEOUT, Submission, read, run

_LITTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"}


def find(folder: Path, out: Path | None = None) -> dict[str, Path]:
    """Every file but litter, by student: its stem, or its path in the folder where stems clash."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
        and not _LITTER.intersection(path.relative_to(folder).parts)
        and not (path.name.startswith("._") or path.name.endswith(SUFFIX))
        and not (out and path.resolve().is_relative_to(out.resolve()))
    ]
    notebooks = [path for path in paths if path.suffix.lower() == ".ipynb"]
    stems = {
        False: Counter(p.stem.casefold() for p in paths),
        True: Counter(p.stem.casefold() for p in notebooks),
    }
    students: dict[str, Path] = {}
    for path in paths:
        alone = stems[path in notebooks][path.stem.casefold()] == 1
        name = path.stem if alone and path.stem.strip(".") else path.relative_to(folder).as_posix()
        while name in students:  # a.ipynb.txt has the stem that a clashing a.ipynb falls back on
            name += "+"
        students[name] = path
    return students


def mark_master(master: Master, timeout: float = TIMEOUT) -> Submission:
    """Refuse a master whose solutions cannot run without its checks and its other cells."""
    model = run(master, read(master, "master", master.solved_cells), timeout)
    for name, verdict in model.verdicts.items():
        if verdict.status != PASSED:
            why = model.review[0] if model.review else verdict.detail.split("\nFor this input")[0]
            raise ValueError(f"{master.path}: the solution of {name} fails when it is graded. {why}")
    return model


def mark(master: Master, students: Mapping[str, Path], timeout: float = TIMEOUT) -> list[Submission]:
    model = mark_master(master, max(timeout, TIMEOUT))
    submissions = [read(master, student, path) for student, path in students.items()]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        with progress_bar(f"Grading a class of {len(submissions)}", len(submissions)) as bar:
            for done in as_completed([pool.submit(run, master, each, timeout) for each in submissions]):
                done.result().calls -= model.calls  # what the solution itself uses is allowed
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
    return submissions


def grade(master_path: Path, folder: Path, out: Path, *, timeout: float = TIMEOUT) -> list[Submission]:
    """Mark every submission in `folder`, and write grades, feedback and written answers into `out`."""
    require_positive("--timeout", timeout)
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Put the submissions in one, unzipped.")
    if out.resolve() == folder.resolve():
        raise ValueError("The results would be mixed with the submissions. Choose another --out.")
    students = find(folder, out if out.resolve().is_relative_to(folder.resolve()) else None)
    if not students:
        raise ValueError(f"{folder} holds no submissions.")
    master = Master(master_path)
    out.mkdir(parents=True, exist_ok=True)
    submissions = mark(master, students, timeout)
    reports.write(master, submissions, out)
    return submissions
