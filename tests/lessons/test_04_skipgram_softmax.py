import numpy as np
import pytest

from lecturelib import demos, objectives


def test_the_cells_gradients_pass_and_the_planted_bug_fails(lesson):
    assert lesson.check_v and lesson.check_U and lesson.check_all_V and lesson.check_all_U
    assert lesson.same_as_library
    assert not lesson.check_bug


def test_the_pencil_update(lesson):
    assert lesson.after[3] == pytest.approx([0.712, 0.710], abs=5e-4)
    assert np.exp([-lesson.loss_before, -lesson.loss_after]) == pytest.approx([1 / 4, 2 / 3], abs=0.02)


def test_the_checks_error_makes_a_v_and_the_bug_stays_high(lesson):
    errors = np.array(lesson.errors["skipgram"])
    assert 1e-7 < lesson.nudges[errors.argmin()] < 1e-3
    assert min(errors[0], errors[-1]) > 1e4 * errors.min()
    assert min(lesson.errors["forgetful"]) > 0.05


def test_three_dimensions_reach_the_floor_and_two_do_not(lesson):
    assert lesson.floor == pytest.approx(0.815, abs=5e-4)
    histories = {d: history for d, (_, _, history) in lesson.runs.items()}
    assert all(history[0] == pytest.approx(np.log(8), abs=0.03) for history in histories.values())
    assert histories[2][-1] > 0.9
    assert lesson.floor < histories[8][-1] < lesson.floor + 0.005
    assert lesson.floor < histories[3][-1] < lesson.floor + 0.005


def test_the_model_predicts_the_average_of_both_sides(lesson):
    predicted = dict(zip(lesson.words, lesson.after_like, strict=True))
    assert [predicted[word] for word in ("I", "deep", "NLP")] == pytest.approx([0.5, 0.25, 0.25], abs=0.02)


def test_real_text_gives_a_poor_guesser_and_good_neighbours(lesson):
    assert lesson.history[0] == pytest.approx(np.log(1500), abs=0.01)
    assert lesson.history[-1] == pytest.approx(6.5, abs=0.05)
    for word, kin in {
        "monday": {"tuesday", "wednesday", "thursday", "friday"},
        "red": {"orange", "yellow", "purple", "pink", "blue"},
        "father": {"mother", "wife", "husband", "son"},
        "russia": {"iran", "ukraine", "turkey", "syria"},
    }.items():
        assert len(kin & dict(lesson.vectors.most_similar(word)).keys()) >= 2
    assert "bad" in dict(lesson.vectors.most_similar("good"))
    assert {"river", "water"} <= set(lesson.small_vocabulary)
    near_bank = dict(lesson.vectors.most_similar("bank")).keys()
    assert not near_bank & {"river", "water"}
    assert near_bank & {"funds", "company", "account", "management", "investment", "monetary", "financial"}


def test_neither_averaging_nor_one_vector_gains(lesson):
    men = {name: result.score for name, result in lesson.men.items()}
    assert all(0.48 < score < 0.67 for score in men.values())
    assert min(men, key=men.get) == "u"
    assert max(men["(u + v) / 2"], men["one vector"]) < men["v"] + 0.02
    assert lesson.men["v"].covered == 251
    assert 0.01 < lesson.tied_loss - lesson.history[-1] < 0.1


@pytest.mark.parametrize(("dim", "low", "high"), [(2, 0.9, 1.0), (3, 0.814, 0.825)])
def test_the_stepper_ends_where_the_lesson_says(dim, low, high):
    demo = demos.skipgram_stepper()
    run = demo.draw.args[0]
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
