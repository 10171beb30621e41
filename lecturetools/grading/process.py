"""Starting a worker, holding each of its steps to the limits, and leaving nothing of it running."""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from lecturetools.grading.log import ANSWER, SETUP, Log

TIMEOUT = 20.0
_WORKER = "import sys, pathlib, lecturetools.grading.worker as w; w.main(*map(pathlib.Path, sys.argv[1:]))"
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
Event = dict[str, Any]


@dataclass
class Limits:
    timeout: float = TIMEOUT  # CPU seconds for an answer
    memory_mb: float = 2000
    grace: float = 30  # seconds on the clock, on top of three times a step's CPU limit
    deadline: float = math.inf  # by time.monotonic(), for all the grading
    cancelled: threading.Event = field(default_factory=threading.Event)

    def seconds(self, kind: str, stops: int) -> float:
        """Patience with a notebook's other statements shrinks with each one that has to be stopped."""
        if kind == ANSWER:
            return self.timeout
        return max(self.timeout, TIMEOUT) if kind == SETUP else max(self.timeout / 4 / (1 + stops), 2)


class _Family:
    """A process and its descendants. On Windows a virtual environment's Python is itself two processes."""

    def __init__(self, process: psutil.Popen) -> None:
        self._process, self._searched = process, time.monotonic()
        self._seconds: dict[psutil.Process, float] = {process: 0}

    def _search(self) -> None:
        self._searched = time.monotonic()
        with contextlib.suppress(psutil.Error):
            for child in self._process.children(recursive=True):
                self._seconds.setdefault(child, 0)

    def usage(self) -> tuple[float, float]:
        """CPU seconds so far, and megabytes now."""
        if time.monotonic() - self._searched > 0.25:  # it reads the whole process table
            self._search()
        memory = 0
        for member in self._seconds:
            with contextlib.suppress(psutil.Error):
                self._seconds[member] = sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        return sum(self._seconds.values()), memory / 1e6

    def kill(self) -> None:
        self._search()
        if sys.platform != "win32":  # this also reaches orphans, which no search can find
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for member in self._seconds:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self._process.wait()


def _stop(step: Event, why: str, advice: str = "", in_doubt: bool = True) -> Event:
    return {"cell": 0, "question": ""} | step | {"why": why, "advice": advice, "in_doubt": in_doubt}


def _supervise(
    process: psutil.Popen, log: Log, limits: Limits, stops: int
) -> tuple[list[Event], Event | None]:
    events: list[Event] = []
    family, step = _Family(process), {"step": "starting", "kind": SETUP}
    began, cpu_before = time.monotonic(), 0.0
    try:
        while not limits.cancelled.wait(0.05):
            status, (cpu, memory) = process.poll(), family.usage()
            for event in log.news():
                if "done" in event:
                    return events, None
                if "step" in event:
                    step, began, cpu_before = event, time.monotonic(), cpu
                else:
                    events.append(event)
            seconds = limits.seconds(step["kind"], stops)
            if status is not None:  # a signal may have come from the system, short of memory
                return events, _stop(
                    step, "ended or crashed the Python process", in_doubt=not 0 <= status < 128
                )
            if memory > limits.memory_mb:
                return events, _stop(step, f"was stopped for using over {limits.memory_mb:g} MB of memory")
            if cpu - cpu_before > seconds:
                why = f"timed out, and was stopped after {seconds:.3g} seconds of CPU time"
                return events, _stop(step, why, "Look for a loop that never ends.")
            if time.monotonic() > (end := min(began + 3 * seconds + limits.grace, limits.deadline)):
                why = f"timed out, and was stopped after {max(end - began, 0):.0f} seconds on the clock"
                return events, _stop(step, why, "Does it wait for something?")
        raise InterruptedError("it was stopped")
    finally:
        family.kill()


def work(job: dict[str, Any], limits: Limits) -> tuple[list[Event], Event | None]:
    """What one worker reported, and the step that it did not get past, if there is one."""
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    settings = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
    settings |= {"MPLBACKEND": "Agg"} | dict.fromkeys(_ONE_THREAD, "1")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job_path, log, scratch = (Path(folder, name) for name in ("job.json", "log.jsonl", "scratch"))
        job_path.write_text(json.dumps(job | {"grader": os.getpid()}), encoding="utf-8")
        log.touch()
        scratch.mkdir()
        process = psutil.Popen(
            [sys.executable, "-c", _WORKER, str(job_path), str(log)],
            cwd=scratch,
            env=os.environ | settings,
            start_new_session=sys.platform != "win32",
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL),
        )
        return _supervise(process, Log(log), limits, len(job["stopped"]))
