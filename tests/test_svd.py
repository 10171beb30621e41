import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import lecturelib as ll
from lecturelib.models.counts import weighted_window_counts
from lecturelib.models.svd import reweight
from lecturetools.training.settings import WEIGHTINGS

TOY = ll.Corpus.from_sentences(map(str.split, ["I like deep learning .", "I like NLP .", "I enjoy flying ."]))
SENTENCES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=9), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def corpus():
    """Counts as skewed as real text's, with function words on top, and too many words for a dense SVD."""
    rng = np.random.default_rng(0)
    words = ["the", "of", "he", *(f"w{n}" for n in range(297))]
    shares = 1 / np.arange(1, 301)
    return ll.Corpus.from_sentences(rng.choice(words, (500, 20), p=shares / shares.sum()).tolist())


def slow_counts(corpus, weights):
    X = np.zeros((len(corpus.vocabulary),) * 2)
    for sentence in corpus.sentences():
        for t, centre in enumerate(sentence):
            for s, context in enumerate(sentence):
                if 0 < abs(s - t) <= len(weights):
                    cell = corpus.vocabulary.index(centre), corpus.vocabulary.index(context)
                    X[cell] += weights[abs(s - t) - 1]
    return X


def dense_weighting(X, weighting, words):
    if weighting == "no-function-words":
        return np.where(np.isin(words, list(ENGLISH_STOP_WORDS)), 0, X)
    P = X / X.sum()
    word, context = P.sum(axis=1, keepdims=True), P.sum(axis=0, keepdims=True)
    correlation = (P - word * context) / np.sqrt(word * (1 - word) * context * (1 - context))
    lift = P / (word * context**0.75 / (context**0.75).sum())
    share = P / word
    negative_entropy = (share * np.log(np.where(share > 0, share, 1))).sum(axis=1, keepdims=True)
    return {
        "raw": X,
        "log": np.log(1 + X),
        "sqrt": X**0.5,
        "cap": X.clip(max=100),
        "coals": correlation.clip(min=0) ** 0.5,
        "ppmi": np.log(lift.clip(min=1)),
        "hellinger": share**0.5,
        "lsa": np.log(1 + X) * (1 + negative_entropy / np.log(X.shape[1])),
    }[weighting]


def counts_for(corpus, weighting):
    return ll.document_counts(corpus) if weighting == "lsa" else ll.window_counts(corpus, ramp=True)


def test_the_matrix_of_cs224n():
    order = [TOY.vocabulary.index(word) for word in "I like enjoy deep learning NLP flying .".split()]
    assert ll.window_counts(TOY, window=1).toarray()[np.ix_(order, order)].tolist() == [
        [0, 2, 1, 0, 0, 0, 0, 0],
        [2, 0, 0, 1, 0, 1, 0, 0],
        [1, 0, 0, 0, 0, 0, 1, 0],
        [0, 1, 0, 0, 1, 0, 0, 0],
        [0, 0, 0, 1, 0, 0, 0, 1],
        [0, 1, 0, 0, 0, 0, 0, 1],
        [0, 0, 1, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 1, 1, 1, 0],
    ]


@given(SENTENCES, st.integers(1, 12))
def test_window_counts_equal_a_slow_loop(sentences, m):
    corpus = ll.Corpus.from_sentences(sentences)
    ramp, harmonic = np.arange(m, 0, -1) / m, 1 / np.arange(1, m + 1)
    assert np.array_equal(ll.window_counts(corpus, window=m).toarray(), slow_counts(corpus, [1] * m))
    assert ll.window_counts(corpus, window=m, ramp=True).toarray() == pytest.approx(slow_counts(corpus, ramp))
    assert weighted_window_counts(corpus, harmonic).toarray() == pytest.approx(slow_counts(corpus, harmonic))


def test_counts_hold_when_the_matrix_has_more_cells_than_32_bits_can_number():
    corpus = ll.Corpus.from_sentences([[f"{n:05}" for n in range(70_000)]])
    X = ll.window_counts(corpus, window=1)
    assert X.nnz == 2 * 69_999
    assert (X.diagonal(1) == 1).all() and (X.diagonal(-1) == 1).all()


@given(SENTENCES)
def test_document_counts_equal_a_slow_loop(sentences):
    corpus = ll.Corpus.from_sentences(sentences)
    expected = [[sentence.count(word) for sentence in sentences] for word in corpus.vocabulary.words]
    assert ll.document_counts(corpus).toarray().tolist() == expected


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_each_weighting_equals_its_dense_formula(corpus, weighting):
    X, words = counts_for(corpus, weighting), corpus.vocabulary.words
    before = X.toarray()
    expected = dense_weighting(before, weighting, words)
    np.testing.assert_allclose(reweight(X, weighting, words).toarray(), expected, rtol=1e-5, atol=1e-6)
    assert weighting == "raw" or not np.allclose(expected, before)
    assert np.array_equal(X.toarray(), before)


def test_coals_is_the_root_of_pearsons_correlation_over_pairs():
    X = ll.window_counts(TOY, window=1)
    centres, contexts = (np.repeat(side, X.data.astype(int)) for side in X.nonzero())
    pearson = np.array([[np.corrcoef(centres == i, contexts == j)[0, 1] for j in range(8)] for i in range(8)])
    squares = reweight(X, "coals", TOY.vocabulary.words).toarray() ** 2
    assert squares == pytest.approx(pearson.clip(min=0), abs=1e-6)


@pytest.mark.parametrize("dim", [10, 100, 160], ids=["iterative", "nearly all directions", "dense"])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("engine", ["numpy", "compiled"])
def test_the_vectors_equal_those_of_a_dense_svd(corpus, engine, weighting, dim):
    M = dense_weighting(counts_for(corpus, weighting).toarray(), weighting, corpus.vocabulary.words)
    U, sigma, _ = np.linalg.svd(M - M.mean(axis=0) if weighting == "hellinger" else M)
    vectors = ll.train_svd(corpus, weighting=weighting, dim=dim, engine=engine)
    assert vectors.info["singular_values"] == pytest.approx(sigma[:dim], rel=2e-3)
    dot_products = U[:, :dim] * sigma[:dim] @ U[:, :dim].T  # blind to the signs of the columns
    error = np.linalg.norm(vectors.matrix @ vectors.matrix.T - dot_products) / np.linalg.norm(dot_products)
    assert error < 0.01


@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_power_window_and_ramp_are_used(corpus, power):
    sigma = np.linalg.svd(slow_counts(corpus, [1, 1]), compute_uv=False)[:5]
    vectors = ll.train_svd(corpus, weighting="raw", dim=5, window=2, ramp=False, power=power)
    assert np.linalg.norm(vectors.matrix, axis=0) == pytest.approx(sigma**power, rel=1e-3)


def test_one_seed_repeats_and_another_hardly_differs_even_in_sign(corpus):
    first, again, other = (ll.train_svd(corpus, dim=5, seed=seed).matrix for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert other == pytest.approx(first, abs=0.02)


@pytest.mark.parametrize(
    "sentences",
    [[["hub", f"w{n}"] for n in range(200)], [[f"a{n}", f"b{n}"] for n in range(100)]],
    ids=["rank 2", "every singular value equal"],
)
def test_matrices_that_break_iterative_solvers(sentences):
    corpus = ll.Corpus.from_sentences(sentences)
    sigma = np.linalg.svd(slow_counts(corpus, [1]), compute_uv=False)[:40]
    vectors = ll.train_svd(corpus, weighting="raw", dim=40, power=0)
    assert vectors.info["singular_values"] == pytest.approx(sigma, abs=0.01)
    assert vectors.matrix.T @ vectors.matrix == pytest.approx(np.eye(40), abs=1e-3)


@pytest.mark.parametrize("weighting", ["ppmi", "coals", "hellinger"])
def test_a_word_with_no_neighbour_gets_the_zero_vector(corpus, weighting):
    vectors = ll.train_svd(ll.Corpus.from_sentences([*corpus.sentences(), ["alone"]]), weighting=weighting)
    assert not vectors["alone"].any()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("weighting", "tfidf"),
        ("weighting", None),
        ("dim", 0),
        ("dim", 2.5),
        ("window", 0),
        ("window", "5"),
        ("ramp", "no"),
        ("power", -1),
        ("power", float("nan")),
        ("power", 100),
        ("seed", -1),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        ll.train_svd(TOY, **{"dim": 2, name: value})


@pytest.mark.parametrize(
    ("sentences", "settings", "advice"),
    [
        ([["a", "b", "c"]], {"dim": 4}, "Lower dim to 3"),
        ([["a", "b", "c"]], {"dim": 2, "weighting": "lsa"}, "Lower dim to 1"),
        ([["a"], ["b"]], {"dim": 1}, "no word has a neighbour"),
        ([["a", "a"]], {"dim": 1}, "every count at 0"),
        ([["a", "a"]], {"dim": 1, "weighting": "coals"}, "every count at 0"),
        ([["the", "of"]], {"dim": 1, "weighting": "no-function-words"}, "every count at 0"),
        ([["a", "b"]] * 5, {"dim": 1, "weighting": "lsa"}, "every count at 0"),
    ],
)
def test_too_little_text_gets_advice(sentences, settings, advice):
    with pytest.raises(ValueError, match=advice):
        ll.train_svd(ll.Corpus.from_sentences(sentences), **settings)


@pytest.mark.parametrize("function", [ll.train_svd, ll.window_counts, ll.document_counts])
def test_text_in_place_of_a_corpus_is_refused(function):
    with pytest.raises(TypeError, match="Corpus.from_sentences"):
        function([["i", "like", "nlp"]])


@pytest.mark.slow
def test_the_defaults_reach_their_target_on_men():
    assert ll.evaluate(ll.load_model("svd"), "men").score >= 0.675


def test_a_lack_of_memory_says_how_much_is_needed(corpus, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("lecturetools.training.compiled.svd._left_factors", exhausted)
    with pytest.raises(MemoryError, match=r"dim=3 this SVD needs \d+\.\d GB or more. Lower dim"):
        ll.train_svd(corpus, dim=3)
