"""How long each demo takes to open and to redraw, and whether its memory grows.

python benchmarks/demos.py [--redraws N] [DEMO ...]

A redraw is timed from a control's change to the finished PNG, in the kernel. The peer is a bare line plot
of the same size, saved by matplotlib.
"""

import argparse
import io
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any

import ipywidgets as widgets
import psutil
from matplotlib.figure import Figure
from measure import alone, print_head, print_row

from lecturelib import demos

ROUNDS = 3


def moves(demo: Any) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each button, and each control taken to its ends, or given a common and a misspelt word, and back."""
    for name, control in demo.controls.items():
        values: list[Any]
        if isinstance(control, widgets.Text):
            rest = control.value.split()[1:]
            values = [" ".join([word, *rest]) for word in ("water", "govrenment")]
        elif hasattr(control, "options"):
            values = list(control.options)
        else:
            values = [control.min, control.max] if hasattr(control, "min") else [not control.value]
        for value in [*(value for value in values if value != control.value), control.value]:
            yield f"{name} = {value}", partial(setattr, control, "value", value)
    yield from ((name, button.click) for name, button in demo.buttons.items())


def timed(action: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    action()
    return 1000 * (clock() - start)


def measure(name: str, redraws: int, clock: Callable[[], float]) -> list[str]:
    start = clock()
    demo = getattr(demos, name)()
    opening, names, actions = clock() - start, *zip(*moves(demo), strict=True)
    rounds = [[timed(action, clock) for action in actions] for _ in range(ROUNDS)]
    times = [statistics.median(each) for each in zip(*rounds, strict=True)]
    memory = []
    for action in islice(cycle(actions), redraws):
        action()
        memory.append(psutil.Process().memory_info().rss / 1e6)
    # Old figures are freed in batches, so the peaks of the two halves are compared, not the two ends.
    growth = max(memory[redraws // 2 :]) - max(memory[: redraws // 2])
    slowest = f"{max(times):.0f} ({names[times.index(max(times))][:24]})"
    return [f"{opening:.1f}", f"{statistics.median(times):.0f}", slowest, f"{growth:+z.0f}"]


def bare_plot() -> None:
    figure = Figure(figsize=(10, 4))
    figure.subplots().plot(range(10))
    figure.savefig(io.BytesIO(), format="png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="DEMO")
    parser.add_argument("--redraws", type=int, default=200, help="for the memory column")
    parser.add_argument(
        "--cpu", action="store_true", help="CPU time in place of wall time, on a busy machine"
    )
    args = parser.parse_args()
    if args.redraws < 2 or not set(args.names) <= set(dir(demos)):
        parser.error(f"give at least 2 redraws, and demos from: {', '.join(dir(demos))}")
    clock = time.process_time if args.cpu else time.perf_counter
    growth = f"growth from redraw {args.redraws // 2} to {args.redraws}, MB"
    print_head("demo", "opens, s", "median redraw, ms", "slowest move, ms", growth, "peak, MB")
    for name in args.names or dir(demos):
        cells, peak = alone(measure, name, args.redraws, clock)
        print_row(name, *cells, f"{peak:.0f}")
    print_row(
        "a bare line plot",
        "",
        f"{statistics.median(timed(bare_plot, clock) for _ in range(15)):.0f}",
        "",
        "",
        "",
    )


if __name__ == "__main__":
    main()
