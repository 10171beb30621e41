from pathlib import Path

import numpy as np
import pytest

import lecturelib as ll
from lecturelib import demos
from tests.lessons.notebook import LESSONS, cells_of, execute, like_a_kernel
from tests.lessons.standard import TestLesson  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*gives only", "ignore:Left out", "ignore:Subsampling")
[PATH] = [path for path in LESSONS if path.name.startswith("13")]
ENGLISH, CHINESE = "red green cat dog sees likes", "我们 学生 喜欢 音乐 朋友 电影"


def write_text(name, words, space=" ", seed=0):
    lines = [space.join(row) for row in np.random.default_rng(seed).choice(words.split(), (400, 6))]
    Path(name).write_text("\n".join(lines), encoding="utf-8")


def run_all(my_text):
    """The lesson with the two changes that it invites. Returns its variables, and all that it printed."""
    variables, printed = {}, ""
    with like_a_kernel():
        for cell in cells_of(PATH):
            if cell.cell_type == "code":
                source = cell.source.replace("MY_TEXT = None", f"MY_TEXT = {my_text!r}")
                source = source.replace('Path(scratch.name, "saved")', 'Path("my_vectors")')
                printed += execute(source, variables)[0]
    variables["scratch"].cleanup()
    return variables, printed


def test_the_lesson_runs_on_a_small_chinese_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text("我的.txt", CHINESE, space="")
    assert set(CHINESE.split()) <= set(run_all("我的.txt")[0]["words"])


def test_saved_vectors_are_neither_overwritten_nor_read_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text("mine.txt", ENGLISH)
    assert run_all(".")[1].count("reads back the same: True") == 3
    saved = {path: path.read_bytes() for path in Path("my_vectors").iterdir()}

    write_text("mine.txt", ENGLISH, seed=1)
    variables, printed = run_all(".")
    assert set(variables["words"]) == set(ENGLISH.split()) and len(variables["corpus"]) == 2400
    assert "NOT SAVED: my_vectors holds other vectors" in printed
    assert saved == {path: path.read_bytes() for path in Path("my_vectors").iterdir()}


@pytest.mark.parametrize(
    ("my_text", "said"),
    [
        ("novle.txt", "no 'novle.txt' in the folder {}."),
        ("", "MY_TEXT is empty"),
        (" ", "MY_TEXT is empty"),
        ("Thesis.DOCX", "save it as plain text"),
    ],
)
def test_a_path_that_cannot_be_read_is_explained(tmp_path, monkeypatch, my_text, said):
    monkeypatch.chdir(tmp_path)
    Path("Thesis.DOCX").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises((ValueError, FileNotFoundError)) as caught:
        run_all(my_text)
    assert said.format(tmp_path.resolve()) in str(caught.value)


def test_the_gensim_snippet(lesson, tmp_path):
    models = pytest.importorskip("gensim.models")
    lesson.vectors.save(tmp_path / "vectors.bin")
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / "vectors.bin", binary=True)
    word = lesson.words[300]
    assert dict(theirs.most_similar(word)) == pytest.approx(
        dict(lesson.vectors.most_similar(word, k=10)), abs=1e-5
    )


def test_the_demo_needs_two_models_of_its_corpus(two_topics):
    with pytest.raises(ValueError, match="two models"):
        demos.seed_stability(two_topics, [ll.WordVectors(["a"], [[1]])] * 2)


def test_my_text_is_read_in_the_cell_that_sets_it(run, tmp_path):
    write_text(path := tmp_path / "mine.txt", ENGLISH)
    edited, printed = run.tinkered(
        ("= None\n", f"= {str(path)!r}\n"), first="MY_TEXT = None", last="MY_TEXT = None"
    )
    assert set(edited.words) == set(ENGLISH.split()) and "mine.txt" in printed
