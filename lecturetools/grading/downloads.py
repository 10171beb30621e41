"""Whose each file is, as Canvas, Moodle and Blackboard name them, and which attempt counts."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from lecturetools.grading.files import File

CANVAS, MOODLE, BLACKBOARD = "Canvas", "Moodle", "Blackboard"
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<head>.+_.+?)_attempt_(?P<date>\d{4}(-\d\d){5})(?P<rest>_.*|\.txt)")
_CANVAS = re.compile(
    r"(?P<name>[^_]+(_[^_\d]+)*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_((?P<file>\d+)_(?P<rest>.+)|(text|link)\.html)"
)


@dataclass
class Student:
    name: str  # as in grades.csv
    ids: list[str]  # what a roster may know them by
    files: list[File]  # those to grade: one, unless the attempt that counts has several notebooks
    system: str = ""
    late: bool = False
    attempts: int = 1
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)


class _Upload(NamedTuple):
    file: File
    system: str
    id: str
    name: str
    when: str = ""  # sorts by time
    series: str = ""  # a later upload replaces an earlier one of the same series
    late: bool = False
    attempt: int = 1
    is_receipt: bool = False


def _assignment(files: list[File]) -> str:
    """Blackboard puts it before the username, and either may hold underscores. A receipt names it."""
    matches = [
        (file, m) for file in files for part in file.place.split("/") if (m := _BLACKBOARD.fullmatch(part))
    ]
    for file, match in matches:
        if match["rest"] == ".txt":
            try:
                with file.open() as stream:
                    user = re.search(r"\((\S+)\)\s*$", stream.readline(500).decode(errors="replace"))
            except Exception:  # an unreadable receipt stops no grading
                continue
            if user and match["head"].endswith(f"_{user[1]}"):
                return match["head"].removesuffix(user[1])
    shared = []
    for words in zip(*(match["head"].split("_")[:-1] for _, match in matches), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0] + "_")
    return "".join(shared)


def _upload(file: File, assignment: str) -> _Upload | None:
    parts = file.place.split("/")
    for part in parts:
        if match := _MOODLE.match(part):
            return _Upload(file, MOODLE, match["id"], f"{match['name']}_{match['id']}")
        if match := _BLACKBOARD.fullmatch(part):
            user = match["head"].removeprefix(assignment)
            return _Upload(file, BLACKBOARD, user, user, match["date"], is_receipt=match["rest"] == ".txt")
    for part in (part for part in parts if part == parts[-1] or part.lower().endswith(".zip")):
        if match := _CANVAS.fullmatch(part):
            again = re.fullmatch(r"(.*)-(\d{1,2})(\.\w+)", rest := match["rest"] or "")
            series, attempt = (again[1] + again[3], int(again[2]) + 1) if again else (rest, 1)
            name, when = f"{match['name']}_{match['id']}", (match["file"] or "").zfill(20)
            return _Upload(file, CANVAS, match["id"], name, when, series, bool(match["late"]), attempt)
    return None


def _student(uploads: list[_Upload]) -> Student:
    """The latest attempt that has a notebook counts."""
    handed_in = [x for x in uploads if not x.is_receipt] or uploads
    notebooks = [x for x in handed_in if x.file.is_notebook] or handed_in
    latest = {x.series: x.when for x in sorted(notebooks, key=lambda x: x.when)}
    counted = [x for x in notebooks if x.when == latest[x.series]]
    first, files = counted[0], [x.file for x in counted]
    times = {x.when for x in uploads if x.series == first.series}
    attempts = max(len(times), *(x.attempt for x in counted))
    student = Student(first.name, [first.id], files, first.system, any(x.late for x in counted), attempts)
    if first.is_receipt:
        student.review.append("there is only a receipt, and no file")
    elif max(times) > first.when:
        student.review.append("the last attempt has no notebook, so an earlier one was graded")
    if others := [x.file.name for x in handed_in if x not in counted]:
        student.notes.append(f"Also handed in, and not graded: {', '.join(others)}.")
    return student


def _by_file_name(files: list[File], taken: set[str]) -> list[Student]:
    """A student for each file, named by its stem, or by its path where stems clash."""
    paths = {file.place: PurePosixPath(file.place) for file in files}
    every = Counter(path.stem.casefold() for path in paths.values())
    notebooks = Counter(paths[file.place].stem.casefold() for file in files if file.is_notebook)
    holds = Counter(folder for file in files if file.is_notebook for folder in paths[file.place].parents)
    students = []
    for file in files:
        path = paths[file.place]
        alone = (notebooks if file.is_notebook else every)[path.stem.casefold()] == 1
        name = (
            path.stem if alone and path.stem.strip(".") and ".zip/" not in file.place.lower() else file.place
        )
        while name in taken:  # a.ipynb.txt has the stem that a clashing a.ipynb falls back on
            name += "+"
        taken.add(name)
        # A name that others share, such as hw2 or a section's folder, says nothing about whose file it is.
        folders = [folder.name for folder in path.parents[:-1] if holds[folder] <= 1]
        ids = [path.stem] * alone + [re.sub(r"(?i)\.zip$", "", folder) for folder in folders]
        students.append(Student(name, ids, [file]))
    return students


def students_of(files: list[File]) -> list[Student]:
    assignment = _assignment(files)
    uploads = [upload for file in files if (upload := _upload(file, assignment))]
    # Canvas gives each upload a number of its own. Names like hw_2025_01_ann only look like Canvas's.
    numbered = {(x.when, x.id, x.series) for x in uploads if x.system == CANVAS and int(x.when)}
    if len({(when, user) for when, user, _ in numbered}) < len(numbered):
        uploads = [x for x in uploads if x.system != CANVAS]
    grouped = defaultdict(list)
    for upload in uploads:
        grouped[upload.system, upload.id].append(upload)
    known, placed = [_student(each) for each in grouped.values()], {upload.file for upload in uploads}
    return known + _by_file_name([file for file in files if file not in placed], {x.name for x in known})
