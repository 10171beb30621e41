import gzip
import json
import subprocess
import sys
import textwrap
import warnings

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import lecturelib as ll
from lecturelib._support import text as text_module

pytestmark = pytest.mark.filterwarnings("ignore:.*gives only")


def read(folder, text, saved_as="utf-8", **options):
    (folder / "corpus.txt").write_bytes(text.encode(saved_as))
    return ll.Corpus.from_file(folder / "corpus.txt", **{"min_count": 1} | options)


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, lecturelib; print(*{'numba', 'nltk', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]).split() == []


def test_words_go_by_count_then_by_alphabet():
    corpus = ll.Corpus.from_sentences(iter([["b", "Z", "c"], [], ["c", "a"]]))
    assert corpus.vocabulary.words == ["c", "Z", "a", "b"]
    assert corpus.vocabulary.counts.tolist() == [2, 1, 1, 1]
    assert list(corpus.sentences()) == [["b", "Z", "c"], ["c", "a"]]
    assert len(corpus) == 5


def test_rare_words_go_and_their_sentences_stay_apart():
    corpus = ll.Corpus.from_sentences([["x", "a"], ["y"], ["a", "z", "a"]], min_count=2)
    assert list(corpus.sentences()) == [["a"], ["a", "a"]]


def test_text_is_normalised_and_split(tmp_path):
    text = "\ufeffCafe\u0301 doesn\u2019t open. CAFÉ doesn't!\r\n\r\n'Quoted' 3 times, नमस्ते"
    assert list(read(tmp_path, text).sentences()) == [
        ["café", "doesn't", "open"],
        ["café", "doesn't"],
        ["quoted", "3", "times", "नमस्ते"],
    ]


def test_case_and_tokenizer_can_be_chosen(tmp_path):
    corpus = read(tmp_path, "New York|x. y", lowercase=False, tokenizer=lambda line: line.split("|"))
    assert list(corpus.sentences()) == [["New York", "x. y"]]


def test_another_encoding_must_be_named(tmp_path):
    with pytest.raises(ValueError, match="not UTF-8.*encoding="):
        read(tmp_path, "déjà vu", "cp1252")
    assert read(tmp_path, "déjà vu", "cp1252", encoding="cp1252").vocabulary.words == ["déjà", "vu"]


@given(text=st.text("abÉe\u0301'’ .!\n,7ß-", max_size=60))
def test_save_then_read_gives_the_same_corpus(text, tmp_path_factory):
    assume(ll.tokenize(text))
    folder = tmp_path_factory.mktemp("corpus")
    corpus = read(folder, text)
    corpus.save(folder / "again.txt")
    assert list(ll.Corpus.from_file(folder / "again.txt", min_count=1).sentences()) == list(
        corpus.sentences()
    )


@pytest.mark.parametrize("sentences", ["i like nlp", ["i like nlp"], [[1, 2]], [[["a"]]], [None]])
def test_what_is_not_token_lists_is_refused(sentences):
    with pytest.raises(TypeError, match="list of strings"):
        ll.Corpus.from_sentences(sentences)


def test_an_empty_corpus_names_the_cause(tmp_path):
    with pytest.raises(ValueError, match="corpus is empty"):
        read(tmp_path, " ... \n")
    with pytest.raises(ValueError, match="Lower min_count to 2"):
        read(tmp_path, "a b a", min_count=5)


def test_a_small_corpus_gets_a_rule_of_thumb(tmp_path):
    with pytest.warns(UserWarning, match="only 2 tokens.*000"):
        read(tmp_path, "a b")


def test_a_folder_is_its_visible_text_files_in_order(tmp_path):
    files = {"b.TXT": b"two", "a/z.txt.gz": gzip.compress(b"one"), "c.md": b"three", "d.png": b"\xff"}
    for name, content in (files | {".ipynb_checkpoints/b.txt": b"copy", "__MACOSX/b.txt": b"\xff"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with pytest.warns(UserWarning, match=r"Left out 1 of the files in .*: d\.png\. "):
        assert list(ll.Corpus.from_file(tmp_path, min_count=1).sentences()) == [["one"], ["two"], ["three"]]
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="holds no .txt"):
        ll.Corpus.from_file(tmp_path / "empty")


def test_a_cut_gzip_file_is_refused(tmp_path):
    (tmp_path / "c.gz").write_bytes(gzip.compress(b"some words " * 99)[:-9])
    with pytest.raises(ValueError, match="cut short"):
        ll.Corpus.from_file(tmp_path / "c.gz")


@pytest.mark.parametrize(("text", "saved_as"), [("some words", "utf-16-le"), ("%PDF-1.4 stream", "ascii")])
def test_what_is_not_plain_text_is_refused(text, saved_as, tmp_path):
    with pytest.raises(ValueError, match="not plain text"):
        read(tmp_path, text, saved_as)


@pytest.mark.parametrize("block", [1, 3, 7])
def test_the_size_of_a_block_changes_nothing(block, tmp_path, monkeypatch):
    text = "The U.S. cafe\u0301 isn't 3.8 km off.\nA long line with no end! Yes"
    whole = list(read(tmp_path, text).sentences())
    monkeypatch.setattr("lecturelib._support.text_files._BLOCK", block)
    assert list(read(tmp_path, text).sentences()) == whole and len(whole) == 3


@pytest.mark.parametrize(
    "word", ["می\u200cخواهم", "ශ්\u200dරී", "col·lecció", "צה״ל", "한국어", "தமிழ்", "їжак"]
)
def test_a_script_with_spaces_keeps_its_words_whole(word):
    assert ll.tokenize(f"({word}) {word}, soft\u00adhyphen") == [word, word, "softhyphen"]


def test_chinese_is_cut_into_words_once(tmp_path):
    corpus = read(tmp_path, "他们喜欢音乐。我们也喜欢Python！", "gb18030", encoding="gb18030")
    sentences = [["他们", "喜欢", "音乐"], ["我们", "也", "喜欢", "python"]]
    assert list(corpus.sentences()) == sentences
    assert list(read(tmp_path, "他们 喜欢音乐 也 好").sentences()) == [["他们", "喜欢音乐", "也", "好"]]


def test_only_unspaced_chinese_needs_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)
    with pytest.raises(ValueError, match=r"lecturelib\[chinese\]"):
        read(tmp_path, "他们喜欢音乐。")
    assert len(read(tmp_path, "他们 喜欢 音乐")) == 3
    assert "天安门" in read(tmp_path, "They walked for an hour before they reached 天安门.").vocabulary


def test_traditional_chinese_is_cut_as_simplified_is_and_keeps_its_characters():
    pytest.importorskip("opencc")
    assert ll.tokenize("經濟發展與環境保護的關係。") == "經濟 發展 與 環境保護 的 關係".split()
    assert ll.tokenize("经济发展与环境保护的关系。") == "经济 发展 与 环境保护 的 关系".split()


def test_only_traditional_chinese_needs_the_converter(monkeypatch):
    monkeypatch.setitem(sys.modules, "opencc", None)
    monkeypatch.setattr(text_module, "_simplifier", text_module._simplifier.__wrapped__)
    with pytest.raises(ValueError, match="traditional characters.*opencc"):
        ll.tokenize("經濟發展與環境保護的關係。")
    assert "经济" in ll.tokenize("经济发展与环境保护的关系。")


@pytest.mark.parametrize(
    "spaced",
    ["わたし は 猫 が すき です", "ฉัน ชอบ กิน ข้าว ผัด มาก", "ကျွန်တော် သည် ကျောင်း သို့ သွား သည်", "ខ្ញុំ ចូលចិត្ត អាន សៀវភៅ"],
)
def test_another_script_needs_spaces_or_a_tokenizer(tmp_path, spaced):
    assert list(read(tmp_path, spaced).sentences()) == [spaced.split()]
    with pytest.raises(ValueError, match="tokenizer="):
        read(tmp_path, spaced.replace(" ", ""))


def test_emoji_leave_nothing_behind():
    emoji = [
        "\u2764\ufe0f",
        "\u263a\ufe0e",
        "#\ufe0f\u20e3",
        "👍🏽",
        "🏳\ufe0f\u200d🌈",
        "🤷\u200d\u2640\ufe0f",
        "🇫🇷",
    ]
    for each in emoji:
        assert ll.tokenize(f"{each} good{each}day {each}{each}all{each}") == ["good", "day", "all"]
    assert ll.tokenize("1\ufe0f\u20e3first") == ["1", "first"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.json.gz", "is JSON"),
        ("a.JSONL", "is JSON"),
        ("a.html", "tags would become words"),
        ("a.srt", "timestamps would become words"),
        ("a.csv", "is a table"),
        ("a.zip", "an archive. Unpack it"),
        ("a.tar.gz", "an archive. Unpack it"),
        ("a.docx", "save it as plain text"),
        ("a.vec", "word vectors"),
    ],
)
def test_a_file_that_holds_more_than_words_is_refused_by_its_suffix(tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"some words")
    for path, options in [(name, {}), (name, {"tokenizer": str.split}), (".", {"pattern": "*"})]:
        with pytest.raises(ValueError, match=cause):
            ll.Corpus.from_file(tmp_path / path, min_count=1, **options)
    with pytest.raises(ValueError, match=f"holds no .txt.*Left out 1 .*{name}"):
        ll.Corpus.from_file(tmp_path)
    with pytest.raises(ValueError, match="saved as plain text"):
        ll.Corpus.from_sentences([["a"]]).save(tmp_path / name)


def test_a_tokenizer_of_your_own_may_read_json(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "caf\\u00e9 noir"}', encoding="utf-8")
    corpus = ll.Corpus.from_file(
        tmp_path / "a.jsonl", min_count=1, tokenizer=lambda x: json.loads(x)["text"].split()
    )
    assert list(corpus.sentences()) == [["café", "noir"]]


def test_saved_vectors_are_not_read_as_text(tmp_path):
    ll.WordVectors(["a", "b"], [[1e-9, -0.5], [0, 1]]).save(tmp_path / "vectors.txt")
    with pytest.raises(ValueError, match="vectors.txt holds word vectors"):
        ll.Corpus.from_file(tmp_path, min_count=1)


def test_a_pattern_chooses_a_folders_files(tmp_path):
    for name in ("AA/wiki_00", "AB/wiki_00", "README.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[:2], encoding="utf-8")
    with pytest.warns(UserWarning, match="Left out 2 .*AA/wiki_00, AB/wiki_00.*pattern="):
        ll.Corpus.from_file(tmp_path, min_count=1)
    for pattern, words in [("wiki_*", ["aa", "ab"]), ("AB/*", ["ab"]), ("**/*.md", ["re"])]:
        assert ll.Corpus.from_file(tmp_path, min_count=1, pattern=pattern).vocabulary.words == words
    for path, pattern in [(".", "*.rst"), (".", ""), (".", str(tmp_path / "*")), ("README.md", "*")]:
        with pytest.raises(ValueError, match="pattern"):
            ll.Corpus.from_file(tmp_path / path, pattern=pattern)


PARAGRAPHS = ["A heading", "The river rose in the night, and by morning it had covered the road. " * 6] * 3


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_hard_wrapped_lines_can_be_joined(tmp_path, monkeypatch, block):
    whole = list(read(tmp_path, "\n".join(PARAGRAPHS)).sentences())
    wrapped = "\r\n \r\n".join(textwrap.fill(text, 50, subsequent_indent="  ") for text in PARAGRAPHS)
    with pytest.warns(UserWarning, match="hard-wrapped.*join_lines=True"):
        assert len(list(read(tmp_path, wrapped).sentences())) > len(whole)
    monkeypatch.setattr("lecturelib._support.text_files._BLOCK", block)
    assert list(read(tmp_path, wrapped, join_lines=True).sentences()) == whole
    as_given = read(tmp_path, wrapped, join_lines=True, tokenizer=str.split, lowercase=False)
    assert list(as_given.sentences()) == [text.split() for text in PARAGRAPHS]


def test_joining_lines_restores_a_chinese_word(tmp_path):
    assert "喜欢" in read(tmp_path, "他们都很喜\n欢古典音乐。", join_lines=True).vocabulary


def test_text_with_a_sentence_on_each_line_is_not_called_wrapped(tmp_path):
    for line in (
        "the river rose in the night and covered the road",
        "The river rose in the night.",
        PARAGRAPHS[1],
    ):
        with warnings.catch_warnings(record=True, action="always") as caught:
            read(tmp_path, f"{line}\n" * 30)
        assert not [warning for warning in caught if "wrapped" in str(warning.message)]


@pytest.mark.parametrize("name", ["c.txt.gz", "c.txt.BZ2", "c.xz"])
def test_a_corpus_is_saved_compressed_if_its_name_says_so(tmp_path, name):
    ll.Corpus.from_sentences([["café", "noir"]]).save(tmp_path / name)
    assert list(ll.Corpus.from_file(tmp_path, min_count=1).sentences()) == [["café", "noir"]]


def test_the_advice_on_encodings_goes_by_language(tmp_path):
    with pytest.raises(ValueError, match="cp1252 for Western.*gb18030 for simplified.*big5 for traditional"):
        read(tmp_path, "經濟 發展", "big5")
