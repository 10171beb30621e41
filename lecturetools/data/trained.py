"""Models that are trained once and then read from the cache."""

import hashlib
import json
from functools import partial
from typing import Any

from lecturelib._support.notices import warn
from lecturelib._support.settings import require_choice
from lecturelib.corpus import Corpus, require_corpus
from lecturelib.vectors import WordVectors
from lecturetools.data.cache import CORPUS_VERSION, cached, remembered
from lecturetools.data.corpora import load_corpus, require_corpus_name
from lecturetools.training import edits, engines
from lecturetools.training.methods import METHODS, recipes
from lecturetools.training.parallel import side_by_side

# What the scoreboard and the demos open. The lessons' other models are small, and train when first needed.
MAIN_MODELS = [*recipes().values(), *[{"method": "skipgram", "corpus": "news", "seed": n} for n in (0, 1)]]


def _plan(
    method: str, corpus: str | Corpus = "default", **settings: Any
) -> tuple[str | Corpus, engines.Plan]:
    known = [*engines.default_settings(method), "engine"]
    if isinstance(corpus, str):
        require_corpus_name(corpus)
    else:
        require_corpus(corpus)
    for name in settings:
        require_choice(f"A setting of {method}", name, known)
    return corpus, engines.plan(method, **settings)


def _label(corpus: str | Corpus) -> str:
    """A user's own corpus is known by its content."""
    if isinstance(corpus, str):
        return corpus
    parts = json.dumps(corpus.vocabulary.words).encode(), corpus.ids.tobytes(), corpus.offsets.tobytes()
    return "own-" + hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _name(corpus: str | Corpus, plan: engines.Plan) -> str:
    """The name depends on the code that trains the model, so a model from other code is never found."""
    method = METHODS[plan.method]
    code = [method.plain, method.compiled] if plan.engine == "compiled" else [method.plain]
    settings = plan.settings
    if plan.engine == "compiled" and method.is_same_on_any_threads:
        settings = settings | {"threads": 1}
    key = [CORPUS_VERSION, settings, [edits.fingerprint(str(each)) for each in code]]
    digest = hashlib.sha256(json.dumps(key, sort_keys=True, default=str).encode("utf-8")).hexdigest()
    # Data packs and students' code in the grader get the folder models, and must not get a private corpus.
    folder = "models" if isinstance(corpus, str) else "own-models"
    return f"{folder}/{plan.method}-{_label(corpus)}-{digest[:16]}.npz"


def _train(corpus: str | Corpus, plan: engines.Plan) -> WordVectors:
    return engines.train(load_corpus(corpus) if isinstance(corpus, str) else corpus, plan)


def cache_name(method: str, **settings: Any) -> str:
    return _name(*_plan(method, **settings))


def load_model(method: str, *, corpus: str | Corpus = "default", **settings: Any) -> WordVectors:
    """What `train_<method>` gives on a built-in corpus or on your own, trained only the first time."""
    corpus, plan = _plan(method, corpus, **settings)
    if plan.notice:
        warn(plan.notice)
    if plan.can_be_stored:
        vectors = remembered(
            _name(corpus, plan), WordVectors.load, partial(_train, corpus, plan), WordVectors.save
        )
    else:
        vectors = _train(corpus, plan)
    if "warning" in vectors.info:
        warn(vectors.info["warning"])
    return vectors


def train_main_models() -> None:
    def train(corpus: str | Corpus, plan: engines.Plan) -> None:
        if plan.notice:
            warn(plan.notice)
        # Not `load_model`, which would carry on without storing the model.
        cached(_name(corpus, plan), WordVectors.load, lambda path: _train(corpus, plan).save(path))

    side_by_side(lambda **recipe: train(*_plan(**recipe)), dict(enumerate(MAIN_MODELS)))
