import pytest

import lecturelib as ll
from lecturetools.data.readers import read_analogies, read_pairs

PAIRS = [("tea", "coffee", 8.5), ("café", "bar", 6.25), ("tea", "rock", -1.0)]
QUESTIONS = [("man", "woman", "king", "queen"), ("cat", "cats", "café", "cafés")]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "评分 1.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "tea\tcoffee\t8.5\ncafé\tbar\t6.25\ntea\trock\t-1\n",
        "# my pairs\ntea\t\tcoffee\t\t8.5\n\ncafé\tbar\t6.25\t\ntea rock -1",
        "\ufeffDrinks;;\r\nWord 1;Word 2;Score\r\ntea;coffee;8,5\r\n;;\r\ncafé; bar ;6,25\r\ntea;rock;-1\r\n",
        'tea,coffee,"8,5"\r"cafe\u0301","bar",6.25\rtea,rock,\u22121\r',
        "Pairs from 2016\nword1, word2, how alike\ntea, coffee, 8.5\ncafé, bar, 6.25\ntea, rock, -1\n",
        "My own word pairs, rated by me\ntea\tcoffee\t8.5\ncafé\tbar\t6.25\ntea\trock\t-1\n",
        "tea   coffee  8,5\ncafé\u00a0bar 6,25\n  tea rock -1e0\n",
        "tea|coffee|8.5\ncafé|bar|6.25\ntea|rock|-1\n",
        "词1，词2，相似度\ntea，coffee，８.５\ncafé，bar，6.25\ntea，rock，-1\n",
        "rating,note,WORD_B,WORD_A\n8.5,,coffee,tea\n6.25,sure,bar,café\n-1,,rock,tea\n",
        ",word1,word2,POS,SimLex999,sd\n0,tea,coffee,N,8.5,1\n1,café,bar,N,6.25,2\n2,tea,rock,N,-1,3\n",
        "w1,w2,sim\ntea,coffee,8.5\nw1,w2,sim\ncafé,bar,6.25\ntea,rock,-1\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_pairs_read_alike_however_they_were_saved(saved, text):
    assert read_pairs(saved(text)) == PAIRS


def test_phrases_and_one_letter_words_are_data(saved):
    assert read_pairs(saved("a,b,0\nnew york,big city,7\n")) == [("a", "b", 0), ("new york", "big city", 7)]


@pytest.mark.parametrize(
    "first", ["milk,cream,n/a", "milk,cream,", "Pairs from 2016", "left,right,closeness"]
)
def test_a_first_line_that_might_be_data_is_not_skipped_in_silence(saved, first):
    with pytest.warns(UserWarning, match="line 1: skipped"):
        assert read_pairs(saved(f"{first}\ntea,coffee,8.5\ncafé,bar,6.25\ntea,rock,-1\n")) == PAIRS


@pytest.mark.parametrize(
    "bad", ["milk,cream", "milk,cream,", "milk,cream,NaN", "milk,cream,1e999", "milk,cream,7,5", "milk,,7"]
)
@pytest.mark.parametrize("first", ["tea,coffee,8.5", "word1,word2,score"])
def test_a_malformed_pair_names_its_line(saved, first, bad):
    with pytest.raises(ValueError, match="line 3: expected two words and a rating, but found 'milk"):
        read_pairs(saved(f"{first}\n\n{bad}\ntea,rock,1\n"))


def test_unnamed_columns_of_numbers_are_not_guessed_at(saved):
    with pytest.raises(ValueError, match="line 1: expected two words and a rating"):
        read_pairs(saved("tea,coffee,8.5,7\ntea,rock,1,2\n"))


@pytest.mark.parametrize(
    "text",
    [
        "man woman king queen\ncat cats café cafés\n",
        "\ufeffMy analogies;;;\r\nA;B;C;D\r\nman;woman;king;queen\r\n;;;\r\ncat;cats;café;cafés\r\n",
        "Four words a line\nword1, word2, word3, word4\nman, woman, king, queen\ncat, cats, café, cafés\n",
        "# by me\nman\twoman\t\tking\tqueen\ncat\tcats\tcafe\u0301\tcafés",
        "note,d,c,b,a\nold,queen,king,woman,man\n,cafés,café,cats,cat\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_analogies_read_alike_however_they_were_saved(saved, text):
    assert [question[:4] for question in read_analogies(saved(text))] == QUESTIONS


@pytest.mark.parametrize(
    "text",
    [
        ": family\nman woman king queen\n:one or many\ncat cats café cafés\n",
        "a,b,c,d\n: family,,,\nman,woman,king,queen\n: one or many,,,\ncat,cats,café,cafés\n",
    ],
)
def test_analogies_keep_their_sections(saved, text):
    assert [question.section for question in read_analogies(saved(text))] == ["family", "one or many"]


@pytest.mark.parametrize("bad", ["boy girl son", "boy girl son daughter niece"])
def test_a_malformed_analogy_names_its_line(saved, bad):
    with pytest.raises(ValueError, match="line 2: expected four words"):
        read_analogies(saved(f": family\n{bad}\nman woman king queen\n"))


@pytest.mark.parametrize("read", [read_pairs, read_analogies])
@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("", "utf-8", "holds no"),
        ("# nothing yet\ncat dog\n", "utf-8", "holds no"),
        ("茶\t咖啡\t8\n", "utf-16", "not UTF-8"),
        ("x" * 200_000, "utf-8", "not a table"),
    ],
    ids=["empty", "no rows", "UTF-16", "one huge cell"],
)
def test_a_file_of_another_kind_is_refused(saved, read, text, encoding, message):
    with pytest.raises(ValueError, match=message):
        read(saved(text, encoding))


@pytest.mark.filterwarnings("error")
def test_the_built_in_benchmarks_are_read_whole():
    sizes = {
        "wordsim353": 353,
        "simlex999": 999,
        "men": 2997,
        "rg65": 65,
        "rw": 2034,
        "google": 19544,
        "msr": 8000,
    }
    assert {name: len(ll.load_benchmark(name)) for name in sizes} == sizes
    assert len({question.section for question in ll.load_benchmark("google")}) == 14
