"""A student's own vectors, corpus and texts go wherever the course's do."""

import csv
import json

import numpy as np
import pytest
from matplotlib import pyplot as plt
from sklearn.linear_model import LogisticRegression

import lecturelib as ll
from lecturelib import demos
from lecturetools.cli import main
from lecturetools.training import engines
from tests.lessons.notebook import like_a_kernel
from tests.test_demos import texts

TOY = ll.WordVectors(["the", "cat", "dog", "pear"], [[1, 1], [4, 0], [3, 1], [0, 2]])


def test_embed_averages_the_known_words():
    rows = TOY.embed(text for text in ["The CAT, the zzz!", "", ["dog", "pear"]])
    assert rows.dtype == np.float32 and np.allclose(rows, [[2, 2 / 3], [0, 0], [1.5, 1.5]])
    assert TOY.embed([]).shape == (0, 2)
    classifier = LogisticRegression().fit(TOY.embed(["the cat", "the pear"]), ["animal", "fruit"])
    assert classifier.predict(TOY.embed(["a dog"])).tolist() == ["animal"]
    with pytest.raises(TypeError, match="list of texts"):
        TOY.embed("one text")


def test_embed_weights_by_rarity():
    corpus = ll.Corpus.from_sentences([["the"] * 999, ["cat"]])  # the weights are 0.001 and 0.5
    assert np.allclose(TOY.embed(["the cat"], weight_by=corpus), [[2.001 / 0.501, 0.001 / 0.501]])
    assert np.allclose(TOY.embed(["cat pear"], weight_by=corpus), [[2 / 1.5, 2 / 1.5]])  # pear is unseen


@pytest.mark.parametrize(
    "query",
    [{"positive": ["w1", "w2"], "negative": ["w3"]}, {"negative": "w4"}, {"positive": np.arange(5.0)}],
)
def test_positive_and_negative_agree_with_gensim(query):
    gensim = pytest.importorskip("gensim")
    ours = ll.WordVectors([f"w{n}" for n in range(30)], np.random.default_rng(0).normal(size=(30, 5)))
    (theirs := gensim.models.KeyedVectors(5)).add_vectors(ours.words, ours.matrix)
    assert dict(ours.most_similar(**query, k=4)) == pytest.approx(dict(theirs.most_similar(**query, topn=4)))


def test_load_model_knows_an_own_corpus_by_its_content(two_topics, tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    runs, train = [], engines.train
    monkeypatch.setattr(engines, "train", lambda *arguments: runs.append(1) or train(*arguments))
    sentences = list(two_topics.sentences())
    for text in (sentences, sentences, sentences[:-1]):
        vectors = ll.load_model("svd", corpus=ll.Corpus.from_sentences(text), dim=2)
    assert len(runs) == 2 and vectors.similarity("cat", "dog") > vectors.similarity("cat", "pear")
    assert not (tmp_path / "models").exists()  # that folder goes into data packs
    with pytest.raises(TypeError, match="Expected a Corpus"):
        ll.load_model("svd", corpus=sentences)


@pytest.mark.slow
def test_the_scoreboard_prints_draws_and_saves(tmp_path):
    course = ll.load_model("skipgram")
    mine = ll.WordVectors(course.words[:5000], course.matrix[:5000, :10])
    board = ll.compare({"=mine": mine, "skip-gram": mine}, benchmarks=["men"], baselines=["skip-gram"])
    result = ll.evaluate(mine, "men")
    assert board.scores["men"]["skip-gram (course)"].covered == result.covered
    assert f"{result.score:.2f} ({result.interval[0]:.2f} to" in repr(board).splitlines()[1]
    board.save(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["model"], float(first["score"])) == ("'=mine", result.score)
    with like_a_kernel():
        board.plot()
        assert [x.get_text() for x in plt.gca().get_yticklabels()] == list(board.scores["men"])
        plt.close()
    with pytest.raises(TypeError, match="Give a dict"):
        ll.compare(mine)


def test_evaluate_takes_several_files(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TOY.save("a.npz")
    ll.WordVectors(TOY.words, [[1, 0], [4, 0], [0, 1], [2, 1]]).save("b.npz")
    (tmp_path / "p.csv").write_text("cat,dog,9\ndog,pear,5\ncat,pear,1\n", encoding="utf-8")
    assert main(["evaluate", "a.npz", "b.npz", "--pairs", "p.csv"]) == 0
    assert "b.npz minus a.npz: difference -2.000" in capsys.readouterr().out
    assert main(["evaluate", "a.npz", "b.npz", "--pairs", "p.csv", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert [scores[name]["p"]["score"] for name in ("a.npz", "b.npz")] == [1, -1]


def test_the_search_demo_takes_own_documents_and_vectors():
    documents = ["A pear.", "The dog barked."]
    rows = TOY.embed(documents)
    demo = demos.search({"mine": lambda query: rows @ TOY.embed([query])[0]}, documents=documents)
    demo.controls["query"].value = "cat"
    assert [text.get_text() for text in texts(demo)] == [
        "mine",
        "The dog barked.",
        "8.00   no word in common",
        "In no document: cat",
    ]
