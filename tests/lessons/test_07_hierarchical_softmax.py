import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos, objectives
from lecturetools.classroom.demos._huffman_path import turns
from lecturetools.training.paths import huffman_paths
from tests.lessons.standard import TestLesson  # noqa: F401


def test_the_lessons_tree_is_the_trainers(lesson):
    library = huffman_paths(lesson.corpus.vocabulary.counts)
    assert np.array_equal(np.hstack(lesson.paths), [library.nodes, library.signs])
    assert np.array_equal(lesson.lengths, np.diff(library.offsets))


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
    for name, step in lesson.three_steps(counts, lesson.toy_paths).items():
        moved_v, moved_U = v_c.copy(), U.copy()
        step(moved_v, o, moved_U, 0.1)
        assert moved_v == pytest.approx(v_c - 0.1 * wanted[name][1])
        assert moved_U == pytest.approx(U - 0.1 * wanted[name][2])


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


def test_a_tree_of_two_words_is_the_softmax(lesson):
    v_c, u_1, u_2 = np.random.default_rng(0).normal(size=(3, 4))
    by_tree = lesson.probabilities(v_c, lesson.huffman(np.ones(2)), np.array([u_1 - u_2]))
    assert by_tree == pytest.approx(objectives.softmax([u_1 @ v_c, u_2 @ v_c]))


def test_a_new_word_in_the_toy_sentences(run):
    edited, _ = run.tinkered(("I like NLP .", "I like NLP and tea ."), first="def huffman", last="toy_p = ")
    assert len(edited.toy) == 10 and [p.sum() for p in edited.toy_p.values()] == pytest.approx([1] * 3)
