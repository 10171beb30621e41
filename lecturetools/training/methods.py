"""The one list of methods and models, which the commands, `load_model` and the scoreboards all read."""

from typing import Any, NamedTuple


class Method(NamedTuple):
    """Its trainers, each as "module:function". The plain one's keyword arguments are its settings."""

    plain: str
    compiled: str | None = None
    has_threads: bool = True
    needs_numba: bool = True
    is_same_on_any_threads: bool = False  # for the compiled trainer


_PLAIN, _COMPILED = "lecturelib.models", "lecturetools.training.compiled"
METHODS = {
    "svd": Method(f"{_PLAIN}.svd:svd", f"{_COMPILED}.svd:svd", has_threads=False, needs_numba=False),
    "skipgram": Method(f"{_PLAIN}.word2vec:skipgram", f"{_COMPILED}.word2vec:skipgram"),
    "cbow": Method(f"{_PLAIN}.word2vec:cbow", f"{_COMPILED}.word2vec:cbow"),
    "fasttext": Method(f"{_PLAIN}.fasttext:fasttext", f"{_COMPILED}.word2vec:fasttext"),
    "glove": Method(f"{_PLAIN}.glove:glove", f"{_COMPILED}.glove:glove", is_same_on_any_threads=True),
    "cw": Method(f"{_PLAIN}.cw:cw"),
    "hsmn": Method(f"{_PLAIN}.hsmn:hsmn"),
}


def recipes() -> dict[str, dict[str, Any]]:
    """By name, the arguments of `load_model` that give each model of the course's scoreboard."""
    return {
        "SVD": {"method": "svd", "weighting": "raw"},
        "SVD-S": {"method": "svd", "weighting": "sqrt"},
        "SVD-L": {"method": "svd", "weighting": "log"},
        "Hellinger PCA": {"method": "svd", "weighting": "hellinger"},
        "COALS": {"method": "svd", "weighting": "coals"},
        "PPMI": {"method": "svd"},
        "LSA": {"method": "svd", "weighting": "lsa", "corpus": "documents"},
        "skip-gram": {"method": "skipgram"},
        "hierarchical softmax": {"method": "skipgram", "loss": "hierarchical"},
        "CBOW": {"method": "cbow"},
        "fastText": {"method": "fasttext"},
        "GloVe": {"method": "glove"},
        "CW": {"method": "cw"},
        "HSMN": {"method": "hsmn"},
    }
