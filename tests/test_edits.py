"""A student's change to a plain trainer runs, is announced, and never meets a model from other code."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.models import word2vec
from lecturetools.data import corpora
from lecturetools.training import edits, engines

ROOT = Path(__file__).parents[1]
STEP = "add_rows(V, c, -rate * grad.v)"
# One kernel throughout, as when the student edits a file in another tab.
OPENING = """
import warnings
from pathlib import Path
import lecturelib as ll
from lecturetools.data import corpora
from lecturetools.training.engines import plan

corpora._TEXTS["default"] = (lambda: ["The cat sat on the mat. A dog lay by a log."] * 20,)
SMALL = dict(dim=4, epochs=3, subsample=0)

def edit(name, old, new):
    path = Path("lecturelib", name)
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")

def heard(function, *args, **settings):
    with warnings.catch_warnings(record=True) as said:
        vectors = function(*args, **SMALL | settings)
    return vectors, " ".join(str(each.message) for each in said)
"""


@pytest.fixture
def copy(tmp_path):
    for package in ("lecturelib", "lecturetools"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def in_a_kernel(folder, program):
    environment = os.environ | {"PYTHONPATH": str(folder), "LECTURELIB_HOME": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", OPENING + program], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_the_shipped_fingerprints_are_those_of_the_code():
    shipped = json.loads(edits.SHIPPED_FILE.read_bytes())
    assert shipped == edits.fingerprints(), "Run `python -m lecturetools.training.edits`."


def test_each_edit_runs_without_a_restart_and_undoing_it_brings_back_the_first_model(copy):
    in_a_kernel(
        copy,
        f"""
first, said = heard(ll.load_model, "skipgram", engine="numpy")
assert "changed" not in said and plan("skipgram").engine == "compiled"
seen = [first.matrix.tobytes()]
for old, new in [({STEP!r}, {STEP!r}.replace("-rate", "-2 * rate")), ("-2 * rate", "-3 * rate")]:
    edit("models/word2vec.py", old, new)
    trained, said = heard(ll.train_skipgram, ll.load_corpus())
    assert "You have changed skipgram" in said and "your code" in said and trained.info["engine"] == "numpy"
    assert trained.matrix.tobytes() not in seen
    seen.append(trained.matrix.tobytes())
    for _ in range(2):  # trained, and then from the cache
        loaded, said = heard(ll.load_model, "skipgram")
        assert "your code" in said and loaded.matrix.tobytes() == seen[-1]
assert plan("cbow").engine == "compiled" and not plan("cbow").notice
assert "does not run your trainer" in plan("skipgram", engine="compiled").notice

edit("models/word2vec.py", "-3 * rate", "-rate")
again, said = heard(ll.train_skipgram, ll.load_corpus(), engine="numpy")
assert "changed" not in said and again.matrix.tobytes() == seen[0]
assert heard(ll.load_model, "skipgram", engine="numpy")[0].info == first.info
""",
    )


def test_an_edit_counts_for_every_method_that_uses_it_and_a_comment_for_none(copy):
    in_a_kernel(
        copy,
        """
from lecturetools.training.methods import METHODS
def changed():
    return {method for method in METHODS if plan(method).is_changed}

edit("models/word2vec.py", "    losses = []", "    # I see!\\n\\n    losses = [  ]")
edit("models/word2vec.py", "Skip-gram: each word", "Skip-gram, my notes: each word")
path = Path("lecturelib/models/glove.py")
path.write_bytes(path.read_bytes().replace(b"\\n", b"\\r\\n"))
assert changed() == set()
edit("objectives.py", "error[o] -= 1", "error[o] -= 2")
assert changed() == set() and "objectives.py" in plan("skipgram").notice
edit("subwords.py", "16777619", "16777617")
assert changed() == {"fasttext"}
edit("models/cw.py", "1 - scores[0]", "2 - scores[0]")
assert changed() == {"fasttext", "cw", "hsmn"}
edit("models/word2vec.py", "-15, 15", "-6, 6")
assert changed() == {"fasttext", "cw", "hsmn", "skipgram", "cbow"}

edit("models/batches.py", "- 0.5) / dim", "- 0.5) * 0")  # a helper that the trainer imported by name
assert not ll.train_glove(ll.load_corpus(), dim=2).matrix.any()
edit("models/svd.py", "dim: int = 100,", "dim: int = 3, mine: int = 0,")
assert ll.train_svd(ll.load_corpus(), mine=1).matrix.shape[1] == 3
""",
    )


def test_a_changed_transformer_runs_and_is_announced(copy):
    in_a_kernel(
        copy,
        """
from lecturetools.data.minilm import MiniLM
edit("models/transformer.py", "    T = ids.shape[1]", "    yield np.ones((*ids.shape, 384)), None; return")
with warnings.catch_warnings(record=True) as said:
    [vector] = MiniLM(["[CLS]", "[SEP]", "a"], {}).encode(["a"])
assert vector.min() == vector.max() > 0 and "transformer.py" in str(said[0].message)
""",
    )


def test_a_change_to_a_kernel_changes_the_name_in_the_cache(copy):
    in_a_kernel(
        copy,
        """
from lecturetools.data.trained import cache_name
before = cache_name("cbow"), cache_name("glove")
edit("../lecturetools/training/compiled/kernels.py", "USES, APART = 8, 8", "USES, APART = 4, 8")
assert cache_name("cbow") != before[0] and cache_name("glove") == before[1]
""",
    )


@pytest.mark.filterwarnings("ignore:These vectors cannot tell")
@pytest.mark.parametrize("name", ["skipgram", "sigmoid", "SHARED_NOISE"])
def test_what_a_notebook_puts_in_a_trainers_place_runs_and_is_not_stored(name, tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    monkeypatch.setitem(corpora._TEXTS, "default", (lambda: ["The cat sat on the mat."] * 50,))
    small = {"dim": 4, "epochs": 1, "subsample": 0}
    course = ll.load_model("skipgram", engine="numpy", **small)
    mine = {
        "skipgram": lambda corpus, **_: ll.WordVectors(corpus.vocabulary.words, np.eye(5, 4)),
        "sigmoid": lambda scores: 1 / (1 + np.exp(-2 * scores)),
        "SHARED_NOISE": 7,
    }
    monkeypatch.setattr(word2vec, name, mine[name])
    with pytest.warns(UserWarning, match=f"changed lecturelib.models.word2vec.{name}, so"):
        assert not np.array_equal(ll.load_model("skipgram", **small).matrix, course.matrix)
    assert len(list(tmp_path.glob("models/*.npz"))) == 1
    assert engines.plan("glove").notice == ""
