import nbformat
import numpy as np
import pytest

import lecturelib as ll
from lecturelib import demos
from tests.lessons.conftest import NOTEBOOKS

LESSON = "11_intrinsic_evaluation.ipynb"
LEADERS = ["COALS", "PPMI", "skip-gram", "hierarchical softmax", "CBOW", "fastText"]


def points(results):
    return {name: 100 * result.score for name, result in results.items()}


def width(result):
    return 100 * (result.interval[1] - result.interval[0])


def test_the_twelve_models_share_a_vocabulary_and_a_size(lesson):
    assert len(lesson.models) == 12
    assert all(set(v.words) == set(lesson.skipgram.words) for v in lesson.models.values())
    assert {v.matrix.shape[1] for v in lesson.models.values()} == {100}
    assert len(lesson.corpus) == pytest.approx(3.6e6, abs=5e4)


def test_spearman_by_hand_is_the_librarys_and_jaguar_is_skipped(lesson):
    assert lesson.rho == pytest.approx(lesson.on_nine.score)
    assert set(lesson.nine) - set(lesson.cosine_of) == {("stock", "jaguar")}
    assert 0.645 < lesson.on_all.score < 0.705


def test_the_bootstrap_by_hand_is_the_librarys_and_can_hardly_part_skipgram_from_ppmi(lesson):
    assert np.percentile(lesson.redrawn[0], [2.5, 97.5]) == pytest.approx(lesson.on_all.interval, abs=0.015)
    assert np.percentile(lesson.gaps, [2.5, 97.5]) == pytest.approx(lesson.gap.interval, abs=0.015)
    assert width(lesson.on_all) / 2 == pytest.approx(6, abs=1)
    assert lesson.gaps.std() < lesson.redrawn.std(axis=1).min()
    assert lesson.gap.interval[0] < 0.01 < lesson.gap.interval[1]


def test_king_wins_and_queen_is_second_in_some_models_only(lesson):
    assert {ranked[0] for ranked in lesson.nearest.values()} == {"king"}
    assert min(lesson.place_of_queen.values()) == 2 < max(lesson.place_of_queen.values())
    for name, ranked in lesson.nearest.items():
        best = lesson.models[name].analogy("man", "woman", "king")[0][0]
        assert best == next(word for word in ranked if word not in ("man", "woman", "king"))


def test_analogies_depend_on_striking_out_and_many_need_no_offset(lesson):
    assert lesson.shares["b"] + lesson.shares["c"] > 95 and lesson.shares["d (right)"] < 1.5
    assert lesson.accuracy["3CosAdd"] == pytest.approx(15, abs=3)
    assert 0.28 < lesson.accuracy["nearest to c"] / lesson.accuracy["3CosAdd"] < 0.7
    library = 100 * ll.evaluate(lesson.skipgram, lesson.sample).score
    assert lesson.accuracy["3CosAdd"] == pytest.approx(library, abs=0.2)


def test_fasttext_leads_on_each_syntactic_section_and_not_on_the_semantic(lesson):
    skipgram, ppmi, fasttext = (
        points(lesson.on_google[n].sections) for n in ("skip-gram", "PPMI", "fastText")
    )
    syntactic = [name for name in skipgram if name.startswith("gram")]
    assert (len(skipgram), len(syntactic)) == (14, 9)
    assert all(fasttext[name] > max(skipgram[name], ppmi[name]) + 5 for name in syntactic)
    assert np.mean([fasttext[name] - skipgram[name] for name in skipgram if name not in syntactic]) < 0
    assert 33 < skipgram["family"] < 50 and skipgram["gram2-opposite"] < 7
    assert skipgram["city-in-state"] < 10


def test_a_picture_can_flatter_the_offsets(lesson):
    in_picture, in_full = np.array(list(lesson.parallel.values())).T
    assert in_full == pytest.approx(0.3, abs=0.1)
    assert in_picture.max() > in_full.max() + 0.1


def test_cities_are_near_their_states(lesson):
    assert 0.19 < np.mean(lesson.found) < 0.5
    assert round(100 / len(lesson.states)) == 4


def test_the_explorer_offers_every_model(lesson):
    demo = demos.explorer(lesson.models)
    for box, word in zip("abc", ["quick", "quickly", "slow"], strict=True):
        demo.controls[box].value = word
    for name in ("fastText", "GloVe"):
        before = demo.image.value
        demo.controls["model"].value = name
        assert not demo.problem and demo.image.value != before


def test_the_fast_path_similarity_is_nltks(lesson):
    for a, b, _ in lesson.wordsim[::5]:
        senses = [(x, y) for x in lesson.wn.synsets(a, "n") for y in lesson.wn.synsets(b, "n")]
        assert lesson.path_similarity(a, b) == max((x.path_similarity(y) for x, y in senses), default=None)


def test_the_scoreboard_uses_the_same_items_for_all(lesson):
    assert all(len({s.covered for s in results.values()}) == 1 for results in lesson.board.values())
    assert lesson.coverage[-1][2] < lesson.coverage[-1][1] / 2  # most of RW is unknown to the vectors


def test_downloaded_vectors_get_a_row(lesson, monkeypatch):
    monkeypatch.setattr(ll, "load_published", lambda: {"published": lesson.models["PPMI"]})
    cells = [cell.source for cell in nbformat.read(NOTEBOOKS / LESSON, as_version=4).cells]
    variables = vars(lesson) | {"models": {name: lesson.models[name] for name in ("SVD", "skip-gram")}}
    for start in ("published =", 'board["Google"] ='):
        exec(next(source for source in cells if source.startswith(start)), variables)
    name, *scores, seconds = variables["rows"][-2]
    assert (name, seconds) == ("published", None)
    assert scores == pytest.approx([points(each)["PPMI"] for each in lesson.board.values()])


@pytest.mark.parametrize("title", ["WS353", "MEN"])
def test_six_methods_lead_on_relatedness_and_wordnet_is_near_the_bottom(lesson, title):
    scores = points(lesson.board[title])
    leading = [scores[name] for name in LEADERS]
    assert max(leading) - min(leading) < 10
    assert min(leading) > max(score for name, score in scores.items() if name not in LEADERS) + 7
    assert "WordNet" in sorted(scores, key=scores.get)[:3]
    assert min(scores["SVD-S"], scores["SVD-L"]) > scores["SVD"] + 10


def test_weighting_and_benchmark_pick_the_winner(lesson):
    men = points(lesson.board["MEN"])
    assert men["PPMI"] - men["SVD"] > 33
    for title, winner in [("SimLex", "WordNet"), ("Google", "fastText"), ("MSR", "fastText")]:
        scores = points(lesson.board[title])
        assert scores.pop(winner) > max(scores.values()) + 10


def test_small_lists_have_wide_intervals(lesson):
    assert all(18 < width(result) < 58 for result in lesson.board["RG"].values())
    assert width(lesson.board["MEN"]["skip-gram"]) / 2 == pytest.approx(2, abs=0.4)
    assert 300 < len({pair for a, b, c, d, _ in lesson.google for pair in [(a, b), (c, d)]}) < 700


def test_the_paired_comparisons(lesson):
    assert lesson.paired["skip-gram", "PPMI", "WS353"].interval[0] < 0.01
    for duel in [("skip-gram", "PPMI", "MEN"), ("WordNet", "skip-gram", "RG")]:
        assert lesson.paired[duel].interval[0] < 0 < lesson.paired[duel].interval[1]
    assert lesson.paired["WordNet", "skip-gram", "SimLex"].interval[0] > 0.04
    assert lesson.paired["skip-gram", "PPMI", "SimLex"].interval[0] > -0.005
    assert lesson.board["SimLex"]["skip-gram"].interval[0] < lesson.board["SimLex"]["PPMI"].interval[1]


def test_the_glosses_matter_more_than_their_size(lesson):
    assert 48 < points(lesson.by_corpus["wordsim353"])["news alone"] < 56
    assert points(lesson.board["Google"])["skip-gram"] == pytest.approx(16, abs=1.5)
    same_size = points(lesson.same_size)
    assert 6 < same_size["half of both"] - same_size["news alone"] < 17
    assert 0.85 < list(lesson.by_size)[-2] / len(ll.load_corpus("news")) < 1


def test_similarity_levels_off_while_analogies_and_coverage_climb(lesson):
    men, google, coverage = lesson.curves.values()
    assert men[-2] - men[0] > 25 and abs(men[-1] - men[-2]) < 5
    assert google[0] < 5 and google[-1] - google[-2] > 8
    assert (np.diff(coverage) > 5).all()
    assert men[-1] > points(lesson.board["MEN"])["skip-gram"]
    assert google[-1] > points(lesson.board["Google"])["skip-gram"]


def test_weat_by_hand_is_the_librarys(lesson):
    assert len(lesson.splits) == 12_870
    assert lesson.effects[0] == pytest.approx(lesson.career.effect_size)
    assert lesson.p_value == pytest.approx(lesson.career.p_value)
    assert 0.8 < lesson.career.effect_size < 1.5 and lesson.p_value < 0.06


def test_the_stereotypes_that_the_lesson_reports(lesson):
    effects = {key: [r.effect_size for r in row.values()] for key, row in lesson.tests.items()}
    assert min(effects["career"]) > 0.8 and min(effects["race"]) > 0
    assert min(effects["math"] + effects["science"]) < 0.2 < 0.6 < max(effects["math"] + effects["science"])
    assert max(r.p_value for r in lesson.tests["flowers"].values()) > 0.1


def test_a_small_vocabulary_flatters_analogies(lesson):
    common = ll.WordVectors(lesson.skipgram.words[:5000], lesson.skipgram.matrix[:5000])
    fair = ll.evaluate({"common": common, "all": lesson.skipgram}, "google")
    whole = lesson.on_google["skip-gram"]
    assert fair["common"].score > 2 * whole.score and fair["common"].covered < whole.covered / 3
    assert (whole.score + fair["common"].score) / 2 < fair["all"].score < fair["common"].score
