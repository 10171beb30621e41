import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecturelib as ll
from lecturelib.subwords import buckets_of, ngram_hash, ngrams
from lecturetools.training.compiled.ngrams import parts_of


def test_ngrams():
    assert ngrams("where")[:5] == ["<wh", "whe", "her", "ere", "re>"]
    assert len(ngrams("where")) == 14
    assert ngrams("词") == ["<词>"]
    assert ngrams("") == []


def test_fasttexts_own_hashes():
    assert [ngram_hash("<wh"), ngram_hash("词")] == [1048167652, 3605916927]


@given(st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=12))
def test_buckets_equal_gensims(word):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    assert sorted(buckets_of(word, 200_000)) == sorted(fasttext.ft_ngram_hashes(word, 3, 6, 200_000))


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=12), min_size=1, max_size=4))
def test_the_trainer_hashes_as_lookup_does(words):
    offsets, parts = parts_of(words, 1000)
    expected = [[1000 + w, *buckets_of(word, 1000)] for w, word in enumerate(words)]
    assert [rows.tolist() for rows in np.split(parts, offsets[1:-1])] == expected


@pytest.fixture(scope="module")
def vectors(two_topics):
    return ll.train_fasttext(two_topics, subsample=0, buckets=5000)


def test_an_unseen_word_is_built_from_its_ngrams_but_is_not_in_the_vocabulary(vectors):
    assert "horses" not in vectors
    assert vectors.similarity("horses", "goat") > vectors.similarity("horses", "melon") + 0.3
    assert ll.evaluate(vectors, [("horses", "cat", 9), ("dog", "cat", 8)]).covered == 1


def test_subwords_survive_saving(vectors, tmp_path):
    vectors.save(tmp_path / "v.npz")
    assert np.array_equal(ll.WordVectors.load(tmp_path / "v.npz")["horses"], vectors["horses"])


def test_strings_with_nothing_to_build_on(vectors):
    with pytest.raises(KeyError, match="empty string"):
        vectors[""]
    with pytest.raises(ValueError, match="'x' is zero"):
        vectors.most_similar("x")
