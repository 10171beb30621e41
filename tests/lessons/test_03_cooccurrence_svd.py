import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import lecturelib as ll
from lecturelib import demos

INSTRUMENTS = {"piano", "stringed", "percussion", "woodwind", "musical"}
SPORTS = {"baseball", "basketball", "hockey", "soccer"}


def near(vectors, word):
    return dict(vectors.most_similar(word)).keys()


def written(ax):
    """The numbers in a heatmap."""
    return np.asarray(ax.images[0].get_array())


def axes_of(demo, **values):
    figure = Figure()
    demo.draw(figure, **values)
    return figure.axes


@pytest.mark.parametrize("m", [1, 2, 3])
def test_the_cell_the_demo_and_the_library_count_alike(lesson, m):
    corpus = ll.Corpus.from_sentences(lesson.sentences)
    order = [corpus.vocabulary.index(word) for word in lesson.words]
    expected = ll.window_counts(corpus, window=m).toarray()[np.ix_(order, order)]
    assert np.array_equal(lesson.count(lesson.sentences, lesson.words, m), expected)
    assert np.array_equal(written(axes_of(demos.sliding_window(), position=13, m=m)[1]), expected)


def test_the_worked_examples(lesson):
    assert np.linalg.svd(lesson.alike + lesson.unlike)[1] == pytest.approx([4, 2])
    assert lesson.coals(lesson.X)[3, 4] ** 2 == pytest.approx(0.44, abs=0.005)
    assert np.log(lesson.seen / lesson.expected).clip(0) == pytest.approx(lesson.coffee["PPMI"])


def test_the_toys_cosines_and_pmi(lesson):
    assert lesson.cosines[8] == pytest.approx((0, 0.577), abs=5e-4)
    assert lesson.cosines[2][1] > 0.99
    PPMI, at = lesson.ppmi(lesson.X), lesson.words.index
    assert PPMI[at("deep"), at("learning")] == pytest.approx(1.61, abs=0.005)
    assert PPMI[at("I"), at("like")] == pytest.approx(1.20, abs=0.005)


def test_the_real_matrix_is_almost_empty_and_one_corner_outweighs_the_rest(lesson):
    assert round(lesson.size, -3) == 37_000
    assert lesson.filled / lesson.size**2 < 0.01
    assert (lesson.counts.data == 1).mean() > 0.6
    assert lesson.corner > 0.95
    for word in ("coffee", "tennis", "guitar"):
        row = lesson.counts[[lesson.row_of(word)]].toarray()[0]
        top = {lesson.corpus.vocabulary.words[j] for j in np.argsort(-row, kind="stable")[:6]}
        assert {"a", "the", "of", word} <= top


def test_the_error_is_the_dropped_squares_and_no_rival_beats_it(lesson):
    for _, error, dropped, rival in lesson.errors:
        assert error == pytest.approx(dropped) and error < rival


def test_comparing_with_chance_reverses_the_lead_of_function_words(lesson):
    lead = {name: cells[:3].min() / cells[3:].max() for name, cells in lesson.coffee.items()}
    assert 1 < lead["log(1 + count)"] < lead["count"]
    assert all(lesson.coffee[name][:3].max() < lesson.coffee[name][3:].min() for name in ("PPMI", "COALS"))


@pytest.mark.parametrize("name", ["coals", "hellinger"])
def test_the_cells_weightings_agree_with_the_library(lesson, name):
    library = ll.train_svd(ll.Corpus.from_sentences(lesson.sentences), weighting=name, window=1, dim=4)
    sigma = lesson.truncated_svd(getattr(lesson, name)(lesson.X), 4)[1]
    assert library.info["singular_values"] == pytest.approx(sigma, abs=1e-5)
    assert (np.abs(sigma * 1000 % 1 - 0.5) > 0.005).all()  # so every processor prints the same three decimals


def test_each_repairs_score(lesson):
    men = lesson.men
    stored = {"raw, flat": 0.36, "raw": 0.32, "cap": 0.29, "no-function-words": 0.41, "log": 0.50}
    stored |= {"sqrt": 0.53, "hellinger": 0.43, "coals": 0.71, "ppmi": 0.70, "ppmi, flat": 0.70}
    assert men == pytest.approx(stored, abs=0.01)
    assert abs(men["ppmi"] - men["ppmi, flat"]) < 0.01
    assert (lesson.counts.max(axis=1).toarray() < 100).mean() > 0.9
    assert 280 < len(ENGLISH_STOP_WORDS) < 340


def test_the_neighbours_mend_in_stages(lesson):
    raw, sqrt, ppmi = lesson.raw, lesson.models["sqrt"], lesson.models["ppmi"]
    assert {"tuesday", "wednesday", "friday"} <= near(raw, "monday")
    assert "tea" not in near(raw, "coffee") and not SPORTS & near(raw, "tennis")
    assert "tea" in near(sqrt, "coffee") and len(SPORTS & near(sqrt, "tennis")) >= 2
    assert "hat" in near(raw, "guitar") & near(sqrt, "guitar")
    assert len(INSTRUMENTS & near(ppmi, "guitar")) >= 3


def test_more_layers_help_less_and_less_and_the_full_power_is_worst(lesson):
    for scores in lesson.curves.values():
        gains = np.diff(scores) / np.diff(lesson.ranks)
        assert (gains > 0).all() and (np.diff(gains) < 0).all()
    for name in ("sqrt", "ppmi"):
        plain, root, full = (np.array(lesson.curves[name, power][2:]) for power in (0, 0.5, 1))
        assert (full < np.minimum(plain, root) - 0.03).all()
        assert (lesson.models[name].matrix[:, 0] > 0).mean() > 0.99  # the layer that all rows share
    assert lesson.curves["sqrt", 0][-1] > lesson.curves["sqrt", 0.5][-1] + 0.02
    assert lesson.curves["ppmi", 0][-1] == pytest.approx(lesson.curves["ppmi", 0.5][-1], abs=0.015)


def test_windows_find_kinds_and_documents_find_topics(lesson):
    window, lsa = lesson.models["ppmi"], lesson.lsa
    assert len(SPORTS & near(window, "tennis")) >= 3 and {"dentist", "nurse"} <= near(window, "doctor")
    assert {"wimbledon", "federer"} <= near(lsa, "tennis") and "patient" in near(lsa, "doctor")
    assert not near(lsa, "swim") & near(window, "swim")
    assert ll.evaluate(lsa, "men").score == pytest.approx(0.48, abs=0.015)


def test_the_doer_direction_is_real_but_weaker_than_its_picture(lesson):
    assert (lesson.page[8:, 0] > lesson.page[:8, 0] + 0.1).all()
    assert abs(lesson.by_chance) < 0.02
    assert lesson.in_full == pytest.approx(0.25, abs=0.04)
    assert lesson.on_page > 2 * lesson.in_full
    assert sum(word == lesson.doers[verb] for verb, word in lesson.landed.items()) <= 2


def test_the_exercises_answers(lesson):
    X, words = lesson.X, lesson.words
    assert lesson.toy.similarity("NLP", "flying") == pytest.approx(0.5)
    assert ll.WordVectors(words, X[:, :-1]).similarity("NLP", "flying") == 0

    def cosines(M):
        units = M / np.linalg.norm(M, axis=1, keepdims=True)
        return units @ units.T

    weightings = [np.array, np.sqrt, np.log1p, lambda M: M.clip(max=100), lesson.ppmi, lesson.coals]
    same = [np.allclose(cosines(weigh(8 * X)), cosines(weigh(80 * X))) for weigh in weightings]
    assert same == [True, True, False, False, True, True]


def test_the_window_opens_on_like_and_next_goes_round():
    demo = demos.sliding_window()
    assert np.argwhere(written(axes_of(demo, position=2, m=1)[1])).tolist() == [[0, 1], [1, 0], [1, 3]]
    first = demo.image.value
    demo.buttons["next"].click()
    assert demo.controls["position"].value == 3 and demo.image.value != first
    demo.controls["position"].value = 13
    demo.buttons["next"].click()
    assert demo.controls["position"].value == 1


def test_two_layers_guess_that_people_enjoy_nlp_and_eight_give_every_count():
    demo = demos.rank_k()
    counts, rebuilt, _ = axes_of(demo, k=2)
    enjoy, deep_and_nlp = 2, [3, 5]
    assert not written(counts)[enjoy, deep_and_nlp].any()
    assert (written(rebuilt)[enjoy, deep_and_nlp] >= 0.3).all()
    assert written(rebuilt)[0, 1] > 1.7
    assert np.array_equal(written(axes_of(demo, k=8)[1]), written(counts))


@pytest.mark.parametrize("make", [demos.sliding_window, demos.rank_k])
def test_the_demos_take_a_tiny_corpus_and_refuse_a_large_one(make):
    for sentences in ([["alone"]], [["<i>", r"$\frac$", "x" * 300], ["<i>", "<i>"]]):
        demo = make(ll.Corpus.from_sentences(sentences))
        for control in demo.controls.values():
            control.value = control.max
        assert bytes(demo.image.value[1:4]) == b"PNG" and not demo.problem
    with pytest.raises(ValueError, match="less text"):
        make(ll.Corpus.from_sentences([list("abcdefghijkl")]))
    with pytest.raises(TypeError, match="Expected a Corpus"):
        make("I like NLP")
