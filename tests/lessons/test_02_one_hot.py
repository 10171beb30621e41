import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos
from tests.lessons.standard import TestLesson  # noqa: F401

BAD_TEXT = ["", "   ", "qqqzzz", "qqqzzz hotel", "旅馆", "x" * 300, "<i>", r"$\frac$"]
TINY = ll.WordVectors(["Oslo", "b", r"$\frac$"], [[1, 0], [3, 4], [0, -1]])


def drawn(demo):
    figure = Figure()
    demo.draw(figure, **{name: control.value for name, control in demo.controls.items()})
    return figure


def test_the_cells_cosine_is_the_angles_and_the_librarys(lesson):
    assert [lesson.cosine(lesson.a, b) for b in lesson.others] == pytest.approx([1, 0.5**0.5, 0, -1])
    mine = lesson.cosine(lesson.vectors["hotel"], lesson.vectors["zoo"])
    assert mine == pytest.approx(lesson.vectors.similarity("hotel", "zoo"), abs=1e-6)


def test_the_dense_map_shows_three_blocks_on_a_positive_ground(lesson):
    left, right = (ax.images[0].get_array() for ax in drawn(demos.similarity_maps(lesson.vectors)).axes)
    assert np.array_equal(left, np.eye(6))
    blocks = np.kron(np.eye(3), np.ones((2, 2))) == 1
    assert right[blocks].min() > right[~blocks].max() + 0.1
    assert 0.05 < right[~blocks].mean() < 0.3


def test_the_maps_take_any_vectors_with_commas_capitals_and_repeats():
    demo = demos.similarity_maps(TINY)
    demo.controls["text"].value = "Oslo, B b"
    assert not demo.problem
    assert np.allclose(drawn(demo).axes[1].images[0].get_array(), [[1, 0.6], [0.6, 1]])


@pytest.mark.parametrize("text", [*BAD_TEXT, "b", "a b c d e f g h"])
def test_the_maps_explain_bad_text(text):
    demo = demos.similarity_maps(TINY)
    picture = demo.image.value
    demo.controls["text"].value = text
    assert "Type 2 to 7" in demo.problem or "not in the vocabulary" in demo.problem
    assert demo.image.value == picture and "<i>" not in demo.line.value


def test_the_concordance_lines_up_whole_words_and_can_hide_them():
    demo = demos.concordance([r"A Bank of $\frac$, a bank.", "Banking at the bank's door", "river\nbank"])
    demo.controls["text"].value = "BANK"
    demo.controls["page"].value = 10
    title, *lines = (text.get_text() for text in drawn(demo).texts)
    assert title.startswith("Lines 1 to 2 of 2")
    assert lines == ["A", "Bank", r"of \$\frac\$, a bank.", "river", "bank", ""]
    demo.controls["hide"].value = True
    assert not any("bank" in text.get_text().lower() for text in drawn(demo).texts)


@pytest.mark.parametrize("text", BAD_TEXT)
def test_the_concordance_explains_bad_text(text):
    demo = demos.concordance(["One small hotel."])
    demo.controls["text"].value = text
    assert "Type one word" in demo.problem or "none of the texts" in demo.problem
    assert "<i>" not in demo.line.value


@pytest.mark.parametrize("wrong", ["one string", [], [["a", "b"]], 3])
def test_the_demos_say_what_they_take(wrong):
    with pytest.raises(TypeError, match="list of texts"):
        demos.concordance(wrong)
    with pytest.raises(TypeError, match="Give WordVectors"):
        demos.similarity_maps(wrong)


def test_another_query_is_named_in_the_table_and_a_new_word_is_explained(run):
    edited, _ = run.tinkered(('"Seattle motel"', '"cheap inn"'), first="def search", last="def search")
    assert max(edited.by_one_hot, key=edited.by_one_hot.get) == "Seattle inn"
    with pytest.raises(ValueError, match='"paris" has no vector. Add it'):
        run.tinkered(('"Seattle zoo"', '"Paris zoo"'), first="def search", last="def search")
