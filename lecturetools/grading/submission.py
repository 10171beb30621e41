"""Marking one notebook. When a step stops its worker, a new one starts again and leaves that step out."""

import time
from dataclasses import dataclass, field
from typing import Any

from lecturetools.classroom.checks.verdict import BLANK, PASSED, Verdict
from lecturetools.grading.files import File
from lecturetools.grading.process import Event, Limits, work
from lecturetools.grading.sheet import Sheet

_MOST_STOPS = 30
_NEEDED_STEPS = ("starting", "reading", "parsing", "explaining")


@dataclass
class Submission:
    file: File
    points: dict[str, float]  # what each question is worth
    found: dict[str, Verdict] = field(default_factory=dict)
    doubts: dict[str, list[str]] = field(default_factory=dict)
    written: dict[str, dict[str, str]] = field(default_factory=dict)  # for each question, text and html
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    stopped: dict[str, Event] = field(default_factory=dict)

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: self.found.get(name, Verdict(BLANK, f"No {name} was found.")) for name in self.points}

    @property
    def marks(self) -> dict[str, float]:
        return {name: self.points[name] * (v.status == PASSED) for name, v in self.verdicts.items()}

    @property
    def score(self) -> float:
        return sum(self.marks.values())

    @property
    def status(self) -> str:
        reasons = self.review + [
            f"{name} {doubt}" for name, doubts in self.doubts.items() for doubt in doubts
        ]
        return "needs review: " + "; ".join(dict.fromkeys(reasons)) if reasons else "ok"

    def take(self, event: Event) -> None:
        if name := event.get("result"):
            self.found[name], self.doubts[name] = Verdict(*event["verdict"]), event["doubts"]
        self.written = event.get("written", self.written)
        for kind, texts in (("note", self.notes), ("review", self.review)):
            if kind in event and event[kind] not in texts:
                texts.append(event[kind])

    def explain_stops(self) -> None:
        """A stopped answer is always flagged. Another statement is, unless it cannot have cost a mark."""
        for step, stop in self.stopped.items():
            what = stop["question"] or (f"cell {stop['cell']}" if stop["cell"] else "")
            what = what or ("reading its written answers" if step == "writing" else "grading")
            matters = stop["question"] or not stop["cell"] or self.marks != self.points
            if matters and stop["in_doubt"]:
                self.review.append(f"{what} {stop['why']}")
            elif not stop["question"]:
                self.take({"note": f"{what.capitalize()} {stop['why']}."})


def mark_file(sheet: Sheet, file: File, limits: Limits, with_written: bool = True) -> Submission:
    submission = Submission(file, sheet.points)
    job: dict[str, Any] = {"sheet": vars(sheet), "file": file, "stopped": submission.stopped}
    while True:
        try:
            events, stop = work(job | {"with_written": with_written and not submission.written}, limits)
        except (OSError, ValueError) as error:
            submission.review.append(f"grading did not finish: {error}")
            break
        for event in events:
            submission.take(event)
        if stop is None:
            break
        submission.stopped[stop["step"]] = stop
        out_of_time = len(submission.stopped) >= _MOST_STOPS or time.monotonic() > limits.deadline
        if out_of_time or stop["step"] in _NEEDED_STEPS:
            submission.review.append("grading did not finish")
            break
    submission.explain_stops()
    return submission
