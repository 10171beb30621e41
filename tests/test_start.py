"""start.py, run for real on a checkout whose requirements are tiny stand-ins in a local folder."""

import ast
import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tarfile
import threading
import tomllib
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
import uv
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp
from packaging.requirements import Requirement
from traitlets.config.loader import KVArgParseConfigLoader

from lecturelib.lessons import before_save

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]

# Stands in for lecturelib, jupyterlab and pytest, and prints how it was called.
REPORTER = """
import json, os, pathlib, sys
name = pathlib.Path(__file__).stem
print(json.dumps({"name": name, "arguments": sys.argv[1:], "prefix": sys.prefix, "env": dict(os.environ)}))
sys.exit(int(os.environ.get("EXIT_" + name.upper(), 0)))
"""
WARM_UP = """
import os, sys, time
for _ in range(600):
    time.sleep(0.1 * os.path.exists("hold"))
print(sys.dont_write_bytecode, file=open("warmed.txt", "a"))
sys.exit("It failed.")
"""


def write_wheel(folder, name, version, files):
    path, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, content in files.items():
            wheel.writestr(member, content)
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    return path


def pip_environment(**settings):
    """This process's environment, but pip sees only the given settings and no proxy."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("PIP_") and "proxy" not in k.lower()}
    basics = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PYTHONIOENCODING": "utf-8",
    }
    return kept | basics | {f"PIP_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def dead_index(*, hangs=False):
    """An environment whose index, a port of our own, refuses connections or never answers them."""
    with socket.create_server(("127.0.0.1", 0)) if hangs else socket.socket() as port:
        if not hangs:
            port.bind(("127.0.0.1", 0))
        port.settimeout(120)
        url = f"http://127.0.0.1:{port.getsockname()[1]}/simple"
        yield port, pip_environment(index_url=url, retries=1, default_timeout=120 if hangs else 2)


@contextmanager
def local_index(files, through_a_proxy=False):
    """An environment whose pip has only a mirror of our own, and each path asked for with its asker."""
    asked, by_name = [], {file.name: file for file in files}

    class Index(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["User-Agent"]))
            *_, project, name = self.path.split("/")
            links = "".join(f'<a href="{name}">{name}</a>' for name in by_name if name.startswith(project))
            content = by_name[name].read_bytes() if name in by_name else links.encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content * (self.command == "GET"))

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server, dead_index() as (_, unreachable):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        direct = pip_environment(index_url=f"{url}/simple")
        yield asked, unreachable | {"PIP_PROXY": url} if through_a_proxy else direct
        server.shutdown()


@pytest.fixture(scope="module")
def online(tmp_path_factory):
    wheels = tmp_path_factory.mktemp("wheels")
    reporters = {f"{name}.py": REPORTER for name in ("lecturelib", "jupyterlab", "pytest")}
    warm_up = {"lecturetools/__init__.py": "", "lecturetools/warm_up.py": WARM_UP}
    write_wheel(wheels, "standins", 1, reporters | warm_up)
    write_wheel(wheels, "extra", 1, {"extra.py": ""})
    return pip_environment(no_index=1, find_links=wheels.as_uri())


@pytest.fixture
def offline():
    with dead_index() as (_, environment):
        yield environment


def make_checkout(folder):
    checkout = folder / "词向量 course"
    checkout.mkdir()
    shutil.copy(ROOT / "start.py", checkout)
    (checkout / "notebooks").mkdir()
    for name in ("pyproject.toml", "notebooks/01_b.ipynb", "notebooks/00_start_here.ipynb"):
        (checkout / name).touch()
    (checkout / "requirements.txt").write_text("standins==1\n", encoding="utf-8")
    return checkout


def start(checkout, environment, *arguments):
    command = [sys.executable, checkout / "start.py", *arguments]
    return subprocess.run(
        command, env=environment, cwd=checkout.parent, capture_output=True, encoding="utf-8"
    )


def calls(result):
    return [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]


def complaint(result):
    assert result.returncode != 0
    [line] = result.stderr.strip().splitlines()
    return line


@pytest.fixture(scope="module")
def installed(tmp_path_factory, online):
    checkout = make_checkout(tmp_path_factory.mktemp("installed"))
    result = start(checkout, online, "setup")
    assert (result.returncode, result.stderr) == (0, "")
    assert [(call["name"], call["arguments"]) for call in calls(result)] == [("lecturelib", ["data"])]
    return checkout


def test_a_second_start_opens_the_first_lesson_with_no_network(installed, offline):
    result = start(installed, offline | {"LECTURELIB_HOME": "nearby"}, "--no-browser")
    assert result.returncode == 0 and "Installing" not in result.stdout
    data, lab = calls(result)
    assert (data["name"], lab["name"]) == ("lecturelib", "jupyterlab")
    assert Path(lab["prefix"]).samefile(installed / ".venv")
    assert Path(lab["env"]["LECTURELIB_HOME"]) == (installed.parent / "nearby").resolve()
    assert lab["arguments"][-1] == "--no-browser"

    config = KVArgParseConfigLoader(lab["arguments"], flags=LabApp.flags).load_config()
    assert AsyncLargeFileManager(config=config).pre_save_hook is before_save
    assert config.ServerApp.allow_root
    assert sys.platform == "win32" or "shell_command=" in str(config.ServerApp.terminado_settings)
    assert config.LabApp.default_url == "/lab/tree/notebooks/00_start_here.ipynb"


def test_test_passes_arguments_in_and_the_status_out(installed, online):
    result = start(installed, online | {"EXIT_PYTEST": "3", "OMP_NUM_THREADS": "8"}, "test", "-k", "a or b")
    pytest_call = calls(result)[-1]
    assert result.returncode == 3
    assert pytest_call["arguments"] == ["--numprocesses=2", "--dist=loadfile", "-k", "a or b"]
    assert pytest_call["env"]["OMP_NUM_THREADS"] == pytest_call["env"]["VECLIB_MAXIMUM_THREADS"] == "1"


@pytest.mark.parametrize("through_a_proxy", [False, True])
def test_uv_installs_from_pips_mirror_and_only_test_adds_the_test_tools(tmp_path, online, through_a_proxy):
    checkout, script = make_checkout(tmp_path), runpy.run_path(str(ROOT / "start.py"))
    (checkout / "requirements.txt").write_text(f"standins==1\n{script['TESTS_BELOW']}\nextra==1\n", "utf-8")
    version, program = script["UV"].partition("==")[2], Path(uv.find_uv_bin())
    packed = write_wheel(tmp_path, "uv", version, {})
    with zipfile.ZipFile(packed, "a") as wheel:
        wheel.write(program, f"uv-{version}.data/scripts/{program.name}")
    standins = Path(url2pathname(urlsplit(online["PIP_FIND_LINKS"]).path)).iterdir()
    with local_index([packed, *standins], through_a_proxy) as (asked, environment):
        environment["UV_CACHE_DIR"] = str(tmp_path / "cache")
        for action, has_the_tools in [("setup", False), ("test", True), ("setup", True)]:
            asked.clear()
            assert start(checkout, environment, action).returncode == 0
            assert any((checkout / ".venv").rglob("extra.py")) == has_the_tools
            assert all(asker.startswith("uv/") for path, asker in asked if "/uv/" not in path)
    assert asked == [] and not list((checkout / ".venv").rglob(program.name))


def test_only_an_install_is_followed_by_a_warm_up_which_may_fail(tmp_path, online):
    checkout = make_checkout(tmp_path)
    for _ in range(2):
        result = start(checkout, online | {"PYTHONDONTWRITEBYTECODE": "1"}, "setup")
        assert (result.returncode, result.stderr) == (0, "")
    assert (checkout / "warmed.txt").read_text("ascii").split() == ["False"]


def test_jupyterlab_opens_before_the_warm_up_ends(tmp_path, online):
    checkout = make_checkout(tmp_path)
    (checkout / "hold").touch()
    assert calls(start(checkout, online))[-1]["name"] == "jupyterlab"
    assert not (checkout / "warmed.txt").exists()
    (checkout / "hold").unlink()


def test_the_real_warm_up_compiles_the_kernel_that_the_first_lesson_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))  # other tests fill the usual cache
    subprocess.run([sys.executable, "-m", "lecturetools.warm_up"], check=True, capture_output=True)
    program = """
import lecturelib as ll
from lecturetools.training.compiled.kernels import skipgram_steps
ll.train_skipgram(ll.load_corpus(), epochs=1)
print(len(skipgram_steps.stats.cache_hits), len(skipgram_steps.stats.cache_misses))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"1", b"0"]


def test_jupyterlab_does_not_open_without_the_data(installed, offline):
    result = start(installed, offline | {"EXIT_LECTURELIB": "1"})
    assert result.returncode == 1
    assert [call["name"] for call in calls(result)] == ["lecturelib"]


def test_changed_requirements_are_installed_and_a_failure_loses_nothing(installed, online, offline):
    requirements = installed / "requirements.txt"
    requirements.write_text("standins==1\nextra==2\n", encoding="utf-8")
    assert "package (wheel) of extra==2" in complaint(start(installed, online, "setup"))
    requirements.write_text("standins==1\n", encoding="utf-8")
    assert start(installed, offline, "setup").returncode == 0

    requirements.write_text("standins==1\nextra==1\n", encoding="utf-8")
    assert start(installed, online, "setup").returncode == 0
    assert list((installed / ".venv").rglob("extra.py"))


def test_after_a_pull_it_opens_with_no_network_and_compiles_nothing(installed, offline, tmp_path):
    source = tmp_path / "compiled-1"
    source.mkdir()
    (source / "setup.py").write_text(f"open({str(tmp_path / 'built')!r}, 'w')", encoding="utf-8")
    with tarfile.open(tmp_path / "compiled-1.tar.gz", "w:gz") as archive:
        archive.add(source, source.name)
    requirements = installed / "requirements.txt"
    before = requirements.read_bytes()
    requirements.write_bytes(before + b"compiled==1\n")
    try:
        opened = start(installed, offline)
        said = complaint(start(installed, pip_environment(no_index=1, find_links=tmp_path.as_uri()), "setup"))
    finally:
        requirements.write_bytes(before)
    assert "uses the packages from before" in opened.stdout and calls(opened)[-1]["name"] == "jupyterlab"
    assert "(wheel) of compiled==1 for Python 3." in said and sysconfig.get_platform() in said
    assert not (tmp_path / "built").exists()


def test_a_moved_checkout_is_installed_anew_or_else_left_whole(installed, online, offline, tmp_path):
    moved = tmp_path / "moved"
    shutil.copytree(installed, moved, symlinks=True)
    (moved / ".venv" / "from before").touch()
    assert "Connect to a network" in complaint(start(moved, offline, "setup"))
    assert (moved / ".venv" / "from before").exists()

    assert Path(calls(start(moved, online, "setup"))[0]["prefix"]).samefile(moved / ".venv")
    assert not (moved / ".venv" / "from before").exists()
    assert not (moved / ".venv.old").exists()


def test_no_network_on_the_first_start(tmp_path, offline):
    checkout = make_checkout(tmp_path)
    assert "Connect to a network" in complaint(start(checkout, offline))
    assert not (checkout / ".venv").exists()


def test_an_install_keeps_a_second_one_out_and_mends_itself_if_killed(tmp_path, online):
    checkout = make_checkout(tmp_path)
    with dead_index(hangs=True) as (port, environment):
        first = psutil.Popen([sys.executable, checkout / "start.py", "setup"], env=environment)
        try:
            with port.accept()[0]:
                assert "Another start.py" in complaint(start(checkout, online, "setup"))
                children = first.children(recursive=True)
                first.kill()
                for child in children:
                    child.kill()
        finally:
            if first.poll() is None:
                first.kill()
            first.wait()
    (checkout / ".venv" / "half a package").touch()
    assert start(checkout, online, "setup").returncode == 0
    assert not (checkout / ".venv" / "half a package").exists()


def test_a_checkout_that_cannot_be_written(tmp_path, online):
    checkout = make_checkout(tmp_path)
    (checkout / ".venv.lock").mkdir()  # stops root too, as permissions would not
    assert "a folder that you can write to" in complaint(start(checkout, online))


@pytest.mark.parametrize("arguments", [["tset"], ["setup", "--fast"]])
def test_a_mistyped_command_installs_nothing(tmp_path, online, arguments):
    checkout = make_checkout(tmp_path)
    assert repr(arguments[-1]) in complaint(start(checkout, online, *arguments))
    assert not (checkout / ".venv").exists()


@pytest.mark.parametrize("version", [(2, 7), (3, 10), (3, 15)])
def test_an_unsupported_python_is_told_which_to_get(tmp_path, online, version):
    code = f"import runpy, sys; sys.version_info = {version}; runpy.run_path('start.py', run_name='__main__')"
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=make_checkout(tmp_path), env=online, capture_output=True, text=True
    )
    assert f"3.11 to 3.14, and this is {version[0]}.{version[1]}." in complaint(result)


def test_it_has_no_syntax_that_would_stop_an_old_python_before_the_message():
    nodes = list(ast.walk(ast.parse((ROOT / "start.py").read_text("ascii"), feature_version=(3, 4))))
    assert not [node for node in nodes if isinstance(node, ast.JoinedStr | ast.Starred | ast.Nonlocal)]
    for field in ("annotation", "returns", "cause", "kwonlyargs"):
        assert not [node for node in nodes if getattr(node, field, None)]


def test_on_windows_it_runs_the_python_in_scripts_and_waits_for_it(tmp_path, monkeypatch):

    checkout, commands = make_checkout(tmp_path).resolve(), []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        main = runpy.run_path(str(checkout / "start.py"))["main"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "execv", None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(subprocess, "call", lambda command: commands.append(command) or 0)
    main.__globals__.update(install=lambda **_: None, sys=SimpleNamespace(platform="win32"))
    assert main([]) == 0
    assert [Path(command[0]) for command in commands] == 2 * [checkout / ".venv" / "Scripts" / "python.exe"]
    assert commands[1][2] == "jupyterlab"


@pytest.mark.parametrize(("excess", "long_paths", "warned"), [(0, 0, False), (1, 0, True), (1, 1, False)])
def test_on_windows_a_long_path_is_warned_of_first(tmp_path, monkeypatch, capsys, excess, long_paths, warned):
    checkout = make_checkout(tmp_path).resolve()
    install = runpy.run_path(str(checkout / "start.py"))["install"]
    registry = MagicMock(QueryValueEx=lambda key, name: ({"LongPathsEnabled": long_paths}[name], 4))
    monkeypatch.setitem(sys.modules, "winreg", registry)
    install.__globals__.update(
        sys=SimpleNamespace(platform="win32", stderr=sys.stderr, exit=sys.exit),
        LONGEST_ROOT=len(str(checkout)) - excess,
        make_environment=lambda: "far enough",
    )
    with pytest.raises(SystemExit, match="far enough"):
        install(False)
    assert ("move it to a short path" in capsys.readouterr().err) == warned


def test_the_longest_path_allowed_leaves_room_for_jupyterlabs_files():
    longest = max(len(f"/.venv/Lib/site-packages/{file}") for file in metadata.files("jupyterlab"))
    assert runpy.run_path(str(ROOT / "start.py"))["LONGEST_ROOT"] + longest <= 259


def test_the_requirements_pin_every_dependency_within_its_range():

    lines = (ROOT / "requirements.txt").read_text("ascii").splitlines()
    assert [line for line in lines if line.startswith("-")] == ["--only-binary :all:", "-e ."]
    assert not [line for line in lines if "://" in line]

    def applying(texts):
        return [need for need in map(Requirement, texts) if not need.marker or need.marker.evaluate()]

    pins = applying(line for line in lines if line[:1].isalpha())
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for need in applying(project["dependencies"] + project["optional-dependencies"]["test"]):
        assert need.name == "pip" or versions[need.name] in need.specifier
