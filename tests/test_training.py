import _thread
import gc
import os
import signal
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pytest

import lecturelib as ll
from lecturetools.data.trained import cache_name
from lecturetools.training.compiled import epochs, glove
from tests.conftest import ANIMALS, FRUITS

TRAINERS = {
    "skipgram": partial(ll.train_skipgram, subsample=0),
    "skipgram hierarchical": partial(ll.train_skipgram, subsample=0, loss="hierarchical"),
    "cbow": partial(ll.train_cbow, subsample=0),
    "cbow hierarchical": partial(ll.train_cbow, subsample=0, loss="hierarchical"),
    "fasttext": partial(ll.train_fasttext, subsample=0, buckets=5000),
    "glove": ll.train_glove,
}
each_trainer = pytest.mark.parametrize("train", TRAINERS.values(), ids=TRAINERS)


@each_trainer
@pytest.mark.parametrize("how", [{"threads": 1}, {"threads": 3}, {"engine": "numpy"}], ids=str)
def test_each_method_finds_the_two_topics(train, how, two_topics):
    vectors = train(two_topics, epochs=6, **how)
    for topic in (ANIMALS, FRUITS):
        assert all(vectors.most_similar(word, k=1)[0][0] in topic for word in topic)
    assert vectors.matrix.shape == vectors.context.shape == (12, 100)
    history = vectors.info["loss"]
    assert len(history) == 6 and history[-1] < history[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "least"), [("skipgram", 0.69), ("cbow", 0.63), ("fasttext", 0.65), ("glove", 0.44)]
)
def test_the_defaults_reach_their_score_on_men(method, least, seed):
    assert ll.evaluate(ll.load_model(method, seed=seed), "men").score >= least


@pytest.mark.slow
def test_one_seed_gives_the_same_vectors_in_two_processes(two_topics, tmp_path):
    two_topics.save(tmp_path / "corpus.txt")
    program = (
        "import sys, hashlib, lecturelib as ll\n"
        "corpus = ll.Corpus.from_file(sys.argv[1])\n"
        "for seed in (0, 1):\n"
        "    for train in (ll.train_skipgram, ll.train_cbow, ll.train_fasttext, ll.train_glove):\n"
        "        options = {} if train is ll.train_glove else {'subsample': 0.01}\n"
        "        print(hashlib.md5(train(corpus, epochs=2, seed=seed, **options).matrix).hexdigest())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program, tmp_path / "corpus.txt"],
            env=os.environ | {"PYTHONHASHSEED": salt},
        ).split()
        for salt in "12"
    )
    assert first == second
    assert len(set(first)) == 8


def test_gloves_result_does_not_depend_on_the_threads():
    corpus = ll.Corpus.from_sentences([map(str, np.random.default_rng(0).integers(200, size=20_000))])
    one, three = (ll.train_glove(corpus, epochs=2, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.matrix, three.matrix) and np.array_equal(one.biases, three.biases)


@pytest.mark.parametrize(("method", "models"), [("glove", 1), ("skipgram", 2)])
def test_the_cache_tells_threads_apart_only_where_they_change_the_vectors(method, models):
    assert len({cache_name(method, threads=threads) for threads in (1, 2)}) == models


def test_gloves_counts_by_hand():
    corpus = ll.Corpus.from_sentences([["a", "b", "rare", "a", "c"], ["c", "b"]], min_count=2)
    blocks = glove._blocks(corpus, np.arange(3), 2, 2.0, 0.75, np.random.default_rng(0))
    cells = np.concatenate([cells for band in blocks for cells in band])
    X, weights = np.zeros((2, 3, 3))
    X[cells["i"], cells["j"]], weights[cells["i"], cells["j"]] = np.exp(cells["log_x"]), cells["weight"]
    assert pytest.approx(np.array([[1, 2, 1], [2, 0, 1.5], [1, 1.5, 0]])) == X
    assert weights == pytest.approx((X / 2) ** 0.75)
    assert len(cells) == 7


@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupt_leaves_the_queued_jobs_undone(threads, request):
    # A shell's background job starts with Ctrl-C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    gc.disable()  # an interrupt that lands in hypothesis's collector callback is swallowed
    request.addfinalizer(gc.enable)
    done = []

    def job():
        done.append(1)
        if len(done) == 5:
            _thread.interrupt_main()
        threading.Event().wait(0.005)
        return 1.0, 1

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        epochs.run_epochs("test", lambda epoch: [[job] * 500], 2, threads)
    assert len(done) < 250
    assert threading.active_count() <= before + 1  # tqdm may start its monitor


@each_trainer
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rate", [50, 1e300])
def test_a_rate_that_diverges_is_named(train, rate, two_topics):
    with pytest.raises(ValueError, match="diverged.*Lower learning_rate"):
        train(two_topics, learning_rate=rate)


@each_trainer
@pytest.mark.parametrize(
    "setting",
    [
        {"dim": 0},
        {"dim": 2.5},
        {"window": 0},
        {"epochs": -1},
        {"threads": 0},
        {"seed": "a"},
        {"learning_rate": 0},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(train, setting, two_topics):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} must be"):
        train(two_topics, **setting)


@each_trainer
def test_a_corpus_with_nothing_to_learn_is_named(train):
    with pytest.raises(TypeError, match="Corpus.from_sentences"):
        train([["a", "b"]])
    with pytest.raises(ValueError, match="only one word"):
        train(ll.Corpus.from_sentences([["a", "a", "a"]]))
    with pytest.raises(ValueError, match="no word has a neighbour"):
        train(ll.Corpus.from_sentences([["a"], ["b"]]))


@each_trainer
@pytest.mark.parametrize("engine", ["numpy", "compiled"])
@pytest.mark.filterwarnings("ignore:.*learned almost nothing")
def test_two_one_letter_words_are_enough(train, engine):
    assert train(ll.Corpus.from_sentences([["a", "b"]]), engine=engine).matrix.all()


@pytest.mark.parametrize("engine", ["numpy", "compiled"])
def test_subsampling_that_leaves_nothing_is_announced(engine):
    with pytest.warns(UserWarning, match="subsample=0"):
        ll.train_skipgram(ll.Corpus.from_sentences([["a", "b", "c"]]), engine=engine)


def test_what_is_past_a_limit_is_refused_with_the_setting_to_lower():
    corpus = ll.Corpus.from_sentences([[*map(str, range(200_000))] * 6])
    for train in [*TRAINERS.values(), ll.train_svd]:
        with pytest.raises(ValueError, match="over the limit.*Lower dim"):
            train(corpus, dim=2000)
    for train in (ll.train_glove, ll.train_svd, ll.window_counts):
        with pytest.raises(ValueError, match="1,199,499,500 pairs.*Lower window"):
            train(corpus, window=1000)


def test_side_by_side_limits_the_threads_of_a_library_that_a_model_loads():
    program = """
import lecturelib as ll, threadpoolctl
def threads():
    import scipy.sparse.linalg
    return {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
print(ll.side_by_side(threads, {"svd": {}}))
"""
    said = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    )
    assert said.strip() == b"{'svd': {1}}"


def test_models_trained_side_by_side_are_those_trained_alone():
    corpus = ll.load_corpus("news")
    settings = {"small": {"dim": 8}, "other seed": {"dim": 16, "seed": 1}, "plain": {"engine": "numpy"}}
    together = ll.side_by_side(ll.train_skipgram, settings, corpus=corpus, dim=4, epochs=1)
    assert list(together) == list(settings)
    for name, own in settings.items():
        alone = ll.train_skipgram(corpus, **{"dim": 4, "epochs": 1} | own)
        assert np.array_equal(together[name].matrix, alone.matrix)
    with pytest.raises(ValueError, match="dim"):
        ll.side_by_side(ll.train_skipgram, {"a": {"dim": 4}, "b": {"dim": 0}}, corpus=corpus, epochs=1)
