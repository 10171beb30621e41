"""Tables with more columns than we need, other compressions and scripts, and files that were cut."""

import json
import subprocess
import sys

import pytest

import lecturelib as ll
from lecturetools.cli import main
from lecturetools.data.columns import Choice
from lecturetools.data.conll import read_conll
from lecturetools.data.readers import read_analogies, read_pairs

PAIRS = [("tea", "milk", 8), ("tea", "rock", 1), ("milk", "rock", 2)]
VECTORS = ll.WordVectors(["tea", "milk", "rock"], [[1, 0], [1, 0.2], [0, 1]])


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return tmp_path / name

    return save


def pairs_as(header, row, end=""):
    return (
        header
        + "".join(row.format(n=n, a=a, b=b, r=r, other=9 - r) for n, (a, b, r) in enumerate(PAIRS))
        + end
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        pairs_as("word1,word2,num_ratings,similarity\n", "{a},{b},{other},{r}\n"),
        pairs_as("# w1\tw2\tSD(score)\tscore\n", "{a}\t{b}\t{other}\t{r}\n"),
        pairs_as("id;word1;word2;n;closeness\n", "{n};{a};{b};{other};{r}\n"),
        pairs_as(",word1,word2,similarity\n", "{n},{a},{b},{r}\n", "3,,,\n"),
        pairs_as("word1 word2 SimLex999 SimAssoc333 SD(SimLex)\n", "{a} {b} {r} 1 {other}\n"),
        pairs_as("", "{n},{a},{b},{r}\n"),
    ],
)
def test_the_rating_is_found_among_other_numbers(saved, text):
    assert read_pairs(saved(text)) == PAIRS


@pytest.mark.parametrize("columns", ["word1,word2,Relatedness", "1,2,4"])
def test_two_ratings_are_not_guessed_between(saved, tmp_path, capsys, columns):
    VECTORS.save(tmp_path / "v.vec")
    path = saved(pairs_as("word1,word2,similarity,relatedness\n", "{a},{b},{other},{r}\n"))
    command = ["evaluate", str(tmp_path / "v.vec"), "--pairs", str(path), "--json"]
    assert main(command) == 1
    assert "3 (similarity), 4 (relatedness). Choose with --columns" in capsys.readouterr().err
    assert main([*command, "--columns", "1,2,9"]) == 1
    capsys.readouterr()
    assert main([*command, "--columns", columns]) == 0
    said = capsys.readouterr()
    assert json.loads(said.out)["file"]["score"] == pytest.approx(1) and "4 (relatedness) as" in said.err


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (",type,word1,word2,word3,target\n0,plural,cat,cats,dog,dogs\n", ()),
        ("1\tcat\tcats\tdog\tdogs\n", ()),
        ("plural,cat,cats,dog,dogs\n", "2345"),
        ("kind,one,many,other,others\nplural,cat,cats,dog,dogs\n", ["one", "many", "other", "others"]),
    ],
)
def test_analogies_with_an_index_or_a_type(saved, text, columns):
    assert [row[:4] for row in read_analogies(saved(text), Choice(columns))] == [
        ("cat", "cats", "dog", "dogs")
    ]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1\tAda\tB-PER\n2\t1815\tO\n", ()),
        ("0 3 Ada B-PER\n4 8 1815 O\n", ()),
        ("Ada NNP B-NP B-PER\n1815 CD I-NP O\n", ()),
        ("1\tAda\tB-PER\tO\n2\t1815\tO\tO\n", ()),
        ("1\tAda\tB-PER\tO\n2\t1815\tO\tB-LOC\n", "23"),
    ],
)
def test_tokens_and_tags_among_other_columns(saved, text, columns):
    assert read_conll(saved(text), Choice(columns)) == [[(["Ada", "1815"], ["B-PER", "O"])]]


def test_two_columns_of_names_are_not_guessed_between_and_a_blank_token_keeps_its_place(saved):
    with pytest.raises(ValueError, match="the tag could be any of the columns 3, 4"):
        read_conll(saved("1\tAda\tB-PER\tO\n2\tKiel\tO\tB-LOC\n"))
    assert read_conll(saved("1\tAda\tB-PER\n2\t\tO\n")) == [[(["Ada", " "], ["B-PER", "O"])]]


def test_turkish_and_german_case():
    assert ll.tokenize("İnsan insan I\u0307nsan") == ["insan"] * 3
    vectors = ll.WordVectors(["masse", "maße", "gewicht"], [[1, 0], [0, 1], [1, 0.1]])
    assert ll.evaluate(
        vectors, [("Masse", "Gewicht", 9), ("Maße", "Gewicht", 3), ("Maße", "Masse", 1)]
    ).score == pytest.approx(1)


@pytest.mark.parametrize("name", ["v.vec.bz2", "v.bin.XZ", "v.bz2"])
def test_compressed_vectors_load_and_a_cut_one_says_so(tmp_path, name):
    VECTORS.save(path := tmp_path / name)
    assert (ll.WordVectors.load(path).matrix == VECTORS.matrix).all()
    for damaged in (path.read_bytes()[:-9], b"3 2 not compressed at all"):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="not a whole"):
            ll.WordVectors.load(path)


def test_a_short_header_a_blank_word_and_a_cut_word(saved):
    with pytest.warns(UserWarning, match="line 3: the word is not whole"):
        vectors = ll.WordVectors.load(saved(b"2 2\n  1 2\n" + "词向".encode()[:-1] + b" 3 4\n<unk> 5 6\n"))
    assert vectors.words == [" ", "词\ufffd", "<unk>"] and vectors.matrix[:, 0].tolist() == [1, 3, 5]


def test_a_corpus_whose_last_character_is_cut(saved):
    with pytest.raises(ValueError, match="middle of a character, after byte 7") as caught:
        ll.Corpus.from_file(saved("one 词向".encode()[:-1]))
    assert "gb18030" not in str(caught.value)


def test_a_save_clears_what_a_killed_one_left(tmp_path):
    program = "import os, sys\nfrom lecturelib._support.files import replacing\n"
    program += "with replacing(sys.argv[1]) as p: p.touch(); os._exit(1)"
    subprocess.run([sys.executable, "-c", program, tmp_path / "v.npz"], check=False)
    assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
    VECTORS.save(tmp_path / "v.npz")
    assert [path.name for path in tmp_path.iterdir()] == ["v.npz"]
