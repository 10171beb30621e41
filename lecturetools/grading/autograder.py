"""What runs on Gradescope. It and all that it imports must work on Ubuntu 22.04's Python, which is 3.10."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from lecturetools.grading.downloads import Student
from lecturetools.grading.files import listed
from lecturetools.grading.marking import mark_student, proved
from lecturetools.grading.process import Limits
from lecturetools.grading.sandbox import fault
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.submission import status_of

# The default container has 768 MB and 10 minutes. Past either, the student would get no result at all.
MEMORY_MB = 550
SECONDS = 8 * 60
PRIVATE = "private"  # the folder of the bundle that holds the solutions


def results(sheet: Sheet, folder: Path, limits: Limits) -> dict[str, Any]:
    """The content of results.json. Gradescope would read its `output` as HTML unless told otherwise."""
    files = listed(folder, for_a_build=sheet.is_build)
    if not files:
        output = f"No file was found. Upload your work for {sheet.name}."
        return {"score": 0, "output": output, "output_format": "text"}
    notebooks = [file for file in files if file.is_gradable] or files[:1]
    best = mark_student(sheet, Student("", [], notebooks), limits, with_written=False).submission
    tests = [
        {
            "name": name,
            "score": best.marks[name],
            "max_score": sheet.points[name],
            "output": "\n".join([status, *(f"Needs review: {x}" for x in best.reasons(name)), detail]),
            "output_format": "text",
            "visibility": "after_published",  # a failure shows an unseen input
        }
        for name, (status, detail) in best.verdicts.items()
    ]
    # Students see this at once. A question's doubts can quote an error, and so an unseen input.
    status = status_of(best.review + [f"see {name}" for name in sheet.questions if best.reasons(name)])
    output = "\n".join([f"{best.file.name}: {status}", *best.notes])
    return {"output": output, "output_format": "text", "tests": tests}


def _locked_down(root: Path) -> Limits:
    """Students' code runs as another user, and in the sandbox. Where only one of those works, it will do."""
    (root / "results").mkdir(exist_ok=True)
    for name in (f"source/{PRIVATE}", "results", "submission", "submission_metadata.json"):
        if (root / name).exists():
            (root / name).chmod(0o700)
    attempts = {
        "read the master": f"open({str(root / 'source' / PRIVATE / 'sheet.json')!r})",
        "write the results": f"open({str(root / 'results' / 'trial')!r}, 'w')",
    }
    is_root = sys.platform != "win32" and os.geteuid() == 0
    for other_users, sandbox in ((is_root, True), (is_root, False), (False, True)):
        deadline = time.monotonic() + SECONDS
        limits = Limits(memory_mb=MEMORY_MB, deadline=deadline, sandbox=sandbox, other_users=other_users)
        if not (problem := fault(limits, attempts)):
            return limits
    sys.exit(f"Grading is not safe here: {problem}.")


def main(root: Path, only_prove: bool) -> None:
    sheet = Sheet(**json.loads((root / "source" / PRIVATE / "sheet.json").read_bytes()))
    limits = _locked_down(root)
    if only_prove:  # the image then fails to build, before any student is marked by it
        proved(sheet, limits)
        return
    text = json.dumps(results(sheet, root / "submission", limits))
    (root / "results" / "results.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), "--prove" in sys.argv)
