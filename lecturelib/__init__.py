"""Word vectors for a course: corpora, trainers and scores behind one `WordVectors` class."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.1.0"

# Each public name, and the module that defines it. Editors and type checkers read the same list.
_STUB = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: module for module, name in re.findall(r"from (\S+) import (\w+)", _STUB)}
__all__ = list(_HOMES)


# Not lazy_loader: this file must import with NumPy alone, and the names lie in two packages.
def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"lecturelib has no {name!r}. It offers {', '.join(sorted(_HOMES))}.")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
