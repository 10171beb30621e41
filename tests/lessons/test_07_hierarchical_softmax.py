import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos, objectives
from lecturelib.demos._huffman_path import turns
from lecturelib.models.huffman import huffman_paths


def test_the_toy_tree_is_as_described(lesson):
    lengths = dict(zip(lesson.toy.words, (path.shape[1] for path in lesson.toy_paths), strict=True))
    assert lesson.toy_paths[lesson.toy.index("like")].tolist() == [[6, 5, 2], [-1, 1, -1]]
    assert lengths["I"] == lengths["."] == 2 and list(lengths.values()).count(4) == 4
    assert lesson.toy.counts @ list(lengths.values()) == 37


def test_the_lessons_tree_is_the_trainers(lesson):
    library = huffman_paths(lesson.corpus.vocabulary.counts)
    assert np.array_equal(np.hstack(lesson.paths), [library.nodes, library.signs])
    assert np.array_equal(lesson.lengths, np.diff(library.offsets))


def test_a_path_is_about_minus_log_2_of_the_words_share(lesson):
    f, lengths = lesson.f, lesson.lengths
    government, ox = map(lesson.corpus.vocabulary.index, ["government", "ox"])
    assert 80 < f[government] / f[ox] < 125 and lengths[ox] - lengths[government] == 7
    assert np.abs(lengths + np.log2(f)).max() < 1
    assert np.median(lengths) > 16 and lengths.max() <= 20 and round(f @ lengths) == 11
    assert 0 < f @ (lengths + np.log2(f)) < 0.03
    thinned = f * np.minimum(1, np.sqrt(1e-4 / f) + 1e-4 / f)
    assert round(np.average(lengths, weights=thinned)) == 14


def test_probabilities_add_up_to_one_and_fair_coins_halve(lesson):
    assert [p.sum() for p in lesson.toy_p.values()] == pytest.approx([1, 1, 1])
    assert lesson.toy_p["U = 0"] == pytest.approx([0.5 ** path.shape[1] for path in lesson.toy_paths])
    assert lesson.p.sum() == pytest.approx(1, abs=1e-6)
    assert len({"music", "musical", "instrument", "instruments"} & lesson.likeliest.keys()) >= 2


def test_the_cells_gradients_pass(lesson):
    assert lesson.check_v and lesson.check_U and lesson.same_as_library


def test_each_runner_in_the_race_follows_its_objective(lesson):
    counts, o = lesson.toy.counts, 2
    v_c, *U = np.random.default_rng(1).normal(size=(9, 4))
    U, weights = np.array(U), counts**0.75
    noise = np.random.default_rng(lesson.SEED).choice(8, 5, p=weights / weights.sum())
    wanted = {
        "softmax": objectives.skipgram_softmax(v_c, o, U),
        "hierarchical": objectives.hierarchical_softmax(v_c, *lesson.toy_paths[o], U),
        "negative sampling": objectives.negative_sampling(v_c, o, noise, U),
    }
    for name, step in lesson.three_steps(counts).items():
        moved_v, moved_U = v_c.copy(), U.copy()
        step(moved_v, o, moved_U, 0.1)
        assert moved_v == pytest.approx(v_c - 0.1 * wanted[name][1])
        assert moved_U == pytest.approx(U - 0.1 * wanted[name][2])


def test_the_softmax_leads_the_race_by_a_little(lesson):
    softmax, tree, noise = (result.score for result in lesson.race.values())
    assert len(lesson.small.vocabulary) == 729
    assert all(0.48 < score < 0.63 for score in (softmax, tree, noise))
    assert 0 < softmax - (tree + noise) / 2 < 0.08
    assert abs(tree - noise) < 0.05


def test_both_full_models_find_sensible_neighbours(lesson):
    for model in lesson.models.values():
        assert {"tuesday", "thursday"} <= dict(model.most_similar("monday")).keys()
        assert {"stringed", "violins", "viol"} & dict(model.most_similar("violin")).keys()


def test_the_verdict_on_the_whole_corpus_is_mixed(lesson):
    gaps = {name: gap.score for name, gap in lesson.gaps.items()}
    assert all(0.68 < result.score < 0.73 for result in lesson.scores["MEN, all"].values())
    assert 0 < gaps["MEN, all"] < 0.03 and abs(lesson.gaps["MEN, all"].interval[0]) < 0.015
    assert lesson.gaps["SimLex-999"].interval[1] < -0.01
    assert 0 < gaps["MEN, count 30 to 99"] < gaps["MEN, count 100 or more"] + 0.03
    for name in ("MEN, count under 30", "RW"):
        assert gaps[name] < 0 and abs(lesson.gaps[name].interval[1]) < 0.035


def test_the_exercises(lesson):
    v_c, U, sigma = np.ones(1), np.zeros((7, 1)), objectives.sigmoid(1)
    U[5], U[2] = 1, -1
    like, learning = map(lesson.toy.index, ["like", "learning"])
    loss, _, errors = lesson.hierarchical(v_c, *lesson.toy_paths[like], U)
    assert loss == pytest.approx(1.32, abs=5e-3)
    assert errors.ravel() == pytest.approx([0.5, -0.269, 0.269], abs=5e-4)
    p = lesson.probabilities(v_c, lesson.toy_paths, U)[[like, learning]]
    assert p == pytest.approx([0.267, 0.098], abs=5e-4) and p.sum() == pytest.approx(sigma / 2)

    assert [path.shape[1] for path in lesson.huffman(np.array([8, 4, 2, 1, 1]))] == [1, 2, 3, 4, 4]

    v_c, u_1, u_2 = np.random.default_rng(0).normal(size=(3, 4))
    by_tree = lesson.probabilities(v_c, lesson.huffman(np.ones(2)), np.array([u_1 - u_2]))
    assert by_tree == pytest.approx(objectives.softmax([u_1 @ v_c, u_2 @ v_c]))


@pytest.fixture
def small():
    return ll.Corpus.from_sentences([["the"] * 16 + ["$\\frac$", "<i>", "Frog"]])


def test_each_turn_rules_out_the_other_branch():
    found = turns(huffman_paths(np.array([9, 5, 3, 2, 1])), 2)
    assert [(sign, others.tolist()) for sign, others in found] == [(-1, [0]), (-1, [1]), (1, [3, 4])]


def test_the_demo_names_each_words_count_and_path_length(small):
    figure = Figure()
    demos.huffman_path(small).draw(figure, first=" THE ", second="Frog")
    titles = [ax.get_title() for ax in figure.axes]
    assert titles == ['"the": count 16, path length 1', '"Frog": count 1, path length 2']


def test_the_demo_answers_odd_text_with_a_line_and_recovers(small):
    demo = demos.huffman_path(small)
    for text in ["", "  ", "teh", "two words", "词向量", "x" * 300, "<b>"]:
        demo.controls["second"].value = text
        assert 0 < len(demo.problem) < 150 and "<b>'<b>" not in demo.line.value
    for text in ["$\\frac$", "<i>", "Frog"]:
        demo.controls["second"].value = text
        assert not demo.problem


def test_the_demo_draws_a_tree_of_one_word_and_needs_a_corpus():
    figure = Figure()
    demos.huffman_path(ll.Corpus.from_sentences([["a", "a"]])).draw(figure, first="a", second="a")
    assert figure.axes[0].get_title().endswith("path length 0")
    with pytest.raises(TypeError, match="Expected a Corpus"):
        demos.huffman_path("some text")
