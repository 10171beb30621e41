from types import SimpleNamespace

import pytest

from tests.lessons.notebook import LESSONS, Run, like_a_kernel

pytest.register_assert_rewrite("tests.lessons.standard")
ON_ONE_SEED = ("test_each_turn_judges_right_wrong_and_blank", "test_each_cell_gives_the_same_when_run_again")


@pytest.fixture(scope="module")
def run(request, seed):
    """One run of a lesson with this seed, for all of its tests. test_04_x.py tests notebooks/04_x.ipynb."""
    [path] = [path for path in LESSONS if request.path.stem == f"test_{path.stem}"]
    with like_a_kernel():
        run = Run(path, seed)
        yield run
    run.variables.clear()


@pytest.fixture(scope="module")
def lesson(run):
    """The variables that the lesson leaves."""
    return SimpleNamespace(**run.variables)


def pytest_collection_modifyitems(items):
    """What does not depend on the seed is tested on the first alone."""
    items[:] = [
        item
        for item in items
        if not (getattr(item, "originalname", "") in ON_ONE_SEED and item.callspec.params["seed"])
    ]
