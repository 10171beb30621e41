import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecturelib as ll
from lecturelib._support.text import split_sentences
from lecturelib.evaluation.entities import Sentence
from lecturetools.cli import main
from lecturetools.data import entities
from lecturetools.data.conll import read_conll, split_articles
from lecturetools.data.news import articles_by_id
from lecturetools.scoring.tagger import best_paths, windows

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
IOB2 = "Ann B-PER\nsaw O\nOslo B-LOC\nRome B-LOC\nand O\nSan B-LOC\nJosé I-LOC\n\nBye O\n"


@pytest.fixture(scope="module")
def news():
    return ll.load_ner()


@pytest.fixture(scope="module")
def tagger(news):
    return ll.train_tagger(news.train[:20])


@pytest.fixture
def conll(tmp_path):
    def write(text, name="names.conll"):
        (tmp_path / name).write_bytes(text.encode("utf-8"))
        return tmp_path / name

    return write


def made_up_names(count=40):
    """A file in which each name occurs once, and vectors that alone can tell people from places."""
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 7)) for _ in range(count)]
    kinds = rng.integers(2, size=count)
    lines = [f"see O\n{n.title()} B-{['PER', 'LOC'][k]}\n. O\n\n" for n, k in zip(names, kinds, strict=True)]
    return "".join(lines), ll.WordVectors(names, np.eye(2)[kinds])


def named(sentence):
    return [(sentence.name(start, stop), kind) for start, stop, kind in sentence.entities()]


@pytest.mark.parametrize(
    "text",
    [
        IOB2,
        IOB2.replace("B-", "I-").replace("Rome I-", "Rome B-"),
        "-DOCSTART- -X- O O\n\n" + IOB2.replace(" ", " NN I-NP "),
        "\ufeff" + IOB2.replace(" ", "\t").replace("\n", "\t\r\n"),
        "# A title\n\n\n" + IOB2.replace("\n\n", "\n \n\n# sentence 2\n").rstrip(),
        IOB2.replace("B-LOC", "b-loc").replace(" O", " o").replace("é", "e\u0301"),
    ],
    ids=["iob2", "iob1", "four columns", "spreadsheet", "comments", "lower case and a loose accent"],
)
def test_each_form_of_a_file_reads_alike(conll, text):
    ((first, second),) = read_conll(conll(text))
    assert named(first) == [("Ann", "PER"), ("Oslo", "LOC"), ("Rome", "LOC"), ("San José", "LOC")]
    assert first.tags == ["B-PER", "O", "B-LOC", "B-LOC", "O", "B-LOC", "I-LOC"]
    assert second == (["Bye"], ["O"])


def test_odd_tokens_are_tokens(conll):
    ((sentence,),) = read_conll(conll('# O\n#Oslo B-LOC\n" O\n10\xa0000 O\nO O\n'))
    assert sentence.tokens == ["#", "#Oslo", '"', "10\xa0000", "O"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Oslo", "a token, a space or tab, and last a tag"),
        ("B-LOC", "a token, a space or tab, and last a tag"),
        ("Oslo LOC", "a tag such as"),
        ("Oslo B-", "a tag such as"),
        ("Oslo,B-LOC", "a space or tab"),
        ("# LOC", "a tag such as"),
        ("Oslo S-LOC", "IOB1 or IOB2"),
        ("New York B-LOC", "2 columns"),
    ],
)
def test_a_malformed_line_is_named(conll, line, cause):
    with pytest.raises(ValueError, match=f"names.conll, line 3: .*{cause}"):
        read_conll(conll(IOB2.replace("Oslo B-LOC", line)))


@pytest.mark.parametrize("text", ["", "-DOCSTART- O\n", "only O\nwords O\n"])
def test_a_file_without_names_says_so(conll, text):
    with pytest.raises(ValueError, match="holds no names"):
        read_conll(conll(text))


def test_a_files_articles_stay_whole(conll):
    text = "".join(f"-DOCSTART- O\n\nA{n} B-PER\n\nB{n} O\n\n" for n in range(20))
    split = ll.load_ner(conll(text))
    assert [len(part) for part in split] == [10, 4, 6]
    assert all(a.tokens[0][1:] == b.tokens[0][1:] for part in split for a, b in part)


@given(st.integers(1, 70))
def test_a_file_without_articles_is_split_with_no_sentence_lost_or_shared(count):
    split = split_articles([[Sentence([str(n)], ["O"]) for n in range(count)]])
    assert sorted(int(s.tokens[0]) for part in split for run in part for s in run) == list(range(count))
    assert split.train and (split.test or count == 1)


def test_wikigold_is_read_from_its_download(conll, monkeypatch):
    monkeypatch.setattr(entities, "download", {"wikigold": conll(IOB2)}.get)
    assert named(ll.load_ner("wikigold").train[0][0])[0] == ("Ann", "PER")


def test_spans_of_characters_become_tags():
    text = "Mr. Lee left the U.S. Navy in 2.5 days. \"Oslo's fine.\" He didn't stay."
    spans = [
        (text.index(s), text.index(s) + len(s), k)
        for s, k in [("Lee", "PER"), ("U.S. Na", "ORG"), ("Oslo", "LOC")]
    ]
    first, second, third = entities.align(text, spans)
    assert named(first) == [("Lee", "PER"), ("U.S. Navy", "ORG")]
    assert second == (['"', "Oslo", "'s", "fine", ".", '"'], ["O", "B-LOC", "O", "O", "O", "O"])
    assert third.tokens == ["He", "didn't", "stay", "."]


def test_no_article_is_on_two_sides_of_the_split_or_in_the_corpus(news):
    labelled = entities.labelled_news()
    ids = [[key for key, article in labelled.items() if article in part] for part in news]
    assert [len(part) for part in ids] == [100, 40, 60]
    assert sorted(sum(ids, [])) == sorted(articles_by_id(held_out=True))
    assert not labelled.keys() & articles_by_id(held_out=False).keys()


def test_the_corpus_holds_the_sentences_of_other_articles_and_not_of_these():
    corpus = ll.load_corpus()
    rows = {word: row for row, word in enumerate(corpus.vocabulary.words)}
    in_corpus = {tuple(ids.tolist()) for ids in np.split(corpus.ids, corpus.offsets[1:-1])}

    def share_found(text):
        sentences = [tuple(rows[word] for word in s if word in rows) for s in split_sentences(text)]
        return np.mean([s in in_corpus for s in sentences if len(s) > 8])

    assert share_found(" ".join(ll.load_articles()[:20])) > 0.95
    shares = [share_found(text) for text in articles_by_id(held_out=True).values()]
    assert max(shares) < 0.5 and np.mean(shares) < 0.01  # two papers can print the same agency sentence


def test_the_labels_fall_on_capitalised_words(news):
    names = [name for part in news for article in part for s in article for name in named(s)]
    assert {kind for _, kind in names} == {"PER", "LOC", "ORG", "MISC"}
    assert np.mean([name[0].isupper() for name, _ in names]) > 0.95


def test_a_changed_article_is_refused(monkeypatch):
    changed = {key: " " + text for key, text in articles_by_id(held_out=True).items()}
    monkeypatch.setattr(entities, "articles_by_id", lambda held_out: changed)
    with pytest.raises(ValueError, match="not the text that was labelled"):
        ll.load_ner()


def test_a_window_stops_at_the_ends_of_its_sentence():
    words, places = windows([["a", "b"], [], ["a"]])
    assert np.array(words)[places].tolist() == [["", "a", "b"], ["a", "b", ""], ["", "a", ""]]


@given(st.lists(st.integers(0, 4), min_size=1, max_size=3), st.integers(0, 1000))
def test_viterbi_finds_the_best_of_all_legal_paths(lengths, seed):
    def legal(path):
        tags = [TAGS[k] for k in path]
        return all(b[0] != "I" or a[2:] == b[2:] for a, b in zip(["O", *tags], tags, strict=False))

    scores = np.random.default_rng(seed).normal(size=(sum(lengths), len(TAGS)))
    expected = []
    for rows in np.split(scores, np.cumsum(lengths)[:-1]):
        paths = filter(legal, product(range(len(TAGS)), repeat=len(rows)))
        expected += max(paths, key=lambda path, rows=rows: sum(rows[t, k] for t, k in enumerate(path)))
    assert best_paths(scores, np.array(lengths), TAGS).tolist() == expected


@given(st.lists(st.sampled_from(TAGS), max_size=12))
def test_entities_are_seqevals_even_in_ill_formed_tags(tags):
    reference = pytest.importorskip("seqeval.metrics.sequence_labeling")
    expected = [(start, last + 1, kind) for kind, start, last in reference.get_entities(tags)]
    assert Sentence(tags, tags).entities() == expected


def test_entity_f1_equals_seqevals(news, tagger):
    metrics = pytest.importorskip("seqeval.metrics")
    sentences = [sentence for article in news.test[:15] for sentence in article]
    true, predicted = [s.tags for s in sentences], [tagger.tag(s.tokens).tags for s in sentences]
    score = tagger.evaluate(news.test[:15])
    right, found, total = score.counts
    assert 0.3 < score.score < 0.9
    assert score.score == pytest.approx(metrics.f1_score(true, predicted), abs=1e-12)
    assert right / found == pytest.approx(metrics.precision_score(true, predicted), abs=1e-12)
    assert right / total == pytest.approx(metrics.recall_score(true, predicted), abs=1e-12)


def test_the_interval_is_that_of_redrawing_articles(news, tagger):
    articles = news.test[:25]
    counts = np.array([tagger.evaluate([article]).counts for article in articles])
    draws = counts[np.random.default_rng(1).integers(25, size=(4000, 25))].sum(axis=1)
    expected = np.percentile(2 * draws[:, 0] / (draws[:, 1] + draws[:, 2]), [2.5, 97.5])
    assert tagger.evaluate(articles).interval == pytest.approx(expected, abs=0.012)
    assert tagger.evaluate(articles[:1]).interval is None


def test_a_difference_is_paired_and_needs_the_same_articles(news, tagger):
    score = tagger.evaluate(news.test[:10])
    assert (score - tagger.evaluate(news.test[:10])).interval == (0, 0)
    with pytest.raises(ValueError, match="different names"):
        score - tagger.evaluate(news.test[10:20])


def test_seen_and_unseen_names_divide_the_test(news, tagger):
    score = tagger.evaluate(news.test)
    assert np.add(score.seen.counts, score.unseen.counts).tolist() == list(score.counts)
    assert tagger.evaluate(news.train[:20]).unseen.score is None


@pytest.mark.slow
def test_trained_vectors_beat_none_and_random(news):
    trained = ll.load_model("svd")
    random = ll.WordVectors(trained.words, np.random.default_rng(0).normal(size=trained.matrix.shape))
    best, *controls = (ll.train_tagger(news.train, v).evaluate(news.test) for v in (trained, None, random))
    assert all((best - control).interval[0] > 0.02 for control in controls)


@pytest.mark.parametrize("spelling", [str.lower, str.title, str.upper])
def test_vectors_alone_carry_the_type_of_an_unseen_name_whatever_their_case(conll, spelling):
    text, vectors = made_up_names()
    data, vectors = ll.load_ner(conll(text)), ll.WordVectors(map(spelling, vectors.words), vectors.matrix)
    assert ll.train_tagger(data.train, vectors).evaluate(data.test).score == 1
    assert ll.train_tagger(data.train).evaluate(data.test).score < 0.8


def test_two_tags_a_zero_vector_and_an_empty_sentence(conll):
    data = ll.load_ner(conll(made_up_names()[0].replace("LOC", "PER")))
    tagger = ll.train_tagger(data.train, ll.WordVectors(["see"], [[0.0, 0.0]]))
    assert tagger.evaluate(data.test).score == 1
    assert np.isfinite(tagger.scores("see Ann.")).all()
    assert tagger.tag("") == ([], [])


def test_mistaken_arguments_are_named(news):
    for articles in ([], news.train[0], news, "some text"):
        with pytest.raises(ValueError, match="tagged articles"):
            ll.train_tagger(articles)
    with pytest.raises(TypeError, match="WordVectors"):
        ll.train_tagger(news.train, np.ones((3, 2)))
    with pytest.raises(ValueError, match="same tag"):
        ll.train_tagger([[Sentence(["a", "b"], ["O", "O"])]])


@pytest.fixture
def evaluate(tmp_path, capsys):
    def run(vectors, *arguments):
        vectors.save(tmp_path / "vectors.txt")
        status = main(["evaluate", str(tmp_path / "vectors.txt"), *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_the_command_scores_a_conll_file(conll, evaluate):
    text, vectors = made_up_names()
    status, out, _ = evaluate(vectors, "--ner", conll(text), "--json")
    assert (status, json.loads(out)) == (
        0,
        {"names": {"metric": "f1", "score": 1, "covered": 40, "total": 40}},
    )
    assert "without vectors" in evaluate(vectors, "--ner", conll(text))[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(IOB2, "too few sentences"), (made_up_names()[0], "no word")],
    ids=["short", "foreign"],
)
def test_the_command_says_why_there_is_no_score(conll, evaluate, text, cause):
    vectors = ll.WordVectors(["oslo"], [[1.0]])
    assert cause in evaluate(vectors, "--ner", conll(text))[1]
    assert json.loads(evaluate(vectors, "--ner", conll(text), "--json")[1])["names"]["score"] is None


def test_the_command_names_a_malformed_line(conll, evaluate):
    status, out, error = evaluate(made_up_names()[1], "--ner", conll("Ann B-PER\nsaw\n"))
    assert (status, out, error.count("\n")) == (1, "", 1) and "line 2" in error


def test_fitting_the_hard_tokens_alone_gives_much_the_same_tagger(monkeypatch):
    data, tags = ll.load_ner(), []
    for limit in (10**9, 0):
        monkeypatch.setattr("lecturetools.scoring.tagger._FIT_WHOLE", limit)
        tagger = ll.train_tagger(data.train[:30])
        tags.append(
            np.array([tag for article in data.dev[:5] for s in article for tag in tagger.tag(s.tokens).tags])
        )
    names = (tags[0] != "O") | (tags[1] != "O")
    assert names.sum() > 100 and (tags[0] == tags[1])[names].mean() > 0.85
