"""The built-in benchmarks, and scoring on them by name."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, overload

from lecturelib._support.settings import require_choice
from lecturelib.evaluation.analogy import Analogy
from lecturelib.evaluation.bias import Association, score_association
from lecturelib.vectors import WordVectors
from lecturetools.data.fetch import data_folder
from lecturetools.data.optional import download
from lecturetools.data.readers import read_analogies, read_pairs
from lecturetools.scoring.arguments import require_vectors
from lecturetools.scoring.pairs import ContextPair, Pair, Similarity, score_pairs
from lecturetools.scoring.scores import Score, on_common_items, score_analogies

BENCHMARKS = {
    "wordsim353": "wordsim353.tsv",
    "simlex999": "SimLex-999.tsv",
    "men": "MEN_dataset_natural_form_full.tsv",
    "rg65": "RG_word.tsv",
    "rw": "rw.tsv",
    "google": "questions-words.txt",
    "msr": "MSR-syntax.txt",
}
# In the order of weat.json, which is that of Table 1 in Caliskan, Bryson and Narayanan (2017).
WEAT_TESTS = "flowers instruments race race-2 race-3 career math science disease age".split()

Model = WordVectors | Similarity
Benchmark = str | Iterable[Sequence]


def load_benchmark(name: str) -> list[Pair] | list[Analogy]:
    """Rows of (a, b, rating), or for "google" and "msr" rows of (a, b, c, d, section).

    "mc30" is not among the default data: the first call downloads it.
    """
    require_choice("benchmark", name, [*BENCHMARKS, "mc30"])
    if name == "mc30":
        return read_pairs(download(name))
    return _built_in(data_folder("benchmarks") / BENCHMARKS[name]).copy()


@cache  # a lesson scores many models on one benchmark
def _built_in(path: Path) -> list[Pair] | list[Analogy]:
    return read_pairs(path) if path.suffix == ".tsv" else read_analogies(path)


@overload
def evaluate(model: Model, benchmark: Benchmark) -> Score: ...
@overload
def evaluate(model: Mapping[str, Model], benchmark: Benchmark) -> dict[str, Score]: ...
def evaluate(model: Model | Mapping[str, Model], benchmark: Benchmark) -> Score | dict[str, Score]:
    """Score vectors on a benchmark: its name, rows of (a, b, rating), or rows of four words.

    For pairs, `model` may be any function of two words that gives a number, or None if it cannot.
    On the rows of `load_context_pairs`, a function is given the two occurrences; vectors ignore the contexts.
    A dict of models gives a dict of results, all on the items that every one of the models covers.

    A result has `score`, `covered`, `total`, `metric`, a 95% bootstrap `interval` and, for analogies,
    `sections`. One result minus another is their difference, with a paired `interval`.
    Case is ignored and unknown words are skipped.
    """
    rows = _rows_of(benchmark)
    if not isinstance(model, Mapping):
        return _score(model, rows)
    if not model:
        raise ValueError("The dict of models is empty. Give one such as {'skip-gram': vectors}.")
    return dict(zip(model, on_common_items([_score(each, rows) for each in model.values()]), strict=True))


def _rows_of(benchmark: Benchmark) -> list[Any]:
    if isinstance(benchmark, str):
        return load_benchmark(benchmark)
    rows = list(benchmark) if isinstance(benchmark, Iterable) else []
    if rows and all(isinstance(row, ContextPair) for row in rows):
        return rows
    lengths = {len(row) if _is_list(row) else 0 for row in rows}
    if lengths == {3} and all(_is_words(row[:2]) for row in rows):
        return [Pair(*row) for row in rows]
    if lengths and lengths <= {4, 5} and all(map(_is_words, rows)):
        return [Analogy(*row) for row in rows]
    raise ValueError("A benchmark is a name, rows of (word, word, rating), or rows of four words.")


def _is_list(row: object) -> bool:
    return isinstance(row, Collection) and not isinstance(row, str)


def _is_words(row: Any) -> bool:
    return _is_list(row) and all(isinstance(word, str) for word in row)


def _score(model: Model, rows: list[Any]) -> Score:
    if not callable(model):
        require_vectors(model)
    if isinstance(rows[0], Pair | ContextPair):
        return score_pairs(model, rows)
    if not isinstance(model, WordVectors):
        raise TypeError("A function can rate pairs but cannot answer analogies. Give WordVectors.")
    return score_analogies(model, rows)


def weat(vectors: WordVectors, test: str | Sequence[Sequence[str]]) -> Association:
    """The word embedding association test: do targets X lean to attributes A, and Y to B?

    `test` is four lists of words (X, Y, A, B), or one of Caliskan, Bryson and Narayanan's (2017) tests:

    flowers, instruments  flowers or insects, instruments or weapons; pleasant or unpleasant
    race, race-2, race-3  European American or African American names; pleasant or unpleasant
    career                male or female names; career or family
    math, science         mathematics or science, or the arts; male or female terms
    disease               mental or physical disease; temporary or permanent
    age                   young or old people's names; pleasant or unpleasant

    The result has `effect_size`, a one-sided `p_value`, `leanings`, `covered`, `total` and `missing`.
    """
    require_vectors(vectors)
    lists = _weat_lists(test) if isinstance(test, str) else test
    if not (_is_list(lists) and len(lists) == 4 and all(_is_words(words) and len(words) for words in lists)):
        raise ValueError("A test is a name, or four lists of words: targets X and Y, attributes A and B.")
    return score_association(vectors, lists)


def _weat_lists(name: str) -> list[list[str]]:
    require_choice("test", name, WEAT_TESTS)
    text = (data_folder("benchmarks") / "weat.json").read_text(encoding="utf-8")
    test = json.loads(text.replace('"failur"', '"failure"'))[WEAT_TESTS.index(name)]  # a slip in the file
    parts = [test[key] for key in ("first_target", "second_target", "first_attribute", "second_attribute")]
    # "remove" holds the names that the paper left out.
    return [[word for word in part["words"] if word not in part.get("remove", [])] for part in parts]
