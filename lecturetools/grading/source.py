"""A notebook as top-level statements, so that an answer can run without the cells that it does not need."""

import ast
import dis
import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager


class Statement(NamedTuple):
    cell: int
    place: int
    source: str
    is_import: bool
    binds: frozenset[str]
    changes: frozenset[str]  # as `table[i] = 0` or `table.append(0)` does
    needs: frozenset[str]


def read_notebook(path: Path) -> dict[str, Any]:
    """The notebook, with each source as one string. Ids and metadata may be missing."""
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell.get("source") or "").replace("\r\n", "\n")
            cell.setdefault("cell_type", "code")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        kind = "empty" if not content.strip() else "a PDF, not a notebook" if content[:4] == b"%PDF" else ""
        raise ValueError(f"{path.name} is {kind or 'not a Jupyter notebook, or is damaged'}") from None
    return notebook


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        # These cell magics run the rest of their cell as Python.
        source = re.sub(r"\A\s*%%(time|capture|prun)\b.*", "", source)
        return ast.parse(TransformerManager().transform_cell(source)).body


def _globals(code: CodeType, operations: tuple[str, ...]) -> Iterator[str]:
    return (step.argval for step in dis.get_instructions(code) if step.opname in operations)


def _needs(code: CodeType) -> Iterator[str]:
    yield from _globals(code, ("LOAD_NAME", "LOAD_GLOBAL"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _needs(constant)


def _changes(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    target = node.value.func if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else node
    if isinstance(target, ast.Attribute | ast.Subscript) and (
        target is not node or isinstance(target.ctx, ast.Store)
    ):
        yield from re.findall(r"^\w+", ast.unparse(target))
    for child in ast.iter_child_nodes(node):
        yield from _changes(child)


def _statement(node: ast.stmt, cell: int, place: int) -> Statement:
    source = ast.unparse(node)
    code = compile(source, "<unknown>", "exec")
    star = ["*"] if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" else []
    names = [*star, *_globals(code, ("STORE_NAME", "STORE_GLOBAL"))], _changes(node), _needs(code)
    return Statement(
        cell, place, source, isinstance(node, ast.Import | ast.ImportFrom), *map(frozenset, names)
    )


def statements(cells: Sequence[dict[str, Any]]) -> tuple[list[Statement], dict[int, str]]:
    """Every statement but magics, and the syntax error of each cell that has one. Cells count from 1."""
    found: list[Statement] = []
    errors: dict[int, str] = {}

    def add(number: int, source: str) -> bool:
        try:
            parsed = [_statement(node, number, len(found) + n) for n, node in enumerate(_parse(source))]
        except Exception as error:  # besides SyntaxError, odd text can exhaust the parser or IPython
            errors.setdefault(number, f"{type(error).__name__}: {error}".replace("<unknown>, ", ""))
            return False
        found.extend(parsed)
        return True

    with warnings.catch_warnings(action="ignore"):
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] == "code" and not add(number, cell["source"]):
                for block in re.split(r"\n(?=[^\s#)\]}])", cell["source"]):  # keep the sound parts
                    add(number, block)
    return [x for x in found if not x.source.startswith("get_ipython()")], errors


def supplying(
    names: Iterable[str], scopes: Sequence[Sequence[Statement]], known: Collection[str] = ()
) -> tuple[list[Statement], set[str]]:
    """The statements that give these names their values, imports first, and the names that none gives.

    Each name comes from the first scope that binds it. Names in `known` are not looked for.
    """
    chosen: set[Statement] = set()
    missing: set[str] = set()
    waiting, seen = {*names, "*"}, set()
    while waiting:
        seen.add(name := waiting.pop())
        scope = next((s for s in scopes if name not in known and any(name in x.binds for x in s)), [])
        suppliers = [x for x in scope if name in x.binds]
        if not suppliers:
            missing.add(name)
        if not all(x.is_import for x in suppliers):
            suppliers += [x for x in scope if name in x.changes]
        chosen.update(suppliers)
        waiting |= {need for x in suppliers for need in x.needs} - seen
    return sorted(chosen, key=lambda x: (not x.is_import, x.place)), missing
