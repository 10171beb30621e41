"""What a student's own project asks of the library first."""

import warnings

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.subwords import buckets_of, ngrams
from lecturetools.cli import main
from lecturetools.training.compiled.ngrams import parts_of

ROWS = np.random.default_rng(0).normal(size=(30, 4)).astype(np.float32)
VECTORS = ll.WordVectors([f"w{n}" for n in range(30)], ROWS * np.arange(1, 31)[:, None])


@pytest.mark.parametrize(
    "asked", ["w3", ROWS[0], ["w1", "w9"], ("w1", "w9", "w20"), ["w2", ROWS[5]], [ROWS[5]]]
)
def test_neighbours_of_a_vector_or_a_list_are_gensims(asked):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(4)
    theirs.add_vectors(list(VECTORS), VECTORS.matrix)
    wanted = theirs.most_similar(list(asked) if isinstance(asked, tuple) else asked, topn=5)
    assert VECTORS.most_similar(asked) == [(word, pytest.approx(cosine, abs=1e-5)) for word, cosine in wanted]
    assert np.array_equal(VECTORS[["w4", "w2"]], theirs[["w4", "w2"]])


def test_a_list_of_numbers_is_a_vector():
    assert VECTORS.most_similar(ROWS[7].tolist(), k=1) == [("w7", pytest.approx(1))]
    assert VECTORS[[]].shape == (0, 4)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ([], "empty"),
        (np.ones(3), "vectors of 4 finite numbers"),
        ([1, 2, 3, np.nan], "finite"),
        (np.zeros(4), "The vector is zero"),
        (["w1", None], "not None"),
        (["w1", "W2"], "Did you mean 'w2'"),
        (3, "must be a string"),
    ],
)
def test_what_is_no_word_and_no_vector_is_named(asked, said):
    with pytest.raises((ValueError, KeyError, TypeError), match=said):
        VECTORS.most_similar(asked)


def read(path, **options):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        return ll.Corpus.from_file(path, min_count=1, **options), " ".join(str(each.message) for each in said)


def test_merged_phrases_are_read_back_whole(tmp_path):
    sentences = [["new_york_times", "said"], ["in", "new_york"]]
    ll.Corpus.from_sentences(sentences).save(tmp_path / "merged.txt")
    assert list(read(tmp_path / "merged.txt")[0].sentences()) == sentences
    assert ll.tokenize("_a_ b__c New_York_") == ["a", "b", "c", "new_york"]


@pytest.mark.filterwarnings("ignore")
def test_the_command_can_take_tokens_as_they_are(tmp_path, capsys):
    (tmp_path / "c.txt").write_text("C++ and U.S. new_york\nand C++ , 早餐很好吃\n" * 5, encoding="utf-8")
    command = ["train", "svd", "--dim", "2", "--out", str(tmp_path / "v.npz"), "--pretokenized"]
    assert main([*command, "--corpus", str(tmp_path / "c.txt")]) == 0
    assert set(ll.WordVectors.load(tmp_path / "v.npz")) == {
        "C++",
        "and",
        "U.S.",
        "new_york",
        ",",
        "早餐很好吃",
    }
    assert main(command) == 1 and "--pretokenized describes a file" in capsys.readouterr().err


def test_repeats_are_named_and_do_not_hide_that_the_text_is_small(tmp_path, monkeypatch):
    monkeypatch.setattr("lecturelib.corpus.ENOUGH_TOKENS", 300)
    lines = [f"a{n} b c d\n" for n in range(100)]
    for text, said in [
        (lines + lines[:5], []),
        (lines * 2, ["50% of the text"]),
        (lines[:50] * 2, ["50% of the text", "Without them it gives only 200 tokens"]),
    ]:
        (tmp_path / "c.txt").write_text("".join(text), encoding="utf-8")
        message = read(tmp_path / "c.txt")[1]
        assert all(each in message for each in said) and bool(message) == bool(said)
        assert ("gives only" in message) == (len(said) == 2)


@pytest.mark.parametrize("lengths", [(1, 1), (1, 2), (2, 4), (5, 9)])
def test_the_compiled_trainer_cuts_the_same_ngrams(lengths):
    words = ["早餐", "a", "where", "<x>", "naïve"]
    offsets, parts = parts_of(words, 1000, *lengths)
    for w, word in enumerate(words):
        assert parts[offsets[w] : offsets[w + 1]].tolist() == [1000 + w, *buckets_of(word, 1000, *lengths)]


def test_single_characters_are_pieces_and_their_lengths_are_stored(tmp_path):
    assert ngrams("早餐", shortest=1, longest=2) == ["早", "餐", "<早", "早餐", "餐>"]
    topics = [["早餐", "晚餐", "餐厅", "好吃"], ["汽车", "火车", "车站", "很快"]]
    rng = np.random.default_rng(0)
    corpus = ll.Corpus.from_sentences(rng.choice(topic, 5).tolist() for topic in topics * 200)
    vectors = ll.train_fasttext(corpus, shortest=1, longest=2, dim=8, buckets=5000, subsample=0)
    vectors.save(tmp_path / "v.npz")
    loaded = ll.WordVectors.load(tmp_path / "v.npz")
    assert loaded.ngram_lengths == (1, 2) and np.array_equal(loaded["午餐"], vectors["午餐"])
    assert {word for word, _ in loaded.most_similar("午餐", k=4)} == set(topics[0])
    with pytest.raises(ValueError, match="longest must be a whole number from 4"):
        ll.train_fasttext(corpus, shortest=4, longest=3)
