"""A newcomer's wait, beside an earlier commit: the set-up, and then lessons 00 to 12 with no model trained.

    python benchmarks/first_start.py COMMIT [--setup-only]

Each version gets a fresh clone and empty caches. The lessons run in order, each in a fresh kernel.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import print_head, print_row

# Not `lecturelib refresh`, which in this version also runs the exercises' answers.
RUN = "import sys, nbclient, nbformat; nbclient.execute(nbformat.read(sys.argv[1], 4), kernel_name='python3')"


def seconds(command: list, folder: Path, variables: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)
    return time.perf_counter() - started


def measure(commit: str, scratch: Path, with_lessons: bool) -> dict[str, float]:
    clone = scratch / "course"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", Path(__file__).parents[1], clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
    programs = clone / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    caches = ["LECTURELIB_HOME", "PIP_CACHE_DIR", "UV_CACHE_DIR", "HF_HOME", "MPLCONFIGDIR"]
    variables = os.environ | {name: str(scratch / name) for name in caches}
    figures = {"set-up, s": seconds([sys.executable, "start.py", "setup"], clone, variables)}
    files = [path for path in (clone / ".venv").rglob("*") if path.is_file() and not path.is_symlink()]
    figures[".venv, MB"] = sum(path.stat().st_size for path in files) / 1e6
    if with_lessons:
        variables["PATH"] = f"{programs}{os.pathsep}{variables['PATH']}"
        seconds([programs / "lecturelib", "data", "--get", "minilm"], clone, variables)
        lessons = sorted(clone.glob("notebooks/[0-9]*.ipynb"))[:13]
        times = {
            p.name[:2]: seconds([programs / "python", "-c", RUN, p], p.parent, variables) for p in lessons
        }
        figures |= {f"lesson {number}, s": x for number, x in times.items()}
        figures["lessons, s"] = sum(times.values())
        figures["set-up and lessons, s"] = figures["set-up, s"] + figures["lessons, s"]
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--setup-only", action="store_true")
    args, results = parser.parse_args(), []
    for commit in (args.commit, "HEAD"):
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(commit, Path(folder), not args.setup_only))
    print_head("", args.commit, "now", "ratio")
    for name, before in results[0].items():
        print_row(name, f"{before:.0f}", f"{results[1][name]:.0f}", f"{results[1][name] / before:.2f}")
