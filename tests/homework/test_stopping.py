"""The limits on a student's code, and ending the grader early."""

import contextlib
import os
import signal
import subprocess
import sys
import time
import tracemalloc
import zipfile

import psutil
import pytest

from lecturetools.grading.files import File
from lecturetools.grading.process import Limits
from lecturetools.grading.submission import mark_file
from tests.homework.conftest import HAS_SANDBOX, RIGHT, centre_that, marked, save

pytestmark = pytest.mark.slow


def test_waiting_for_the_processor_is_not_charged(sheet, tmp_path):
    cells = [
        "import time; naps = [1.5]",
        *centre_that("naps and time.sleep(naps.pop()); return x - x.mean()"),
    ]
    submission = marked(sheet, save(tmp_path / "a.ipynb", cells), timeout=0.5)
    assert (submission.score, submission.status) == (3.5, "ok")


def test_the_clock_stops_an_answer_that_only_waits(sheet, tmp_path):
    path = save(tmp_path / "a.ipynb", centre_that("import time; time.sleep(999)"))
    submission = marked(sheet, path, timeout=0.5, grace=1)
    assert (
        submission.score == 2.5 and "centre timed out" in submission.status and "clock" in submission.status
    )


def test_a_function_that_eats_memory_is_stopped(sheet, tmp_path):
    path = save(tmp_path / "a.ipynb", centre_that("import time; held = np.ones(4 * 10**7); time.sleep(99)"))
    submission = marked(sheet, path, memory_mb=200)
    assert submission.score == 2.5 and "centre was stopped for using over 200 MB" in submission.status


def test_a_huge_submission_is_flagged_and_stays_out_of_the_grader(sheet, tmp_path):
    pasted = save(tmp_path / "a.ipynb", [f"x = {[0.5] * 2_000_000}", *RIGHT])
    with zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("b.ipynb", b" " * 101_000_000)
    tracemalloc.start()
    try:
        first = marked(sheet, pasted)
        second = mark_file(
            sheet, File("b.ipynb", str(tmp_path / "b.zip"), ["b.ipynb"]), Limits(sandbox=HAS_SANDBOX)
        )
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert first.score == 3.5 and "cell 1 is too large" in first.status
    assert "over 100 MB" in second.status and peak < 30e6


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


# On Windows, terminate() and kill() are the same, and Ctrl-C cannot be sent to one process.
@pytest.mark.parametrize("way", ["terminate", "kill", *["interrupt"] * (sys.platform != "win32")])
@pytest.mark.parametrize("sandbox", sorted({False, HAS_SANDBOX}))
def test_ending_the_grader_ends_the_students_code(tiny, tmp_path, way, sandbox):
    (scratch := tmp_path / "scratch").mkdir()
    child = "" if sandbox else "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']); "
    body = f"import subprocess, sys; {child}open('started', 'w')\n    while True: pass"
    save(tmp_path / "class" / "a.ipynb", centre_that(body))
    # A test run in the background inherits a Ctrl-C that is ignored.
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program += "from lecturetools.cli import main; exit(main())"
    arguments = ["homework", "grade", tiny, tmp_path / "class", "--out", tmp_path / "out", "--timeout", "999"]
    command = [sys.executable, "-c", program, *arguments, *["--no-sandbox"] * (not sandbox)]
    with psutil.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(scratch)}) as grader:
        while not any((folder / "started").exists() for folder in scratch.iterdir()):
            assert grader.poll() is None
            time.sleep(0.05)
        family = [grader, *grader.children(recursive=True)]
        grader.send_signal(signal.SIGINT) if way == "interrupt" else getattr(grader, way)()
        deadline = time.monotonic() + 20
        while any(map(is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.05)
        survivors = [process for process in family if is_alive(process)]
        for process in survivors:
            process.kill()
        assert len(family) >= 3 - sandbox and not survivors and b"Traceback" not in grader.stderr.read()
