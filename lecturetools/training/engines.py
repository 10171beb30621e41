"""Running a method: check its settings, choose its plain or its compiled trainer, and judge the result."""

import inspect
import pkgutil
import runpy
import time
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pickle import UnpicklingError
from typing import Any, NamedTuple

import numpy as np

from lecturelib._support.notices import warn
from lecturelib._support.settings import require_choice
from lecturelib.corpus import Corpus
from lecturelib.vectors import NotFiniteError, WordVectors
from lecturetools.training import after, edits
from lecturetools.training.before import require_trainable
from lecturetools.training.methods import METHODS
from lecturetools.training.settings import checked


class Plan(NamedTuple):
    """What a call asks for. `notice` tells the user what becomes of their changes to the code."""

    method: str
    engine: str
    settings: dict[str, Any]
    notice: str
    is_changed: bool
    can_be_stored: bool


def default_settings(method: str) -> dict[str, Any]:
    """The keyword arguments of the plain trainer, as its file has them now."""
    require_choice("method", method, METHODS)
    plain = METHODS[method].plain
    edits.bring_up_to_date(plain)
    parameters = dict(inspect.signature(pkgutil.resolve_name(plain)).parameters)
    if any(each.kind == each.VAR_KEYWORD for each in parameters.values()):  # a notebook has wrapped it
        in_the_file = runpy.run_path(str(edits.file_of(plain)))[plain.partition(":")[2]]
        parameters = dict(inspect.signature(in_the_file).parameters) | parameters
    defaults = {name: each.default for name, each in parameters.items() if each.default is not each.empty}
    return defaults | ({"threads": 1} if METHODS[method].has_threads else {})


def plan(method: str, *, engine: str | None = None, **given: Any) -> Plan:
    settings = checked(default_settings(method) | given)
    plain, compiled = METHODS[method].plain, METHODS[method].compiled
    replaced = edits.replaced_in_memory(plain)
    is_changed = bool(replaced) or edits.is_edited(plain)
    if engine is None:
        engine = "numpy" if is_changed or compiled is None else "compiled"
    checked({"engine": engine})
    if engine == "compiled" and compiled is None:
        raise ValueError(f"{method} has only the numpy engine. Do not give the setting engine.")

    what = ", ".join(replaced) or f"{method} in {edits.file_of(plain)}, or code that it uses"
    notice = ""
    if is_changed and engine == "compiled":
        notice = f"You have changed {what}, but the compiled engine does not run your trainer."
    elif is_changed:
        notice = f"You have changed {what}, so this model comes from your code, on the numpy engine."
    elif edits.is_edited(edits.OBJECTIVES):
        notice = (
            "You have changed objectives.py, which the trainers are tested against but do not call. "
            f"To change this training, edit {edits.file_of(plain)}."
        )
    return Plan(method, engine, settings, notice, is_changed, can_be_stored=not replaced)


def train(corpus: Corpus, plan: Plan) -> WordVectors:
    require_trainable(corpus, plan.settings)
    started, engine = time.perf_counter(), plan.engine
    try:
        with np.errstate(all="ignore"):  # a run that overflows is named below
            vectors = _run_compiled(corpus, plan) if engine == "compiled" else None
            if vectors is None:
                vectors, engine = _run_plain(corpus, plan), "numpy"
        seconds = time.perf_counter() - started
        doubt = after.doubt(vectors, corpus, plan.settings, plan.is_changed)
    except (NotFiniteError, after.DivergedError):
        if "learning_rate" not in plan.settings:
            raise
        raise ValueError(
            f"Training diverged: the loss exploded with learning_rate={plan.settings['learning_rate']:g}. "
            f"Lower learning_rate{', or check your change to the trainer' if plan.is_changed else ''}."
        ) from None
    facts = {"method": plan.method, "engine": engine, "settings": plan.settings}
    vectors.info = facts | vectors.info | {"seconds": seconds}
    if doubt:  # kept with the model, so that `load_model` can repeat it
        vectors.info["warning"] = (
            f"{doubt} {after.advice(corpus, plan.settings, default_settings(plan.method))}"
        )
    return vectors


def _run_plain(corpus: Corpus, plan: Plan) -> WordVectors:
    settings = dict(plan.settings)
    with _blas_threads(settings.pop("threads", None)):
        return pkgutil.resolve_name(METHODS[plan.method].plain)(corpus, **settings)


def _blas_threads(threads: int | None) -> AbstractContextManager:
    try:
        from threadpoolctl import threadpool_limits
    except ImportError:  # NumPy alone is installed, as in a browser
        return nullcontext()
    return threadpool_limits(threads)


def _run_compiled(corpus: Corpus, plan: Plan) -> WordVectors | None:
    """None if numba cannot be imported or cannot compile. Any other error is a fault, and is raised."""
    name = str(METHODS[plan.method].compiled)
    if not METHODS[plan.method].needs_numba:
        return pkgutil.resolve_name(name)(corpus, **plan.settings)
    try:
        import numba
    except (ImportError, OSError) as error:  # OSError: LLVM's library does not load
        _warn_once_of_slowness(str(error))
        return None
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        _warn_once_of_slowness("NUMBA_DISABLE_JIT is set")
        return None
    from lecturetools.training.compiled import rows

    try:
        try:
            return pkgutil.resolve_name(name)(corpus, **plan.settings)
        except (EOFError, UnpicklingError):  # a crash left half a file in numba's cache
            for kernel in rows.CACHED:
                kernel.recompile()
            return pkgutil.resolve_name(name)(corpus, **plan.settings)
    except numba.core.errors.NumbaError as error:
        _warn_once_of_slowness(str(error).strip().partition("\n")[0])
        return None


@cache
def _warn_once_of_slowness(reason: str) -> None:
    warn(
        f"The compiled trainers cannot run here ({reason}), so the plain ones will. They are 20 to 40 "
        "times slower: use a smaller corpus, or bring models with `lecturelib data --from`."
    )
