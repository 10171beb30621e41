"""What runs on Gradescope. It and all that it imports must work on Ubuntu 22.04's Python, which is 3.10."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from lecturetools.grading.downloads import Student
from lecturetools.grading.files import listed
from lecturetools.grading.marking import mark_student, proved
from lecturetools.grading.process import Limits
from lecturetools.grading.sheet import Sheet

# The default container has 768 MB and 10 minutes. Past either, the student would get no result at all.
MEMORY_MB = 550
SECONDS = 8 * 60


def results(sheet: Sheet, folder: Path, limits: Limits) -> dict[str, Any]:
    """The content of results.json."""
    files = listed(folder)
    if not files:
        return {"score": 0, "output": f"No notebook was found. Upload your copy of {sheet.name}."}
    notebooks = [file for file in files if file.is_notebook] or files[:1]
    best = mark_student(sheet, Student("", [], notebooks), limits, with_written=False).submission
    tests = [
        {
            "name": name,
            "score": best.marks[name],
            "max_score": sheet.points[name],
            "output": f"{status}\n{detail}",
            "visibility": "after_published",  # a failure shows an unseen input
        }
        for name, (status, detail) in best.verdicts.items()
    ]
    return {"output": "\n".join([f"{best.file.name}: {best.status}", *best.notes]), "tests": tests}


def main(root: Path, only_prove: bool) -> None:
    sheet = Sheet(**json.loads((root / "source" / "sheet.json").read_bytes()))
    limits = Limits(memory_mb=MEMORY_MB, deadline=time.monotonic() + SECONDS)
    if only_prove:  # the image then fails to build, before any student is marked by it
        proved(sheet, limits)
        return
    text = json.dumps(results(sheet, root / "submission", limits))
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), "--prove" in sys.argv)
