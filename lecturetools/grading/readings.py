"""The ways in which a student may have run a notebook, or meant to."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Cell, Statement, statements


class Reading(NamedTuple):
    code: list[Statement]
    repair: str = ""  # what the grader changed: marks that need it are for the instructor to confirm


def readings(sheet: Sheet, cells: list[Cell], code: list[Statement]) -> Iterator[Reading]:
    """Top to bottom first. The others matter only to a question that has not passed yet."""
    yield Reading(code)

    counts = {
        n: c["execution_count"] for n, c in enumerate(cells, 1) if type(c.get("execution_count")) is int
    }
    as_run = sorted((x for x in code if x.cell in counts), key=lambda x: counts[x.cell])
    if as_run and as_run != code[: len(as_run)]:
        yield Reading(as_run)

    repairs = []
    if in_text := _code_in_text(sheet, cells):
        code = sorted(code + in_text, key=lambda x: x.cell)
        numbers = ", ".join(map(str, sorted({x.cell for x in in_text})))
        repairs.append(f"cell {numbers} is run as code, though it is Markdown or raw text")
        yield Reading(code, repairs[0])
    if (finished := [x if x.source in sheet.given else _without_raise(x) for x in code]) != code:
        yield Reading(finished, " and ".join([*repairs, "a leftover `raise NotImplementedError` is removed"]))


def _code_in_text(sheet: Sheet, cells: list[Cell]) -> list[Statement]:
    """The statements of each text cell that the student wrote and that defines or imports something."""
    looks_like_code = re.compile(r"(?m)^(def \w+\(|class \w|import \w|from \S+ import |\w+ *= *\S)")
    as_code = [
        {"cell_type": "code", "source": re.sub(r"(?m)^```.*", "", cell["source"])}
        if cell["cell_type"] != "code"
        and cell["source"] not in sheet.prose
        and looks_like_code.search(cell["source"])
        else {"cell_type": "markdown"}
        for cell in cells
    ]
    return statements(as_code)[0]


def _without_raise(statement: Statement) -> Statement:
    """Take the stub's last line out of each function that has gained other code."""
    if "raise NotImplementedError" not in statement.source:
        return statement
    tree = ast.parse(statement.source)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        if any(isinstance(node, ast.Return | ast.Yield | ast.Assign) for node in ast.walk(function)):
            _RaiseRemover().visit(function)
    return statement._replace(source=ast.unparse(tree))


class _RaiseRemover(ast.NodeTransformer):
    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.Pass() if ast.unparse(node).startswith("raise NotImplementedError") else node
