"""A stand-in for the student's Jupyter kernel: one namespace, with no screen and no keyboard."""

import __future__

import ast
import builtins
import linecache
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from lecturetools.grading.source import key

# Importing these takes three times as long as the rest of grading, so it waits until a name is used.
_DRAWING = re.compile(r"(import|from) (matplotlib|lecturelib\.display)\b[^*]*")
_UNDEFINED = object()


def execute(source: str, namespace: dict[str, Any]) -> None:
    name = f"<ipython-input-0-{key(source)}>"  # as IPython names a cell, which numba's cache looks for
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)  # for describe()
    exec(compile(source, name, "exec", __future__.annotations.compiler_flag), namespace)


class _Shell:
    """What a magic inside a function calls."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **options: None


JUPYTER = {"display": lambda *args, **options: None, "get_ipython": _Shell}


class _Builtins(dict):
    """Python looks here for a name that the notebook has not defined."""

    def __init__(self, lent: Mapping[str, Any]) -> None:
        super().__init__(vars(builtins) | JUPYTER)
        self.lent = lent
        self.put_off: dict[str, str] = {}

    def __missing__(self, name: str) -> Any:
        if name not in self.put_off:
            return self.lent[name]
        imported: dict[str, Any] = {}
        execute(self.put_off[name], imported)
        return self.setdefault(name, imported[name])


class Kernel:
    """`lent` holds what the sheet gave the student, in case they deleted its cell."""

    def __init__(self, name: str, lent: Mapping[str, Any]) -> None:
        self.module = ModuleType(name)
        self.names = vars(self.module)
        self._builtins = self.names["__builtins__"] = _Builtins(lent)

    def run(self, source: str) -> None:
        if _DRAWING.fullmatch(source):
            for alias in ast.walk(ast.parse(source)):
                if isinstance(alias, ast.alias):
                    name = alias.asname or alias.name.split(".")[0]
                    self._builtins.put_off[name] = source
                    self._builtins.pop(name, None)
                    self.names.pop(name, None)
        elif source != "use_theme()":
            execute(source, self.names)

    def hidden(self) -> dict[str, Any]:
        """The builtins and the sheet's modules whose names the notebook has given to something else."""
        modules = {name: x for name, x in self._builtins.lent.items() if isinstance(x, ModuleType)}
        usual = vars(builtins) | modules
        return {
            n: usual[n] for n in usual.keys() & self.names if n[0] != "_" and self.names[n] is not usual[n]
        }

    @contextmanager
    def holding(self, values: Mapping[str, Any]) -> Iterator[None]:
        """Give these names other values for a while."""
        before = {name: self.names.get(name, _UNDEFINED) for name in values}
        self.names.update(values)
        try:
            yield
        finally:
            self.names.update(before)
            for name in (name for name, value in before.items() if value is _UNDEFINED):
                del self.names[name]
