"""Training independent models at the same time."""

from collections.abc import Callable, Mapping
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

Name = TypeVar("Name")
Model = TypeVar("Model")
_MOST_AT_ONCE = 3  # each needs some hundreds of megabytes


def side_by_side(
    train: Callable[..., Model], settings: Mapping[Name, Mapping[str, Any]], /, **shared: Any
) -> dict[Name, Model]:
    """For each name, `train(**shared, **settings[name])`. The calls run in parallel, in the order given.

    Each result is the same as if its call ran alone.
    """
    import scipy.linalg  # noqa: F401 (SciPy has its own BLAS, and the limit reaches only what is loaded)
    from joblib import cpu_count  # it knows a container's limit, as on a hub
    from threadpoolctl import threadpool_limits

    calls = [shared | dict(own) for own in settings.values()]
    # Unlike an executor's, this pool's threads do not hold up the exit after Ctrl-C.
    with threadpool_limits(1), ThreadPool(min(cpu_count(), _MOST_AT_ONCE)) as pool:
        models = pool.map_async(lambda arguments: train(**arguments), calls, chunksize=1)
        while not models.ready():
            models.wait(0.2)  # Windows cannot interrupt an endless wait
        return dict(zip(settings, models.get(), strict=True))
