"""What can be imitated of Windows, macOS, Colab and VS Code on any machine. See docs/platforms.md."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement

import lecturelib as ll
from lecturelib.homework import Checks
from lecturetools.data import cache
from lecturetools.grading.master import Master
from tests.homework.conftest import RIGHT, TINY, centre_that, marked, rows_of, save

ROOT = Path(__file__).parents[1]

# Every process reads this as it starts, the grader's workers too.
WITHOUT_POSIX = """
import os, signal, subprocess, sys, psutil
sys.modules["resource"] = None
for name in "fork forkpty killpg setsid setpgid getpgid nice getuid".split():
    vars(os).pop(name, None)
for name in "SIGHUP SIGALRM SIGXCPU alarm setitimer".split():
    vars(signal).pop(name, None)
from lecturetools.grading import confinement, process, usage
windows = type(sys)("sys")
vars(windows).update(vars(sys), platform="win32")
confinement.sys = process.sys = usage.sys = windows
"""


@pytest.mark.slow
@pytest.mark.parametrize(("console", "shown"), [("cp1252", r"Zoë \u738b"), ("gbk", r"Zo\xeb 王")])
def test_grading_with_no_posix_calls_a_narrow_console_and_reserved_names(tmp_path, console, shown):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX, encoding="utf-8")
    save(tmp_path / "课" / "Zoë 王.ipynb", centre_that("while True: pass"))
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as download:  # Windows cannot hold these as files
        download.write(tmp_path / "课" / "Zoë 王.ipynb", "Zoë 王.ipynb")
        for name in ("con", "AUX"):
            download.write(save(tmp_path / "right.ipynb", [*RIGHT, "print('✓ 词')"]), f"{name}.ipynb")
    command = [sys.executable, "-m", "lecturelib", "homework", "grade", save(tmp_path / "tiny.ipynb", TINY)]
    command += [tmp_path / "class.zip", "--out", tmp_path / "成绩", "--timeout", "0.3"]
    settings = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)]), "PYTHONIOENCODING": console}
    options = {"env": os.environ | settings, "capture_output": True, "encoding": console}
    refusal = subprocess.run(command, **options)
    assert refusal.returncode == 1 and refusal.stderr.count("\n") == 1 and not (tmp_path / "成绩").exists()
    assert all(
        way in refusal.stderr for way in ("Windows has no sandbox", "WSL", "gradescope", "--no-sandbox")
    )
    result = subprocess.run([*command, "--no-sandbox"], **options)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"{shown}: needs review: centre timed out" in result.stdout
    scores = {name: row["score"] for name, row in rows_of(tmp_path / "成绩" / "grades.csv").items()}
    assert scores == {"Zoë 王": "2.5", "con": "3.5", "AUX": "3.5"}
    pages = {path.name for path in (tmp_path / "成绩" / "feedback").glob("*.html")}
    assert pages == {"Zoë 王.html", "_con.html", "_AUX.html"}


@pytest.fixture
def open_files_stay_put(monkeypatch):
    """As on Windows, a file that this process has open cannot be replaced, moved or deleted."""

    def guarded(action):
        def act(*paths, **options):
            if {file.path for file in psutil.Process().open_files()} & set(map(os.path.realpath, paths)):
                raise PermissionError(13, "Access is denied")
            return action(*paths, **options)

        return act

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


@pytest.mark.parametrize("name", ["mine.npz", "mine.txt", "mine.bin", "mine.txt.gz"])
def test_saving_over_an_open_file_says_so_and_loses_nothing(open_files_stay_put, tmp_path, name):
    path = tmp_path / name
    ll.WordVectors(["old"], [[1.0]]).save(path)
    with path.open("rb"), pytest.raises(PermissionError, match="another program has it open"):
        ll.WordVectors(["new"], [[1.0]]).save(path)
    assert list(ll.WordVectors.load(path).words) == ["old"] and list(tmp_path.iterdir()) == [path]
    ll.WordVectors(["new"], [[1.0]]).save(path)


def test_a_damaged_model_is_closed_before_it_is_replaced(open_files_stay_put, tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    vectors, path = ll.WordVectors(["new"], [[1.0]]), tmp_path / "model.npz"
    vectors.save(path)
    path.write_bytes(path.read_bytes()[:-40])
    assert list(cache.cached(path.name, ll.WordVectors.load, vectors.save).words) == ["new"]


def test_the_installed_course_needs_no_pth_file(tmp_path):
    """With -S Python reads none, as if iCloud had hidden them all."""
    result = subprocess.run(
        [sys.executable, "-S", "-m", "lecturelib", "init", "."],
        env=os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")},
        cwd=tmp_path,
        capture_output=True,
    )
    assert result.stderr == b"" and (tmp_path / "notebooks" / "00_start_here.ipynb").exists()


def test_an_editor_finds_the_checkout_from_any_folder(tmp_path):
    """Pyright runs no import. It asks Python for its path, and looks for the package's stub there."""
    command = [sys.executable, "-I", "-c", "import json, sys; print(json.dumps(sys.path))"]
    folders = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert any(Path(x, "lecturelib", "__init__.pyi").exists() for x in folders) == str(ROOT).isascii()


@pytest.mark.slow
def test_a_lesson_runs_in_a_bare_kernel_as_an_editor_starts_it(tmp_path):
    """No server, no PATH and none of start.py's variables, in a folder that is not the lesson's."""
    lesson = nbformat.read(ROOT / "notebooks" / "02_one_hot.ipynb", as_version=4)
    kept = ("HOME", "USERPROFILE", "SYSTEMROOT", "LOCALAPPDATA", "XDG_CACHE_HOME", "LECTURELIB_HOME")
    client = NotebookClient(lesson, resources={"metadata": {"path": tmp_path}})
    client.execute(env={name: os.environ[name] for name in kept if name in os.environ})
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert any("application/vnd.jupyter.widget-view+json" in output.get("data", {}) for output in outputs)


def test_colabs_versions_are_within_our_ranges():
    lines = (ROOT / ".ci" / "colab.txt").read_text("ascii")
    colab = dict(re.findall(r"(?m)^([\w-]+)==([^;\s]+)", lines))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    shared = [need for need in map(Requirement, project["dependencies"]) if need.name in colab]
    assert {"ipython", "ipykernel", "ipywidgets", "numba"} <= {need.name for need in shared}
    assert [need for need in shared if not need.marker and colab[need.name] not in need.specifier] == []


@pytest.mark.slow
def test_a_sheet_can_be_handed_in_with_colabs_cell(tmp_path):
    manual = (ROOT / "docs" / "platforms.md").read_text("utf-8")
    [cell] = re.findall(r"```text\n(%pip .*?)```", manual, re.DOTALL)
    sheet = Master(save(tmp_path / "tiny.ipynb", TINY)).sheet()
    submission = marked(sheet, save(tmp_path / "a.ipynb", [cell, *RIGHT]))
    assert (submission.score, submission.status, submission.notes) == (3.5, "ok", [])


def test_a_sheet_alone_gets_the_courses_checks_and_says_so_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    check = Checks("hw1_counts")

    def build_vocabulary(sentences, min_count):
        return None

    check(build_vocabulary)
    said = capsys.readouterr().out
    assert "checks of the course's own sheet" in said and "): failed" in said
    assert not check.all_passed() and "course's own" not in capsys.readouterr().out

    theirs = {"format": 1, "questions": [{"name": "varied"}]}
    (tmp_path / "hw1_counts.checks.json").write_text(json.dumps(theirs), encoding="utf-8")
    assert not check.all_passed() and "Still to pass: varied." in capsys.readouterr().out
