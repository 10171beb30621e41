"""How the class did on each question."""

import re
from collections import Counter
from typing import NamedTuple

from lecturetools.classroom.checks.verdict import BLANK, CAUSE, FAILED, PASSED
from lecturetools.grading.marking import Grade
from lecturetools.grading.sheet import Sheet

NO_CAUSE = "Failed, with no named cause."


class Tally(NamedTuple):
    question: str
    passed: int
    blank: int
    students: int
    mistakes: list[tuple[str, int]]  # the commonest first, and then the failures that have no named cause

    @property
    def rate(self) -> str:
        return f"{self.passed} of {self.students} passed ({self.passed / max(self.students, 1):.0%})"


def tallies(sheet: Sheet, grades: list[Grade]) -> list[Tally]:
    """A file in which no answer was found, such as a PDF, says nothing about the questions."""
    found = []
    for name in sheet.questions:
        verdicts = [each.submission.verdicts[name] for each in grades if each.submission.found]
        statuses = Counter(verdict.status for verdict in verdicts)
        failures = (verdict.detail for verdict in verdicts if verdict.status == FAILED)
        causes = Counter([*re.findall(rf"(?m)^{CAUSE}(.{{1,400}})", detail), ""][0] for detail in failures)
        unnamed = [(NO_CAUSE, causes.pop(""))] if "" in causes else []
        mistakes = causes.most_common() + unnamed
        found.append(Tally(name, statuses[PASSED], statuses[BLANK], len(verdicts), mistakes))
    return found
