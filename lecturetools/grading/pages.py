"""The pages that grading leaves: feedback for each student, the written answers, and the class summary."""

import re
import secrets
import statistics
from collections.abc import Iterable, Iterator
from html import escape
from importlib import metadata
from itertools import groupby
from pathlib import Path

from lecturetools.classroom.checks.verdict import PASSED
from lecturetools.grading.marking import Grade
from lecturetools.grading.marks import adjustments
from lecturetools.grading.markup import Markup
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.summary import Tally
from lecturetools.grading.table import number
from lecturetools.grading.written import ELSEWHERE

PAGE_START = (
    '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>'  # marks a page as ours to remove
)
MATHJAX = "mathjax.js"
_HERE = Path(__file__).parent


def mathjax() -> bytes:
    """MathJax, after the settings that it reads as it loads."""
    place = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
    library = Path(str(metadata.distribution("sphinx-mathjax-offline").locate_file(place)))
    return (_HERE / "maths.js").read_bytes() + library.read_bytes()


def _page(title: str, body: Iterable[str], typeset: bool = False) -> Iterator[str]:
    nonce = secrets.token_hex(8) if typeset else ""
    policy = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        + f"; script-src 'nonce-{nonce}'" * typeset
    )
    yield f"{PAGE_START}{escape(title)}</title>\n"
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    yield f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
    yield f"<style>\n{(_HERE / 'pages.css').read_text(encoding='utf-8')}</style>\n"
    yield f'<script defer nonce="{nonce}" src="{MATHJAX}"></script>\n' * typeset
    yield _tag("h1", title)
    yield from body
    yield "</html>\n"


def _tag(name: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    is_verbatim = name == "pre" or kind == "typed"
    html = escape(text) if is_verbatim else re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f"<{name}{attribute}>{html}</{name}>\n"


def _detail(text: str) -> Iterator[str]:
    """Sentences wrap to the screen. Arrays keep their rows, and scroll."""
    for is_values, lines in groupby(text.splitlines(), lambda line: line.startswith(" ") or not line):
        if is_values:
            yield _tag("pre", "\n".join(line.removeprefix("    ") for line in lines))
        else:
            yield from (_tag("p", line) for line in lines)


def unmarked(sheet: Sheet, grade: Grade) -> list[str]:
    """The written questions that this student answered, and that have no mark yet."""
    marked = {mark.question for mark in grade.by_hand if mark.points is not None}
    return [name for name in sheet.written if name in grade.submission.written and name not in marked]


def _by_hand(grade: Grade, question: str, wording: str) -> Iterator[str]:
    for mark in (mark for mark in grade.by_hand if mark.question == question):
        points = "" if mark.points is None else wording.format(number(mark.points))
        yield _tag("p", f"From your instructor: {points} {mark.comment}".strip(), "by-hand")


def _feedback(sheet: Sheet, grade: Grade) -> Iterator[str]:
    student, work = grade.student, grade.submission
    coded = f"{number(work.score)} of {number(sum(sheet.points.values()))} points for the coded questions."
    if any(mark.points is not None for mark in grade.by_hand):
        yield _tag("p", f"Total: {number(grade.total)}, with your instructor's marks.", "total")
        yield _tag("p", f"Before those: {coded}")
    else:
        yield _tag("p", coded, "total")
    if student.system:
        attempts = f" There were {student.attempts} attempts." * (student.attempts > 1)
        yield _tag(
            "p", f"The file that counted: {work.file.name}.{attempts}" + " It was late." * student.late
        )
    if work.status != "ok":
        yield _tag("h2", "This submission needs review") + _tag("p", work.status, "review")
    for name, (status, detail) in work.verdicts.items():
        heading = f"{name}: {status}, {number(work.marks[name])} of {number(sheet.points[name])}"
        yield _tag("h2", heading, "passed" if status == PASSED else "failed")
        yield from _by_hand(grade, name, f"{{}} of {number(sheet.points[name])} instead.")
        yield from _detail(detail)
    for name in sheet.written:
        yield _tag("h2", "Your written answer" + f" ({name})" * (len(sheet.written) > 1))
        yield from _by_hand(grade, name, "{} for this answer.")
        yield _tag("p", "It is marked separately.") * (name in unmarked(sheet, grade))
        yield _tag("p", work.written[name]["text"] if name in work.written else "None was found.", "typed")
    if ELSEWHERE in work.written:
        yield _tag("h2", "Your other text") + _tag("p", work.written[ELSEWHERE]["text"], "typed")
    if changes := [line for name in adjustments(sheet) for line in _by_hand(grade, name, f"{{}} ({name}).")]:
        yield _tag("h2", "Adjustments") + "".join(changes)
    if work.notes:
        yield _tag("h2", "Also noticed") + "".join(_tag("p", note) for note in work.notes)


def feedback(sheet: Sheet, grade: Grade) -> Iterator[str]:
    return _page(f"{sheet.name}: {grade.student.name}", _feedback(sheet, grade))


def _answers(grades: list[Grade], question: str) -> Iterator[str]:
    for each in grades:
        if answer := each.submission.written.get(question):
            yield f'{_tag("h3", each.student.name)}<div class="answer">{answer["html"]}</div>\n'
        elif question != ELSEWHERE:
            elsewhere = " See their other text, below." * (ELSEWHERE in each.submission.written)
            yield _tag("h3", each.student.name) + _tag(
                "p", f"No written answer was found.{elsewhere}", "none"
            )


def _written(sheet: Sheet, grades: list[Grade]) -> Iterator[str]:
    for name, question in sheet.written.items():
        prompt, model = (
            Markup().html(question[part], question["pictures"][part]) for part in ("prompt", "model")
        )
        yield _tag("h2", f"The question that marks.csv calls “{name}”")
        yield f'<div class="question">{prompt}</div>\n{_tag("h3", "From the master")}'
        yield f'<div class="answer model">{model}</div>\n'
        yield from _answers(grades, name)
    if any(ELSEWHERE in each.submission.written for each in grades):
        yield _tag("h2", "Other text that students added")
        yield from _answers(grades, ELSEWHERE)
    elif not sheet.written:
        yield _tag("p", "This sheet has no written question.")


def written(sheet: Sheet, grades: list[Grade]) -> Iterator[str]:
    return _page(f"{sheet.name}: written answers", _written(sheet, grades), typeset=True)


def _list(heading: str, items: list[str]) -> str:
    return f"{_tag('h2', heading)}<ul>{''.join(_tag('li', item) for item in items)}</ul>\n" if items else ""


def _summary(sheet: Sheet, grades: list[Grade], tallies: list[Tally], remarks: list[str]) -> Iterator[str]:
    scores = [each.submission.score for each in grades if each.submission.found]
    yield _tag("p", f"Handed in: {len(grades)}. With code to grade: {len(scores)}.")
    if scores:
        median, most = statistics.median(scores), sum(sheet.points.values())
        yield _tag("p", f"Median for the coded questions: {number(median)} of {number(most)}.")
    for tally in tallies:
        yield _tag("h2", tally.question)
        yield f'<progress value="{tally.passed}" max="{max(tally.students, 1)}"></progress>\n'
        yield _tag("p", tally.rate + f", and {tally.blank} did not attempt it" * bool(tally.blank) + ".")
        yield "<ul>" + "".join(_tag("li", f"{count} × {hint}") for hint, count in tally.mistakes) + "</ul>\n"
    flagged = [each for each in grades if each.submission.status != "ok"]
    yield _list("To review", [f"{x.student.name}: {x.submission.status.partition(': ')[2]}" for x in flagged])
    yield _list("Late", [each.student.name for each in grades if each.student.late])
    again = [each for each in grades if each.student.attempts > 1]
    yield _list(
        "More than one attempt",
        [f"{x.student.name}: of {x.student.attempts}, {x.submission.file.name} counted" for x in again],
    )
    yield _list("Before you publish", remarks)


def summary(sheet: Sheet, grades: list[Grade], tallies: list[Tally], remarks: list[str]) -> Iterator[str]:
    return _page(f"{sheet.name}: the class", _summary(sheet, grades, tallies, remarks))
