"""Lending an answer the master's versions of the earlier functions, so that a mistake is charged once."""

from collections.abc import Collection
from contextlib import ExitStack
from typing import Any

from lecturetools.grading.process import SETUP, SOLUTIONS_USER, Limits, Message, Step, Worker
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import key


def prepare(worker: Worker, sources: list[str], skipped: Collection[str]) -> None:
    """Run statements of the sheet's own."""
    for source in sources:
        if key(source) not in skipped:
            worker.ask(Step(key(source), SETUP), "prepare", source)


class Lender:
    """It passes calls between the student's worker and a second one, which starts when it is first needed."""

    def __init__(self, sheet: Sheet, limits: Limits, student: Worker, stack: ExitStack) -> None:
        self._sheet, self._limits, self._student, self._stack = sheet, limits, student, stack
        self._solutions: Worker | None = None
        self.called: set[str] = set()  # the solutions whose results the student's process has seen

    def ask(self, step: Step, lent: list[str], order: str, *args: Any, **options: Any) -> Any:
        """Give the student's worker an order, during which it may call the `lent` solutions and no others."""

        def from_student(message: Message) -> Message:
            target, arguments = message["args"]
            if not lent or not (
                target in lent or type(target) is int
            ):  # a number is a function that one returned
                return {"error": ["NameError", f"{target} is not available here"]}
            self.called.update([target] if target in lent else [])
            call = {"order": "call", "args": [target, arguments]}
            return self._started().exchange(step, call, from_solution)

        def from_solution(message: Message) -> Message:
            """A solution calls a function that the student passed to it."""
            return self._student.exchange(step, message, from_student)

        return self._student.ask(step, order, *args, on_call=from_student, **options)

    def _started(self) -> Worker:
        if self._solutions is None:
            self._solutions = self._stack.enter_context(Worker(self._limits, user=SOLUTIONS_USER))
            prepare(self._solutions, self._sheet.solved, self._sheet.skipped)
        return self._solutions
