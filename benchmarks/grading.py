"""How long a class takes to grade, beside running each notebook in a kernel of its own.

python benchmarks/grading.py [--students 100] [--master PATH] [--beside CHECKOUT]

With --beside, another checkout of the course grades the same class first, with its own copy of the master.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lecturetools.grading.master import Master

ROOT = Path(__file__).resolve().parents[1]
MASTER = ROOT / "notebooks" / "solutions" / "hw2_softmax.ipynb"
# What each kind of student writes as the body of the first function.
FIRST_ANSWERS = {
    "wrong": "return 0.0",
    "unfinished": "raise NotImplementedError",
    "endless": "while True: print('still going')",
    "crash": "import os; os._exit(1)",
}
TWENTY_STUDENTS = ["right", "wrong", "endless", "crash", "unreadable", "unfinished"]
TWENTY_STUDENTS += ["right"] * 8 + ["wrong"] * 4 + ["unfinished"] * 2


def submission(master: Master, kind: str) -> str:
    if kind == "unreadable":
        return "%PDF-1.7"
    sources = [cell["source"] for cell in master.solved_cells]
    if kind in FIRST_ANSWERS:
        name = next(iter(master.public))
        answer = f"def {name}(*arguments):\n    {FIRST_ANSWERS[kind]}"
        sources = [answer if re.search(rf"^def {name}\(", s, re.MULTILINE) else s for s in sources]
    makers = (getattr(nbformat.v4, f"new_{cell['cell_type']}_cell") for cell in master.solved_cells)
    cells = [make(source) for make, source in zip(makers, sources, strict=True)]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


def graded(checkout: Path, master: Path, folder: Path, out: Path) -> tuple[float, Counter]:
    """The seconds that this checkout's command takes, and how many of each kind get each score."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "lecturelib", "homework", "grade", master, folder, "--out", out]
    subprocess.run(
        [*map(str, command)], check=True, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}
    )
    seconds = time.perf_counter() - started
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return seconds, Counter((row["student"].split()[0], row["score"]) for row in csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--master", type=Path, default=MASTER)
    parser.add_argument("--beside", type=Path)
    args = parser.parse_args()
    master = Master(args.master)
    kinds = [TWENTY_STUDENTS[n % 20] for n in range(args.students)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "class"), Path(scratch, "out")
        folder.mkdir()
        for n, kind in enumerate(kinds):
            (folder / f"{kind} {n}.ipynb").write_text(submission(master, kind), encoding="utf-8")
        if args.beside:
            theirs = args.beside.resolve() / args.master.resolve().relative_to(ROOT)
            before, their_scores = graded(args.beside.resolve(), theirs, folder, Path(scratch, "beside"))
        seconds, scores = graded(ROOT, args.master.resolve(), folder, out)

        for name, text in master.handout().items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        right = nbformat.reads(submission(master, "right"), as_version=4)
        started = time.perf_counter()
        NotebookClient(right, kernel_name="python3", extra_arguments=["--log-level=ERROR"]).execute(
            cwd=scratch
        )
        in_a_kernel = time.perf_counter() - started

    for (kind, score), count in sorted(scores.items()):
        print(f"{count:4} {kind}: {score} points")
    print(f"lecturelib homework grade: {seconds:.0f} s for {len(kinds)}, {seconds / len(kinds):.2f} s each")
    if args.beside:
        print(f"{args.beside}: {before:.0f} s, so this checkout takes {seconds / before:.2f} times as long")
        print("The scores are the same." if scores == their_scores else f"Its scores differ: {their_scores}")
    print(f"nbclient, one right notebook from top to bottom: {in_a_kernel:.2f} s")


if __name__ == "__main__":
    main()
