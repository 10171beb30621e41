"""Reading a master, refusing a faulty one, and writing what is handed out."""

import contextlib
import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
import numpy as np

from lecturelib.homework.checks import CHECK_FORMAT, GRADING_SEEDS, SHEET_SEEDS, SUFFIX, Checks
from lecturelib.homework.verdict import PASSED, describe
from lecturelib.support.files import write_whole
from lecturetools.grading.source import read_notebook, statements
from lecturetools.grading.worker import execute
from lecturetools.refresh import ANY_PYTHON

MASTER_FORMAT = 1
COLUMNS = ("student", "score", "max_score", "status")
WRITE_HERE = "*Write your answer here.*"
_YOUR_CODE = "# YOUR CODE HERE"
_MARKER = re.compile(r"([ \t]*)#+\s*(BEGIN|END)[\s_]*(SOLUTION|CHECK)\W*", re.IGNORECASE)
_NEARLY_A_MARKER = re.compile(r"\s*###\s*(BEGIN|END)\b|.*#\s*(BEGIN|END) (SOLUTION|CHECK)")
_DEFINES_A_CHECK = re.compile(r"\bcheck\.(question|mistake)\(")


def _without(kinds: Sequence[str], cell: dict[str, Any]) -> str:
    """The cell's source less its blocks of these kinds. A solution leaves a place for the answer."""
    kept, inside = [], ""
    for line in cell["source"].split("\n"):
        if marker := _MARKER.fullmatch(line):
            indent, begins, kind = marker[1], marker[2].upper() == "BEGIN", marker[3].upper()
            if inside != ("" if begins else kind):
                problem = f"### BEGIN {inside} is not closed" if inside else f"no ### BEGIN {kind} comes"
                raise ValueError(f"{problem} before {line.strip()}.")
            inside = kind if begins else ""
            if begins and kind == "SOLUTION" and kind in kinds:
                stub = f"{indent}{_YOUR_CODE}" + f"\n{indent}raise NotImplementedError" * bool(indent)
                kept.append(stub if cell["cell_type"] == "code" else WRITE_HERE)
        elif _NEARLY_A_MARKER.match(line):
            raise ValueError(
                f"{line.strip()!r} is no marker. Put ### BEGIN SOLUTION or CHECK on its own line."
            )
        elif inside not in kinds:
            kept.append(line)
    if inside:
        raise ValueError(f"### BEGIN {inside} is not closed by ### END {inside}.")
    return "\n".join(kept).strip("\n")


class Master:
    """Loading one runs its code as far as the last check, in this process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        notebook = read_notebook(path)
        version = notebook.get("metadata", {}).get("lecturelib_homework", MASTER_FORMAT)
        if version != MASTER_FORMAT:
            raise ValueError(f"{path} has master format {version}. Update lecturelib to read it.")
        self.cells = notebook["cells"]
        self.blank_cells, self.solved_cells = [], []
        for number, cell in enumerate(self.cells, 1):
            with self._blaming(number):
                self.solved_cells.append(cell | {"source": _without(["CHECK"], cell)})
                self.blank_cells.append(cell | {"source": _without(["CHECK", "SOLUTION"], cell)})
                if cell["cell_type"] == "code" and _DEFINES_A_CHECK.search(self.solved_cells[-1]["source"]):
                    raise ValueError("Students would see this check. Put it after ### BEGIN CHECK.")
        self.statements = statements(self.solved_cells)[0]
        check = self._run()
        self.name, self.definitions = check._name, check._definitions
        self.public, self.hidden = {}, {}
        blank = statements(self.blank_cells)[0]
        for name, definition in self.definitions.items():
            with self._blaming(max((x.cell for x in self.statements if name in x.binds), default=1)):
                self.public[name] = definition.stored(SHEET_SEEDS)
                self.hidden[name] = definition.stored(GRADING_SEEDS)
                stubs = [x.source for x in blank if name in x.binds]
                if not stubs or not all("raise NotImplementedError" in stub for stub in stubs):
                    raise ValueError(f"Put the solution markers inside {name}, round its body.")
                if name not in check._verdicts:
                    raise ValueError(f"Students cannot check {name}. Add a cell with check({name}).")
                if check._verdicts[name].status != PASSED:
                    raise ValueError(f"The solution of {name} fails its own check. Is it random?")
                if len(self.hidden[name]["cases"]) == len(self.public[name]["cases"]):
                    raise ValueError(f"Grading needs unseen inputs for {name}. Draw some from rng.")
                if name in COLUMNS:
                    raise ValueError(f"grades.csv has a column {name} of its own. Rename the function.")

    @contextlib.contextmanager
    def _blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            lines = [line.strip() for line in self.cells[number - 1]["source"].splitlines()]
            start = next((line for line in lines if line and not _MARKER.fullmatch(line)), "")
            reason = str(error) if type(error) is ValueError else describe(error)
            if isinstance(error, AssertionError):
                above = [n for n, c in enumerate(self.blank_cells[:number], 1) if _YOUR_CODE in c["source"]]
                reason = f"The solution in cell {max(above, default=number)} fails its own check: {reason}"
            raise ValueError(f"{self.path}, cell {number} (`{start[:40]}`): {reason}") from None

    def _run(self) -> Checks:
        code, errors = statements(self.cells)
        for number, error in (statements(self.blank_cells)[1] | errors).items():
            with self._blaming(number):
                raise ValueError(error if number in errors else f"Without its hidden parts, it has a {error}")
        if not any(_DEFINES_A_CHECK.search(x.source) for x in code):
            raise ValueError(f"{self.path} is not a master: no cell calls check.question.")
        last = max(
            (n for n, x in enumerate(code) if re.match(r"check[.(](?!all_passed)", x.source)), default=0
        )
        namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
        unseen_plots = patch.dict(os.environ, MPLBACKEND="Agg")
        with (
            unseen_plots,
            np.errstate(all="ignore"),
            contextlib.chdir(self.path.parent),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            for statement in code[: last + 1]:
                with self._blaming(statement.cell):
                    execute(statement.source, namespace)
        if not isinstance(check := namespace.get("check"), Checks) or not check._definitions:
            raise ValueError(
                f'{self.path} needs check = Checks("its_name"), and check(f) after each question.'
            )
        return check

    def handout(self) -> dict[str, str]:
        """The text of the student's copy and of its check file, by file name."""
        cells: list[nbformat.NotebookNode] = []
        for old in self.blank_cells:
            if old["source"].strip():
                make = getattr(nbformat.v4, f"new_{old['cell_type']}_cell")
                cells.append(new := make(old["source"], id=f"cell-{len(cells):02}"))
                # A picture that only a model answer shows must go with that answer.
                if shown := {k: v for k, v in old.get("attachments", {}).items() if k in old["source"]}:
                    new["attachments"] = shown
        sheet = nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=ANY_PYTHON))
        questions = ",\n".join(json.dumps(question) for question in self.public.values())
        checks = f'{{"format": {CHECK_FORMAT}, "questions": [\n{questions}\n]}}'
        return {self.path.name: sheet + "\n", self.name + SUFFIX: checks + "\n"}


def build(masters: Sequence[Path], out: Path) -> list[Path]:
    """Write each master's handout into `out`. If one master is refused, nothing is written."""
    files: dict[Path, str] = {}
    for path in masters:
        for name, text in Master(path).handout().items():
            if out / name in files:
                raise ValueError(f"Two masters would both write {name}. Rename one, and its Checks(...).")
            if (out / name).exists() and b"check.question(" in (out / name).read_bytes():
                raise ValueError(f"{out / name} is a master, and would be overwritten. Choose another --out.")
            files[out / name] = text
    for path, text in files.items():
        write_whole(path, text.encode("utf-8"))
    return list(files)
