import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos
from lecturelib.demos._rows_touched import touches


def nearest(vectors, word, k=5):
    return set(dict(vectors.most_similar(word, k=k)))


def test_the_cells_gradient_passes_and_plus_equals_loses_half_of_a_repeated_row(lesson):
    assert lesson.check_v and lesson.check_add_at and lesson.same_as_library
    assert not lesson.check_plus
    assert lesson.plus_equals[5] == pytest.approx(lesson.add_at[5] / 2)


def test_a_step_moves_only_its_own_rows_and_counts_repeats(lesson):
    V, U = np.random.default_rng(0).normal(size=(2, 8, 4))
    new_V, new_U = V.copy(), U.copy()
    lesson.step(new_V, new_U, 2, np.array([3, 5, 0, 5]), 0.1)
    _, grad_v, grad_U = lesson.objectives.negative_sampling(V[2], 3, [5, 0, 5], U)
    assert np.flatnonzero((new_V != V).any(axis=1)).tolist() == [2]
    assert np.flatnonzero((new_U != U).any(axis=1)).tolist() == [0, 3, 5]
    assert new_V[2] == pytest.approx(V[2] - 0.1 * grad_v)
    assert new_U == pytest.approx(U - 0.1 * grad_U)


def test_without_noise_the_loss_is_low_and_the_vectors_collapse(lesson):
    assert lesson.only_yes.info["loss"][0] == pytest.approx(0.2, abs=0.05)
    assert lesson.mean_cosine(lesson.only_yes) > 0.98
    assert lesson.men["K = 0, 1 epoch"].score == pytest.approx(0.1, abs=0.07)


def test_the_figures_quoted_about_the_corpus(lesson):
    vocabulary = lesson.corpus.vocabulary
    count = dict(zip(vocabulary.words, vocabulary.counts, strict=True))
    assert len(vocabulary) == 37_149
    assert len(lesson.corpus) == pytest.approx(3.6e6, rel=0.02)
    assert count["motel"] == 6 and max(count["frog"], count["guitar"]) < 100
    assert ll.window_counts(lesson.corpus, window=5).sum() == pytest.approx(30e6, rel=0.05)
    assert ll.window_counts(lesson.thinned, window=5, ramp=True).sum() == pytest.approx(10e6, rel=0.05)
    noise = lesson.f**0.75 / (lesson.f**0.75).sum()
    assert 0.22 < lesson.f[:10].sum() < 0.25
    assert noise[:10].sum() < lesson.f[:10].sum() / 2


def test_subsampling_thins_a_few_words_and_brings_the_rest_closer(lesson):
    assert (lesson.chance < 1).sum() == 386
    assert 1 / lesson.keep["the"] == pytest.approx(23, abs=0.5)
    assert len(lesson.thinned) / len(lesson.corpus) == pytest.approx(3 / 5, abs=0.02)
    rng = np.random.default_rng(0)
    texts = [lesson.sentence] + [lesson.thin(lesson.sentence, rng) for _ in range(200)]
    before, *after = [text.index("pond") - text.index("frog") for text in texts]
    assert before == 10 and np.mean(np.array(after) <= 5) > 0.8


def test_one_epoch_serves_common_words_and_ten_serve_rarer_ones(lesson):
    for model in (lesson.one_epoch, lesson.vectors):
        assert len(nearest(model, "monday") & {"tuesday", "wednesday", "thursday", "friday"}) >= 3
        assert (
            len(nearest(model, "father") & {"son", "daughter", "wife", "husband", "brother", "mother"}) >= 2
        )
    assert "toad" not in nearest(lesson.one_epoch, "frog", k=1)
    assert "toad" in nearest(lesson.vectors, "frog", k=20)
    assert lesson.men["K = 5, 1 epoch"].score == pytest.approx(0.35, abs=0.04)
    assert lesson.men["K = 5, 10 epochs"].score == pytest.approx(0.70, abs=0.02)
    assert lesson.vectors.info["loss"][-1] == pytest.approx(1.9, abs=0.05)
    assert lesson.mean_cosine(lesson.one_epoch) > 0.7
    assert lesson.mean_cosine(lesson.vectors) < 0.2


def test_words_of_a_kind_lie_together_in_the_plane(lesson):
    distances = np.linalg.norm(lesson.plane[:, None] - lesson.plane, axis=2)
    kinds = np.arange(20) // 4
    same = kinds[:, None] == kinds
    assert distances[same & (distances > 0)].mean() < distances[~same].mean() / 3


def test_the_failures(lesson):
    assert "bad" in nearest(lesson.vectors, "good")
    assert len(nearest(lesson.vectors, "motel") & {"hotel", "hotels", "inn", "hostel", "lodging"}) <= 2
    assert lesson.analogies.score == pytest.approx(1 / 6, abs=0.025)


def test_what_the_exponent_and_subsampling_are_worth(lesson):
    usual, unigram, uniform, unthinned = lesson.trial_men.values()
    assert usual - uniform == pytest.approx(0.09, abs=0.025)
    assert 0.01 < usual - unthinned < 0.06
    assert usual - unigram == pytest.approx(0.02, abs=0.02)
    assert uniform < min(unigram, unthinned)
    assert min(lesson.trials, key=lambda name: lesson.trials[name].info["loss"][-1]).startswith("exponent 0")


def test_the_toys_scores_reach_shifted_pmi(lesson):
    theory, scores = lesson.toy_theory[lesson.like], lesson.toy_scores[lesson.like]
    seen = np.isfinite(theory)
    assert seen.sum() == 3
    assert scores[seen] == pytest.approx(theory[seen], abs=0.12)
    assert scores[~seen].max() < -4


def test_real_dot_products_follow_shifted_pmi_for_frequent_pairs_only(lesson):
    plain, as_trained, *scarce = [row[-2:] for row in lesson.fits]
    assert plain[0] == pytest.approx(0.84, abs=0.02)
    assert as_trained[0] == pytest.approx(0.89, abs=0.02)
    assert as_trained[1] == pytest.approx(0.4, abs=0.06) and as_trained[1] < plain[1] - 0.05
    assert [correlation for correlation, _ in scarce] == pytest.approx([0.4, 0.4], abs=0.07)
    assert [gap for _, gap in scarce] == pytest.approx([0.7, 0.7], abs=0.1)
    assert -4 < lesson.dots[lesson.X == 0].mean() < -2


def test_a_word_scores_far_higher_with_itself_than_the_formula_asks(lesson):
    (asked, asked_top), (given, given_top) = lesson.own_scores.values()
    assert (asked, given) == (pytest.approx(1.2, abs=0.15), pytest.approx(4, abs=0.3))
    assert asked_top < 0.5 and given_top > 0.75


def test_the_pictured_cost_is_lowest_where_the_formula_says(lesson):
    like, i = (lesson.toy.vocabulary.index(word) for word in ("like", "I"))
    assert lesson.bottom == pytest.approx(lesson.toy_theory[like, i], abs=0.005)


def test_the_exercises(lesson):
    v_c, U = np.array([1.0, 0.0]), np.array([[0.0, 1.0], [1.0, -1.0]])
    for rows, loss, gradient in [([0, 1], 2.01, [0.731, -1.231]), ([0, 1, 1], 3.32, [1.462, -1.962])]:
        found = lesson.negative_sampling(v_c, np.array(rows), U)
        assert found[0] == pytest.approx(loss, abs=5e-3)
        assert found[1] == pytest.approx(gradient, abs=5e-4)
    assert lesson.sigmoid(-np.log(5)) == pytest.approx(1 / 6)
    mended = lesson.K * lesson.n / lesson.n.sum() * np.exp(lesson.toy_theory)
    assert mended == pytest.approx(ll.window_counts(lesson.toy, window=1).toarray() / lesson.n[:, None])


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
