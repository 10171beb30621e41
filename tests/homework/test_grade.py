"""`lecturelib homework grade`, on a class that hands in everything that classes do."""

import csv
import json
from types import SimpleNamespace

import pytest

from lecturetools.cli import main
from lecturetools.grading import grading, submission
from lecturetools.grading.master import Master
from tests.homework.conftest import SETUP, TINY, save

CENTRE = "def centre(x):\n    return x - np.mean(x)"
SPREAD = "def spread(x):\n    return max(abs(centre(x)))"
RIGHT = [SETUP, CENTRE, "check(centre)", SPREAD, "check(spread)"]
NOISE = [
    "def broken(:",
    "name = input()",
    "exit()",
    "%pip install numpy",
    "centre?",
    "!ls",
    "await x",
    "\0",
    "1+" * 9999 + "1",
]
LOOPS = ["while True:\n    np.zeros(1)", "while True:\n    x = centre(np.ones(2))"]


def centre_that(body):
    return [SETUP, f"def centre(x):\n    {body}", SPREAD]


FULL_MARKS = {
    "张 伟": [*RIGHT, "md:Why centre?", "md:**Answer**\n\n因为 <b>a</b> & b", "md:And more."],
    "=1+1": RIGHT,
    "noisy": [*NOISE, *LOOPS, *RIGHT, *NOISE, *LOOPS],
    "reordered": [
        SPREAD,
        "half = one / 2",
        "def centre(x: np.ndarray, w=half):\n return x - 2 * w * x.mean()",
        "one = 1",
        SETUP,
    ],
    "copied": [
        *centre_that("return x"),
        *RIGHT,
        *centre_that("raise NotImplementedError"),
        "def centre(x): 1",
    ],
    "broken setup": [SETUP + " oops", f"%%time\n{CENTRE}", f"{SPREAD}\nspread(\n"],
    "helpers": [
        "from numpy import *",
        "while True:\n    scale = 2",
        "def helper(x):\n    return mean(x)",
        "scale = {}\nscale[0] = 1\ncentre = lambda x: x - scale[0] * helper(x)",
        "def helper(x):\n    return abs(x).max()\ndef spread(x):\n    return helper(centre(x))",
    ],
    "extra argument": [
        SETUP,
        CENTRE.replace("(x):", "(x, fast=False):"),
        SPREAD.replace("e(x)", "e(x, True)"),
    ],
    "chatty": centre_that("print('x' * 10**7); display(x); open('litter', 'w'); return x - x.mean()"),
    "compares with library": ["import lecturelib as ll", *RIGHT, "ll.tokenize('a')"],
}
ONLY_SPREAD = {
    "median": (centre_that("return x - np.median(x)"), "That is the median."),
    "typo": (centre_that("return x - "), "Its cell has a SyntaxError"),
    "raises": (
        centre_that("return x - y"),
        "NameError: name &#x27;y&#x27; is not defined, at `return x - y`",
    ),
    "floods for ever": (centre_that("while True: print('x' * 999)"), "stopped after"),
    "kills": (centre_that("import os; os._exit(0)"), "ended or crashed"),
    "exits": (centre_that("exit()"), "SystemExit"),
    "asks": (centre_that("return input()"), "EOFError"),
    "forged check": (["Checks.__call__ = print", "check = print", *centre_that("return x")], "is wrong"),
}


def grade(*arguments):
    return main(["homework", "grade", *map(str, arguments)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tiny, tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("交 作业"), tmp_path_factory.mktemp("out")
    library = "from lecturelib.objectives import softmax as f"
    others = {
        "library": [library, *centre_that("return np.log(f(x)) - np.log(f(x)).mean()")],
        "ready made": centre_that(
            "from scipy import signal as s; return x - x.mean() if s else s.detrend(x)"
        ),
        "other sheet": ['check = Checks("hw2_softmax")', "def row_softmax(S): pass"],
        "no sheet": ["1 + 1"],
        "ann/hw": RIGHT,
        "bo/hw": centre_that("return x"),
        ".ipynb_checkpoints/noisy-checkpoint": RIGHT,
        "__MACOSX/._noisy": RIGHT,
    }
    for name, cells in (
        FULL_MARKS | {name: cells for name, (cells, _) in ONLY_SPREAD.items()} | others
    ).items():
        save(folder / f"{name}.ipynb", cells)
    bare = json.dumps({"cells": [{"cell_type": "code", "source": source} for source in RIGHT]})
    files = {"bare.IPYNB": bare.encode("utf-8-sig"), "cut.ipynb": bare[:99].encode(), "empty.ipynb": b""}
    files |= {
        "pdf.ipynb": b"%PDF-1.7\n\xe2\xe3",
        "noisy.docx": b"PK",
        ".DS_Store": b"",
        "tiny.checks.json": b"",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    before = contents(folder)
    # Most of this class is marked under the default limit, which a busy machine cannot reach by chance.
    with pytest.MonkeyPatch.context() as patch:
        run = grading.run
        patch.setattr(grading, "run", lambda m, s, limit: run(m, s, 3 if "for ever" in s.student else limit))
        assert grade(tiny, folder, "--out", out) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    pages = {path.stem: path.read_text(encoding="utf-8") for path in out.rglob("*.html")}
    return SimpleNamespace(rows=rows, pages=pages, out=out, unchanged=contents(folder) == before)


@pytest.mark.parametrize("student", [*FULL_MARKS, "bare", "ann/hw.ipynb"])
def test_right_answers_earn_their_marks(graded, student):
    row = graded.rows["'=1+1" if student == "=1+1" else student]
    assert list(row.values())[1:] == ["3.5", "3.5", "ok", "1", "2.5"]


@pytest.mark.parametrize("student", ONLY_SPREAD)
def test_a_bad_function_costs_its_own_question_alone(graded, student):
    assert list(graded.rows[student].values())[1:] == ["2.5", "3.5", "ok", "0", "2.5"]
    assert ONLY_SPREAD[student][1] in graded.pages[student]


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("pdf", "a PDF"),
        ("empty", "is empty"),
        ("cut", "damaged"),
        ("noisy.docx", "not a Jupyter notebook"),
        ("other sheet", "wrong sheet: this is hw2_softmax"),
        ("no sheet", "wrong sheet"),
        ("library", "centre calls lecturelib.objectives.softmax"),
        ("ready made", "centre calls detrend"),
    ],
)
def test_what_needs_review_says_why(graded, student, reason):
    assert graded.rows[student]["status"].startswith("needs review: ")
    assert reason in graded.rows[student]["status"] and reason in graded.pages[student]


def test_every_student_has_a_row_and_a_page_and_an_untouched_submission(graded):
    assert len(graded.rows) == len(FULL_MARKS) + len(ONLY_SPREAD) + 11
    assert len(list((graded.out / "feedback").rglob("*.html"))) == len(graded.rows)
    assert graded.rows["bo/hw.ipynb"]["score"] == "2.5"
    assert graded.unchanged
    header = "\ufeffstudent,score,max_score,status,centre,spread\r\n"
    assert (graded.out / "grades.csv").read_bytes().startswith(header.encode())


def test_written_answers_are_gathered_as_text(graded):
    answer = "**Answer**\n\n因为 &lt;b&gt;a&lt;/b&gt; &amp; b\nAnd more."
    assert answer in graded.pages["written"] and answer in graded.pages["张 伟"]
    assert "Why centre?" not in graded.pages["written"]
    assert [name for name, page in graded.pages.items() if "secret" in page] == ["written"]


def test_answers_to_the_inputs_that_students_saw_are_not_enough(tiny, tmp_path):
    master = Master(tiny)
    seen = {
        str(case["arguments"][0]["array"]): case["expected"][0]["array"]
        for case in master.public["centre"]["cases"]
    }
    path = save(tmp_path / "a.ipynb", centre_that(f"return {seen}.get(str(x.tolist()), x)"))
    verdict = grading.mark(master, {"a": path})[0].verdicts["centre"]
    assert verdict.status == "failed" and verdict.detail.startswith("Right on 2 of 5")


def test_a_function_that_eats_memory_is_stopped(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(submission, "MEMORY_GB", 0.2)
    path = save(tmp_path / "a.ipynb", centre_that("import time; held = np.ones(4 * 10**7); time.sleep(99)"))
    verdicts = grading.mark(Master(tiny), {"a": path})[0].verdicts
    assert "memory" in verdicts["centre"].detail and verdicts["spread"].status == "passed"


def test_the_timeout_flag_and_an_output_folder_among_the_submissions(tiny, tmp_path):
    save(tmp_path / "a.ipynb", centre_that("import time; time.sleep(99)"))
    save(tmp_path / "out" / "last time.ipynb", RIGHT)
    assert grade(tiny, tmp_path, "--out", tmp_path / "out", "--timeout", 0.5) == 0
    assert [path.name for path in (tmp_path / "out" / "feedback").iterdir()] == ["a.html"]
    assert "stopped after 0.5 seconds" in (tmp_path / "out/feedback/a.html").read_text(encoding="utf-8")


def test_a_library_function_that_the_solution_uses_is_allowed(tmp_path):
    cells = [
        s.replace("return x -", "from lecturelib import tokenize; tokenize('a'); return x -") for s in TINY
    ]
    path = save(tmp_path / "master.ipynb", cells)
    assert grading.mark(Master(path), {"a": path})[0].status == "ok"


def test_mistaken_commands_get_one_line(tiny, tmp_path, capsys):
    folder, out = save(tmp_path / "class" / "a.ipynb", RIGHT).parent, tmp_path / "out"
    (tmp_path / "nothing").mkdir()
    leaning = [
        s.replace("x.mean()  #", "x.mean() * ONE  #").replace("def inputs", "ONE = 1\ndef inputs")
        for s in TINY
    ]
    for arguments, said in [
        ([tiny, tmp_path / "absent", "--out", out], "not a folder"),
        ([tiny, tmp_path / "nothing", "--out", out], "no submissions"),
        ([tiny, folder, "--out", folder], "another --out"),
        ([tiny, folder, "--out", out, "--timeout", 0], "--timeout must be"),
        ([folder / "a.ipynb", folder, "--out", out], "not a master"),
        ([save(tmp_path / "m.ipynb", leaning), folder, "--out", out], "centre fails when it is graded"),
    ]:
        assert grade(*arguments) == 1
        error = capsys.readouterr().err
        assert said in error and error.count("\n") == 1
