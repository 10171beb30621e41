"""The autograder's own scripts, run in the folder layout of Gradescope's specification."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile
from pathlib import Path

import pytest

from lecturetools.cli import main
from lecturetools.grading import autograder
from lecturetools.grading.process import Limits
from tests.homework.conftest import RIGHT, centre_that, save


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
    tests = results()["tests"]
    assert [(t["name"], t["score"], t["max_score"]) for t in tests] == [
        ("centre", 0, 1),
        ("spread", 2.5, 2.5),
    ]
    assert "That is the median." in tests[0]["output"] and tests[0]["visibility"] == "after_published"
    save(root / "submission" / "final.ipynb", RIGHT)
    assert sum(test["score"] for test in results()["tests"]) == 3.5


@pytest.mark.slow
def test_there_is_a_result_before_the_container_runs_out_of_time(sheet, tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.ipynb", centre_that("import time; time.sleep(999)"))
    results = autograder.results(sheet, tmp_path, Limits(deadline=time.monotonic() + 1))
    assert "needs review: grading did not finish" in results["output"] and len(results["tests"]) == 2


def test_the_zip_cannot_replace_its_master(tiny, capsys):
    assert main(["homework", "gradescope", str(tiny), "--out", str(tiny)]) == 1
    assert ".zip" in capsys.readouterr().err
