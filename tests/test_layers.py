"""Imports run one way, and the public names are the documented ones."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import lecturelib as ll
from lecturelib import demos, display, homework, objectives, subwords

ROOT = Path(__file__).parents[1]


def lint(folder):
    program = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    return subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )


def test_imports_run_one_way():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout


def test_wrong_imports_are_noticed_in_every_form(tmp_path):
    for package in ("lecturelib", "lecturetools"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    wrong = {
        "relative": "from ..evaluation import score",
        "inside_a_function": "def f():\n    from lecturelib.evaluation import bias",
        "plotting": "import matplotlib.pyplot",
        "through_the_lazy_names": "import lecturelib as ll",
        "one_lazy_name": "from lecturelib import load_model",
    }
    for name, source in wrong.items():
        (tmp_path / f"lecturelib/models/{name}.py").write_text(source, encoding="utf-8")
    said = lint(tmp_path).stdout
    assert [name for name in wrong if f"lecturelib.models.{name}" not in said] == []


def test_editors_see_each_lazy_name_with_its_signature():
    for line, name, argument in [("ll.", "train_glove", "x_max"), ("demos.", "explorer", "models")]:
        source = f"import lecturelib as ll\nfrom lecturelib import demos\n{line}"
        [found] = [
            each for each in jedi.Script(source, project=jedi.Project(ROOT)).complete() if each.name == name
        ]
        assert argument in found.get_signatures()[0].to_string()
    assert (ROOT / "lecturelib/py.typed").exists()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, lecturelib; sys.exit(bool({'numba', 'nltk', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("module", [ll, demos, display, display.plots, homework, objectives, subwords])
def test_each_public_name_has_a_docstring_and_is_in_the_manual(module):
    pages = [(ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("library.md", "teaching.md")]
    for name in module.__all__:
        assert getattr(module, name).__doc__, name
        assert re.search(rf"`[\w.]*\b{name}\b", "".join(pages)), name
