import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import lecturelib as ll
from lecturelib import demos
from lecturetools.classroom.demos._rows_touched import touches
from tests.lessons.standard import TestLesson  # noqa: F401


def test_an_update_moves_only_its_own_rows_and_counts_repeats(lesson):
    V, U = np.random.default_rng(0).normal(size=(2, 8, 4))
    new_V, new_U = V.copy(), U.copy()
    lesson.update(new_V, new_U, 2, np.array([3, 5, 0, 5]), 0.1)
    _, grad_v, grad_U = lesson.objectives.negative_sampling(V[2], 3, [5, 0, 5], U)
    assert np.flatnonzero((new_V != V).any(axis=1)).tolist() == [2]
    assert np.flatnonzero((new_U != U).any(axis=1)).tolist() == [0, 3, 5]
    assert new_V[2] == pytest.approx(V[2] - 0.1 * grad_v)
    assert new_U == pytest.approx(U - 0.1 * grad_U)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("K", "steps"), [(0, 7), (20, 1001)])
def test_other_settings_train_and_animate(lesson, monkeypatch, K, steps):
    shown = []
    monkeypatch.setitem(lesson.animate.__globals__, "display", shown.append)
    snapshots = lesson.train(K, steps)
    lesson.animate(snapshots)
    assert Image.open(io.BytesIO(shown[0].data)).n_frames == len(snapshots) > 5


@pytest.fixture
def small():
    return ll.Corpus.from_sentences([["the"] * 16 + ["$\\frac$", "<i>", "Frog"]])


def test_a_pair_touches_k_plus_one_rows_and_a_batch_repeats_common_ones():
    corpus = ll.load_corpus()
    assert np.count_nonzero(touches(corpus, 1, 5)) == 6
    many = touches(corpus, 1000, 5)
    assert many.sum() == 6000 and many.argmax() == corpus.vocabulary.index("the") and many.max() > 50


@pytest.mark.parametrize(("negatives", "pairs"), [(0, 1), (20, 10_000)])
def test_rows_touched_draws_its_extremes_on_any_corpus(small, negatives, pairs):
    demo = demos.rows_touched(small)
    first = demo.image.value
    demo.controls["negatives"].value, demo.controls["pairs"].value = negatives, pairs
    assert demo.image.value != first and not demo.problem


@pytest.mark.parametrize(("exponent", "ratio"), [(1, "1.00"), (0.75, "0.864"), (0, "0.297")])
def test_the_noise_demo_compares_a_words_two_shares(small, exponent, ratio):
    figure = Figure()
    demos.noise_exponent(small).draw(figure, exponent=exponent, word=" THE ")
    assert figure.axes[0].get_title().startswith(f'"the": {ratio} times')


def test_the_noise_demo_answers_odd_text_with_a_line_and_recovers(small):
    demo = demos.noise_exponent(small)
    for text in ["", "  ", "teh", "two words", "词向量", "x" * 300, "<b>"]:
        demo.controls["word"].value = text
        assert 0 < len(demo.problem) < 150 and "<b>'<b>" not in demo.line.value
    for text in ["$\\frac$", "<i>", "Frog"]:
        demo.controls["word"].value = text
        assert not demo.problem


@pytest.mark.parametrize("name", ["rows_touched", "noise_exponent"])
def test_the_demos_say_that_they_need_a_corpus(name):
    with pytest.raises(TypeError, match="Expected a Corpus"):
        getattr(demos, name)("some text")


def test_a_sentence_may_have_capitals_and_unknown_words(run):
    edited, printed = run.tinkered(("A frog sat", "Qzxv Frog sat"), first="A frog sat", last="being kept")
    assert edited.sentence[0] == "frog" and "never kept: qzxv" in printed


def test_a_model_is_labelled_by_its_own_settings(lesson):
    model = ll.WordVectors(
        ["a"], [[1]], info={"settings": lesson.one_epoch.info["settings"] | {"negatives": 15}}
    )
    assert lesson.describe(model) == "K = 15, 1 epoch"
    assert lesson.train(K=2, steps=20)[-1].info["K"] == 2
