import csv
import sys
from functools import cache
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturetools.cli import main
from lecturetools.grading.files import File
from lecturetools.grading.marking import proved
from lecturetools.grading.master import Master
from lecturetools.grading.process import Limits
from lecturetools.grading.submission import mark_file

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
HAS_SANDBOX = sys.platform != "win32"
SHEETS = [
    "hw1_counts",
    "hw2_softmax",
    "hw3_sampling_cbow",
    "hw4_fasttext_glove",
    "hw5_evaluation",
    "hw6_context_search",
]

SETUP = 'import numpy as np\nfrom lecturelib.homework import Checks\ncheck = Checks("tiny")'
TINY = [
    SETUP,
    """def centre(x):
    ### BEGIN SOLUTION
    return x - x.mean()  # secret
    ### END SOLUTION""",
    """### BEGIN CHECK
def inputs(rng):
    yield np.array([1.0, 2.0, 6.0])
    yield rng.normal(size=4).round(2)
assert np.allclose(centre(np.array([0, 0, 3])), [-1, -1, 2])
check.question(centre, inputs, points=1, avoid=["detrend"])
check.mistake(centre, "That is the median.", lambda x: x - np.median(x))
### END CHECK
check(centre)""",
    """def spread(x):
    ### BEGIN SOLUTION
    return np.abs(centre(x)).max()  # secret
    ### END SOLUTION""",
    "### BEGIN CHECK\ncheck.question(spread, inputs, points=2.5)\n### END CHECK\ncheck(spread)",
    "md:Why centre?",
    "md:**Answer**\n\n### BEGIN SOLUTION (3 points)\nA secret reason.\n### END SOLUTION",
]
CENTRE = "def centre(x):\n    return x - np.mean(x)"
SPREAD = "def spread(x):\n    return max(abs(centre(x)))"
RIGHT = [SETUP, CENTRE, "check(centre)", SPREAD, "check(spread)"]


def centre_that(body):
    return [SETUP, f"def centre(x):\n    {body}", SPREAD]


def grade(*arguments):
    return main(["homework", "grade", *map(str, arguments), *["--no-sandbox"] * (not HAS_SANDBOX)])


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def text_of(page):
    return page.read_text(encoding="utf-8")


def marked(sheet, path, **limits):
    return mark_file(sheet, File(path.name, str(path)), Limits(**{"sandbox": HAS_SANDBOX} | limits))


@cache
def shipped_sheet(name):
    return proved(shipped(name).sheet(), Limits(sandbox=HAS_SANDBOX))


@cache
def shipped(name):
    with matplotlib.rc_context(), np.printoptions():  # a master sets the theme
        return Master(NOTEBOOKS / "solutions" / f"{name}.ipynb")


def as_cell(source):
    if not isinstance(source, str):
        return source
    return new_markdown_cell(source[3:]) if source.startswith("md:") else new_code_cell(source)


def save(path, sources):
    """Write a notebook of these cells, or their sources. One that starts with md: is Markdown."""
    cells = [as_cell(source) for source in sources]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(new_notebook(cells=cells)), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The path of a master with two questions, of which the second uses the first."""
    return save(tmp_path_factory.mktemp("master") / "tiny.ipynb", TINY)


@pytest.fixture(scope="session")
def sheet(tiny):
    return Master(tiny).sheet()
