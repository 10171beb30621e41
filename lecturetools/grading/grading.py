"""`lecturelib homework grade`: from a download to the files that go back to students and the gradebook."""

from pathlib import Path
from typing import NamedTuple

from lecturelib._support.settings import require_positive
from lecturetools.grading import pages
from lecturetools.grading.downloads import students_of
from lecturetools.grading.files import listed
from lecturetools.grading.marking import Grade, mark_class, proved, stoppable
from lecturetools.grading.marks import is_filled, read_marks
from lecturetools.grading.master import Master
from lecturetools.grading.output import Output
from lecturetools.grading.process import TIMEOUT, Limits
from lecturetools.grading.roster import Roster
from lecturetools.grading.summary import Tally, tallies


class Report(NamedTuple):
    grades: list[Grade]
    tallies: list[Tally]
    remarks: list[str]
    failures: list[str]  # files that could not be written


def grade(
    master: Path,
    download: Path,
    out: Path,
    *,
    timeout: float = TIMEOUT,
    marks: Path | None = None,
    roster: Roster | None = None,
) -> Report:
    """Every file that the instructor gave is checked before any student's code runs."""
    require_positive("--timeout", timeout)
    if out.resolve() == download.resolve():
        raise ValueError("The results would be mixed with the submissions. Choose another --out.")
    output = Output(out)
    marks = marks or output.marks_in_use()
    students = students_of(listed(download, [out, *filter(None, [marks, roster.path if roster else None])]))
    if not students:
        raise ValueError(f"{download} holds no submissions.")
    with stoppable():
        sheet, limits = Master(master).sheet(), Limits(timeout)
        by_hand = read_marks(marks, sheet, [student.name for student in students]) if marks else {}
        out.mkdir(parents=True, exist_ok=True)
        grades = mark_class(proved(sheet, limits), students, limits)

    for each in grades:
        each.by_hand = by_hand.get(each.student.name, [])
        each.student.late |= bool(roster and roster.says_late(each.student))
    remarks = [f"The totals include the marks in {marks}."] if marks else []
    if marks and marks.resolve() != output.marks.resolve() and is_filled(output.marks):
        remarks.append(f"{output.marks} is filled in too, and was not used.")
    unmarked = sum(bool(pages.unmarked(sheet, each)) for each in grades)
    if unmarked:
        remarks.append(
            f"Written answers still to mark: {unmarked}. See written.html and {(marks or output.marks).name}."
        )
    output.save_grades(sheet, grades)
    if roster:
        content, problems = roster.filled([(x.student, None if x.is_empty else x.total) for x in grades])
        output.save("roster.csv", [content])
        remarks += [f"Not in roster.csv: {problem}" for problem in problems]
    elif (out / "roster.csv").exists():
        remarks.append("roster.csv is from an earlier run. Give --roster and --column to renew it.")
    counted = tallies(sheet, grades)
    output.save_marks(sheet, grades, marks)
    output.save_feedback(
        {each.student.name: each for each in grades}, lambda each: pages.feedback(sheet, each)
    )
    output.save_page("summary.html", pages.summary(sheet, grades, counted, remarks))
    output.save_page("written.html", pages.written(sheet, grades))
    output.save(pages.MATHJAX, [pages.mathjax()])
    return Report(grades, counted, remarks, output.failures)
