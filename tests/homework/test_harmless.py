"""A harmless change to a right notebook never lowers its mark without a flag."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.homework.conftest import CENTRE, SETUP, SPREAD, as_cell, marked, save

pytestmark = pytest.mark.slow

ANSWERS = [
    [CENTRE],
    ["def mean(x):\n    return sum(list(x)) / len(x)", "def centre(x):\n    return x - mean(x)"],
    ["def init():\n    global ONE\n    ONE = 1\ninit()", "def centre(x):\n    return x - ONE * x.mean()"],
    ["weights = []", "weights.append(1)", "centre = lambda x: x - weights[0] * np.mean(x)"],
]
EXTRAS = [
    *("list = [1]", "max = 0", "sum = len = abs = None", "from numpy import *", "from math import *"),
    *("1 / 0", "input()", "exit()", "def (", "%ls", "!ls", "md:A note.", "check = None"),
    *("import os; os.chdir('..')", "import sys; sys.stdout.close()", "np.seterr(all='raise')"),
    *("import warnings; warnings.simplefilter('error')", "import os; os._exit(3)"),
]
# Below the answers these do no harm either, though they would above.
AFTERWARDS = ["del centre", "mean = ONE = weights = np = 7", "def spread(x):\n    raise NotImplementedError"]
REWRITES = [
    lambda source: source,
    lambda source: f"%%time\n{source}",
    lambda source: f"# mine\n{source}\nprint(undefined)".replace("\n", "\r\n"),
    lambda source: source.replace("    ", "\t"),
]
# These are slips, which may need review.
SLIPS = [lambda source: f"md:{source}", lambda s: s.replace(":\n", ":\n    raise NotImplementedError\n", 1)]


@st.composite
def notebooks(draw):
    core = [SETUP, *draw(st.sampled_from(ANSWERS)), SPREAD]
    slip = draw(st.none() | st.tuples(st.integers(1, len(core) - 1), st.sampled_from(SLIPS)))
    cells = [
        slip[1](s) if slip and n == slip[0] else draw(st.sampled_from(REWRITES))(s)
        for n, s in enumerate(core)
    ]
    # Within the answers, a star import would replace a helper in the student's own kernel too.
    for extra in draw(st.lists(st.sampled_from(EXTRAS), max_size=4)):
        cells.insert(len(cells) if "*" in extra else draw(st.integers(0, len(cells))), extra)
    cells = [as_cell(source) for source in cells + draw(st.lists(st.sampled_from(AFTERWARDS), max_size=2))]
    if not slip and draw(st.booleans()):  # run in this order, and dragged into another afterwards
        for count, cell in enumerate(cells, 1):
            if cell.cell_type == "code":
                cell.execution_count = count
        cells = draw(st.permutations(cells))
    return cells, bool(slip)


@settings(max_examples=30)
@given(notebooks())
def test_harmless_changes_keep_the_mark(sheet, tmp_path_factory, notebook):
    cells, has_a_slip = notebook
    submission = marked(sheet, save(tmp_path_factory.mktemp("one") / "a.ipynb", cells))
    assert submission.score == 3.5
    assert submission.status == "ok" or has_a_slip
