"""`lecturelib homework grade`, on a class that hands in everything that classes do."""

import json
import re
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from nbformat.v4 import new_code_cell, new_output

from tests.homework.conftest import (
    CENTRE,
    RIGHT,
    SETUP,
    SPREAD,
    TINY,
    centre_that,
    grade,
    marked,
    rows_of,
    save,
    text_of,
)

pytestmark = pytest.mark.slow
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
SCALED = "def centre(x):\n    return x - scale * x.mean()"
PASSED_THEN = new_code_cell(
    "check(centre)", outputs=[new_output("stream", text="centre (1 point): passed\n")]
)


def run_as(*cells):
    return [new_code_cell(source, execution_count=count) for count, source in cells]


FULL_MARKS = {
    "张 伟": [*RIGHT, "md:Why centre?", "md:**Answer**\n\n因为 <b>a</b> & b", "md:And more."],
    "=1+1": RIGHT,
    "noisy": [*NOISE, "while True: pass", "import os; os._exit(1)", *RIGHT, *NOISE],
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
    "rebinds later": [*RIGHT, "max = 3", "np = None", "from numpy import *"],
    "rebinds above": [SETUP, "max = abs = np = 3", CENTRE, SPREAD],
    "global from a call": [SETUP, SCALED, "def prepare():\n global scale\n scale = 1", "prepare()", SPREAD],
    "right for a while": [SETUP, "scale = 2", SCALED, "scale = 1", "scale = 3", SPREAD],
    "run out of order": run_as((1, SETUP), (4, "scale = 1"), (3, "scale = 2"), (5, SCALED), (6, SPREAD)),
    "no setup": [CENTRE, SPREAD],
    "raise below": centre_that("return x - x.mean()\n    raise NotImplementedError"),
    "magic inside": ["%time scale = 1", *centre_that("%matplotlib inline\n    return x - scale * x.mean()")],
    "draws": [
        "import matplotlib.pyplot as plt",
        *centre_that("return x - plt.plot(x)[0].get_ydata().mean()"),
    ],
    "compiled helper": [
        "from numba import njit\n@njit(cache=True)\ndef mean(x):\n    return x.sum() / len(x)",
        *centre_that("return x - mean(x)"),
    ],
    "pool": [
        "from multiprocessing import Pool\nfrom concurrent.futures import ProcessPoolExecutor",
        "with Pool(2) as pool, ProcessPoolExecutor() as other:\n"
        " one = pool.map(abs, [-1])[0] * other.submit(abs, 1).result()",
        *centre_that("return x - one * x.mean()"),
    ],
    "temporary file": centre_that(
        "import tempfile; np.save(f := tempfile.TemporaryFile(), x); f.seek(0); return np.load(f) - x.mean()"
    ),
    "the course's data": [
        "import lecturelib as ll\none = len(ll.load_corpus()) > 0",
        *centre_that("return x - x.mean() * one"),
    ],
    "scikit-learn": [
        "from sklearn.cluster import KMeans",
        *centre_that("return x - KMeans(1).fit(x[:, None]).cluster_centers_[0]"),
    ],
    "other containers": [
        SETUP,
        "from collections import deque\ndef centre(x): return deque(x - x.mean())",
        "def spread(x): return np.float32(np.abs(centre(x)).max())",
    ],
    "own detrend": ["def detrend(x): return x - x.mean()", *centre_that("return detrend(x)")],
    "compares with library": ["import lecturelib as ll", *RIGHT, "ll.tokenize('a')"],
}
ONLY_SPREAD = {
    "median": (centre_that("return x - np.median(x)"), "That is the median."),
    "typo": (centre_that("return x - "), "Its cell has a SyntaxError"),
    "raises": (
        centre_that("return x - y"),
        "NameError: name &#x27;y&#x27; is not defined, at <code>return x - y</code>",
    ),
    "alias": ([*centre_that("return x"), "c = centre", SPREAD.replace("centre", "c")], "is wrong"),
    "stub": (centre_that("raise NotImplementedError"), "not attempted"),
    "half done": (centre_that("y = x.mean()\n    raise NotImplementedError"), "It is not finished"),
    "kills": (centre_that("import os; os._exit(0)"), "ended or crashed"),
    "exits": (centre_that("exit()"), "SystemExit"),
    "asks": (centre_that("return input()"), "EOFError"),
    "forged check": (["Checks.__call__ = print", "check = print", *centre_that("return x")], "is wrong"),
}


# The cells, the score, and the reason for review.
IN_DOUBT = {
    "markdown": ([SETUP, f"md:{CENTRE}", SPREAD], "3.5", "centre passes only if cell 2 is run as code"),
    "helper in markdown": (["md:scale = 1", SETUP, SCALED, SPREAD], "3.5", "cell 1 is run as code"),
    "wrong in markdown": ([SETUP, "md:def centre(x): return x", SPREAD], "2.5", "cell 2, which is Markdown"),
    "raise above": (centre_that("raise NotImplementedError\n    return x - x.mean()"), "3.5", "leftover"),
    "misspelt": ([SETUP, CENTRE.replace("centre", "center"), SPREAD], "2.5", "there is a center"),
    "never defined": (["if False:\n def centre(x): return x - x.mean()", SPREAD], "2.5", "does not define"),
    "lost helper": (
        ["@cached\ndef mean(x): return x.mean()", *centre_that("return x - mean(x)")],
        "2.5",
        "centre needs mean, and cell 1 fails to define it here (NameError: name 'cached'",
    ),
    "own module": (["from mine import mean", *centre_that("return x - mean(x)")], "2.5", "module or file"),
    "deleted cell": ([SETUP, SCALED, PASSED_THEN, SPREAD], "2.5", "passed its check when the student"),
    "too long": ([*RIGHT, f"x = {[1] * 200_000}"], "3.5", "cell 6 is too large"),
    "floods for ever": (centre_that("while True: print('x' * 999)"), "2.5", "centre timed out"),
    "needs a slow cell": (["while True: scale = 1", SETUP, SCALED, SPREAD], "2.5", "cell 1 timed out"),
}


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
        FULL_MARKS | {name: cells for name, (cells, *_) in (ONLY_SPREAD | IN_DOUBT).items()} | others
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
    assert grade(tiny, folder, "--out", out, "--timeout", 4) == 0
    rows = rows_of(out / "grades.csv")
    pages = {path.stem: path.read_text(encoding="utf-8") for path in out.rglob("*.html")}
    return SimpleNamespace(rows=rows, pages=pages, out=out, unchanged=contents(folder) == before)


@pytest.mark.parametrize("student", [*FULL_MARKS, "bare", "ann/hw.ipynb"])
def test_right_answers_earn_their_marks(graded, student):
    row = graded.rows["'=1+1" if student == "=1+1" else student]
    assert list(row.values())[1:] == ["3.5", "3.5", "ok", "1", "2.5", "3.5"]


@pytest.mark.parametrize("student", ONLY_SPREAD)
def test_a_bad_function_costs_its_own_question_alone(graded, student):
    assert list(graded.rows[student].values())[1:] == ["2.5", "3.5", "ok", "0", "2.5", "2.5"]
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


@pytest.mark.parametrize("student", IN_DOUBT)
def test_a_doubtful_mark_is_never_silent(graded, student):
    _, score, reason = IN_DOUBT[student]
    assert graded.rows[student]["score"] == score and reason in graded.rows[student]["status"]


def test_the_summary_counts_passes_and_named_mistakes(graded):
    with_code = [row for row in graded.rows.values() if row["score"] != "0"]
    passed = sum(row["centre"] == "1" for row in with_code)
    assert f"{passed} of {len(with_code)} passed" in graded.pages["summary"]
    assert "1 × That is the median." in graded.pages["summary"]
    failed = sum("centre: failed" in page for page in map(text_of, (graded.out / "feedback").rglob("*.html")))
    assert f"{failed - 1} × Failed, with no named cause." in graded.pages["summary"]


def test_the_summary_links_to_every_students_page(graded):
    links = re.findall(r'<a href="(feedback/[^"]*)"', graded.pages["summary"])
    assert len(set(links)) == len(graded.rows) and all((graded.out / unquote(x)).is_file() for x in links)


def test_every_student_has_a_row_and_a_page_and_an_untouched_submission(graded):
    assert len(graded.rows) == len(FULL_MARKS) + len(ONLY_SPREAD) + len(IN_DOUBT) + 11
    assert len(list((graded.out / "feedback").rglob("*.html"))) == len(graded.rows)
    assert graded.rows["bo/hw.ipynb"]["score"] == "2.5"
    assert graded.unchanged
    header = "\ufeffstudent,score,max_score,status,centre,spread,total\r\n"
    assert (graded.out / "grades.csv").read_bytes().startswith(header.encode())


def test_written_answers_are_gathered_as_text(graded):
    answer = "因为 &lt;b&gt;a&lt;/b&gt; &amp; b"
    assert answer in graded.pages["written"] and answer in graded.pages["张 伟"]
    assert graded.pages["written"].count("Why centre?") == 1
    assert [name for name, page in graded.pages.items() if "secret" in page] == ["written"]


def test_answers_to_the_inputs_that_students_saw_are_not_enough(sheet, tmp_path):
    cases = sheet.questions["centre"]["cases"][: sheet.seen["centre"]]
    seen = {str(case["arguments"][0]["array"]): case["expected"][0]["array"] for case in cases}
    path = save(tmp_path / "a.ipynb", [*centre_that(f"return {seen}.get(str(x.tolist()), x)"), PASSED_THEN])
    submission = marked(sheet, path)
    assert submission.verdicts["centre"].detail.startswith("Right on 2 of 5") and submission.status == "ok"


def test_a_library_function_that_the_solution_uses_is_allowed(tmp_path):
    cells = [
        s.replace("return x -", "from lecturelib.objectives import softmax; softmax(x); return x -")
        for s in TINY
    ]
    assert grade(save(tmp_path / "master.ipynb", cells), tmp_path, "--out", tmp_path / "out") == 0
    assert rows_of(tmp_path / "out" / "grades.csv")["master"]["status"] == "ok"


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
        ([tiny, folder, "--out", out, "--column", "hw"], "go together"),
        ([tiny, folder / "a.ipynb", "--out", out], "not a folder or a whole zip"),
        ([folder / "a.ipynb", folder, "--out", out], "not a master"),
        ([save(tmp_path / "m.ipynb", leaning), folder, "--out", out], "centre fails when it is graded"),
    ]:
        assert grade(*arguments) == 1
        error = capsys.readouterr().err
        assert said in error and error.count("\n") == 1
