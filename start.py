"""Set the course up and open it. This needs nothing but Python.

python start.py [JUPYTERLAB ARGUMENTS]     install, get the data, open the first lesson
python start.py test [PYTEST ARGUMENTS]    also install the test tools, then test (--quick: the core)
python start.py setup                      the set-up alone
python start.py update [NEW_PACK]          bring in the new version, and keep your work
"""

# Even Python 2.7 must parse this file to be told that it is too old: so no f-strings, and types in comments.
from __future__ import print_function

import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 14):  # those for which requirements.txt has wheels
    sys.exit(
        "This course needs Python 3.11 to 3.14, and this is %d.%d. " % tuple(sys.version_info[:2])
        + "Install one of those from python.org and run start.py with it."
    )

import ast
import hashlib
import os
import re
import runpy
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sysconfig
import tempfile
import venv
from contextlib import closing, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, OLD_VENV, LOG = ROOT / ".venv", ROOT / ".venv.old", ROOT / "install.log"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"  # for which folder and requirements, or "unfinished"
# Windows allows 259 characters by default. JupyterLab has a file whose path adds 162 to this folder's.
LONGEST_ROOT = 259 - 162
TESTS_BELOW = "# Only the tests need the packages below."  # a line of requirements.txt
UV = "uv==0.13.15"
# uv does not read pip's settings, so each one is passed in the variable that uv reads.
UV_VARIABLES = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
}
NO_NETWORK = (
    "Could not download the packages. Connect to a network and run this again (details: install.log)."
)

LAB = [
    "jupyterlab",
    "--allow-root",
    "--ServerApp.root_dir=.",
    "--ContentsManager.pre_save_hook=lecturelib.lessons.before_save",
]
# A notebook's cells share a kernel, and a lesson's tests share its run: each file stays on one worker.
TEST = ["pytest", "--numprocesses=2", "--dist=loadfile"]
THREAD_LIMITS = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


def wanted_stamp():
    # type: () -> list[str]
    pins = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return [ascii(str(ROOT)), hashlib.sha256(pins).hexdigest()]


def install(old_will_do, for_tests=False):
    # type: (bool, bool) -> bool
    """Bring .venv up to date, and say whether it changed. If that fails, what was there before stays."""
    wanted = wanted_stamp() + ["with the test tools"] * for_tests
    found = STAMP.read_text("ascii", "replace").splitlines() if STAMP.exists() else []
    alive = (
        PYTHON.exists() and not subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode
    )
    if alive and found[: len(wanted)] == wanted:
        return False
    # An environment holds its own path, so a moved one is made anew, as is a half-installed one.
    anew = not alive or found[:1] not in ([], wanted[:1])
    with closing(sqlite3.connect(ROOT / ".venv.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")  # the standard library's one portable lock that dies with us
        except sqlite3.OperationalError:
            sys.exit("Another start.py is installing in this folder. Let it finish, then run this again.")
        if sys.platform == "win32" and len(str(ROOT)) > LONGEST_ROOT and not allows_long_paths():
            print(
                "Warning: this folder's path has %d characters, and on Windows the install " % len(str(ROOT))
                + "fails beyond %d. Press Ctrl-C, and move it to a short path such as " % LONGEST_ROOT
                + "C:\\course. Or turn on long paths: see docs/platforms.md.",
                file=sys.stderr,
            )
        print("Installing the packages into .venv. This usually takes under a minute.", flush=True)
        if anew and VENV.exists():
            shutil.rmtree(OLD_VENV, ignore_errors=True)
            VENV.rename(OLD_VENV)
        VENV.mkdir(exist_ok=True)
        STAMP.write_text("unfinished", "ascii")
        problem = (make_environment() if anew else "") or install_packages(for_tests)
        if not problem:
            STAMP.write_text("\n".join(wanted), "ascii")
            LOG.unlink()
            shutil.rmtree(OLD_VENV, ignore_errors=True)
            return True
        if anew:
            shutil.rmtree(VENV)
            if OLD_VENV.exists():
                OLD_VENV.rename(VENV)
        else:
            STAMP.write_text("\n".join(found), "ascii")
            if found and old_will_do and problem == NO_NETWORK:
                print("The update needs a network, so this start uses the packages from before.", flush=True)
                return False
        sys.exit(problem)


def allows_long_paths():
    # type: () -> bool
    if sys.platform == "win32":
        import winreg

        place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
            return winreg.QueryValueEx(key, "LongPathsEnabled")[0] == 1
    return False


def make_environment():
    # type: () -> str
    """Return what went wrong, if anything."""
    try:
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    except subprocess.CalledProcessError:
        return (
            "This Python cannot make an environment. On Debian or Ubuntu, run: sudo apt install python3-venv"
        )
    if sys.version_info < (3, 12):  # later ones leave out setuptools, whose 10 MB nothing here uses
        subprocess.run([PYTHON, "-m", "pip", "uninstall", "--yes", "setuptools"], capture_output=True)
    return ""


def succeeds(command, variables=None):
    # type: (list[str], dict[str, str] | None) -> bool
    """Run an installer. Its output replaces the log."""
    with LOG.open("wb") as log:
        installer = subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log)
        while True:
            with suppress(subprocess.TimeoutExpired):
                return installer.wait(timeout=3) == 0
            print(".", end="", flush=True)


def uv_settings():
    # type: () -> tuple[list[str], dict[str, str]]
    """The options and the variables that make uv use pip's mirror, proxy and certificates."""
    command = [str(PYTHON), "-X", "utf8", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout
    pip = {}
    for section in ("global", "install", ":env:"):  # each overrides the last
        for name, value in re.findall(r"(?m)^%s\.([\w-]+)=(.*)$" % section, listed):
            pip[name] = ast.literal_eval(value)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    for name in UV_VARIABLES.keys() & pip.keys():
        value = " ".join(pip[name].split()) if name in ("extra-index-url", "trusted-host") else pip[name]
        variables.update(dict.fromkeys(UV_VARIABLES[name], value))
    if "UV_CACHE_DIR" in os.environ:
        variables["UV_CACHE_DIR"] = os.environ["UV_CACHE_DIR"]
    options = ["--no-config", "--index-strategy=unsafe-best-match"]  # as pip does, look in every index
    options += ["--find-links=" + link for link in pip.get("find-links", "").split()]
    if pip.get("no-index", "no").lower() not in ("0", "no", "false", "off"):
        options.append("--no-index")
    return options, variables


def install_packages(for_tests):
    # type: (bool) -> str
    """With uv, which is far faster; or with pip, if uv cannot do it. Return what went wrong, if anything."""
    pins = (ROOT / "requirements.txt").read_text("utf-8")
    pip = [str(PYTHON), "-m", "pip", "install", "--no-input", "--no-compile", "--only-binary=:all:"]
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "requirements.txt")
        listing.write_text(pins if for_tests else pins.partition(TESTS_BELOW)[0], "utf-8")
        done = False
        if succeeds(pip + ["--target", scratch, UV]):  # not in .venv, where it would take 60 MB
            options, variables = uv_settings()
            uv = [str(Path(scratch, "bin", "uv")), "pip", "install", "--python", str(PYTHON)]
            uv += ["--only-binary=:all:", "--no-binary=lecturelib", "-r", str(listing)]
            done = Path(scratch, "bin").is_dir() and succeeds(uv + options, variables)
        elif diagnosis() == NO_NETWORK:
            print(flush=True)
            return NO_NETWORK
        done = done or succeeds(pip + ["-r", str(listing)])
    print(" done." if done else "", flush=True)
    return "" if done else diagnosis()


def diagnosis():
    # type: () -> str
    """Why pip failed."""
    said = LOG.read_text("utf-8", "replace")
    if re.search("Retrying|Connection ?(Error|broken|reset)|timed out|incomplete-download", said):
        return NO_NETWORK
    lacking = re.search(r"No matching distribution found for ([^\s;]+)", said)
    if lacking:
        here = "Python %d.%d on " % sys.version_info[:2] + sysconfig.get_platform()
        return (
            "There is no ready-built package (wheel) of %s for %s, " % (lacking.group(1), here)
            + "or your mirror lacks it. start.py compiles nothing. See docs/platforms.md for what to use."
        )
    errors = re.findall("(?im)^ *error: (.*)", said) or ["it was stopped"]
    return "pip failed: %s. See install.log and docs/troubleshooting.md." % errors[-1].rstrip(".")


def git(arguments):
    # type: (list[str]) -> str
    try:
        done = subprocess.run(["git"] + arguments, cwd=ROOT, capture_output=True)
    except FileNotFoundError:
        sys.exit("git is not installed. Install it, or give the folder of a new pack: start.py update PATH")
    if done.returncode:
        said = (done.stderr.decode("utf-8", "replace").strip() or "no reason").splitlines()[0]
        sys.exit(
            "Could not update, because `git %s` failed (%s). Your work is as it was." % (arguments[0], said)
        )
    return done.stdout.decode("utf-8").strip()


def update_clone():
    # type: () -> int
    """Bring in the new program, and let that merge the notebooks. Unlike `git pull`, it never refuses."""
    git(["fetch", "--quiet"])
    target = git(["rev-parse", "@{upstream}"])
    base = git(["merge-base", "HEAD", target])
    if base == target:
        print("The course is up to date.")
        return 0

    def differing(*commits):
        # type: (str) -> set[str]
        """From one commit to another, or to the files as they are now."""
        return set(
            git(["diff", "--name-only", "--no-renames", "--relative", "-z"] + list(commits)).split("\0")
        )

    untouched = differing(base, target) - differing(base) - differing("--diff-filter=D", base, target)
    added = differing("--diff-filter=A", base, target)
    program = [name for name in sorted(untouched) if not name.endswith(".ipynb")]
    program = [name for name in program if name not in added or not (ROOT / name).exists()]
    for first in range(0, len(program), 100):  # Windows limits the length of a command
        git(["--literal-pathspecs", "restore", "--source", target, "--"] + program[first : first + 100])
    runpy.run_path(str(ROOT / "start.py"))["install"](False)  # the new version's own
    return subprocess.call([PYTHON, "-m", "lecturetools.handing_out.clone", target], cwd=ROOT)


def update(arguments):
    # type: (list[str]) -> int
    if not arguments and any((folder / ".git").exists() for folder in [ROOT] + list(ROOT.parents)):
        return update_clone()
    if len(arguments) != 1 or not Path(arguments[0], "start.py").is_file():
        sys.exit("Unpack the new pack into another folder, and name that folder: python start.py update PATH")
    install(old_will_do=True)
    # In that folder, Python finds the new pack's program before this one's.
    return subprocess.call([PYTHON, "-m", "lecturelib", "init", ROOT], cwd=arguments[0])


def get_data(warm_up, wait):
    # type: (bool, bool) -> int
    """The lessons run without the warm-up, so it prints nothing, and Jupyter need not wait for it."""
    command, nowhere = [str(PYTHON), "-m", "lecturetools.warm_up"], subprocess.DEVNULL
    warming = subprocess.Popen(command, stdout=nowhere, stderr=nowhere) if warm_up else None
    status = subprocess.call([PYTHON, "-m", "lecturelib", "data"])
    if warming and status:
        warming.terminate()
    elif warming and wait:
        warming.wait()
    return status


def main(arguments):
    # type: (list[str]) -> int
    if arguments[:1] == ["update"]:
        return update(arguments[1:])
    action = arguments.pop(0) if arguments[:1] in (["test"], ["setup"]) else "lab"
    if action == "lab" and arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    is_stray = arguments and not arguments[0].startswith("-") and not (ROOT / arguments[0]).exists()
    if (action == "setup" and arguments) or (action == "lab" and is_stray):
        sys.exit(
            "Unknown argument %r. Run `python start.py`, alone or with test, setup or update." % arguments[0]
        )
    if action == "test" and (ROOT / ".lecturelib-init.json").exists():
        sys.exit("A student's pack has no tests. To check this set-up, run `lecturelib doctor` in Jupyter.")
    is_new = install(old_will_do=action == "lab", for_tests=action == "test")

    os.environ["PATH"] = str(PYTHON.parent) + os.pathsep + os.environ.get("PATH", "")
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # or another "python3" kernel of the user's might be chosen
    if os.environ.get("LECTURELIB_HOME"):  # kernels start in other folders
        os.environ["LECTURELIB_HOME"] = str(Path(os.environ["LECTURELIB_HOME"]).expanduser().resolve())
    os.chdir(ROOT)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each kernel would compile every package again
    status = get_data(warm_up=is_new, wait=action != "lab")
    if status or action == "setup":
        return status

    if action == "test":
        os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    elif sys.platform != "win32":  # from a launcher Jupyter would open login shells, which reset PATH
        shell = shlex.quote(os.environ.get("SHELL") or "sh")
        arguments.insert(0, "--ServerApp.terminado_settings=shell_command=" + shell)
    if action == "lab":
        for lesson in sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))[:1]:
            arguments.insert(0, "--LabApp.default_url=/lab/tree/notebooks/" + lesson.name)
    command = [str(PYTHON), "-m"] + (TEST if action == "test" else LAB) + arguments
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child, which may ask before it stops
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run it again to continue.")
    except (OSError, sqlite3.Error) as error:
        sys.exit(
            "Cannot set up in %s (%s). " % (ROOT, error)
            + "Keep the whole course in a folder that you can write to, and close what uses its .venv."
        )
