"""Every demo, on the words of WordNet's offensive entries. With --seeds, on every one of those words."""

import re

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.text import Text

import lecturelib as ll
from lecturelib import demos
from lecturelib.display import use_word_filter
from lecturetools.classroom.demos._word_senses import _quotable
from lecturetools.classroom.demos.offensive_entries import offensive_synsets
from lecturetools.classroom.display.word_filter import blotted, masked
from lecturetools.classroom.display.words import shown
from lecturetools.data.wordnet import gloss_line
from tests.test_demos import boxes, move, on_screen

pytestmark = pytest.mark.slow
CALLS_IT_OFFENSIVE = re.compile(
    r"\b(offensive|derogatory|obscene|disparaging|vulgar|pejorative) "
    r"(term|name|slang|word|reference)s? (for|to)"
    r"|\(disparaging\)|ethnic slur\)? (offensive|extremely)|now considered offensive"
)
REPORTED = ["taco", "slant", "trash", "term", "half", "fanny", "japan", "raccoon"]
WITH_NO_BOX = "descent_paths glove_weighting rank_k rows_touched skipgram_stepper sliding_window".split()


@pytest.fixture(scope="module")
def words():
    lines = " ".join(map(gloss_line, offensive_synsets()))
    return sorted(set(ll.tokenize(lines.replace("_", " "))))


def faults(demo):
    """Its texts are read in the order in which they were drawn, which is not how the filter reads them."""
    figure = demo._canvas.figure
    drawn = [text.get_text() for text in [*figure.texts, *(text for ax in figure.axes for text in ax.texts)]]
    alone = [demo.line.value, *(text.get_text() for text in figure.findobj(Text))]
    return [
        text for text in [" ".join(drawn), *alone] if masked(text) != text or CALLS_IT_OFFENSIVE.search(text)
    ]


@pytest.mark.parametrize("name", sorted(set(demos.__all__) - set(WITH_NO_BOX)))
def test_no_demo_shows_a_slur_or_quotes_an_offensive_entry(name, words, pytestconfig, monkeypatch):
    demo = getattr(demos, name)()
    monkeypatch.setattr(demo._canvas, "print_png", lambda *_, **__: None)  # most of the time goes on pixels
    opening = boxes(demo)
    for word in REPORTED + words[:: 1 if pytestconfig.getoption("seeds") > 1 else 60]:
        move(demo, {box: " ".join([word, *text.split()[1:]]) for box, text in opening.items()})
        assert not faults(demo), word


@pytest.mark.parametrize("name", WITH_NO_BOX)
def test_the_other_demos_take_no_typed_word(name):
    assert not [box for box in getattr(demos, name)().controls.values() if isinstance(box, widgets.Text)]


def test_every_entry_that_calls_itself_offensive_is_hidden():
    synsets = ll.load_wordnet().all_synsets("n")
    assert {each for each in synsets if CALLS_IT_OFFENSIVE.search(each.definition())} <= offensive_synsets()


def test_no_use_in_an_offensive_entry_can_be_quoted():
    corpus = ll.load_corpus()
    uses = np.flatnonzero(corpus.ids == corpus.vocabulary.index("offensive"))
    every = corpus.vocabulary.words

    def quoted(places):
        return [
            t for t in places if CALLS_IT_OFFENSIVE.match(" ".join(every[i] for i in corpus.ids[t : t + 3]))
        ]

    assert len(quoted(uses)) > 25 and quoted(_quotable(corpus, uses)) == []
    try:
        use_word_filter(False)
        assert len(_quotable(corpus, uses)) == len(uses)
    finally:
        use_word_filter(True)


def test_a_concordance_of_wordnet_leaves_those_entries_out():
    entries = [
        text
        for each in offensive_synsets()
        for text in (gloss_line(each).replace("_", " "), each.definition())
    ]
    demo = demos.concordance([*entries, "A short term loan."])
    move(demo, {"text": "term"})
    assert "of 1," in on_screen(demo) and "loan" in on_screen(demo)


def test_a_phrase_is_filtered_though_it_is_drawn_in_parts():
    text = "they called us white trash and a half-breed at the old school"
    corpus = ll.Corpus.from_sentences([ll.tokenize(text)] * 4)
    vectors = ll.WordVectors(corpus.vocabulary.words, np.eye(len(corpus.vocabulary)))
    for demo in (demos.concordance([text]), demos.word_senses(corpus, vectors)):
        for word, other in [("white", "trash"), ("trash", "white"), ("half", "breed"), ("breed", "half")]:
            move(demo, {"text": word})
            assert not demo.problem and word not in on_screen(demo) and other not in on_screen(demo)
    tiny = demos.sliding_window(ll.Corpus.from_sentences(["poor white trash".split()]))
    assert [text.get_text() for text in tiny._canvas.figure.axes[0].texts] == ["poor", "•••••", "•••••"]


def test_a_piece_of_an_innocent_word_is_blotted_out():
    demo = demos.shared_ngrams(ll.WordVectors(["motel", "hotel", "japan", "raccoon"], np.eye(4)))
    move(demo, {"first": "japan", "second": "raccoon"})
    tiles = set(on_screen(demo).split())
    assert {"•••", "<•••", "••••>", "japa", "ccoon"} <= tiles and not {"jap", "<jap", "coon", "coon>"} & tiles
    assert shown("spicy food", 5) == "••••…" and blotted(["honky", "tonk"]) == ["honky", "tonk"]
