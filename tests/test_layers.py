"""Imports run one way, and the public names are the documented ones."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lecturelib as ll
from lecturelib import demos, display, homework, objectives, subwords

ROOT = Path(__file__).parents[1]
# A part may import itself, and the parts on later lines.
LAYERS = [
    "__main__",
    "cli",
    "demos doctor export",
    "display datasets homework",
    "evaluation install lessons",
    "models",
    "corpus vectors objectives gradcheck",
    "formats subwords text vocabulary",
    "files progress settings __init__",
]
DEPTH = {part: depth for depth, line in enumerate(LAYERS) for part in line.split()}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "Write imports in full."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def wrong_imports(part, source):
    for name in imports(source):
        package, other, *_ = [*name.split("."), part]
        upward = package == "lecturelib" and other != part and DEPTH[other] <= DEPTH[part]
        if upward or (package in ("matplotlib", "ipywidgets") and part not in ("display", "demos")):
            yield name


def test_imports_run_one_way():
    found = {}
    for path in (ROOT / "lecturelib").rglob("*.py"):
        part = path.relative_to(ROOT / "lecturelib").parts[0].removesuffix(".py")
        found[path] = list(wrong_imports(part, path.read_text(encoding="utf-8")))
    assert len(found) > 50
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    ["from lecturelib.datasets.cache import home", "from lecturelib import cli", "import matplotlib.pyplot"],
)
def test_a_wrong_import_is_noticed_even_inside_a_function(source):
    assert list(wrong_imports("models", f"def f():\n    {source}"))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, lecturelib; sys.exit(bool({'numba', 'nltk', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("module", [ll, demos, display, display.plots, homework, objectives, subwords])
def test_each_public_name_has_a_docstring_and_is_in_the_manual(module):
    pages = [(ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("library.md", "teaching.md")]
    for name in module.__all__:
        assert getattr(module, name).__doc__, name
        assert re.search(rf"`[\w.]*\b{name}\b", "".join(pages)), name
