"""What grading leaves: a spreadsheet, a page for each student, and a page of written answers."""

import csv
import io
from collections.abc import Sequence
from html import escape
from pathlib import Path

from lecturelib.support.files import write_whole
from lecturetools.grading.master import COLUMNS, WRITE_HERE, Master
from lecturetools.grading.submission import Submission

_STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
h1, h2, p { overflow-wrap: anywhere }
h2 { font-size: 1.15em; margin: 1.6em 0 0.4em }
pre { font-size: 14px; background: #f4f4f4; margin: 0; padding: 0.8em; white-space: pre-wrap }
"""


def _page(title: str, lead: str, sections: Sequence[tuple[str, str]]) -> str:
    body = "".join(
        f"<h2>{escape(heading)}</h2>\n" + f"<pre>{escape(text)}</pre>\n" * bool(text)
        for heading, text in sections
    )
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    top = f"<h1>{escape(title)}</h1>\n<p>{escape(lead)}</p>"
    return f'<!doctype html>\n<html lang="en">{head}\n{top}\n{body}</html>\n'


def _feedback(master: Master, submission: Submission, total: float) -> str:
    marks = submission.marks(master)
    sections = [("This submission needs review", submission.status)] if submission.status != "ok" else []
    for name, (status, detail) in submission.verdicts.items():
        sections.append((f"{name}: {status}, {marks[name]:g} of {master.hidden[name]['points']:g}", detail))
    if submission.notes:
        sections.append(("Also noticed", "\n".join(submission.notes)))
    sections.append(
        ("Your written work, which is marked separately", submission.written or "None was found.")
    )
    lead = f"{sum(marks.values()):g} of {total:g} points for the coded questions."
    return _page(f"{master.name}: {submission.student}", lead, sections)


def _save(path: Path, text: str, encoding: str = "utf-8") -> None:
    write_whole(path, text.encode(encoding, errors="backslashreplace"))


def write(master: Master, submissions: Sequence[Submission], out: Path) -> None:
    total = sum(question["points"] for question in master.hidden.values())
    rows: list[Sequence[str]] = [[*COLUMNS, *master.hidden]]
    for each in submissions:
        marks = each.marks(master).values()
        # A spreadsheet would run a name that starts like a formula.
        name = "'" * each.student.lstrip().startswith(("=", "+", "-", "@")) + each.student
        rows.append([name, f"{sum(marks):g}", f"{total:g}", each.status, *(f"{mark:g}" for mark in marks)])
    csv.writer(table := io.StringIO()).writerows(rows)
    _save(out / "grades.csv", table.getvalue(), "utf-8-sig")  # without the mark, Excel guesses the encoding
    for each in submissions:
        _save(out / "feedback" / f"{each.student}.html", _feedback(master, each, total))

    cells = zip(master.cells, master.blank_cells, strict=True)
    model = [("From the master", cell["source"]) for cell, blank in cells if WRITE_HERE in blank["source"]]
    answers = [(each.student, each.written or "No written answer was found.") for each in submissions]
    lead = "All the text that each student added to the sheet's Markdown. It is not counted in grades.csv."
    _save(out / "written.html", _page(f"{master.name}: written answers", lead, model + answers))
