"""Answers whose values are right, but which go round the question."""

import inspect

import numpy as np
import pytest

from lecturetools.classroom.checks.verdict import call
from lecturetools.grading import shortcuts
from lecturetools.grading.kernel import Kernel
from tests.homework import answers
from tests.homework.conftest import SHEETS, marked, save, shipped, shipped_sheet

pytestmark = pytest.mark.slow

LOSS = """
def loss(V, U, centres, contexts):
    E = np.exp(V[centres] @ U.T)
    return -np.log((E / E.sum(1, keepdims=True))[range(len(E)), contexts] + TINY).mean()
def batch_loss(V, U, *ids):
    return loss(V, U, *ids), slope(lambda x: loss(x, U, *ids), V), slope(lambda x: loss(V, x, *ids), U)
def slope(f, x):
    g = np.zeros(x.shape)
    for i, one in zip(np.ndindex(x.shape), np.eye(x.size).reshape(-1, *x.shape)):
        {}
    return g
"""


def task(name, source):
    master = next(shipped(sheet) for sheet in SHEETS if name in shipped(sheet).hidden)
    kernel, definition = Kernel("__main__", {"np": np}), master.definitions[name]
    kernel.run(source)
    return (master.hidden[name], kernel.names[name], definition.through), definition


def is_numerical(given, definition):
    question, _, through = given
    theirs, exact = (
        [call(question, function, through, case["arguments"]) for case in question["cases"]]
        for function in (given[1], definition.solution)
    )
    return shortcuts.nudges(*given) or shortcuts.is_inexact(question, theirs, [x.parts for x in exact])


@pytest.mark.parametrize(
    "step",
    [
        "g[i] = (f(x + 1e-5 * one) - f(x - 1e-5 * one)) / 2e-5",
        "g[i] = f(x + 1e-20j * one).imag / 1e-20",
        "x[i] += 1e-4; up = f(x); x[i] -= 2e-4; g[i] = (up - f(x)) / 2e-4; x[i] += 1e-4",
        "was = x[i]; x[i] += 1e-7; up = f(x); x[i] = was; g[i] = (up - f(x)) / 1e-7",
    ],
)
@pytest.mark.parametrize("tiny", [0, 1e-9])
def test_finite_differences_are_noticed(step, tiny):
    given, definition = task("batch_loss", f"TINY = {tiny}" + LOSS.format(step))
    assert is_numerical(given, definition)


UNNUDGED = """
def batch_loss(V, U, centres, contexts):
    def loss(S):
        return (np.log(np.exp(S).sum(1)) - S[range(len(S)), contexts]).mean()
    S = V[centres] @ U.T
    G = np.reshape([loss(S + h) - loss(S - h) for h in 1e-5 * np.eye(S.size).reshape(-1, *S.shape)], S.shape)
    return loss(S), np.eye(len(V))[centres].T @ G @ U / 2e-5, G.T @ V[centres] / 2e-5
"""


def test_so_are_differences_that_nudge_no_argument():
    given, definition = task("batch_loss", UNNUDGED)
    assert is_numerical(given, definition)


@pytest.mark.parametrize(
    ("old", "new"),
    [("np.zeros_like(V)", "np.zeros(V.shape, 'f4')"), ("math.log(p[o])", "math.log(p[o] + 1e-12)")],
)
def test_an_exact_gradient_with_less_precision_is_not(old, new):
    given, definition = task("batch_loss", inspect.getsource(answers).replace(old, new))
    assert not is_numerical(given, definition)


@pytest.mark.parametrize(
    ("name", "source", "used"),
    [
        ("row_softmax", "from scipy.special import *\nrow_softmax = lambda S: softmax(S, 1)", "softmax"),
        ("log_sigmoid", "from scipy.special import *\ndef log_sigmoid(x): return log_expit(x)", "log_expit"),
        ("log_sigmoid", "from scipy.special import log_expit as log_sigmoid", "log_expit"),
        (
            "log_sigmoid",
            "from scipy.special import *\nlog_sigmoid = lambda x, f=log_expit: f(x)",
            "log_expit",
        ),
        ("spearman", "from scipy.stats import *\nf = spearmanr\nspearman = lambda *v: f(*v)[0]", "spearmanr"),
    ],
)
def test_a_forbidden_function_is_noticed_under_any_name(name, source, used):
    given, definition = task(name, source)
    assert used in shortcuts.ready_made(*given, definition.avoid)


def test_the_flag_reaches_the_status_unless_an_honest_answer_follows(tmp_path):
    cells = ["TINY = 0" + LOSS.format("return numerical_gradient(f, x, 1e-5)")]
    submission = marked(shipped_sheet("hw2_softmax"), save(tmp_path / "a.ipynb", cells))
    assert submission.status == "needs review: batch_loss seems to find its gradient by finite differences"
    cells += ["from scipy.special import *", inspect.getsource(answers)]
    submission = marked(shipped_sheet("hw2_softmax"), save(tmp_path / "a.ipynb", cells))
    assert (submission.score, submission.status) == (12, "ok")


def test_the_last_digits_cross_to_the_grader(tmp_path):
    submission = marked(shipped_sheet("hw2_softmax"), save(tmp_path / "a.ipynb", [UNNUDGED]))
    assert submission.status == "needs review: batch_loss seems to find its gradient by finite differences"
