"""What grading needs of a master, as plain data that another process or machine can be given."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from lecturetools.classroom.checks.verdict import Question


@dataclass
class Sheet:
    name: str
    questions: dict[str, Question]  # with the unseen cases, after the `seen` that the check file has too
    given: list[str]  # the statements of the student's copy
    prose: list[str]  # its Markdown cells
    written: dict[str, dict[str, Any]]  # for each written question: prompt, label, points, model, pictures
    is_build: bool = False  # the students hand in one program, as a .py file
    seen: dict[str, int] = field(default_factory=dict)
    avoid: dict[str, list[str]] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)  # the given statements that answers and adapters may need
    solved: list[str] = field(default_factory=list)  # the master's statements, as far as its last check
    exact: dict[str, Any] = field(default_factory=dict)  # each gradient question's results, to the last digit
    # Learnt by grading the master itself.
    allowed: dict[str, list[str]] = field(default_factory=dict)  # shortcuts that the solution takes too
    skipped: list[str] = field(default_factory=list)  # steps of the sheet's own that had to be stopped

    @property
    def points(self) -> dict[str, float]:
        """What each coded question is worth."""
        return {name: question["points"] for name, question in self.questions.items()}

    @property
    def written_points(self) -> dict[str, float]:
        """What each written question is worth, where the master says."""
        return {name: each["points"] for name, each in self.written.items() if each["points"] is not None}

    @property
    def unrated(self) -> set[str]:
        """The written questions whose worth the master does not state."""
        return self.written.keys() - self.written_points.keys()

    @property
    def maximum(self) -> float:
        return sum(self.points.values()) + sum(self.written_points.values())

    def outline(self) -> "Sheet":
        """Only what the student's own copy shows. This and `posed` are all that their worker is given."""
        written = {name: {x: each[x] for x in ("prompt", "label")} for name, each in self.written.items()}
        return Sheet(
            self.name, {name: {} for name in self.questions}, self.given, self.prose, written, self.is_build
        )

    def posed(self, name: str, chosen: slice = slice(None)) -> Question:
        """A question with its inputs, and without its results."""
        question = self.questions[name]
        cases = [{"arguments": case["arguments"]} for case in question["cases"][chosen]]
        return {part: question[part] for part in ("name", "parameters", "through", "returns")} | {
            "cases": cases
        }


def unused(name: str, taken: Collection[str]) -> str:
    """`name`, with underscores added if a master has a question of that name."""
    return unused(name + "_", taken) if name in taken else name
