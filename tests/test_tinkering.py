"""Nothing that a student does to a returned object corrupts a model, or reaches a kernel unchecked."""

import copy
import json
import pickle
import random
from operator import methodcaller

import numpy as np
import pytest

import lecturelib as ll
from lecturetools.data.trained import cache_name

CHANGES = {name: methodcaller(name) for name in ("sort", "pop", "reverse", "clear")} | {
    "shuffle": random.Random(0).shuffle,
    "NumPy's shuffle": np.random.default_rng(0).shuffle,
    "insert": lambda words: words.insert(0, "<pad>"),
    "+=": lambda words: words.__iadd__(["<unk>"]),
    "del": lambda words: words.__delitem__(slice(3)),
}


@pytest.fixture
def corpus():
    return ll.Corpus.from_sentences([["z", "z", "z", "y", "y", "a", "b", "c"]] * 9)


@pytest.mark.parametrize("change", CHANGES)
def test_changing_a_list_of_words_changes_only_that_list(change, corpus):
    vectors = ll.train_cbow(corpus, subsample=0)
    before, neighbours = list(vectors.words), vectors.most_similar("z")
    for owner in (corpus.vocabulary, vectors):
        mine = owner.words
        CHANGES[change](mine)
        assert mine != before == owner.words
    assert vectors.most_similar("z") == neighbours
    assert ll.train_cbow(corpus, subsample=0).most_similar("z") == neighbours


def test_words_are_still_a_list_and_cost_nothing_to_ask_for(corpus):
    words = corpus.vocabulary.words
    assert isinstance(words, list) and words is corpus.vocabulary.words
    assert words[:2] + ["x"] == ["z", "y", "x"] and json.loads(json.dumps(words)) == words
    for twin in (copy.deepcopy(corpus), pickle.loads(pickle.dumps(corpus))):
        assert twin.vocabulary.words == words


@pytest.mark.parametrize(
    "spoil",
    [
        lambda corpus: setattr(corpus, "ids", corpus.ids + 1),
        lambda corpus: setattr(corpus, "ids", corpus.ids - 1),
        lambda corpus: setattr(corpus, "ids", corpus.ids[:5]),
        lambda corpus: setattr(corpus, "ids", corpus.ids.tolist()),
        lambda corpus: setattr(corpus, "offsets", corpus.offsets[[0, 2, 1, -1]]),
        lambda corpus: setattr(corpus.vocabulary, "counts", np.ones(99)),
        lambda corpus: setattr(corpus.vocabulary, "counts", corpus.vocabulary.counts * np.nan),
    ],
)
@pytest.mark.parametrize("name", ["train_skipgram", "train_fasttext", "train_glove", "train_svd"])
def test_a_corpus_whose_parts_were_replaced_is_refused(name, spoil, corpus):
    spoil(corpus)
    with pytest.raises(ValueError, match="no longer fit together"):
        getattr(ll, name)(corpus, dim=2)


def test_neighbours_follow_a_matrix_that_was_replaced_or_unlocked():
    vectors = ll.WordVectors("a b c".split(), [[1, 0], [1, 0.1], [0, 1]])
    assert vectors.most_similar("a", k=1)[0][0] == "b"
    vectors.matrix = vectors.matrix[[0, 2, 1]]
    assert vectors.most_similar("a", k=1)[0][0] == "c"
    vectors.matrix.flags.writeable = True
    vectors.matrix[1] = [1, 0]
    assert vectors.most_similar("a", k=1)[0][0] == "b"
    with pytest.raises(ValueError, match="each of the 3 words"):
        vectors.matrix = np.eye(2)


def test_a_read_only_view_of_the_students_array_is_copied():
    mine = np.eye(2, dtype=np.float32)
    vectors = ll.WordVectors(["a", "b"], np.broadcast_to(mine, (2, 2)))
    mine[:] = 0
    assert vectors.matrix.any()


@pytest.mark.parametrize(
    ("method", "one", "other"),
    [
        ("skipgram", {"seed": np.int64(0)}, {}),
        ("skipgram", {"subsample": 0}, {"subsample": 0.0}),
        ("glove", {"alpha": np.float32(0.75)}, {}),
        ("svd", {"ramp": 1, "weighting": np.str_("ppmi"), "power": 1}, {"power": 1.0}),
    ],
)
def test_two_spellings_of_a_setting_share_a_model(method, one, other):
    assert cache_name(method, **one) == cache_name(method, **other) != cache_name(method, seed=1, **other)


def test_warnings_point_at_the_callers_line(tmp_path):
    (tmp_path / "a.txt").write_text("a b c", encoding="utf-8")
    (tmp_path / "a.vec").write_text("a 1 2\na 3 4\nb 5 6\n", encoding="utf-8")
    with pytest.warns(UserWarning) as caught:
        ll.train_cbow(ll.Corpus.from_file(tmp_path / "a.txt", min_count=1))
        ll.WordVectors.load(tmp_path / "a.vec")
    assert [warning.filename for warning in caught] == [__file__] * 3
