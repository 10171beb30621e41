import os
import subprocess
import sys

import pytest
from matplotlib.figure import Figure

from lecturelib import demos
from lecturetools.classroom.demos._hypernym_paths import ROWS, closest_climbs
from tests.lessons.standard import TestLesson  # noqa: F401

pytestmark = pytest.mark.filterwarnings("error")


def texts_of(demo, first, second, senses="closest pair"):
    figure = Figure()
    demo.draw(figure, first=first, second=second, senses=senses)
    (ax,) = figure.axes
    return ax.get_title(), ax.texts


def test_the_slides_synsets_of_good_through_nltks_own_import(lesson):
    from nltk.corpus import wordnet

    found = [(s.pos(), ", ".join(lemma.name() for lemma in s.lemmas())) for s in wordnet.synsets("good")]
    assert found[:11] == [
        ("n", "good"),
        ("n", "good, goodness"),
        ("n", "good, goodness"),
        ("n", "commodity, trade_good, good"),
        ("a", "good"),
        ("s", "full, good"),
        ("a", "good"),
        ("s", "estimable, good, honorable, respectable"),
        ("s", "beneficial, good"),
        ("s", "good"),
        ("s", "good, just, upright"),
    ]
    assert found[-2:] == [("r", "well, good"), ("r", "thoroughly, soundly, good")]
    assert lesson.good == wordnet.synsets("good") and len(lesson.good) == 27


def test_the_slides_hypernyms_of_panda(lesson):
    names = "procyonid carnivore placental mammal vertebrate chordate animal organism living_thing"
    expected = [f"{name}.n.01" for name in names.split()]
    expected += ["whole.n.02", "object.n.01", "physical_entity.n.01", "entity.n.01"]
    assert [synset.name() for synset in lesson.above_panda] == expected
    assert {s.name() for s in lesson.wn.synset("dog.n.01").hypernyms()} == {
        "canine.n.02",
        "domestic_animal.n.01",
    }


def test_offence_is_unmarked_here_and_marked_elsewhere(lesson):
    assert {"pass_away", "snuff_it"} <= set(lesson.die.lemma_names())
    assert lesson.usage_labels(lesson.die) == lesson.usage_labels(lesson.homosexual) == []
    assert lesson.usage_labels(lesson.wn.synset("ethnic_slur.n.01").in_usage_domains()[0])


def test_which_senses_are_missing(lesson):
    def senses(word):
        return [synset.definition() for synset in lesson.wn.synsets(word)]

    assert senses("nifty") == ["very good"]
    assert all("dazzlingly skilled" in " ".join(senses(word)) for word in ("wizard", "genius"))
    assert len(senses("wicked")) == 5 and not any("good" in s or "excellent" in s for s in senses("wicked"))
    assert ["martial arts" in sense for sense in senses("ninja")] == [True, True]
    assert not any(map(senses, ["badass", "bombest", "selfie", "emoji"]))
    assert ["small bird" in s.definition() for s in lesson.wn.synsets("tweet", "n")] == [True]


def test_spearman_by_hand_is_the_librarys(lesson):
    assert all(sorted(ranks) == [1, 2, 3, 4, 5] for ranks in lesson.ranks)
    assert lesson.rho == pytest.approx(lesson.ll.evaluate(lesson.path, lesson.five).score)
    odd = lesson.names.index("computer, software")
    assert [ranks[odd] for ranks in lesson.ranks] == [2, 5]
    assert lesson.ll.evaluate(lesson.path, lesson.five[:odd] + lesson.five[odd + 1 :]).score == pytest.approx(
        1
    )


def test_the_marked_pairs_lie_where_the_lesson_says(lesson):
    for pair in "computer, software", "psychology, Freud", "OPEC, oil":
        rating, similarity = lesson.places[pair]
        assert rating > 8 and similarity < 0.25
    assert lesson.places["stock, jaguar"][0] < 1


def test_the_demos_route_is_as_short_as_nltks(lesson):
    for a, b, _ in lesson.ll.load_benchmark("rg65"):
        left, right = closest_climbs(lesson.wn.synsets(a, "n"), lesson.wn.synsets(b, "n"))
        assert left[-1] == right[-1]
        assert 1 / (len(left) + len(right) - 1) == pytest.approx(lesson.path(a, b))


@pytest.mark.parametrize(
    ("first", "second", "senses", "title"),
    [
        ("tennis", "chess", "closest pair", '"game": 6 links'),
        ("Tennis ", "RACKET", "closest pair", '"activity": 8 links'),
        ("tennis", "racquet", "closest pair", '"entity": 17 links'),
        ("tennis", "chess", "first listed", '"entity"'),
        ("hotels", "hotel", "closest pair", '"hotel": 0 links, path similarity 1.00'),
        ("entity", "abstraction", "closest pair", '"entity": 1 link,'),
        ("rock_hind", "Freud", "first listed", '"organism"'),
        ("rock_hind", "idea", "first listed", '"entity"'),
    ],
)
def test_the_demo_says_where_two_words_meet_and_fits_deep_ones(first, second, senses, title):
    found, texts = texts_of(demos.hypernym_paths(), first, second, senses)
    assert title in found
    assert max(text.get_position()[1] for text in texts) < ROWS


def test_the_demo_leaves_out_senses_marked_offensive(lesson):
    marked = lesson.wn.synset("ethnic_slur.n.01").in_usage_domains()
    word = next(w for s in marked for w in s.lemma_names() if lesson.wn.synsets(w, "n") == [s])
    with pytest.raises(ValueError, match="no noun"):
        texts_of(demos.hypernym_paths(), word, "person")


@pytest.mark.parametrize(
    "text", ["", "  ", "qzxv", "quickly", "warm dog", "网球", "a" * 300, "<i>", r"$\frac$"]
)
def test_the_demo_answers_bad_input_with_a_line_and_recovers(text):
    demo = demos.hypernym_paths()
    picture = demo.image.value
    demo.controls["first"].value = text
    assert 0 < len(demo.problem) < 200 and "<i>" not in demo.line.value
    assert demo.image.value == picture
    demo.controls["first"].value = "Water"
    assert not demo.problem and demo.image.value != picture


def test_the_demos_route_does_not_depend_on_the_hash_seed():
    program = (
        "from lecturetools.classroom.demos._hypernym_paths import _senses, closest_climbs\n"
        "for word in 'dog person tennis wheel water knife piano'.split():\n"
        "    print(closest_climbs(_senses(word)[:1], _senses('idea')[:1]))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_the_lessons_path_similarity_is_nltks(lesson):
    for a, b, _ in lesson.ll.load_benchmark("rg65"):
        assert lesson.path(a, b) == pytest.approx(
            max(x.path_similarity(y) for x, y in lesson.sense_pairs(a, b))
        )
