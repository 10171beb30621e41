"""What grading needs of a master, as plain data that another process or machine can be given."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from lecturetools.classroom.checks.verdict import Question


@dataclass
class Sheet:
    name: str
    questions: dict[str, Question]  # with the unseen cases, after the `seen` that the check file has too
    seen: dict[str, int]
    avoid: dict[str, list[str]]
    solved: list[str]  # the master's statements, as far as its last check
    given: list[str]  # the statements of the student's copy
    prose: list[str]  # its Markdown cells
    written: dict[str, dict[str, Any]]  # for each written question: prompt, label, model, pictures
    # Learnt by grading the master itself.
    allowed: dict[str, list[str]] = field(default_factory=dict)  # shortcuts that the solution takes too
    skipped: list[str] = field(default_factory=list)  # steps of the sheet's own that had to be stopped

    @property
    def points(self) -> dict[str, float]:
        return {name: question["points"] for name, question in self.questions.items()}


def unused(name: str, taken: Collection[str]) -> str:
    """`name`, with underscores added if a master has a question of that name."""
    return unused(name + "_", taken) if name in taken else name
