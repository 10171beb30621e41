"""Checking that the sandbox works on this machine, before any student's code runs in it."""

import os
import socket
import tempfile
from collections.abc import Iterable
from pathlib import Path

from lecturetools.grading.process import SETUP, Limits, Step, Stopped, Worker, readable_paths

_WAYS_FORWARD = (
    "Nothing was graded. Grade on Linux or macOS (on Windows, in WSL 2), or use `lecturelib homework "
    "gradescope`. For notebooks that you trust with all your files, add --no-sandbox."
)


def fault(limits: Limits, attempts: dict[str, str]) -> str:
    """What is wrong, if a worker cannot run or the system lets one of these statements succeed."""
    step = Step("checking", SETUP)
    try:
        with Worker(limits) as worker:
            worker.ask(step, "begin", [])
            if error := worker.ask(step, "run", "import os, socket; open('mine', 'w').close()")["error"]:
                return f"a submission could not use its own folder ({error['text']})"
            for action, source in attempts.items():
                error = worker.ask(step, "run", source)["error"]
                if not (error and error["is_from_outside"]):
                    return f"a submission could {action}"
    except Stopped as stop:
        return f"a trial process {stop.why}"
    except PermissionError as error:
        return f"a trial process could not start ({error})"
    return ""


def _sandbox_fault(limits: Limits) -> str:
    """Try each forbidden action, on files and ports that were made for the purpose."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        Path(folder, "file").touch()
        file = repr(str(Path(folder, "file")))
        attempts = {
            "read your files": f"open({file})",
            "list your files": f"os.listdir({folder!r})",
            "change your files": f"open({file}, 'a')",
            "empty your files": f"os.truncate({file}, 0)",
            "change your files' permissions": f"os.chmod({file}, 0o600)",
            "delete your files": f"os.remove({file})",
            "use the network": f"socket.socket().connect({tcp.getsockname()})",
            "send a UDP packet": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', {udp.getsockname()})",
            "signal other programs": f"os.kill({os.getpid()}, 0)",
            "start other programs": "os.fork() or os._exit(0)",
        }
        return fault(limits, attempts)


def require_sandbox(limits: Limits, private: Iterable[Path]) -> None:
    """Stop unless the sandbox works, and keeps the `private` paths out of a submission's reach."""
    if problem := _sandbox_fault(limits):
        raise OSError(f"The sandbox for students' code does not work here: {problem}. {_WAYS_FORWARD}")
    for path in private:
        for folder in filter(path.resolve().is_relative_to, readable_paths()):
            raise ValueError(f"{path} is inside {folder}, which students' code can read. Move it elsewhere.")
