"""How the class did on each question."""

import re
from collections import Counter
from typing import NamedTuple

from lecturetools.classroom.checks.verdict import BLANK, CAUSE, PASSED
from lecturetools.grading.marking import Grade
from lecturetools.grading.sheet import Sheet


class Tally(NamedTuple):
    question: str
    passed: int
    blank: int
    students: int
    mistakes: list[tuple[str, int]]  # the commonest first

    @property
    def rate(self) -> str:
        return f"{self.passed} of {self.students} passed ({self.passed / max(self.students, 1):.0%})"


def tallies(sheet: Sheet, grades: list[Grade]) -> list[Tally]:
    """A file in which no answer was found, such as a PDF, says nothing about the questions."""
    found = []
    for name in sheet.questions:
        verdicts = [each.submission.verdicts[name] for each in grades if each.submission.found]
        statuses = Counter(verdict.status for verdict in verdicts)
        causes = Counter(hint for v in verdicts for hint in re.findall(rf"(?m)^{CAUSE}(.*)", v.detail))
        found.append(Tally(name, statuses[PASSED], statuses[BLANK], len(verdicts), causes.most_common(3)))
    return found
