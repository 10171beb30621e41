from unittest.mock import Mock

import numpy as np
import pytest

from lecturelib import demos, objectives
from tests.lessons.notebook import execute
from tests.lessons.standard import TestLesson  # noqa: F401


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("rate", "diverges"), [(1, False), (200, False), (4000, True), (1e6, True)])
def test_another_learning_rate_trains_or_says_that_it_diverged(lesson, capsys, rate, diverges):
    V, _, losses = lesson.train(lesson.X, rate, steps=15)
    assert ("Diverged" in capsys.readouterr().out) == diverges != (losses[-1] < losses[0])
    assert lesson.ll.WordVectors(lesson.small_vocabulary, V).most_similar("monday")


@pytest.mark.parametrize(("dim", "low", "high"), [(2, 0.9, 1.0), (3, 0.814, 0.825)])
def test_the_stepper_ends_where_the_lesson_says(dim, low, high):
    demo = demos.skipgram_stepper()
    run = demo.draw.args[0]
    assert run.losses[-1] < run.losses[0] - 0.5  # the stored frame shows something learnt
    demo.controls["dim"].value = dim
    for _ in range(10):
        demo.buttons["50 steps"].click()
    assert low < run.losses[-1] < high
    demo.buttons["reset"].click()
    assert len(run.losses) == 1


def test_the_stepper_follows_a_students_wrong_gradient_uphill():
    def flipped(v_c, o, U):
        loss, grad_v, grad_U = objectives.skipgram_softmax(v_c, o, U)
        return loss, -grad_v, -grad_U

    demo = demos.skipgram_stepper(flipped)
    demo.buttons["50 steps"].click()
    losses = demo.draw.args[0].losses
    assert np.isfinite(losses).all() and losses[-1] > 10 * losses[0]
    assert not demo.problem


def test_the_stepper_names_what_is_wrong_with_a_students_function():
    with pytest.raises(ValueError, match="must take"):
        demos.skipgram_stepper(lambda v_c, o, U: None)
    with pytest.raises(ValueError, match="shapes"):
        demos.skipgram_stepper(lambda v_c, o, U: (0.0, v_c, U.T))


def test_a_new_word_in_the_toy_sentences(run):
    edits = [("I like NLP .", "cats like NLP ."), ("I enjoy flying .", "cats I like"), ("= 1000)", "= 100)")]
    edited, printed = run.tinkered(*edits, first="I like NLP", last='before "like"')
    assert edited.words == ["I", "like", "deep", "learning", "NLP", ".", "cats"] and "7 different" in printed


def test_an_interrupt_leaves_the_old_words_with_the_old_vectors(run):
    [source] = [source for source in run.sources.values() if "slice(100, 1600)" in source]
    variables = run.variables | {"train": Mock(side_effect=KeyboardInterrupt)}
    with pytest.raises(KeyboardInterrupt):
        execute(source.replace("slice(100, 1600)", "slice(200, 1700)"), variables)
    assert all(variables[name] is run.variables[name] for name in ("small_vocabulary", "X", "real_V"))
