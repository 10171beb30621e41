"""`train_skipgram` and the like: each is a plain trainer's signature, plus `engine` and `threads`.

They are made on first use, so that word2vec needs no SciPy. `trainers.pyi` spells them out for editors.
"""

import inspect
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

from lecturelib._support.notices import warn
from lecturelib.corpus import Corpus
from lecturelib.vectors import WordVectors
from lecturetools.training import engines
from lecturetools.training.methods import METHODS

_ENGINES = """

engine: "numpy" runs the plain trainer in {module}, and "compiled" a faster one, where there is one.
By default the faster one runs, unless you have changed the plain one."""


@cache
def trainer(method: str) -> Callable[..., WordVectors]:
    def train(corpus: Corpus, *, engine: str | None = None, **settings: Any) -> WordVectors:
        for name in settings.keys() - engines.default_settings(method).keys():
            raise TypeError(f"train_{method}() got an unexpected keyword argument {name!r}")
        plan = engines.plan(method, engine=engine, **settings)
        if plan.notice:
            warn(plan.notice)
        vectors = engines.train(corpus, plan)
        if "warning" in vectors.info:
            warn(vectors.info["warning"])
        return vectors

    defaults = engines.default_settings(method) | {"engine": None}
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=x) for name, x in defaults.items()
    ]
    corpus = inspect.signature(train).parameters["corpus"]
    train.__signature__ = inspect.Signature([corpus, *keywords])  # type: ignore[attr-defined]
    train.__name__ = train.__qualname__ = f"train_{method}"
    plain = METHODS[method].plain
    train.__doc__ = (
        f"{inspect.getdoc(pkgutil.resolve_name(plain))}{_ENGINES.format(module=plain.partition(':')[0])}"
    )
    return train


def __getattr__(name: str) -> Callable[..., WordVectors]:
    if name not in [f"train_{method}" for method in METHODS]:
        raise AttributeError(name)
    return trainer(name.removeprefix("train_"))
