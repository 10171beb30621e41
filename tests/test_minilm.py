"""MiniLM from a hub on this machine, a folder or a pack; and set-up without it."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import lecturelib as ll
from lecturetools.cli import main
from lecturetools.data import cache, published
from lecturetools.data.published import MINILM

pytestmark = pytest.mark.slow
REAL = published.minilm_folder()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.headers.append(dict(self.headers))
        content = self.server.alter((REAL / self.path.rpartition("/")[2]).read_bytes())
        start = int(self.headers.get("Range", "=0-").partition("=")[2][:-1]) * self.server.resumes
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : self.server.stops_at])
        if self.server.stops_at < len(content):
            self.server.hangs_until.wait(40)
            self.wfile.write(content[max(start, self.server.stops_at) :] * self.server.ends)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.alter, server.url = [], bytes, f"http://127.0.0.1:{server.server_port}"
        server.headers, server.resumes, server.stops_at, server.ends = [], True, 10**9, False
        server.hangs_until = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def silent():
    """An address that takes a connection and never answers, as behind some firewalls."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A cache with everything but MiniLM."""
    left_out = shutil.ignore_patterns("models", "downloads", ".*", "documents-*", "news-*")
    shutil.copytree(cache.home(), tmp_path / "cache", ignore=left_out)
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "cache"))


def data(endpoint, *arguments, **environment):
    kept = {k: v for k, v in os.environ.items() if "proxy" not in k.lower() and k != "TQDM_DISABLE"}
    own = {"HF_ENDPOINT": endpoint, "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-m", "lecturelib", "data", *arguments]
    return subprocess.run(
        command, env=kept | own | environment, capture_output=True, encoding="utf-8", timeout=50
    )


def test_the_table_is_ordinary_vectors_that_know_the_lectures_analogy():
    vectors = ll.load_published()["MiniLM"]
    assert vectors.matrix.shape == (21_745, 384) and "neither word2vec nor GloVe" in vectors.info["about"]
    assert vectors.analogy("man", "woman", "king")[0][0] == "queen"
    assert ll.evaluate(vectors, "wordsim353").score == pytest.approx(0.775, abs=0.001)
    assert len(ll.load_published(limit=50)["MiniLM"]) == 50
    # In a process of its own, since other tests import PyTorch as a peer.
    program = (
        "import sys, lecturelib as ll; ll.load_published(); ll.load_minilm(); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_it_comes_from_a_mirror_at_the_pinned_revision_once(home, hub):
    first = data(hub.url, HF_TOKEN="secret")
    assert "secret" not in str(hub.headers)
    assert first.returncode == 0 and "MiniLM" not in first.stdout
    assert "MiniLM" in ll.load_published()
    assert all(f"/{MINILM.repository}/resolve/{MINILM.revision}/" in path for path in hub.paths)
    hub.paths.clear()
    assert data(hub.url).returncode == 0 and hub.paths == []


def test_it_comes_through_a_proxy(home, hub, silent):
    assert data(silent, HTTP_PROXY=hub.url).returncode == 0
    assert "MiniLM" in ll.load_published() and hub.paths[0].startswith(silent)


def test_a_hub_that_never_answers_costs_one_line_and_a_later_start_still_fetches(home, hub, silent):
    done = data(silent, HF_HUB_DOWNLOAD_TIMEOUT="1")
    [line] = [line for line in (done.stdout + done.stderr).splitlines() if "MiniLM" in line]
    assert done.returncode == 0 and all(way in line for way in ("HF_ENDPOINT", "data pack", "folder"))
    assert ll.load_published() == {}
    assert data(hub.url, "--get", "minilm").returncode == 0 and "MiniLM" in ll.load_published()


def test_weights_that_stall_hold_up_no_start_and_arrive_in_the_background(home, hub):
    hub.stops_at, hub.ends = 2**20, True
    done = data(hub.url, HF_HUB_DOWNLOAD_TIMEOUT="100")
    assert done.returncode == 0 and "still downloading" in done.stdout and ll.load_published() == {}
    hub.hangs_until.set()
    MINILM.download()  # it waits for the other process
    assert "MiniLM" in ll.load_published() and len(hub.paths) == 2


@pytest.mark.parametrize("resumes", [True, False])
def test_a_stopped_download_goes_on_from_where_it_was(home, hub, resumes):
    hub.stops_at, hub.resumes = 2**20, resumes
    hub.hangs_until.set()
    assert data(hub.url, "--get", "minilm").returncode == 1
    hub.stops_at = 10**9
    done = data(hub.url, "--get", "minilm")
    assert hub.headers[-1]["Range"] == f"bytes={2**20}-" and "MiniLM" in ll.load_published()
    assert (done.returncode, done.stderr) == (0, "")  # and no progress bar reaches a log


def test_a_second_start_asks_the_network_for_nothing(hub):
    ll.load_corpus()
    proxies = dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "PIP_PROXY"], hub.url)
    done = data(hub.url, **proxies)
    assert (done.returncode, done.stderr, hub.paths) == (0, "", [])


def test_a_wrong_download_is_thrown_away(home, hub):
    hub.alter = lambda content: content[:100]
    done = data(hub.url, "--get", "minilm")
    assert done.returncode == 1 and "wrong checksum" in done.stderr and "Traceback" not in done.stderr
    assert ll.load_published() == {} and not list(cache.home().rglob("*.safetensors"))


def test_it_comes_from_a_folder_and_travels_in_a_pack(home, tmp_path, monkeypatch, capsys):
    assert main(["data", "--from", str(tmp_path)]) == 1
    assert "vocab.txt and model.safetensors" in capsys.readouterr().err
    assert main(["data", "--from", str(REAL), "--export", str(tmp_path / "pack.zip")]) == 0
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "hall"))
    assert main(["data", "--from", str(tmp_path / "pack.zip")]) == 0
    assert "MiniLM" in ll.load_published() and ll.load_minilm().encode(["a pack"]).shape == (1, 384)
    (published.minilm_folder() / "model.safetensors").write_bytes(b"half")
    with pytest.warns(UserWarning, match="damaged"):
        assert ll.load_published() == {} and ll.load_minilm() is None
