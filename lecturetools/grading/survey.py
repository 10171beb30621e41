"""Reading a submission. A worker does this inside the sandbox, before it runs any of the student's code."""

import re
from pathlib import Path
from typing import Any

from lecturetools.grading import written
from lecturetools.grading.readings import readings
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Cell, defines, parse_notebook, parse_script, statements

COPY = "submission"  # in the worker's scratch folder
LONGEST_CELL = 500_000  # characters; Python's parser needs over 100 bytes for each
_DEFINING_MAGIC = re.compile(r"(?m)^\s*(%(run|pylab|store|load)|%%(cython|writefile))\b")


def survey(part: str, name: str, outline: dict[str, Any]) -> dict[str, Any]:
    """The "writing" or the "code" of the notebook, and the reasons that it gives for a review."""
    try:
        cells = (parse_script if outline["is_build"] else parse_notebook)(name, Path(COPY).read_bytes())[
            "cells"
        ]
    except ValueError as why:
        return {"review": [str(why)]}
    review = []
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code" and len(cell["source"]) > LONGEST_CELL:
            review.append(f"cell {number} is too large to run, at over {LONGEST_CELL:,} characters")
            cell["source"] = ""
    if part == "writing":
        answers, problems = written.gather(Sheet(**outline), cells)
        return {"review": problems, "written": answers}
    return {"review": review, "code": _code(Sheet(**outline), cells)}


def _code(sheet: Sheet, cells: list[Cell]) -> dict[str, Any]:
    code, errors = statements(cells)
    if sheet.is_build:  # the notebook imports the file, and so never runs this block
        code = [x for x in code if not x.source.startswith("if __name__ == '__main__':")]
    outputs = {number: cell.get("outputs") or [] for number, cell in enumerate(cells, 1)}
    printed = "\n".join("".join(output.get("text", "")) for each in outputs.values() for output in each)
    answers = {}
    for name in sheet.questions:
        homes = [number for number, cell in enumerate(cells, 1) if defines(name, cell["source"])]
        in_text = [n for n in homes if cells[n - 1]["cell_type"] != "code"]
        answers[name] = {
            "homes": homes,
            "in_text": [n for n in in_text if cells[n - 1]["source"] not in sheet.prose],
            "syntax_errors": [errors[n] for n in homes if n in errors],
            "last_check": ["", *re.findall(rf"(?m)^{name} \([\d.]+ points?\): (.*)", printed)][-1],
        }
    return {
        "readings": [
            [[(x.cell, x.source, sorted(x.binds)) for x in reading.code], reading.repair]
            for reading in readings(sheet, cells, code)
        ],
        "syntax_errors": list(errors.items()),
        "answers": answers,
        "has_defining_magic": any(_DEFINING_MAGIC.search(cell["source"]) for cell in cells),
        "failed_for_the_student": [n for n in outputs if any("ename" in output for output in outputs[n])],
    }
