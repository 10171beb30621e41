import io
import warnings

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib.display import neighbours, plots, table, use_word_filter
from lecturetools.classroom.display import diagrams, theme, words
from lecturetools.classroom.display.word_filter import MASK
from lecturetools.classroom.display.words import label, shown

AWKWARD = ["<i>", r"$\frac$"]


def test_a_table_as_text():
    text = table([("a", 1234, -0.0001), ("bb", None, 0.5)], ["name", "n", "x"], digits=2)
    assert repr(text).splitlines() == ["name      n     x", "a     1,234  0.00", "bb        –  0.50"]


def test_text_stays_text_in_a_table():
    html = neighbours(ll.WordVectors(AWKWARD, [[1], [1]]), AWKWARD)._repr_html_()
    assert "&lt;i&gt;" in html and "<i>" not in html and r"$\frac$" not in html


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: plots.bars(dict.fromkeys(AWKWARD, 1), title=AWKWARD[1], ax=ax),
        lambda ax: plots.heatmap(np.eye(2), AWKWARD, ax=ax),
        lambda ax: plots.points(np.eye(2), AWKWARD, links=[AWKWARD], ax=ax),
        lambda ax: plots.window(AWKWARD, 0, 1, ax=ax),
    ],
)
def test_text_stays_text_in_a_plot(draw):
    ax = Figure().subplots()
    draw(ax)
    ax.figure.savefig(io.BytesIO())  # raises if the word is read as maths
    assert r"\$\frac\$" in [text.get_text() for text in [*ax.texts, *ax.get_yticklabels()]]


SLUR = "wetback"


@pytest.fixture
def unfiltered():
    use_word_filter(False)
    yield
    use_word_filter(True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a Wetback's, WETBACKS", "a #'s, #"),
        ("bitches, honkies, negroes", "#, #, #"),
        ("son_of_a_bitch.n.01", "son_of_a_#.n.01"),
        ("half-breed, white_trash, White trash", "#, #, #"),
        ("fuckup", "#"),
        ("gook", "#"),  # WordNet marks it, and the package's list lacks it
    ],
)
def test_offensive_words_are_masked_in_any_form(text, expected):
    assert shown(text) == expected.replace("#", MASK)


def test_ordinary_words_and_the_names_of_groups_are_not_masked():
    text = (
        "gay lesbian queer Jew Muslim black Arab Romany sex kill rape vagina Dickens Dick Cheney Scunthorpe "
        "Niger Pakistan Japan japes spices cocktail assess Matsushita snigger raccoon summa cum laude hoe "
        "escort spade queen boy, tied up, big black, how to kill, honky-tonk, spic-and-span, Homo sapiens"
    )
    assert shown(text, 1000) == text


def test_few_words_of_the_corpus_are_masked_and_no_common_one():
    vocabulary = ll.load_corpus().vocabulary
    counts = [n for word, n in zip(vocabulary.words, vocabulary.counts, strict=True) if shown(word) != word]
    assert 20 <= len(counts) <= 40 and max(counts) < 30


def test_what_wordnet_calls_an_ethnic_slur_is_masked_unless_it_is_usually_innocent():
    synsets = ll.load_wordnet().synset("ethnic_slur.n.01").in_usage_domains()
    left = {lemma for synset in synsets for lemma in synset.lemma_names() if shown(lemma) == lemma}
    assert left == set("boy Guinea Mick Mickey Paddy spade taco Tom".split())


def test_a_word_is_masked_before_it_is_cut():
    assert shown(f"a {SLUR}s", 9) == "a [maske…"


def test_the_mask_is_in_tables_and_plots_and_not_in_the_vectors():
    vectors = ll.WordVectors(["a", SLUR, "b"], [[1, 0], [1, 0.1], [0, 1]])
    listed, ax = neighbours(vectors, "a"), Figure().subplots()
    assert f"{MASK}, b" in repr(listed) and f"{MASK}, b" in listed._repr_html_()
    plots.bars(vectors.most_similar("a"), ax=ax)
    assert [text.get_text() for text in ax.get_yticklabels()] == [MASK, "b"]
    assert vectors.most_similar("a")[0] == (SLUR, pytest.approx(1.01**-0.5))


def test_one_call_turns_the_mask_off(unfiltered):
    assert SLUR in repr(table([[SLUR]], ["word"])) and label(SLUR) == SLUR
    with pytest.raises(TypeError, match="True or False"):
        use_word_filter("off")


def drawn(text, **settings):
    with matplotlib.rc_context(theme.THEME | settings), warnings.catch_warnings(action="error"):
        figure = Figure()
        figure.text(0, 0, label(text), weight="bold")
        figure.savefig(io.BytesIO())
    return figure.texts[0].get_text()


@pytest.mark.skipif(not theme.CHINESE_FONT, reason="This machine has no Chinese font.")
def test_chinese_is_drawn_in_the_machines_font(capsys, caplog):
    assert drawn("词向量 é") == "词向量 é"
    assert not capsys.readouterr().err and not caplog.records


def test_without_a_chinese_font_one_message_names_the_font(capsys, monkeypatch):
    monkeypatch.setattr(theme, "CHINESE_FONT", [])
    words._say_once.cache_clear()
    for _ in range(2):
        assert drawn("词向量 é", **{"font.family": "DejaVu Sans"}) == "□□□ é"
    [message] = capsys.readouterr().err.splitlines()
    assert "Noto Sans CJK" in message


def test_a_character_that_no_font_has_is_a_box(capsys):
    assert drawn("a\U0010fffd") == "a□"
    assert not capsys.readouterr().err


def test_labels_of_crowded_points_cover_no_dot_and_no_label():
    places = np.array([(0, 0), (0.02, 0), (0.01, 0.03), (0.03, 0.04), (1, 1), (0.98, 1)])
    ax = Figure(figsize=(6, 4)).subplots()
    plots.points(places, [f"word{n}" for n in range(len(places))], ax=ax)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(places)
    assert not any(box.count_contains(ax.transData.transform(places)) for box in boxes)


def test_a_heatmap_writes_each_number_in_its_own_cell():
    ax = Figure().subplots()
    plots.heatmap([[1, -0.001, 0.5], [-1, 0.25, 0]], ["a", "b"], ["x", "y", "z"], ax=ax)
    (numbers,) = ax.collections
    expected = ["1.00", "0.00", "0.50", "-1.00", "0.25", "0.00"]
    assert numbers.get_paths() == [plots._outline(number) for number in expected]
    assert numbers.get_offsets().tolist() == [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", diagrams.names())
def test_a_diagrams_words_are_legible_apart_and_on_the_sheet(name):
    with matplotlib.rc_context(theme.THEME):
        plots.diagram(name)
        figure = plt.gcf()
        figure.draw_without_rendering()
        texts = [text for ax in figure.axes for text in ax.texts if text.get_text()]
        boxes = [text.get_window_extent().padded(-1) for text in texts]
    plt.close(figure)
    assert min(text.get_size() for text in texts) >= 12
    for text, box in zip(texts, boxes, strict=True):
        assert box.count_overlaps(boxes) == 1 and figure.bbox.count_contains(box.corners()) == 4, text


def test_an_unknown_diagram_lists_the_known_ones():
    with pytest.raises(ValueError, match="skipgram"):
        plots.diagram("_kit")
