"""Each lesson's time and peak memory in a fresh kernel: in order from a cold start, then again, warm.

    python benchmarks/lessons.py [NEW_FOLDER]

The cold pass starts with the data fetched, but with no trained model and no compiled code.
A folder, if named, keeps the notebooks as they ran and the models that they trained.
"""

import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from measure import peak_mb, print_head, print_row

import lecturelib as ll
from lecturetools.data.cache import home
from lecturetools.refresh import refresh


def run(path: Path) -> tuple[float, float]:
    """Seconds, and the kernel's peak resident memory in MB."""
    started = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        peak = peak_mb(future := pool.submit(refresh, path), lambda: psutil.Process().children(True))
        future.result()
    return time.perf_counter() - started, peak


if __name__ == "__main__":
    ll.load_corpus()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(sys.argv[1] if sys.argv[1:] else folder).resolve()
        shutil.copytree(
            home(),
            scratch / "cache",
            ignore=shutil.ignore_patterns("models", "maps", "documents-*", "news-*"),
        )
        shutil.copytree(Path(__file__).parents[1] / "notebooks", scratch / "notebooks")
        os.environ |= {"LECTURELIB_HOME": str(scratch / "cache"), "NUMBA_CACHE_DIR": str(scratch / "numba")}
        paths = sorted(scratch.glob("notebooks/*.ipynb"))
        for state in ("cold", "warm"):
            print_head("notebook", f"{state} seconds", f"{state} MB")
            for path in paths:
                print_row(path.stem, *[f"{figure:.0f}" for figure in run(path)])
