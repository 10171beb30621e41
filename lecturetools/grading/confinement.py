"""How a worker locks itself in, before it reads a submission. Nothing that it runs later can undo this.

nono limits the files: through Landlock on Linux, and through Seatbelt on macOS. Landlock still allows UDP
and chmod, and older kernels allow signals, so on Linux a seccomp filter also refuses every system call that
a calculation does not need. No new process can start, and so none can outlive the worker or escape a limit.
"""

import ctypes
import errno
import mmap
import os
import signal
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

SCRATCH_MB = 200
_MOST_OPEN_FILES = 256

_CALLS = """
    read readv pread64 preadv write writev pwrite64 pwritev sendfile lseek close close_range dup dup2 dup3
    pipe pipe2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync flock fadvise64 brk munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo getrandom
"""
# These would be refused anyway. Naming them gives the student a PermissionError, which is easier to read.
_FORBIDDEN = (
    "socket socketpair chmod fchmod fchmodat fork vfork execve truncate link linkat symlink symlinkat"
)
_CLONE_THREAD = 0x10000
_SET_PARENT_DEATH_SIGNAL = 1


def confine(readable: list[str]) -> None:
    """From now on, this process can read only those paths, and write only in its working folder."""
    if sys.platform == "win32":
        raise OSError("Windows has no sandbox that a program can put itself in")
    import resource

    # nono's audit log is not used here, and importing it would triple the time that a worker takes to start.
    sys.modules.setdefault("nono_py.audit", ModuleType("nono_py.audit"))
    import nono_py

    access = nono_py.CapabilitySet()
    for path in (path for path in readable if os.access(path, os.F_OK)):
        allow = access.allow_path if Path(path).is_dir() else access.allow_file
        allow(path, nono_py.AccessMode.READ)
    access.allow_path(str(Path.cwd()), nono_py.AccessMode.READ_WRITE)
    access.allow_file(os.devnull, nono_py.AccessMode.READ_WRITE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (SCRATCH_MB * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_NOFILE, (_MOST_OPEN_FILES,) * 2)
    if sys.platform == "linux":
        _confine_on_linux(access)
    else:
        access.block_network()
        for services in ("process-fork", "process-exec*", "mach-lookup", "ipc-posix-shm*"):
            access.platform_rule(f"(deny {services})")
        nono_py.apply(access)


if sys.platform == "linux":

    def _confine_on_linux(access: Any) -> None:
        import fcntl

        import nono_py
        import pyseccomp
        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

        calls = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))  # the C library then tries an older call
        for name in _CALLS.split():
            calls.add_rule(ALLOW, name)
        for name in _FORBIDDEN.split():
            calls.add_rule(ERRNO(errno.EPERM), name)
        calls.add_rule(ERRNO(errno.ENOTTY), "ioctl")
        calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
        calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # only to read its own limits
        for name in ("kill", "tgkill"):
            calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
        for flags in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):  # memory with both flags could go uncounted
            calls.add_rule(ALLOW, "mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, flags))
        # Not F_SETOWN, which can send a signal to another process.
        for command in "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL".split():
            calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
        # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
        for name, place in (("open", 1), ("openat", 2)):
            calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, os.O_ACCMODE, mode))

        for about_itself in ("maps", "stat", "statm", "status"):  # scikit-learn reads the first
            access.allow_file(f"/proc/self/{about_itself}", nono_py.AccessMode.READ)
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        nono_py.apply_landlock(access)
        calls.load()
