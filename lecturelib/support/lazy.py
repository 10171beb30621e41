"""Public names that load on first use, so that importing a package waits for no numba, scipy or nltk."""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def from_stub(package: str, file: str) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """`__all__`, `__getattr__` and `__dir__`, from the .pyi file that editors and type checkers read."""
    stub = ast.parse(Path(file).with_suffix(".pyi").read_bytes())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: str(node.module) for node in imports for alias in node.names}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"{package} has no {name!r}. It offers {', '.join(sorted(homes))}.")
        return getattr(import_module(homes[name]), name)

    return list(homes), load, lambda: list(homes)
