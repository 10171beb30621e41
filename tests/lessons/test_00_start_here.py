import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos
from tests.lessons.standard import TestLesson  # noqa: F401

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
WORDS = ["Oslo", "b", "c", "d", r"$\frac{$"]
TINY = ll.WordVectors(WORDS, [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 1, 1], [0, 0, -1]])


def prose(name):
    cells = nbformat.read(NOTEBOOKS / name, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def bars(demo):
    """The neighbours and the analogy's answers as drawn: each a dict of word -> cosine, best first."""
    figure = Figure()
    demo.draw(figure, **{name: control.value for name, control in demo.controls.items()})
    return [
        {name.get_text(): bar.get_width() for name, bar in zip(ax.get_yticklabels(), ax.patches, strict=True)}
        for ax in figure.axes
    ]


def test_a_first_reading_takes_two_hours_by_the_lessons_own_times():
    rows = re.findall(r"^\| \[\d\d\]\((.+?)\) \| .+ \| (\d+) \|$", prose("00_start_here.ipynb"), re.M)
    assert sum(int(minutes) for _, minutes in rows) == 120 and rows[-1][0].startswith("06")
    for name, minutes in rows:
        assert re.search(r"first reading[^.]*?(\d+) minutes", prose(name))[1] == minutes, name


def test_the_route_gives_every_lesson_the_time_that_it_states():
    route = re.findall(r"^\| \[?(\d\d) .* \| (\d+) \|$", prose("00_start_here.ipynb"), re.M)
    stated = {
        path.name[:2]: re.search(r"Allow (?:about )?(\d+)", prose(path.name).replace("an hour", "60"))[1]
        for path in NOTEBOOKS.glob("[0-9]*.ipynb")
    }
    assert dict(route) == stated


def test_the_explorer_opens_on_girl_and_an_input_wins_when_allowed(lesson):
    demo = demos.explorer(lesson.ours)
    assert "girl" in bars(demo)[1]
    demo.controls["c"].value = "king"
    demo.controls["allow_inputs"].value = True
    assert next(iter(bars(demo)[1])) == "king"


def test_a_sum_whose_wanted_word_is_unknown_has_no_place(lesson):
    assert lesson.solve(lesson.ours, ["man woman king qzxv"])[0][2:] == ("qzxv", None)


def test_the_pencil_exercises_answer():
    scores = np.array([0.3, -1.2])

    def p(x):
        return np.exp(x[0]) / np.exp(x).sum()

    assert ll.check_gradient(lambda x: -np.log(p(x)), scores, np.array([p(scores) - 1, 1 - p(scores)]))


def test_the_explorer_ranks_inputs_by_the_same_cosine():
    demo = demos.explorer(TINY)
    for box, word in zip("abc", WORDS, strict=False):
        demo.controls[box].value = word
    assert "model" not in demo.controls and not bars(demo)[1].keys() & WORDS[:3]
    demo.controls["allow_inputs"].value = True
    answers = bars(demo)[1]
    assert [answers[word] for word in WORDS[:4]] == pytest.approx([-(3**-0.5), 3**-0.5, 3**-0.5, 1], abs=1e-6)
    assert list(answers.values()) == sorted(answers.values(), reverse=True)


def test_the_explorers_menu_changes_the_model():
    demo = demos.explorer({"one": TINY, "other": ll.WordVectors(WORDS, np.ones((5, 2)))})
    assert bars(demo)[0]["b"] == 0
    demo.controls["model"].value = "other"
    assert bars(demo)[0]["b"] == pytest.approx(1)


@pytest.mark.parametrize("box", ["word", "c"])
@pytest.mark.parametrize("text", ["", "   ", "qqqzzz", "b c", "旅馆", "x" * 300, "<i>", r"$\frac$"])
def test_the_explorer_explains_bad_text(box, text):
    demo = demos.explorer(TINY)
    picture = demo.image.value
    demo.controls[box].value = text
    assert "Type one word" in demo.problem or "not in the vocabulary" in demo.problem
    assert demo.image.value == picture and "<i>" not in demo.line.value


@pytest.mark.parametrize("wrong", [{}, "skipgram", {"mine": np.eye(2)}, [TINY]])
def test_the_explorer_says_what_it_takes(wrong):
    with pytest.raises(TypeError, match="Give a WordVectors"):
        demos.explorer(wrong)
