"""Models of the built-in corpora, trained once and then read from the cache."""

import hashlib
import json
from multiprocessing.pool import ThreadPool
from typing import Any

from lecturelib._support.settings import checked_settings, require_choice
from lecturelib.models.training import TRAINER_VERSION
from lecturelib.vectors import WordVectors
from lecturetools.data.cache import CORPUS_VERSION, cached, remembered
from lecturetools.data.corpora import load_corpus, require_corpus_name
from lecturetools.training.methods import default_settings, recipes, trainer

# What the scoreboard and the demos open. The lessons' other models are small, and train when first needed.
MAIN_MODELS = [*recipes().values(), *[{"method": "skipgram", "corpus": "news", "seed": n} for n in (0, 1)]]
# Defaults that a model's name leaves out, so that caches and packs from before these settings are still used.
_UNNAMED = [("shortest", 3), ("longest", 6)]


def cache_name(method: str, *, corpus: str = "default", **settings: Any) -> str:
    defaults = default_settings(method)
    require_corpus_name(corpus)
    for name in settings:
        require_choice(f"A setting of {method}", name, defaults)
    plain = checked_settings(defaults | settings)
    named = {name: value for name, value in plain.items() if (name, value) not in _UNNAMED}
    key = json.dumps([CORPUS_VERSION, TRAINER_VERSION, named], sort_keys=True, default=str)
    return f"models/{method}-{corpus}-{hashlib.sha256(key.encode('utf-8')).hexdigest()[:16]}.npz"


def load_model(method: str, *, corpus: str = "default", **settings: Any) -> WordVectors:
    """What `train_<method>(load_corpus(corpus), **settings)` gives, trained only the first time."""
    name = cache_name(method, corpus=corpus, **settings)
    return remembered(
        name, WordVectors.load, lambda: trainer(method)(load_corpus(corpus), **settings), WordVectors.save
    )


def train_main_models() -> None:
    """Two at a time. Each model has one thread of its own, so it is the same as if trained alone."""

    def train(recipe: dict[str, Any]) -> None:
        settings = dict(recipe)
        method, corpus = settings.pop("method"), settings.pop("corpus", "default")
        # Not `load_model`, which would carry on without storing the model.
        cached(
            cache_name(**recipe),
            WordVectors.load,
            lambda path: trainer(method)(load_corpus(corpus), **settings).save(path),
        )

    with ThreadPool(2) as pool:  # unlike an executor's, its threads do not hold up the exit after Ctrl-C
        trained = pool.map_async(train, MAIN_MODELS, chunksize=1)
        while not trained.ready():
            trained.wait(0.2)  # Windows cannot interrupt an endless wait
        trained.get()
