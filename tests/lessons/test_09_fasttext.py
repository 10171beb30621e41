import numpy as np
import pytest
from matplotlib.figure import Figure

import lecturelib as ll
from lecturelib import demos, subwords


def nearest(vectors, word, k=5):
    return [other for other, _ in vectors.most_similar(word, k=k)]


def test_the_cells_ngrams_and_hash_are_the_librarys(lesson):
    for word in ["where", "a", "banana", "café", "词向量"]:
        assert lesson.ngrams(word) == subwords.ngrams(word)
        assert [*map(lesson.bucket, lesson.ngrams(word))] == subwords.buckets_of(word, 200_000)
    assert len(lesson.ngrams("where")) == 14 and lesson.ngrams("banana").count("ana") == 2


def test_the_cells_gradient_passes(lesson):
    assert lesson.check_Z and lesson.check_U and lesson.same_as_library


def test_a_step_moves_each_word_by_the_parts_that_it_shares(lesson):
    parts = [set(lesson.parts[word]) for word in lesson.family]
    assert lesson.moved == pytest.approx(np.array([[len(a & b) for b in parts] for a in parts]))
    assert lesson.moved[0] == pytest.approx([7, 3, 3, 0, 3, 0])
    assert lesson.moved[2, 3] == pytest.approx(18)
    assert 15 < np.median([len(lesson.ngrams(word)) + 1 for word in lesson.vectors.words]) < 30


def test_collisions_are_as_common_as_chance_would_make_them(lesson):
    assert len(lesson.every_ngram) == 196_371
    assert np.exp(-196_371 / 200_000) == pytest.approx(0.375, abs=5e-4)
    assert lesson.sharing == pytest.approx(5 / 8, abs=0.005)
    assert lesson.bucket("otel") == lesson.bucket("faith") == lesson.bucket("vivo")


def test_motel_finds_hotel(lesson):
    motel = set(lesson.ngrams("motel"))
    assert motel & set(lesson.ngrams("hotel")) == {"ote", "tel", "el>", "otel", "tel>", "otel>"}
    assert motel & set(lesson.ngrams("model")) == {"<mo", "el>"}
    for gram in ("<mo", "el>"):
        assert sum(gram in f"<{word}>" for word in lesson.vectors.words) > 150
    assert nearest(lesson.vectors, "motel")[0] == "hotel" != nearest(lesson.skipgram, "motel")[0]
    (_, model_before, inn_before), (hotel, model, inn) = lesson.cosines.values()
    assert hotel == pytest.approx(0.7, abs=0.1) and model == pytest.approx(0.4, abs=0.08)
    assert model > model_before + 0.05 and inn < inn_before + 0.08


def test_spelling_misleads_rare_words(lesson):
    assert [lesson.count[word] for word in ("motel", "sushi")] == [6, 5]
    assert {"mot", "tel"} & set(nearest(lesson.vectors, "motel", k=3))
    assert sum(word.startswith("host") for word in nearest(lesson.vectors, "hostel")) >= 2
    assert nearest(lesson.vectors, "hostel")[0].startswith("host")
    assert "ironing" in nearest(lesson.vectors, "irony")
    assert "ironing" not in nearest(lesson.skipgram, "irony")
    assert sum(len(word) <= 4 for word in nearest(lesson.vectors, "sushi")) >= 3
    foods = ["patties", "nougat", "fondue", "pastries", "broiled"]
    before, after = (np.mean([m.similarity("sushi", food) for food in foods]) for m in lesson.models.values())
    assert before > after + 0.15
    assert max(lesson.own["motel"], lesson.own["hostel"]) < 0.06 < 0.15 < lesson.own["war"]


def test_unseen_words(lesson):
    vectors = lesson.vectors
    for word in lesson.unseen:
        assert word not in vectors
        assert lesson.from_ngrams(word) == pytest.approx(vectors[word], abs=1e-5)
    assert nearest(vectors, "brexiteers")[0] == "brexit"
    assert "microbiology" in nearest(vectors, "microbiologists")
    assert nearest(vectors, "dogcatcher")[0] == "catcher"
    assert nearest(vectors, "ladybird")[0] == "bird"
    assert "microscopic" in nearest(vectors, lesson.lung_disease, k=10)
    assert not {"lung", "lungs", "pneumonia"} & set(nearest(vectors, lesson.lung_disease))
    assert not {"boat", "boats", "canoe", "paddle"} & set(nearest(vectors, "kayak", k=20))


def test_slips_are_forgiven_at_the_ends_and_not_in_the_middle(lesson):
    last, first, lost, swapped = (row[-1] for row in lesson.recovery)
    assert min(last, first) > 0.9 and swapped < 0.15 < lost < 0.5
    assert nearest(lesson.vectors, "fysics")[0] == "physics"
    assert lesson.vectors.similarity("recieve", "recite") > lesson.vectors.similarity("recieve", "receive")


def test_the_gain_on_analogies_is_spelling(lesson):
    before, after = lesson.sections.values()
    gains = [after[name].score - before[name].score for name in lesson.names]
    assert [name.startswith("gram") for name in lesson.names] == [False] * 5 + [True] * 9
    assert min(gains[5:]) > 0.1 and max(gains[:5]) < 0.05
    assert all(after[name].score < 0.75 * before[name].score for name in lesson.names[:3])
    scores = {name: [result.score for result in both.values()] for name, both in lesson.results.items()}
    assert scores["syntactic"] == pytest.approx([0.16, 0.57], abs=0.03)
    assert np.diff(scores["syntactic, no n-gram shared"]) < 0.02
    assert np.diff(scores["MEN"]) == pytest.approx(0, abs=0.025)
    assert np.diff(scores["RW"]) == pytest.approx(0.1, abs=0.04)
    assert lesson.beyond_score.score == pytest.approx(0.35, abs=0.03)


def test_the_exercises(lesson):
    assert all(len(lesson.ngrams("x" * length)) == 4 * length - 6 for length in range(3, 12))
    assert len(lesson.lung_disease) == 45 and len(lesson.ngrams(lesson.lung_disease)) == 174
    assert lesson.ngrams("a") == ["<a>"]
    shared = 1 - np.exp(-len(lesson.every_ngram) / np.array([2e6, 20e6]))
    assert shared.round(2).tolist() == [0.09, 0.01]
    Z, rows, U, n = lesson.Z_c, lesson.rows, lesson.U, len(lesson.Z_c)
    undivided = lesson.fasttext(Z / n, rows, U)[1]
    report = ll.check_gradient(lambda x: lesson.fasttext(x / n, rows, U)[0], Z, undivided)
    assert not report and undivided == pytest.approx(n * report.numerical, rel=1e-4)


@pytest.fixture
def small():
    rng = np.random.default_rng(0)
    words = ["motel", "hotel", "$\\frac$", "<i>", "Dog"]
    return ll.WordVectors(words, rng.normal(size=(5, 3)), subwords=rng.normal(size=(50, 3)))


def drawn(vectors, first, second):
    figure = Figure()
    demos.shared_ngrams(vectors).draw(figure, first=first, second=second)
    tiles = [text for text in figure.texts if text.get_bbox_patch()]
    outlined = [tile.get_text() for tile in tiles if tile.get_bbox_patch().get_edgecolor()[3]]
    return [text.get_text() for text in figure.texts], outlined


def test_the_demo_outlines_just_the_shared_ngrams(small):
    texts, outlined = drawn(small, " MOTEL ", "mole")
    assert outlined == ["<mo", "<mo"]
    assert texts[0] == f"N-grams in common: 1.  Cosine: {small.similarity('motel', 'mole'):.2f}"
    assert {"motel (in the vocabulary)", "mole (not in the vocabulary)"} <= set(texts)


def test_a_long_word_keeps_its_shared_tiles_and_counts_the_rest(small):
    texts, outlined = drawn(small, "a" * 20 + "hotel", "motel")
    assert len(outlined) == 12 and "+17 more" in texts


def test_the_demo_answers_odd_text_with_a_line_and_recovers(small):
    demo = demos.shared_ngrams(small)
    for text in ["", "  ", "two words", "词向量", "o" * 300, "<b>"]:
        demo.controls["first"].value = text
        assert 0 < len(demo.problem) < 150
    for text in ["$\\frac$", "<i>", "Dog", "a"]:
        demo.controls["first"].value = text
        assert not demo.problem


def test_the_demo_takes_vectors_without_subwords_and_nothing_else(small):
    demo = demos.shared_ngrams(ll.WordVectors(small.words[1:], small.matrix[1:]))
    demo.controls["first"].value = "hotle"
    assert "Did you mean 'hotel'" in demo.problem
    with pytest.raises(TypeError, match="Give WordVectors"):
        demos.shared_ngrams("motel")
