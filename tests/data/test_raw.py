import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from dabench import InputError, fetch

CONTENT = bytes(range(256)) * 1000
HOOK = """
from dabench import Spec, hookimpl

@hookimpl
def dabench_catalogues():
    return [Spec("mirrored", "mirrored:data.yaml")]
"""


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.requests.append(kind)
        body = b"<html>Sign in</html>" if kind == "html" else CONTENT
        self.send_response(404 if kind == "absent" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if kind == "halfway" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(install, monkeypatch, tmp_path):
    """Puts `toy` in the catalogue with the given loopback mirrors, and returns the requests they get."""
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("DABENCH_OFFLINE")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def serve(*kinds):
            mirrors = [f"http://127.0.0.1:{server.server_port}/{kind}" for kind in kinds]
            (install("mirrored", __init__=HOOK) / "data.yaml").write_text(
                f"toy: {{citation: Toy 2020, terms: Free, rows: 100, mirrors: {mirrors},"
                f" files: {{toy.bin: 'md5:{hashlib.md5(CONTENT).hexdigest()}'}}}}"
            )
            return server.requests

        yield serve
        server.shutdown()


@pytest.fixture
def own_copy(monkeypatch):
    Path("data/toy").mkdir(parents=True)
    monkeypatch.setenv("DABENCH_DATA", "data")
    return Path("data/toy/toy.bin")


def test_bad_mirrors_are_passed_over_and_a_file_is_fetched_once(serve):
    requests = serve("absent", "html", "halfway", "good")
    assert fetch("toy")["toy.bin"].read_bytes() == CONTENT
    assert fetch("toy").origin(rows=100) == ""
    assert requests == ["absent", "html", "halfway", "good"]


def test_simultaneous_fetches_download_once(serve):
    requests = serve("good")
    with ThreadPoolExecutor(4) as pool:
        assert {raw["toy.bin"].read_bytes() for raw in pool.map(fetch, ["toy"] * 4)} == {CONTENT}
    assert requests == ["good"]


def test_when_every_mirror_fails_the_message_says_what_to_put_where(serve, cli, tmp_path):
    serve("absent", "html", "halfway")
    message = cli("data", "fetch", "toy", status=2).stderr
    for part in ("404", "publisher's checksum", f"put it at {tmp_path / 'cache/raw/toy/toy.bin'}"):
        assert part in message
    assert [path for path in Path("cache").rglob("*") if path.is_file() and path.name != ".lock"] == []


def test_progress_reaches_the_whole_size(serve, monkeypatch, capsys):
    serve("good")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    fetch("toy")
    assert "toy.bin: 100%" in capsys.readouterr().err


def test_offline_asks_no_mirror(serve, monkeypatch):
    requests = serve("good")
    monkeypatch.setenv("DABENCH_OFFLINE", "1")
    with pytest.raises(InputError, match="DABENCH_OFFLINE"):
        fetch("toy")
    assert requests == []


def test_the_data_folder_comes_first_and_is_never_written_to(serve, own_copy):
    requests = serve("good")
    fetch("toy")
    assert list(own_copy.parent.iterdir()) == []
    own_copy.write_bytes(CONTENT)
    assert fetch("toy")["toy.bin"] == own_copy
    assert requests == ["good"]


@pytest.mark.parametrize("line", ["{}  toy/toy.bin\n", "\ufeff# sums\r\n\r\n{} *./toy/toy.bin\r\n", "{}\ttoy\\toy.bin"])
def test_other_bytes_are_refused_unless_listed_as_a_local_copy(serve, own_copy, line):
    serve("good")
    own_copy.write_bytes(b"re-encoded")
    with pytest.raises(InputError, match="SHA256SUMS"):
        fetch("toy")
    Path("data/SHA256SUMS").write_text(line.format(hashlib.sha256(b"re-encoded").hexdigest().upper()), "utf-8")
    assert fetch("toy").origin(rows=100) == "toy: local copy, 100 rows"
    assert fetch("toy").origin(rows=20) == "toy subset: local copy, 20 of 100 rows"
    own_copy.write_bytes(b"changed since")
    with pytest.raises(InputError, match="not the publisher's file"):
        fetch("toy")


def test_fetch_and_verify_commands(serve, cli):
    serve("good")
    assert "toy/toy.bin: missing" in cli("data", "verify").stdout
    cli("data", "verify", "toy", status=2)
    assert "Cite: Toy 2020" in cli("data", "fetch", "toy").stdout
    assert cli("data", "verify", "TOY").stdout == "toy/toy.bin: ok\n"
    Path("cache/raw/toy/toy.bin").write_bytes(CONTENT[:-1])
    assert "REFUSED" in cli("data", "verify", status=2).stdout
    assert "Did you mean 'toy'" in cli("data", "verify", "toi", status=2).stderr


def test_a_mistyped_data_folder_is_named(monkeypatch):
    monkeypatch.setenv("DABENCH_DATA", "nowhere")
    with pytest.raises(InputError, match="'nowhere', which is not a folder"):
        fetch("mnist")
