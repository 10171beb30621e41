"""Options and settings for the whole run, the notebooks' kernels included."""

import os

from hypothesis import settings

os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="hold the lessons' claims on this many seeds")
    parser.addoption("--quick", action="store_true", help="leave out lessons, browsers and real training")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs a lesson, a browser, an install or a real model")


def is_slow(item):
    in_a_slow_folder = item.path.parent.name in ("lessons", "browser")
    return bool(item.get_closest_marker("slow") or item.path.suffix == ".ipynb" or in_a_slow_folder)


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("seeds")), scope="module")
