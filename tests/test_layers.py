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
from lecturetools.cli import main

ROOT = Path(__file__).parents[1]


def lint(folder):
    program = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    return subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )


def test_imports_run_one_way():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout


def copied(folder):
    for package in ("lecturelib", "lecturetools"):
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def test_wrong_imports_are_noticed_in_every_form(tmp_path):
    copied(tmp_path)
    wrong = {
        "relative": "from ..evaluation import score",
        "inside_a_function": "def f():\n    from lecturelib.evaluation import bias",
        "plotting": "import matplotlib.pyplot",
        "through_the_lazy_names": "import lecturelib as ll",
        "tools": "import lecturetools.install",
        "one_lazy_name": "from lecturelib import load_model",
    }
    for name, source in wrong.items():
        (tmp_path / f"lecturelib/models/{name}.py").write_text(source, encoding="utf-8")
    said = lint(tmp_path).stdout
    assert [name for name in wrong if f"lecturelib.models.{name}" not in said] == []


def test_a_circle_of_imports_is_noticed_deep_inside_a_package(tmp_path):
    folder = copied(tmp_path) / "lecturetools/training/compiled"
    (folder / "first.py").write_text("def f():\n    from . import second", encoding="utf-8")
    (folder / "second.py").write_text("from . import first", encoding="utf-8")
    assert "circle, at any depth BROKEN" in lint(tmp_path).stdout


WITH_NUMPY_ALONE = """
import sys

class OnlyNumPy:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in {"numpy", "lecturelib", "lecturetools", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumPy())
import lecturelib as ll
from lecturelib import objectives
from lecturelib.homework import Checks, your_turn
from lecturelib.models.word2vec import skipgram

corpus = ll.Corpus.from_sentences([["a", "b"], ["c", "d"]] * 50)
print(skipgram(corpus, subsample=0), ll.train_cbow(corpus, subsample=0, engine="numpy"))
assert ll.check_gradient(lambda x: x @ x, [1.0, 2.0], [2.0, 4.0])
from lecturetools.classroom.checks import turns
for module in turns.pkgutil.iter_modules(turns.__path__):
    if module.name == "cost":
        continue
    lesson = module.name.removeprefix("lesson_")
    for definition in turns.turns_of(lesson).values():
        your_turn(lesson)(definition.solution)
"""


def test_word2vec_and_the_lessons_checks_run_with_numpy_alone():
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", WITH_NUMPY_ALONE], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert (
        done.stdout.count("WordVectors(4 words") == 2
        and done.stdout.count("✓") > 30
        and "✗" not in done.stdout
    )


def test_the_library_stays_small():
    files = [path for path in (ROOT / "lecturelib").rglob("*") if path.suffix in (".py", ".pyi")]
    assert sum(len(path.read_bytes().splitlines()) for path in files) <= 3000


def test_the_version_is_the_same_in_python_and_from_the_command(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"lecturelib {ll.__version__}\n"


def test_editors_see_each_lazy_name_with_its_signature():
    for line, name, argument in [("ll.", "train_glove", "x_max"), ("demos.", "explorer", "models")]:
        source = f"import lecturelib as ll\nfrom lecturelib import demos\n{line}"
        [found] = [
            each for each in jedi.Script(source, project=jedi.Project(ROOT)).complete() if each.name == name
        ]
        assert argument in found.get_signatures()[0].to_string()
    assert (ROOT / "lecturelib/py.typed").exists() and (ROOT / "lecturetools/py.typed").exists()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, lecturelib; sys.exit(bool({'numba', 'nltk', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("module", [ll, demos, display, display.plots, homework, objectives, subwords])
def test_each_public_name_has_a_docstring_and_is_in_the_manual(module):
    pages = [(ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("library.md", "teaching.md")]
    for name in module.__all__:
        assert getattr(module, name).__doc__, name
        assert re.search(rf"`[\w.]*\b{name}\b", "".join(pages)), name
