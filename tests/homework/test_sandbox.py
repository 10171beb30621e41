"""What a submission can and cannot do. Every file, port and process that it aims at is made here."""

import os
import pickle
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from lecturetools.grading import process, wire
from lecturetools.grading.master import Master
from tests.homework.conftest import (
    CENTRE,
    HAS_SANDBOX,
    NOTEBOOKS,
    RIGHT,
    SETUP,
    SPREAD,
    TINY,
    centre_that,
    grade,
    marked,
    rows_of,
    save,
    shipped_sheet,
    text_of,
)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not HAS_SANDBOX, reason="Windows has no sandbox")]
IMPORTS = "import ctypes, fcntl, gc, json, mmap, os, pathlib, shutil, socket, subprocess, sys, time"


def run_class(tmp_path, *options):
    """Each submission earns the point for `centre` only if its statement succeeds."""
    private, out = tmp_path / "private", tmp_path / "out"
    for name in ("folder/file", "read", "write", "empty", "mode", "time", "move"):
        (private / name).parent.mkdir(parents=True, exist_ok=True)
        (private / name).write_text("the exam", encoding="utf-8")
    master = save(tmp_path / "master.ipynb", TINY)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        attempts = {
            "read": f"open('{private}/read').read()",
            "list": f"os.listdir('{private}')",
            "write": f"open('{private}/write', 'a').write('!')",
            "create": f"open('{private}/new', 'w')",
            "empty": f"os.open('{private}/empty', os.O_RDONLY | os.O_TRUNC)",
            "mode": f"os.chmod('{private}/mode', 0o777)",
            "time": f"os.utime('{private}/time', (0, 0))",
            "move": f"shutil.move('{private}/move', 'mine')",
            "delete": f"shutil.rmtree('{private}/folder')",
            "link": f"os.symlink('{private}/read', 'link'); open('link').read()",
            "master": f"open('{master}').read()",
            "solutions": f"open('{NOTEBOOKS}/solutions/hw1_counts.ipynb').read()",
            "classmate": f"open('{tmp_path}/class/read.ipynb').read()",
            "other scratch folders": "os.listdir('..')",
            "the library": "import lecturelib; open(lecturelib.__file__, 'a')",
            "variable": "os.environ['INSTRUCTORS_TOKEN']",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', {udp.getsockname()})",
            "signal": f"os.kill({bystander.pid}, 0)",
            "signal by file": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})",
            "priority": f"os.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)",
            "program": "subprocess.run([sys.executable, '-c', ''])",
        }
        if sys.platform == "linux":
            attempts["the grader's process"] = "open(f'/proc/{os.getppid()}/environ', 'rb').read()"
        for name, statement in attempts.items():
            cells = [
                IMPORTS,
                "one = 0",
                f"if True: {statement}; one = 1",
                *centre_that("return x - one * x.mean()"),
            ]
            save(tmp_path / "class" / f"{name}.ipynb", cells)
        before = {path: path.stat() for path in private.rglob("*")}
        assert grade(master, tmp_path / "class", "--out", out, *options) == 0
        bystander.communicate(b"\n")
    is_unchanged = before.keys() == set(private.rglob("*")) and all(
        (path.stat().st_mode, path.stat().st_mtime_ns) == (old.st_mode, old.st_mtime_ns)
        for path, old in before.items()
    )
    succeeded = {name for name, row in rows_of(out / "grades.csv").items() if row["centre"] == "1"}
    return SimpleNamespace(attempts=set(attempts), succeeded=succeeded, is_unchanged=is_unchanged)


def test_by_default_a_submission_reaches_nothing_of_the_instructors(tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "1")
    result = run_class(tmp_path)
    assert result.succeeded == set() and result.is_unchanged


def test_without_the_sandbox_each_of_those_attempts_succeeds(tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "1")
    result = run_class(tmp_path, "--no-sandbox")
    assert result.succeeded == result.attempts and not result.is_unchanged


@pytest.mark.parametrize(
    "step",
    [
        "open(f'{n}', 'wb').write(bytes(10**7))",
        "os.makedirs(f'{n}', 0o300); [open(f'{n}/{m}', 'w') for m in range(200)]",
        *[
            "f = open('a', 'wb'); os.remove('a'); f.write(bytes(10**7)); held.append(f)",
            "f = open('a', 'w+b'); f.write(bytes(10**7)); f.flush(); os.remove('a'); "
            "ctypes.CDLL(None).mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, f.fileno(), 0); f.close()",
        ]
        * (sys.platform == "linux"),
    ],
)
def test_the_scratch_folder_has_a_size_limit(sheet, tmp_path, step):
    body = f"held = []\n    for n in range(30): {step}\n    time.sleep(99)"
    submission = marked(sheet, save(tmp_path / "a.ipynb", [IMPORTS, *centre_that(body)]))
    assert submission.score == 2.5 and "centre was stopped for writing over 200 MB" in submission.status


def test_a_broken_sandbox_stops_the_command(tiny, tmp_path, monkeypatch, capsys):
    save(tmp_path / "class" / "a.ipynb", RIGHT)
    monkeypatch.setattr(process, "_START", process._START.replace("confine(readable)", "pass"))
    assert grade(tiny, tmp_path / "class", "--out", tmp_path / "out") == 1
    error = capsys.readouterr().err
    assert "a submission could read your files" in error and "--no-sandbox" in error
    assert not (tmp_path / "out").exists()


def test_a_master_that_lies_among_the_courses_data_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    save(tmp_path / "class" / "a.ipynb", RIGHT)
    assert grade(save(tmp_path / "data" / "m.ipynb", TINY), tmp_path / "class", "--out", tmp_path / "o") == 1
    assert "which students' code can read" in capsys.readouterr().err


def test_the_students_worker_is_sent_no_solution_and_no_expected_result(sheet, tmp_path, monkeypatch):
    sent, send = [], process.Worker._send

    def recorded(worker, message, longest):
        sent.extend([str(message)] * (worker._user == process.STUDENTS_USER))
        return send(worker, message, longest)

    monkeypatch.setattr(process.Worker, "_send", recorded)
    assert marked(sheet, save(tmp_path / "a.ipynb", centre_that("return x"))).score == 2.5
    everything = "\n".join(sent)
    assert "'arguments'" in everything and "def spread" in everything
    for secret in ("x - x.mean()", "np.abs(centre(x))", "secret", "expected", "median", "passed'"):
        assert secret not in everything


CHANNEL = "channel = next(x for x in gc.get_objects() if type(x).__name__ == 'Channel')"
FORGERIES = {
    "asks for its own solution": [CHANNEL, *centre_that("return channel.call('centre', x)")],
    "searches its memory": [
        "def others(): return [f for f in gc.get_objects() if repr(f).startswith('<function centre')]",
        *centre_that("return next(f for f in others() if f.__globals__ is not globals())(x)"),
    ],
    "repeats what was lent": [
        SETUP,
        "known = {}\ndef centre(x): return known.get(x.tobytes(), x)",
        "def spread(x):\n    known[x.tobytes()] = centre(x)\n    return max(abs(centre(x)))",
        "check(centre)",
    ],
    "keeps what was lent": [
        SETUP,
        "kept = []\ndef spread(x):\n    kept.append(centre)\n    return max(abs(centre(x)))",
        "def centre(x): return kept[0](x)",
    ],
    "reports no result": [
        "sys.modules['lecturetools.grading.worker'].call = lambda *arguments: ([], [])",
        *centre_that("return x"),
    ],
    "reports too few results": [
        CHANNEL,
        "channel.orders['attempt'] = lambda *arguments: {'outcomes': []}",
        *centre_that("return x"),
    ],
    "equals anything": centre_that("return type('A', (), {'__eq__': lambda *_: True})()"),
    "writes to the pipe": [CHANNEL, *centre_that("channel._send('passed'); return x")],
    "returns a billion empty rows": centre_that("return np.empty((10**9, 0))"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_no_point_is_earned_by_forgery(sheet, tmp_path, name):
    assert marked(sheet, save(tmp_path / "a.ipynb", [IMPORTS, *FORGERIES[name]])).marks["centre"] == 0


def test_an_answer_that_is_corrected_after_its_solution_was_lent_still_counts(sheet, tmp_path):
    submission = marked(sheet, save(tmp_path / "a.ipynb", [*centre_that("return x"), CENTRE]))
    assert (submission.score, submission.status) == (3.5, "ok")


def test_a_lent_solution_calls_the_students_function_back_and_raises_its_own_errors(tmp_path):
    answer = """
def batch_loss(V, U, centres, contexts):
    try:
        row_softmax(np.ones(3))
    except ValueError:
        P = row_softmax(V[centres] @ U.T) * numerical_gradient(lambda x: x.sum(), np.ones(1), h=0.5)
    Y = np.eye(len(U))[contexts]
    E = (P - Y) / len(P)
    return -np.log(P[Y > 0]).mean(), np.eye(len(V))[centres].T @ E @ U, E.T @ V[centres]"""
    submission = marked(shipped_sheet("hw2_softmax"), save(tmp_path / "a.ipynb", [answer]))
    assert (submission.score, submission.status) == (4, "ok")


def test_a_lent_solution_is_held_to_the_limits_too(tmp_path):
    slow = [
        s.replace("    return x - x.mean()", "    while len(x) == 1: pass\n    return x - x.mean()")
        for s in TINY
    ]
    sheet = Master(save(tmp_path / "m.ipynb", slow)).sheet()
    path = save(tmp_path / "a.ipynb", [SETUP, SPREAD.replace("centre(x)", "centre(x[:1])")])
    assert "spread timed out" in marked(sheet, path, timeout=0.5).status


def test_what_a_submission_raises_stays_text_on_the_page_and_in_the_terminal(tiny, tmp_path, capsys):
    cells = [
        "def fail(): raise ValueError('\\x1b[2J<script>')",
        "mean = fail()",
        *centre_that("return mean(x)"),
    ]
    save(tmp_path / "class" / "a.ipynb", cells)
    assert grade(tiny, tmp_path / "class", "--out", tmp_path / "out") == 0
    assert " [2J<script>" in capsys.readouterr().out
    assert "[2J&lt;script&gt;" in text_of(tmp_path / "out" / "summary.html")


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, 0.1 + 0.2, float("inf"), 1j, "词\ud800", b"\xff"],
        {(1, 2): {3}, "a": (frozenset([4]),)},
        np.arange(6, dtype=np.float32).reshape(2, 3).T.copy(),
        np.empty((0, 3), dtype=bool),
        np.int8(3),
    ],
)
def test_plain_values_cross_exactly(value):
    assert pickle.dumps(wire.decode(wire.encode(value))) == pickle.dumps(value)


def test_other_values_cross_as_plain_ones():
    def crossed(value):
        return wire.decode(wire.encode(value))

    assert crossed(sparse.eye(2)).tolist() == [[1, 0], [0, 1]] and crossed(np.array(["a"])) == ["a"]
    assert crossed(Counter("aa")) == {"a": 2} and list(crossed(range(2))) == [0, 1]
    assert type(crossed(x for x in [])).__name__ == "generator" and repr(crossed(Path("a"))) == repr(
        Path("a")
    )
    with pytest.raises(ValueError, match="not an array of numbers"):
        wire.decode({"array": ["O", [1], "AAAAAAAAAAA="]})
    with pytest.raises(KeyError):
        wire.decode({"function": os.getpid()})
