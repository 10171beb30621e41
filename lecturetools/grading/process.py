"""A worker as the grader sees it: starting one, asking it things, and holding it to the limits."""

import contextlib
import json
import math
import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from lecturetools.data.cache import home
from lecturetools.grading.confinement import SCRATCH_MB
from lecturetools.grading.usage import Family, megabytes_written

TIMEOUT = 20.0
ANSWER, SETUP, OTHER = "answer", "setup", "other"  # the kinds of step, which have different limits
STUDENTS_USER, SOLUTIONS_USER = 65534, 65533  # "nobody", and another number that owns no file
LONGEST_MESSAGE = 32 * 10**6
_MOST_THREADS = 200
_ROOT = Path(__file__).parents[2]
_START = """import json, sys
from lecturetools.grading.confinement import confine
import lecturelib
if readable := json.loads(sys.argv[1]):
    confine(readable)
from lecturetools.grading.worker import main
main(int(sys.argv[2]))"""
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /usr/share/zoneinfo
    /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /System/Library /opt/homebrew/Cellar /usr/local/Cellar
"""
_COURSE_DATA = ("corpora", "data", "downloads", "models", "nltk_data")
Message = dict[str, Any]


@dataclass
class Limits:
    timeout: float = TIMEOUT  # CPU seconds for an answer
    memory_mb: float = 2000
    grace: float = 30  # seconds on the clock, on top of three times a step's CPU limit
    deadline: float = math.inf  # by time.monotonic(), for all the grading
    sandbox: bool = True
    other_users: bool = False  # run the workers as other users, which needs root
    cancelled: threading.Event = field(default_factory=threading.Event)

    def seconds(self, kind: str, stops: int) -> float:
        """Patience with a notebook's other statements shrinks with each one that has to be stopped."""
        if kind == ANSWER:
            return self.timeout
        return max(self.timeout, TIMEOUT) if kind == SETUP else max(self.timeout / 4 / (1 + stops), 2)


class Step(NamedTuple):
    key: str  # the same in the next worker, and in another student's copy
    kind: str
    cell: int = 0
    question: str = ""


@dataclass
class Stopped(Exception):
    """A worker did not get past this step, and is gone."""

    step: Step
    why: str
    advice: str = ""
    in_doubt: bool = True


def readable_paths() -> list[Path]:
    """Python, the installed packages and the course's data. Not the checkout, which holds the solutions."""
    paths = [
        Path(sysconfig.get_path("stdlib")),
        Path(sys.base_prefix, "lib"),
        *map(Path, _SYSTEM_FILES.split()),
    ]
    paths += [path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")]
    paths += [_ROOT / "lecturelib", _ROOT / "lecturetools", *(home() / part for part in _COURSE_DATA)]
    return [path.resolve() for path in paths]


def _environment(scratch: Path, limits: Limits) -> dict[str, str]:
    settings = {"PYTHONPATH": os.pathsep.join([str(_ROOT), *filter(None, sys.path)])}
    settings |= {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"} | dict.fromkeys(
        _ONE_THREAD, "1"
    )
    if not (limits.sandbox or limits.other_users):
        return os.environ | settings
    # Some builds of Python cannot start without this one. The worker drops it at once.
    settings |= {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
    settings |= dict.fromkeys(["HOME", "TMPDIR", "NUMBA_CACHE_DIR"], str(scratch))
    return settings | {"USER": "student", "LECTURELIB_HOME": str(home())}


class Worker:
    """One process, with a scratch folder of its own. Whatever it sends may come from a student's code."""

    def __init__(self, limits: Limits, stops: int = 0, user: int = STUDENTS_USER) -> None:
        self._limits, self._stops, self._user = limits, stops, user
        self._step, self._began, self._cpu_before = Step("starting", SETUP), time.monotonic(), 0.0
        self._cpu, self._depth = 0.0, 0
        self._stopped: Stopped | None = None
        self._is_over = threading.Event()

    def __enter__(self) -> "Worker":
        with contextlib.ExitStack() as stack:
            folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            stack.enter_context(contextlib.suppress(RecursionError))  # folders too deep to remove
            self.scratch = Path(stack.enter_context(folder)).resolve()
            complaints = stack.enter_context(tempfile.TemporaryFile())
            self._process = self._start(complaints)
            self._family = Family(self._process)
            stack.callback(self._end, watcher := threading.Thread(target=self._watch, daemon=True))
            watcher.start()
            try:
                self.ask(self._step, "begin", [])
            except Stopped as stop:
                complaints.seek(0)
                *_, last = [stop.why, *complaints.read().decode(errors="replace").splitlines()]
                raise Stopped(stop.step, f"could not start ({last})") from None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def _start(self, complaints: Any) -> psutil.Popen:
        identity: dict[str, Any] = {}
        if self._limits.other_users and sys.platform != "win32":
            os.chown(self.scratch, self._user, self._user)
            identity = {"user": self._user, "group": self._user, "extra_groups": []}
        readable = [str(path) for path in readable_paths()] if self._limits.sandbox else []
        return psutil.Popen(
            [sys.executable, "-c", _START, json.dumps(readable), str(os.getpid())],
            cwd=self.scratch,
            env=_environment(self.scratch, self._limits),
            start_new_session=sys.platform != "win32",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            **identity,
        )

    def _end(self, watcher: threading.Thread) -> None:
        self._is_over.set()
        watcher.join()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                pipe.close()

    def ask(self, step: Step, order: str, *args: Any, **options: Any) -> Any:
        """The result of one of the orders in `worker`."""
        reply = self.exchange(step, {"order": order, "args": args}, **options)
        if "value" not in reply:
            raise Stopped(step, f"could not be graded ({str(reply.get('error'))[:200]})")
        return reply["value"]

    def exchange(
        self,
        step: Step,
        message: Message,
        on_call: Callable[[Message], Message] = lambda message: {
            "error": ["NameError", "not available here"]
        },
        longest: int = LONGEST_MESSAGE,
    ) -> Message:
        """Send a message and return the reply. `on_call` answers the worker's own requests meanwhile."""
        if not self._depth:
            self._step, self._began, self._cpu_before = step, time.monotonic(), self._cpu
        self._depth += 1
        try:
            while "order" in (reply := self._send(message, longest)):
                message = on_call(reply)
            return reply
        finally:
            self._depth -= 1

    def _send(self, message: Message, longest: int) -> Message:
        line = b""
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
            line = self._process.stdout.readline(LONGEST_MESSAGE)
        if len(line) < LONGEST_MESSAGE and not line.endswith(b"\n"):
            self._is_over.wait()  # the watcher finds the reason
            raise self._stopped or InterruptedError("it was stopped")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict) and ("order" in reply or len(line) < longest):
                return reply
        why = "interfered with the grader" if len(line) < longest else "gave a result that is far too large"
        raise Stopped(self._step, why)

    def _watch(self) -> None:
        try:
            while not (self._stopped or self._limits.cancelled.is_set() or self._is_over.wait(0.05)):
                self._stopped = self._excess()
        finally:
            self._family.kill()
            self._is_over.set()

    def _excess(self) -> Stopped | None:
        is_busy, status = self._depth > 0, self._process.poll()
        limits, step, began, cpu_before = self._limits, self._step, self._began, self._cpu_before
        self._cpu, memory, threads = self._family.usage()
        if status is not None:  # a signal may have come from the system, short of memory
            return Stopped(step, "ended or crashed the Python process", in_doubt=not 0 <= status < 128)
        if memory > limits.memory_mb:
            return Stopped(step, f"was stopped for using over {limits.memory_mb:g} MB of memory")
        if threads > _MOST_THREADS:
            return Stopped(step, f"was stopped for starting over {_MOST_THREADS} threads")
        if limits.sandbox and megabytes_written(self.scratch, self._process.pid) >= SCRATCH_MB:
            return Stopped(step, f"was stopped for writing over {SCRATCH_MB} MB of files")
        seconds = limits.seconds(step.kind, self._stops)
        if is_busy and self._cpu - cpu_before > seconds:
            why = f"timed out, and was stopped after {seconds:.3g} seconds of CPU time"
            return Stopped(step, why, "Look for a loop that never ends.")
        if is_busy and time.monotonic() > (end := min(began + 3 * seconds + limits.grace, limits.deadline)):
            why = f"timed out, and was stopped after {max(end - began, 0):.0f} seconds on the clock"
            return Stopped(step, why, "Does it wait for something?")
        return None
