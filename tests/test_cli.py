import json
import subprocess
import sys

import pytest

import lecturelib as ll
from lecturetools.cli import main


@pytest.fixture(autouse=True)
def folder(two_topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    two_topics.save("我的 text.txt")
    return tmp_path


@pytest.mark.parametrize(
    "method",
    ["skipgram", "cbow --loss hierarchical", "fasttext", "glove --threads 2", "svd --weighting coals"],
)
def test_train_saves_what_was_asked_for(method):
    assert main(["train", *method.split(), "--corpus", "我的 text.txt", "--dim", "5", "--out", "v.npz"]) == 0
    vectors = ll.WordVectors.load("v.npz")
    assert vectors.matrix.shape == (12, 5)
    name, *flag = method.split()
    assert vectors.info["method"] == name
    assert not flag or str(vectors.info["settings"][flag[0][2:]]) == flag[1]


def test_evaluate_names_files_by_their_stems(folder, capsys):
    ll.WordVectors(["a", "b", "c", "d"], [[1, 0], [1, 0.1], [1, 1], [0, 1]]).save("v.txt")
    (folder / "mine.csv").write_text("a,b,9\na,c,5\na,d,1\na,zz,3\n", encoding="utf-8")
    (folder / "unknown.txt").write_text("w x y z\n", encoding="utf-8")
    assert main("evaluate v.txt --pairs mine.csv --analogies unknown.txt --json".split()) == 0
    assert json.loads(capsys.readouterr().out) == {
        "mine": {"metric": "spearman", "score": pytest.approx(1), "covered": 3, "total": 4},
        "unknown": {"metric": "accuracy", "score": None, "covered": 0, "total": 1},
    }
    assert main("evaluate v.txt --json".split()) == 0
    assert list(json.loads(capsys.readouterr().out)) == "wordsim353 simlex999 men rg65 rw google msr".split()
    assert main("evaluate v.txt --pairs mine.csv --pairs mine.csv".split()) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("skipgram --out v.txt --dim 0", "dim must be"),
        ("skipgram --out v.txt --min-count 9999", "Lower min_count"),
        ("skipgram --out v.txt --encoding klingon", "no text encoding"),
        ("skipgram --out v.txt --corpus missing.txt", "Cannot open missing.txt"),
        ("skipgram --out v.model", "Cannot tell the format"),
        ("skipgram --out nowhere/v.txt", "no folder"),
        ("glove --out v.txt --loss hierarchical", "glove has no --loss"),
        ("svd --out v.txt --weighting tfidf", "weighting must be one of"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(flags, message, folder, capsys):
    assert main(["train", "--corpus", "我的 text.txt", *flags.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert len(list(folder.iterdir())) == 1


def test_the_corpus_is_never_overwritten(capsys):
    assert main(["train", "cbow", "--corpus", "我的 text.txt", "--out", "我的 text.txt"]) == 1
    assert "would overwrite the corpus" in capsys.readouterr().err


def test_the_module_is_the_same_command():
    run = subprocess.run([sys.executable, "-m", "lecturelib", "train", "bert"], capture_output=True)
    assert run.returncode == 2 and len(run.stderr.splitlines()) == 1 and b"skipgram" in run.stderr


@pytest.mark.parametrize(
    ("out", "content", "message"),
    [
        ("texts/a.txt", "a b", "would be read as part of the corpus"),
        ("texts/vectors.txt", None, "would be read as part of the corpus"),
        ("essay.txt", "My essay", "is not a file of vectors"),
        ("counts.txt", "cat 3 4\ndog 5 6\n", "is not a file of vectors"),
        ("arrays.npz", "PK", "is not a file of vectors"),
        ("read-only.txt", "1 2\ncat 3 4\n", "is read-only"),
    ],
)
def test_train_stops_before_it_would_lose_a_file(out, content, message, folder, capsys, monkeypatch):
    monkeypatch.setattr(ll.Corpus, "from_file", pytest.fail)
    (folder / "texts").mkdir()
    if content:
        (folder / out).write_text(content, encoding="utf-8")
        (folder / out).chmod(0o444 if "read-only" in out else 0o644)
    assert main(["train", "cbow", "--corpus", "texts", "--out", out]) == 1
    assert message in capsys.readouterr().err
    assert (folder / out).read_text(encoding="utf-8") == content if content else not (folder / out).exists()


@pytest.mark.parametrize("out", ["v.vec", "v.npz", "v.bin.gz"])
def test_train_replaces_vectors_and_takes_a_pattern(out, folder):
    (folder / "我的 text.txt").rename("wiki_00")
    for dim in (3, 4):
        assert (
            main(f"train svd --corpus . --pattern wiki_* --join-lines --dim {dim} --out {out}".split()) == 0
        )
        assert ll.WordVectors.load(out).matrix.shape == (12, dim)
