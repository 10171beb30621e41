"""A notebook as top-level statements, so that one which fails takes no other with it."""

import ast
import dis
import hashlib
import importlib.util
import json
import re
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

Cell = dict[str, Any]


class Statement(NamedTuple):
    cell: int  # counted from 1
    source: str  # without comments, and laid out alike however it was typed
    binds: frozenset[str]

    @property
    def is_import(self) -> bool:
        return self.source.startswith(("import ", "from "))


def key(*parts: str) -> str:
    """A short name for some code, the same in every process."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def parse_notebook(name: str, content: bytes) -> dict[str, Any]:
    """The notebook, with each source as one string. Ids and metadata may be missing."""
    try:
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell.get("source") or "").replace("\r\n", "\n")
            cell.setdefault("cell_type", "code")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        kind = "empty" if not content.strip() else "a PDF, not a notebook" if content[:4] == b"%PDF" else ""
        raise ValueError(f"{name} is {kind or 'not a Jupyter notebook, or is damaged'}") from None
    return notebook


def parse_script(name: str, content: bytes) -> dict[str, Any]:
    """A build's file, as a notebook of one cell."""
    if not name.lower().endswith(".py"):
        raise ValueError(f"{name} is not a Python file")
    try:
        return {"cells": [{"cell_type": "code", "source": importlib.util.decode_source(content)}]}
    except (SyntaxError, UnicodeError):
        raise ValueError(f"{name} is not UTF-8 text") from None


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

        # These magics run the rest of their cell or line as Python.
        source = re.sub(r"\A\s*%%(time|capture|prun)\b.*", "", source)
        source = re.sub(r"(?m)(^[ \t]*|= *)%time +", r"\1", source)
        return ast.parse(TransformerManager().transform_cell(source)).body


def _statement(node: ast.stmt, cell: int) -> Statement:
    source = ast.unparse(node)
    steps = dis.get_instructions(compile(source, "<unknown>", "exec"))
    return Statement(cell, source, frozenset(x.argval for x in steps if x.opname == "STORE_NAME"))


def statements(cells: Sequence[Cell]) -> tuple[list[Statement], dict[int, str]]:
    """Every statement but magics, and the syntax error of each cell that has one."""
    found: list[Statement] = []
    errors: dict[int, str] = {}

    def add(number: int, source: str) -> bool:
        try:
            found.extend([_statement(node, number) for node in _parse(source)])
        except Exception as error:  # besides SyntaxError, odd text can exhaust the parser or IPython
            errors.setdefault(number, f"{type(error).__name__}: {error}".replace("<unknown>, ", "")[:200])
            return False
        return True

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] == "code" and not add(number, cell["source"]):
                for block in re.split(r"\n(?=[^\s#)\]}])", cell["source"]):  # keep the sound parts
                    add(number, block)
    return [x for x in found if not x.source.startswith("get_ipython()")], errors


def defines(name: str, text: str) -> bool:
    """Does this text, which need not be sound Python, hold a `def` of that name?"""
    return bool(re.search(rf"(?m)^[ \t]*def\s+{re.escape(name)}\b", text))
