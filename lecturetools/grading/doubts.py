"""Signs in a notebook that a lost mark may be the grader's fault and not the student's."""

import difflib
import re
from collections.abc import Iterator
from typing import Any

from lecturetools.classroom.checks.verdict import PASSED
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Statement
from lecturetools.grading.trial import Findings

_OUTSIDE = re.compile(r"\b(ImportError|ModuleNotFoundError|FileNotFoundError)\b")
_REFUSED = re.compile(r"\b(PermissionError|OSError)\b")
_UNDEFINED = re.compile(r"NameError: name '(\w+)'")


def wrong_sheet(sheet: Sheet, code: list[Statement]) -> str:
    """The name of the sheet that this is a copy of, if it is another."""
    names = [name for x in code for name in re.findall(r"^check = Checks\('(.{1,80})'\)", x.source)]
    return names[0] if names and sheet.name not in names else ""


def about(
    name: str, sheet: Sheet, findings: Findings, code: list[Statement], facts: dict[str, Any]
) -> Iterator[str]:
    """Reasons to look at a question that earned nothing. The `facts` come from `survey`."""
    result, answer = findings.results.get(name), facts["answers"][name]
    if result and result.verdict.status == PASSED:
        return
    if answer["in_text"]:
        yield f"is in cell {answer['in_text'][0]}, which is Markdown or raw text"
    elif not result and answer["homes"]:
        yield f"is in cell {answer['homes'][0]}, but running that cell does not define it"
    elif not result:
        others = {bound for x in code if x.source.startswith("def ") for bound in x.binds}
        for similar in difflib.get_close_matches(name, others - sheet.questions.keys(), 1, 0.8):
            yield f"is missing, but there is a {similar}"
    if result:
        yield from _lacks(name, result.verdict.detail, findings, facts)
    if (not result or result.fails_seen) and answer["last_check"] == PASSED:
        yield "passed its check when the student last ran it, but does not now"


def _lacks(name: str, detail: str, findings: Findings, facts: dict[str, Any]) -> Iterator[str]:
    """Did the answer need something that the student had in Jupyter, and the grader does not have?"""
    undefined = set(_UNDEFINED.findall(detail))
    lost_something = facts["has_defining_magic"] or any(
        x.get("is_from_outside") for x in findings.errors.values()
    )
    if _OUTSIDE.search(detail) or (undefined and lost_something):
        yield "may need a module or file that the grader does not have"
    if _REFUSED.search(detail):
        yield "may have tried something that the sandbox forbids"
    if "MemoryError" in detail:
        yield "ran out of memory"
    for statement, error in findings.errors.items():
        if statement.cell not in facts["failed_for_the_student"]:
            for helper in sorted(statement.binds & undefined - {name}):
                yield f"needs {helper}, and cell {statement.cell} fails to define it here ({error['text']})"
            if name in statement.binds:
                yield f"could not be defined here by cell {statement.cell} ({error['text']})"
