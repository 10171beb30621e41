"""Noticing that a trainer's code has changed, so that no edit is ignored and no stale model is loaded.

`shipped.json` has the fingerprint of each plain trainer as the course gives it. After changing one on
purpose, renew that file with `python -m lecturetools.training.edits`.
"""

import ast
import hashlib
import json
import threading
from collections import defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from lecturetools.training.methods import METHODS

SHIPPED_FILE = Path(__file__).with_name("shipped.json")
OBJECTIVES = "lecturelib.objectives"
TRANSFORMER = "lecturelib.models.transformer"
# The modules that count as a trainer's code, if it imports them.
_FOLLOWED = (
    "lecturelib.models.",
    "lecturelib.subwords",
    "lecturelib.senses",
    "lecturetools.training.compiled.",
)
_ROOT = Path(import_module("lecturelib").__path__[0]).parent

_parse = cache(ast.parse)
_last_run: dict[str, dict[str, bytes]] = {}  # for each trainer, the sources at its last use
_reloaded: set[str] = set()
_lock = threading.Lock()


def file_of(code: str) -> Path:
    """`code` is "module" or "module:function", here and below."""
    return _ROOT.joinpath(*code.partition(":")[0].split(".")).with_suffix(".py")


def _sources(code: str, found: dict[str, bytes]) -> dict[str, bytes]:
    """What the files hold now: those that the module imports, and then its own."""
    source = file_of(code).read_bytes()
    for node in _parse(source, str(file_of(code))).body:
        if isinstance(node, ast.ImportFrom):
            for name in [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]:
                if name.startswith(_FOLLOWED) and name not in found and file_of(name).is_file():
                    _sources(name, found)
    found[code.partition(":")[0]] = source
    return found


def _shape(node: Any) -> Any:
    """A syntax tree without its docstrings. Unlike `ast.dump`, it is the same in every version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return None
    if isinstance(node, ast.AST):
        fields = {name: _shape(value) for name, value in ast.iter_fields(node)}
        return [type(node).__name__, {name: value for name, value in fields.items() if value}]
    if isinstance(node, list):
        return [shape for shape in map(_shape, node) if shape and shape != ["Constant", {}]]
    return None if node == "" else repr(node)


@cache
def _digest(sources: tuple[bytes, ...], function: str) -> str:
    functions, used = defaultdict(list), []
    for statement in (statement for source in sources for statement in _parse(source).body):
        if function and isinstance(statement, ast.FunctionDef):
            functions[statement.name].append(statement)
        else:
            used.append(statement)
    used += functions.pop(function, [])
    for statement in used:  # the list grows by each function that it mentions
        for node in ast.walk(statement):
            used += functions.pop(getattr(node, "id", None) or getattr(node, "attr", ""), [])
    return hashlib.sha256(json.dumps(_shape(used), sort_keys=True).encode()).hexdigest()[:16]


def fingerprint(code: str) -> str:
    """It changes with the function and with all that it calls, but not with comments or layout."""
    return _digest(tuple(_sources(code, {}).values()), code.partition(":")[2])


def is_edited(code: str) -> bool:
    """Code that the course does not ship, such as a new method, has nothing to differ from."""
    now = fingerprint(code)
    return json.loads(SHIPPED_FILE.read_bytes()).get(code, now) != now


def bring_up_to_date(code: str) -> None:
    """Run the files again if they have changed, since a kernel would go on with what it first imported."""
    with _lock:
        sources = _sources(code, {})
        if sources != _last_run.get(code) and (is_edited(code) or _reloaded & sources.keys()):
            for name, source in sources.items():
                # Not importlib.reload, whose bytecode cache misses a second edit within one second.
                exec(compile(source, file_of(name), "exec"), vars(import_module(name)))
            _reloaded.update(sources)
        _last_run[code] = sources


def replaced_in_memory(code: str) -> list[str]:
    """The functions and constants that a notebook has assigned to, as in `word2vec.skipgram = mine`."""
    replaced = []
    for name, source in _sources(code, {}).items():
        names = vars(import_module(name))
        for node in _parse(source).body:
            if isinstance(node, ast.FunctionDef) and not node.decorator_list:
                if getattr(names.get(node.name), "__globals__", None) is not names:
                    replaced.append(f"{name}.{node.name}")
            elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
                try:
                    if names.get(target.id) != ast.literal_eval(node.value):
                        replaced.append(f"{name}.{target.id}")
                except ValueError:  # it is no plain constant
                    continue
    return replaced


def fingerprints() -> dict[str, str]:
    plain = [method.plain for method in METHODS.values()]
    return {code: fingerprint(code) for code in [*plain, TRANSFORMER, OBJECTIVES]}


if __name__ == "__main__":
    SHIPPED_FILE.write_text(json.dumps(fingerprints(), indent=2) + "\n", encoding="utf-8", newline="\n")
