"""The readable trainers specify the compiled ones: the same steps, and the same quality."""

import os
import subprocess
import sys

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.models import fasttext, glove, training, word2vec
from lecturetools.training.compiled import glove as fast_glove
from lecturetools.training.compiled import kernels, trainers
from lecturetools.training.methods import default_settings, trainer

CASES = {
    "skipgram": ("skipgram", {}),
    "hierarchical": ("skipgram", {"loss": "hierarchical"}),
    "many negatives": ("skipgram", {"negatives": 8}),
    "no negatives": ("skipgram", {"negatives": 0}),
    "cbow": ("cbow", {}),
    "cbow hierarchical": ("cbow", {"loss": "hierarchical"}),
    "fasttext": ("fasttext", {"buckets": 50}),
    "fasttext, many negatives": ("fasttext", {"buckets": 50, "negatives": 7}),
}


@pytest.fixture(scope="module")
def skewed():
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, 61) ** 1.3
    words = [f"w{n}" for n in range(60)]
    return ll.Corpus.from_sentences(rng.choice(words, (30, 9), p=shares / shares.sum()).tolist())


def readably(monkeypatch, method, corpus, **settings):
    monkeypatch.setattr(trainers, "TWINS", {})
    return trainer(method)(corpus, **settings)


def assert_same_run(fast, readable):
    assert fast.info["loss"] == pytest.approx(readable.info["loss"], rel=1e-4)
    for part in ("matrix", "context", "subwords", "biases"):
        if (expected := getattr(readable, part)) is not None:
            assert np.linalg.norm(getattr(fast, part) - expected) < 1e-4 * np.linalg.norm(expected)


@pytest.mark.parametrize("case", CASES)
def test_given_the_same_draws_a_whole_run_is_the_same(case, skewed, monkeypatch):
    method, settings = CASES[case]
    settings = settings | {"epochs": 2, "subsample": 0.05}
    epochs, draws = ([], []), []
    kernel = getattr(kernels, f"{method}_steps")

    def recorded(V, U, stream, windows, noise, *rest):
        for w, (first, middle, last) in enumerate(windows):
            places = [t for t in range(first, last + 1) if t != middle]
            rate = rest[-1]
            epochs[rate <= default_settings(method)["learning_rate"] / 2].append(
                (stream[middle], stream[places], rate)
            )
            if len(noise):
                draws.extend(noise[places if method == "fasttext" else [kernels.draw_of.py_func(w)]])
        return kernel(V, U, stream, windows, noise, *rest)

    monkeypatch.setattr(kernels, f"{method}_steps", recorded)
    fast = trainer(method)(skewed, **settings)
    assert min(map(len, epochs)) > 100

    module = fasttext if method == "fasttext" else word2vec
    monkeypatch.setattr(module, "slide_window", lambda corpus, epoch, *_: epochs[epoch])
    monkeypatch.setattr(module, "noise_source", lambda *_: iter(draws).__next__)
    assert_same_run(fast, readably(monkeypatch, method, skewed, **settings))


def test_given_the_same_order_of_cells_a_whole_run_of_glove_is_the_same(skewed, monkeypatch):
    kernel, visited = fast_glove.glove_steps, []
    monkeypatch.setattr(fast_glove, "glove_steps", lambda *args: visited.extend(args[2]) or kernel(*args))
    fast = ll.train_glove(skewed, epochs=2, x_max=5)
    word = np.argsort(np.arange(len(fast)) % fast_glove.GROUPS, kind="stable")

    def in_that_order(X, epoch, _):
        cells = [(word[cell["i"]], word[cell["j"]]) for cell in visited[epoch * X.nnz :][: X.nnz]]
        assert sorted(cells) == sorted(zip(*X.nonzero(), strict=True))
        return [(i, j, X[i, j]) for i, j in cells]

    monkeypatch.setattr(glove, "shuffled_cells", in_that_order)
    assert_same_run(fast, readably(monkeypatch, "glove", skewed, epochs=2, x_max=5))


@pytest.fixture(scope="module")
def ring():
    """Words on a circle, each sentence drawn from one arc; and pairs rated by how near they lie."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghijklmnop"), 5)) for _ in range(100)]
    places = (rng.integers(100, size=(500, 1)) + rng.normal(0, 6, (500, 8)).round().astype(int)) % 100
    pairs = [(words[i], words[(i + gap) % 100], -gap) for i in range(100) for gap in range(1, 25, 2)]
    return ll.Corpus.from_sentences(np.array(words)[places].tolist()), pairs


@pytest.mark.slow
@pytest.mark.parametrize("case", ["skipgram", "hierarchical", "cbow", "fasttext", "glove"])
def test_with_their_own_draws_both_reach_the_same_quality(case, ring, monkeypatch):
    corpus, pairs = ring
    method, settings = CASES.get(case, ("glove", {"x_max": 3}))
    settings = settings | {"epochs": 4} | ({} if case == "glove" else {"subsample": 0.003})
    settings |= {"buckets": 5000} if case == "fasttext" else {}
    fast = [trainer(method)(corpus, threads=threads, **settings) for threads in (1, 2)]
    readable = readably(monkeypatch, method, corpus, **settings)
    score = ll.evaluate(readable, pairs).score
    assert score > 0.8
    for vectors in fast:
        assert ll.evaluate(vectors, pairs).score == pytest.approx(score, abs=0.04)
        assert vectors.info["loss"][-1] == pytest.approx(readable.info["loss"][-1], rel=0.06)


@pytest.mark.parametrize("method", ["skipgram", "cbow", "fasttext", "glove"])
@pytest.mark.filterwarnings("error")
def test_a_readable_trainer_names_a_rate_that_diverges(method, skewed, monkeypatch):
    settings = {"learning_rate": 50, "epochs": 2} | ({} if method == "glove" else {"subsample": 0})
    with pytest.raises(ValueError, match="diverged.*Lower learning_rate"):
        readably(monkeypatch, method, skewed, dim=20, **settings)


PROGRAM = """
import lecturelib as ll
corpus = ll.Corpus.from_sentences([["a", "b", "c"]] * 9)
for train in (ll.train_skipgram, ll.train_cbow, ll.train_fasttext):
    print(train(corpus, dim=4, epochs=2, subsample=0))
print(ll.train_glove(corpus, dim=4))
"""


@pytest.mark.parametrize(
    ("before", "environment"),
    [("", {"NUMBA_DISABLE_JIT": "1"}), ("import sys; sys.modules['numba'] = None", {})],
    ids=["turned off", "cannot be imported"],
)
def test_without_numba_every_trainer_works_and_one_warning_points_at_the_caller(before, environment):
    command = [sys.executable, "-W", "always", "-c", before + PROGRAM]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)
    assert done.stdout.count("WordVectors(3 words, 4 dimensions)") == 4
    assert done.stderr.count("Warning") == 1
    assert done.stderr.startswith("<string>:5: UserWarning") and "slower" in done.stderr


def test_a_kernel_that_does_not_compile_gives_way_to_the_readable_trainer(two_topics, monkeypatch):
    from numba import njit

    monkeypatch.setattr(training, "_warned_of_slowness", False)
    monkeypatch.setattr(kernels, "cbow_steps", njit(lambda *args: object()))
    with pytest.warns(UserWarning, match="readable"):
        assert len(ll.train_cbow(two_topics, epochs=1, subsample=0).info["loss"]) == 1


@pytest.mark.slow
def test_an_emptied_index_in_numbas_cache_is_compiled_again(tmp_path):
    program = "import lecturelib as ll; ll.train_glove(ll.Corpus.from_sentences([['a', 'b']]), dim=2)"
    for _ in range(2):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        subprocess.run([sys.executable, "-W", "error", "-c", program], env=environment, check=True)
        [index] = [path for path in tmp_path.rglob("*glove_steps*.nbi") if path.stat().st_size]
        index.write_bytes(b"")
