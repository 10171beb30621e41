import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos
from lecturetools.classroom.demos._fill_the_blank import OPENING, context_of
from tests.lessons.standard import TestLesson  # noqa: F401

DAYS = {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}


def drawn(vectors, sentence, m=5):
    figure = Figure()
    demos.fill_the_blank(vectors).draw(figure, sentence=sentence, m=m)
    return figure


def guesses(figure):
    return [tick.get_text() for tick in figure.axes[0].get_yticklabels()]


def test_the_demo_opens_on_days_that_morning_votes_for(lesson):
    figure = drawn(lesson.cbow, OPENING)
    assert len(DAYS & set(guesses(figure))) >= 5
    assert figure.axes[0].images[0].get_array().mean(axis=0).argmax() == 5


@pytest.fixture
def small():
    words = ["the", "cat", "sat", "on", "mat", "$\\frac$", "<i>", "Frog"]
    V, U = np.random.default_rng(0).normal(size=(2, len(words), 4))
    return ll.WordVectors(words, V, context=U)


def test_the_window_is_laid_after_unknown_words_are_dropped(small):
    found = context_of(small, "The CAT, zzz ___ on Frog mat.", 2)
    assert found == (["the", "cat", "on", "Frog"], ["zzz"])
    assert [text.get_text() for text in drawn(small, "cat zzz _").texts] == ["Unknown, so left out: zzz"]


def test_the_demo_ranks_by_the_mean_in_any_order_and_skips_the_window(small):
    scores = dict(zip(small.words, small.context @ (small["cat"] + small["on"]), strict=True))
    wanted = sorted(scores.keys() - {"cat", "on"}, key=scores.get, reverse=True)
    for sentence in ("cat _ on", "on cat _"):
        assert [word.replace("\\$", "$") for word in guesses(drawn(small, sentence))] == wanted


def test_the_demo_answers_odd_text_with_a_line_and_recovers(small):
    demo = demos.fill_the_blank(small)
    whole_vocabulary = "the cat sat on _ mat $\\frac$ <i> Frog"
    for text in [
        "",
        "  ",
        "the cat",
        "_ cat _",
        "_",
        "teh _",
        "词向量 _",
        "x" * 300,
        "<b> _",
        whole_vocabulary,
    ]:
        demo.controls["sentence"].value = text
        assert 0 < len(demo.problem) < 150
    for text in ["$\\frac$ _ <i>", "THE_CAT", "cat _ " + "x" * 300, "cat " * 75 + "_"]:
        demo.controls["sentence"].value = text
        assert not demo.problem


def test_the_demo_needs_an_output_vector_for_each_word(small):
    on_a_tree = {"settings": {"loss": "hierarchical"}}
    for parts in ({}, {"context": small.context, "info": on_a_tree}):
        with pytest.raises(ValueError, match="output vector for each word"):
            demos.fill_the_blank(ll.WordVectors(small.words, small.matrix, **parts))
    with pytest.raises(TypeError, match="WordVectors"):
        demos.fill_the_blank("cbow")


def test_the_context_shrinks_at_the_ends(lesson):
    assert [len(context) for context in lesson.contexts] == [2, 3, 4, 3, 2]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("m", [2, 10])
def test_the_toy_trains_with_other_windows(lesson, m):
    history = lesson.train(lesson.lines, m)[3]
    assert history[-1] < history[0] / 4
