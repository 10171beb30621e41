"""The autograder's own scripts, run in the folder layout of Gradescope's specification."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from pathlib import Path

import pytest

from lecturetools.cli import main
from lecturetools.grading import autograder
from lecturetools.grading.process import Limits
from tests.homework.conftest import RIGHT, SETUP, SPREAD, centre_that, save


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs its scripts on Ubuntu")
def test_the_zip_sets_up_and_grades(tiny, tmp_path):
    assert main(["homework", "gradescope", str(tiny), "--out", str(tmp_path / "a.zip")]) == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(mode & 0o777)
    # pip finds every requirement in this environment, so the real setup.sh runs without a network.
    env = os.environ | {"AUTOGRADER_DIR": str(root), "PIP_NO_INDEX": "1"}
    env |= {
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PATH": f"{Path(sys.executable).parent}:{env['PATH']}",
    }
    subprocess.run(["bash", root / "source" / "setup.sh"], env=env, check=True, capture_output=True)

    def results():
        subprocess.run([root / "run_autograder"], cwd=root, env=env, check=True)
        return json.loads((root / "results" / "results.json").read_bytes())

    (root / "submission").mkdir()
    assert results()["score"] == 0
    (root / "submission" / "a.pdf").write_bytes(b"%PDF")
    save(root / "submission" / "我的 作业.ipynb", centre_that("return x - np.median(x)"))
    tests = (whole := results())["tests"]
    assert {each["output_format"] for each in (whole, *tests)} == {"text"}
    assert [(t["name"], t["score"], t["max_score"]) for t in tests] == [
        ("centre", 0, 1),
        ("spread", 2.5, 2.5),
    ]
    assert "That is the median." in tests[0]["output"] and tests[0]["visibility"] == "after_published"
    save(root / "submission" / "final.ipynb", RIGHT)
    assert sum(test["score"] for test in results()["tests"]) == 3.5


def python_for_everyone(folder):
    """A copy of this Python that another user can run, wherever this one is installed. It has no sandbox."""
    base, stdlib = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    unneeded = shutil.ignore_patterns("site-packages", "test", "config-*", "idlelib", "tkinter")
    packages = shutil.copytree(stdlib, folder / stdlib.relative_to(base), ignore=unneeded) / "site-packages"
    for library in base.glob("lib/libpython*.so*"):
        shutil.copy(library, folder / "lib")
    for name in ("numpy", "psutil", "filelock", "platformdirs", "tqdm", "lazy_loader", "packaging"):
        for package in Path(sysconfig.get_path("purelib")).glob(f"{name}*"):
            shutil.copytree(package, packages / package.name, ignore=shutil.ignore_patterns("tests"))
    (folder / "bin").mkdir()
    return shutil.copy(Path(sys.executable).resolve(), folder / "bin" / "python")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs its scripts on Ubuntu")
def test_without_a_sandbox_only_another_user_may_run_the_students_code(tiny):
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder)).chmod(0o755)
        assert main(["homework", "gradescope", str(tiny), "--out", str(root / "a.zip")]) == 0
        shutil.unpack_archive(root / "a.zip", root / "source")
        (root / "a.zip").unlink()
        (root / "submission_metadata.json").write_text("{}", encoding="utf-8")
        attempts = [
            f"open('{root}/{name}')" for name in ("source/private/master.ipynb", "submission_metadata.json")
        ]
        attempts += [
            f"open('{root}/{name}', 'w')" for name in ("results/mine", "source/lecturetools/mine.py")
        ]
        cells = ["import os; one = os.getuid() == 65534", *(f"one = not {each}" for each in attempts)]
        cells += [SETUP, "def centre(x): return x", SPREAD.replace("max(", "one * max(")]
        save(root / "submission" / "a.ipynb", cells)
        command = [python_for_everyone(root / "python"), "-m", "lecturetools.grading.autograder", root]
        env = {"LD_LIBRARY_PATH": str(root / "python" / "lib")}
        run = subprocess.run(command, cwd=root / "source", env=env, capture_output=True, text=True)
        if os.geteuid() == 0:
            tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
            assert [test["score"] for test in tests] == [0, 2.5]
        else:
            assert run.returncode == 1 and "Grading is not safe here" in run.stderr


@pytest.mark.slow
def test_there_is_a_result_before_the_container_runs_out_of_time(sheet, tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.ipynb", centre_that("import time; time.sleep(999)"))
    results = autograder.results(sheet, tmp_path, Limits(deadline=time.monotonic() + 1, sandbox=False))
    assert "needs review: grading did not finish" in results["output"] and len(results["tests"]) == 2


def test_the_zip_cannot_replace_its_master(tiny, capsys):
    assert main(["homework", "gradescope", str(tiny), "--out", str(tiny)]) == 1
    assert ".zip" in capsys.readouterr().err


def test_nor_a_zip_of_submissions(tiny, tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as download:
        download.writestr("a.ipynb", "")
    assert main(["homework", "gradescope", str(tiny), "--out", str(tmp_path / "class.zip")]) == 1
    assert "is not an autograder" in capsys.readouterr().err
