"""The one list of methods and models, which the commands, `load_model` and the scoreboards all read."""

from collections.abc import Callable
from importlib import import_module
from inspect import getfullargspec
from typing import Any

from lecturelib._support.settings import require_choice

# A model's name, the module with its method's `train_<method>`, and how it departs from the defaults.
_TABLE: list[tuple[str, str, dict[str, Any]]] = [
    ("SVD", "svd", {"method": "svd", "weighting": "raw"}),
    ("SVD-S", "svd", {"method": "svd", "weighting": "sqrt"}),
    ("SVD-L", "svd", {"method": "svd", "weighting": "log"}),
    ("Hellinger PCA", "svd", {"method": "svd", "weighting": "hellinger"}),
    ("COALS", "svd", {"method": "svd", "weighting": "coals"}),
    ("PPMI", "svd", {"method": "svd"}),
    ("LSA", "svd", {"method": "svd", "weighting": "lsa", "corpus": "documents"}),
    ("skip-gram", "word2vec", {"method": "skipgram"}),
    ("hierarchical softmax", "word2vec", {"method": "skipgram", "loss": "hierarchical"}),
    ("CBOW", "word2vec", {"method": "cbow"}),
    ("fastText", "fasttext", {"method": "fasttext"}),
    ("GloVe", "glove", {"method": "glove"}),
    ("CW", "cw", {"method": "cw"}),
    ("HSMN", "hsmn", {"method": "hsmn"}),
]
METHODS = {recipe["method"]: module for _, module, recipe in _TABLE}


def recipes() -> dict[str, dict[str, Any]]:
    """By name, the arguments of `load_model` that give each model of the course's scoreboard."""
    return {name: dict(recipe) for name, _, recipe in _TABLE}


def trainer(method: str) -> Callable[..., Any]:
    require_choice("method", method, METHODS)
    return getattr(import_module(f"lecturelib.models.{METHODS[method]}"), f"train_{method}")


def default_settings(method: str) -> dict[str, Any]:
    return dict(getfullargspec(trainer(method)).kwonlydefaults or {})
