"""The three builds: their checks, their notebooks, and grading them."""

import doctest
import json
import re
import shutil
import signal
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

from lecturelib.homework import Build
from lecturetools.classroom.checks.values import difference
from lecturetools.grading.master import Master
from tests.homework.conftest import NOTEBOOKS, grade, rows_of, text_of
from tests.lessons import conventions
from tests.lessons.notebook import Run, cells_of, like_a_kernel
from tests.lessons.standard import false_claims
from tests.test_notebooks import faults

pytestmark = pytest.mark.slow
BUILDS = ["word2vec", "glove", "transformer"]
each_build = pytest.mark.parametrize("name", BUILDS)


def master_of(name):
    return NOTEBOOKS / "solutions" / f"build_{name}.py"


def reference(name):
    return text_of(master_of(name)).partition("### BEGIN CHECK")[0]


@pytest.fixture(autouse=True)
def students_folder(tmp_path, monkeypatch):
    for path in (NOTEBOOKS / "build").glob("*.checks.json"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


def checked(name, source, stage, capsys):
    Path(f"my_{name}.py").write_text(source, encoding="utf-8")
    Build(name).check(stage)
    return " ".join(capsys.readouterr().out.split())


def edited(name, *changes):
    source = reference(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


# The bugs that only show in training. Each is planted where the earlier stages' checks cannot see it.
RATE = "rate_now = rate * (1 - done)"
START = "V, U = initialise(len(counts), dim, rng)"
SUMS = "sums_V, sums_U, sums_b, sums_c = (np.ones_like(parameter) for parameter in (V, U, b, c))"
TRAINING_BUGS = [
    ("word2vec", START, f"{START}; V *= 0", "both start at zero"),
    ("word2vec", RATE, "rate_now = rate", "rate never falls"),
    ("word2vec", RATE, "rate_now = rate * (1 - n / len(starts))", "starts again in each epoch"),
    ("word2vec", RATE, "rate_now = rate = rate * (1 - done)", "falls too fast"),
    ("word2vec", "update(V, c, grad_v, rate_now)", "V[c] -= rate_now * grad_v", "repeated rows are lost"),
    (
        "word2vec",
        "update(U, o, grad_real, rate_now)",
        "U[o] -= rate_now * grad_real",
        "repeated rows are lost",
    ),
    ("word2vec", RATE, f"{RATE} / len(c)", "divided by the size of the batch"),
    ("word2vec", "sentence_of[keep]", "0 * sentence_of[keep]", "cross the ends of sentences"),
    ("word2vec", "rng.permutation(len(centres))", "np.arange(len(centres))", "not shuffled"),
    ("word2vec", "keep = subsample(ids, counts, tau, rng)", "keep = ids >= 0", "not subsampled"),
    ("word2vec", "noises[n]", "noises[0]", "the same noise words"),
    ("word2vec", "noises[n]", "noises[n, :negatives]", "too few noise words"),
    ("word2vec", "U[noises[n]], neg", "V[noises[n]], neg", "Take them from U"),
    ("word2vec", "sentence_of[keep]", "sentence_of[: keep.sum()]", "together with ids"),
    ("word2vec", "counts, tau, rng)\n", "counts, tau, np.random.default_rng(0))\n", "never come back"),
    (
        "word2vec",
        "centres[order], contexts[order]",
        "centres[order], contexts",
        "two words of a pair together",
    ),
    ("glove", "np.ones_like(parameter)", "np.full_like(parameter, 1e-12)", "should start at 1"),
    ("glove", "adagrad(c, sums_c,", "adagrad(c, sums_b,", "its own sums"),
    ("glove", "x[cells], x_max", "np.log(x[cells]), x_max", "Pass batch_gradients the counts"),
    ("word2vec", "update(V, c, grad_v, rate_now)", "pass", "V never changes"),
    ("word2vec", "update(U, noises[n], grad_noise, rate_now)", "pass", "noise words"),
    ("word2vec", "update(V, c, grad_v", "update(V, c, -grad_v", "loss does not fall"),
    ("word2vec", "yield done, loss / len(c)", "yield done, loss", "divided by its number of pairs"),
    ("word2vec", "yield done,", "yield (n + 1) / len(starts),", "`done` should rise"),
    ("word2vec", "            yield done,", "        yield done,", "after every batch"),
    ("word2vec", "            yield done, loss / len(c), V, U", "    return V, U", "should be a generator"),
    ("glove", SUMS, f"V *= 0; U *= 0; {SUMS}", "both start at zero"),
    ("glove", "rng.permutation(len(x))", "np.arange(len(x))", "not shuffled"),
    ("glove", "order = rng", f"{SUMS}; order = rng", "start again in each epoch"),
    ("glove", "cells = order[", f"{SUMS}; cells = order[", "steps do not shrink"),
    ("glove", "adagrad(c, sums_c, j, grad_bias, rate)", "pass", "c never changes"),
    ("glove", "adagrad(U, sums_U, j,", "adagrad(U, sums_U, i,", "by its column"),
    ("glove", "adagrad(c, sums_c, j,", "adagrad(c, sums_c, i,", "by its column"),
    ("glove", "add_rows(parameter, rows, -rate", "parameter[rows] += (-rate", "updates are lost"),
]


@pytest.mark.parametrize(("name", "old", "new", "cause"), TRAINING_BUGS)
def test_a_bug_in_training_is_named(name, old, new, cause, capsys):
    assert cause in checked(name, edited(name, old, new), "train", capsys).partition("train: failed")[2]


STAGE_BUGS = [
    (
        "word2vec",
        "subsample",
        "rng.random(len(ids)) < chance[ids]",
        "(rng.random(len(f)) < chance)[ids]",
        "its own",
    ),
    ("word2vec", "subsample", "counts / counts.sum()", "counts", "should be its share"),
    ("word2vec", "make_pairs", "sentence_of[:-j] == sentence_of[j:]", "True", "cross the ends"),
    ("word2vec", "make_pairs", "rng.integers(1, window + 1,", "rng.integers(window, window + 1,", "always"),
    ("word2vec", "draw_noise", "counts**0.75", "counts**3 / 4", "as a cube"),
    ("word2vec", "initialise", "return V, U", "return 0 * V, U", "both start at zero"),
    ("word2vec", "initialise", "uniform(-0.5 / dim,", "uniform(0,", "not centred"),
    ("word2vec", "batch_gradients", "negatives / len(u_noise)", "1", "K / S"),
    ("word2vec", "batch_gradients", "softplus(-s_real)", "-np.log(sigmoid(s_real))", "logaddexp"),
    ("word2vec", "update", "add_rows(matrix, rows, -rate", "matrix[rows] += (-rate", "listed twice"),
    ("word2vec", "update", "add_rows(matrix,", "add_rows(matrix.copy(),", "did not change"),
    ("glove", "count_pairs", "(X + X.T)", "X", "symmetric"),
    ("glove", "initialise", "return V, U,", "return V, V,", "one array with two names"),
    ("glove", "batch_gradients", "2 * f * error", "f * error", "factor 2"),
    ("glove", "adagrad", "add_rows(sums, rows, gradients", "sums[rows] += (gradients", "listed twice"),
    ("transformer", "layer_norm", "1e-12", "1e-5", "not 1e-5"),
    (
        "transformer",
        "attention",
        "mask[:, None, :], scores, -np.inf",
        "mask[:, None, :], scores, 0",
        "-np.inf",
    ),
    ("transformer", "multi_head", '.weight"].T', '.weight"]', "not transposed"),
    ("transformer", "feed_forward", "erf(H / 2**0.5)", "erf(H)", "√2"),
    ("transformer", "block", "X + feed_forward(", "feed_forward(", "residual connection is missing"),
    ("transformer", "pool", "(X * mask[:, :, None])", "X", "padding is in the mean"),
]


@pytest.mark.parametrize(("name", "stage", "old", "new", "cause"), STAGE_BUGS)
def test_a_bug_in_a_stage_is_named(name, stage, old, new, cause, capsys):
    assert cause in checked(name, edited(name, old, new), stage, capsys).partition("Likely cause:")[2]


OTHER_DESIGNS = [
    ("word2vec", "return V, U\n", "return V, rng.normal(0, 0.1, U.shape)\n"),
    ("word2vec", "return V, U\n", "return U, V\n"),
    ("word2vec", "np.float32", "np.float64"),
    ("word2vec", RATE, "rate_now = max(rate * (1 - done), 1e-4)"),
    ("word2vec", "(n + 1) / len(starts)", "n / len(starts)"),
    ("word2vec", "range(0, len(centres), batch_size)", "range(0, len(centres) - batch_size, batch_size)"),
    *[("word2vec", "default_rng(seed)", f"default_rng(seed + {n})") for n in range(1, 6)],
    ("glove", "rng.uniform(-0.5 / dim, 0.5 / dim,", "rng.normal(0, 0.1,"),
    ("glove", "np.zeros(n_words, dtype=np.float32)", "rng.normal(0, 0.01, n_words)"),
    *[("glove", "default_rng(seed)", f"default_rng(seed + {n})") for n in range(1, 6)],
]


@pytest.mark.parametrize(("name", "old", "new"), OTHER_DESIGNS)
def test_another_right_design_passes(name, old, new, capsys):
    for stage in ("initialise", "train"):
        assert f"{stage}: passed" in checked(name, edited(name, old, new), stage, capsys)


@pytest.mark.parametrize("stage", ["subsample", "make_pairs", "draw_noise"])
def test_a_random_stage_passes_on_other_draws(stage, capsys):
    for skipped in range(1, 11):
        other_draws = f"right = {stage}\n{stage} = lambda *a: right(*a[:-1], a[-1].spawn({skipped})[-1])"
        assert f"{stage}: passed" in checked("word2vec", reference("word2vec") + other_draws, stage, capsys)


def test_each_check_reads_the_file_again_and_says_what_is_missing(capsys):
    build, path = Build("glove"), Path("my_glove.py")
    for source, said in [
        (None, "There is no my_glove.py yet."),
        ("", "weight is not in my_glove.py yet."),
        ("def weight(:", "cannot be loaded. It raised SyntaxError"),
        ("def weight(x, *_):\n    return y", "NameError: name 'y' is not defined, at `return y`"),
        (reference("glove"), "weight: passed\nRight on both inputs.\nThis cell will run after count_pairs"),
    ]:
        if source is not None:
            path.write_text(source, encoding="utf-8")
        assert build.check("weight") is None and said in capsys.readouterr().out
    assert build.check("count_pairs") and build.check("weight").weight(1, 1, 1) == 1


def test_an_interrupted_run_keeps_its_result_and_continues(capsys):
    def counting(interrupts):
        for n in range(1, 101):
            for _ in range(interrupts * (n == 40)):
                signal.raise_signal(signal.SIGINT)
            yield n / 100, 1 / n, n

    build, usual = Build("glove"), signal.getsignal(signal.SIGINT)
    assert build.run(counting, 1).result == [40]
    assert re.search(
        r"(?s)The whole run will take about.* 30% after .* loss 0.0397.*Paused at 40%",
        capsys.readouterr().out,
    )
    run = build.run(counting, 1)
    assert run.result == [100] and len(run.losses) == 100 and signal.getsignal(signal.SIGINT) is usual
    assert build.run(counting, 2).result == [39] and "result so far is kept" in capsys.readouterr().out


@each_build
def test_the_worked_examples_are_right(name):
    exec(reference(name), names := {"rng": np.random.default_rng(0)})
    prose = "\n".join(cell.source for cell in cells_of(NOTEBOOKS / "build" / f"{name}.ipynb"))
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", prose, re.DOTALL))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, names, name, name, 0))
    assert result.attempted >= 5 and not result.failed


@cache
def master(name):
    return Master(master_of(name))


@each_build
def test_the_check_file_is_in_step_and_nothing_handed_out_has_a_solution(name):
    [(file, text)] = master(name).handout().items()
    advice = "Run: lecturelib homework build notebooks/solutions/build_*.py --out notebooks/build"
    assert not difference(json.loads(text), json.loads(text_of(Path(file))), 1e-3, 1e-5), advice
    handed_out = text + "\n".join(cell.source for cell in cells_of(NOTEBOOKS / "build" / f"{name}.ipynb"))
    lines = [line.strip() for line in reference(name).splitlines() if line.startswith("    ") and "=" in line]
    assert [line for line in lines if len(line) > 40 and line[-1] != "(" and line in handed_out] == []


@each_build
def test_it_is_stored_clean_with_its_figures_bound(name):
    path = NOTEBOOKS / "build" / f"{name}.ipynb"
    assert [*faults(nbformat.read(path, 4)), *conventions.figures_are_bound(cells_of(path))] == []


@each_build
def test_with_no_file_the_notebook_runs_to_its_end(name):
    with like_a_kernel():
        printed = [
            cell["its printing"] for cell in Run(NOTEBOOKS / "build" / f"{name}.ipynb", 0).results.values()
        ]
    assert any(f"There is no my_{name}.py yet" in text for text in printed)
    assert not any(": passed" in text for text in printed)


@each_build
def test_the_reference_reaches_the_goal_and_the_prose_is_true(name, seed):
    Path(f"my_{name}.py").write_text(reference(name), encoding="utf-8")
    with like_a_kernel():
        run = Run(NOTEBOOKS / "build" / f"{name}.ipynb", seed)
        assert list(false_claims(run)) == []
    goals = {
        "word2vec": "board.scores['men']['my word2vec'].score >= 0.65",
        "glove": "abs((men['V + U'] - men[\"the library's\"]).score) <= 0.03",
        "transformer": "largest_gap <= 1e-4",
    }
    assert eval(goals[name], run.variables)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"), [TRAINING_BUGS[1], STAGE_BUGS[-1][:1] + STAGE_BUGS[-1][2:]]
)
def test_a_class_is_graded_from_its_files(name, old, new, cause, tmp_path):
    files = {
        "ann_1_50_mine.py": reference(name) + "\nif __name__ == '__main__':\n    while True: pass",
        "bo_2_51_mine.py": edited(name, old, new),
        "bo_2_52_notebook.ipynb": "",
        "cy_3_53_mine.pdf": "",
    }
    (tmp_path / "class").mkdir()
    for file, text in files.items():
        (tmp_path / "class" / file).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert grade(master_of(name), tmp_path / "class", "--out", tmp_path / "out") == 0
    ann, bo, cy = rows_of(tmp_path / "out" / "grades.csv").values()
    assert (ann["score"], ann["status"], bo["status"]) == (ann["max_score"], "ok", "ok")
    assert 0 < float(bo["score"]) < float(ann["score"]) and "not a Python file" in cy["status"]
    assert cause in text_of(tmp_path / "out" / "feedback" / "bo_2.html")
    assert cause in text_of(tmp_path / "out" / "summary.html")
