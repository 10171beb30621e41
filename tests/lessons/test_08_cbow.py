import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos, objectives
from lecturelib.demos._fill_the_blank import OPENING, context_of

DAYS = {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}


def drawn(vectors, sentence, m=5):
    figure = Figure()
    demos.fill_the_blank(vectors).draw(figure, sentence=sentence, m=m)
    return figure


def guesses(figure):
    return [tick.get_text() for tick in figure.axes[0].get_yticklabels()]


def test_the_context_shrinks_at_the_ends_and_its_order_is_lost(lesson):
    assert [len(context) for context in lesson.contexts] == [2, 3, 4, 3, 2]
    first, *shuffled, changed = lesson.guesses.values()
    assert all(p == pytest.approx(first) for p in shuffled)
    assert changed != pytest.approx(first, abs=1e-3)


def test_the_cells_gradients_pass_and_word2vecs_is_n_times_too_large(lesson):
    assert len(lesson.checks) == 4 and all(lesson.checks) and lesson.same_as_library
    assert lesson.undivided_U and not lesson.undivided_V
    assert "every entry is 4 times" in repr(lesson.undivided_V)


def test_the_toys_loss_nears_zero_and_the_votes_agree_on_nlp(lesson):
    assert lesson.history[0] == pytest.approx(np.log(8), abs=0.03) and lesson.history[-1] < 0.02
    like, stop, mean = (dict(zip(lesson.words, row, strict=True)) for row in lesson.ballot)
    assert max(like, key=like.get) == "I" and stop["I"] < -3
    assert max(mean, key=mean.get) == "NLP" and min(like["NLP"], stop["NLP"]) > 3


def test_the_model_fills_set_phrases_and_misses_the_verb(lesson):
    ranked = lesson.ranked
    assert "york" in ranked["new _ city"][:2] and "arrested" in ranked["police _ two men on friday"][:10]
    family = {"father", "mother", "son", "daughter", "brother", "wife", "husband"}
    assert len(family & set(ranked["the man _ his son"][:5])) >= 4
    assert "loves" not in ranked["the man _ his son"][:30]
    assert "cat" in ranked["the cat sat on the _"][:5]
    assert not any("the" in best[:5] for best in ranked.values())


def test_the_demo_opens_on_days_that_morning_votes_for(lesson):
    figure = drawn(lesson.cbow, OPENING)
    assert len(DAYS & set(guesses(figure))) >= 5
    assert figure.axes[0].images[0].get_array().mean(axis=0).argmax() == 5


def test_both_models_know_the_days_and_the_oboe(lesson):
    for model in (lesson.skipgram, lesson.cbow):
        assert len(DAYS & dict(model.most_similar("monday")).keys()) >= 4
        assert {"bassoon", "clarinet", "woodwind"} & dict(model.most_similar("oboe")).keys()


def test_skipgram_leads_on_mens_rare_words_but_not_on_rw(lesson):
    assert lesson.gaps["CBOW"]["MEN, count under 30"].score == pytest.approx(-0.06, abs=0.025)
    for gaps in lesson.gaps.values():
        low, high = gaps["MEN, count 100 or more"].interval
        assert low < 0 and high > -0.01
        assert gaps["MEN, count under 30"].interval[1] < -0.01
        assert -0.015 < gaps["RW"].score < 0.06 and np.ptp(gaps["RW"].interval) > 0.05
    for model in lesson.models:
        rare, common = (lesson.scores[f"MEN, count {n}"][model].score for n in ("under 30", "100 or more"))
        assert rare < common - 0.03


def test_the_exercises(lesson):
    V_context, U = np.array([[2.0, 1], [0, -1]]), np.array([[0.0, 1], [1, -1]])
    loss, grad_V, _ = lesson.cbow_sampling(V_context, [0, 1], U)
    assert loss == pytest.approx(2.01, abs=5e-3)
    assert grad_V == pytest.approx(np.array([[0.366, -0.616]] * 2), abs=5e-4)

    V_context, U = np.random.default_rng(0).normal(size=(2, 3, 4))
    geometric = objectives.softmax(V_context @ U.T).prod(axis=0) ** (1 / 3)
    assert objectives.softmax(U @ V_context.mean(axis=0)) == pytest.approx(geometric / geometric.sum())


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
