"""`abstrata fetch` against a server of the test's own, always through --mirror."""

import contextlib
import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest
from programs import abstrata, command


class FaultyMirror(http.server.BaseHTTPRequestHandler):
    """The first part of the path says how to fail."""

    def do_GET(self):
        fault = self.path.split("/")[1]
        if fault == "absent":
            self.send_error(404)
            return
        body = b"<html>Log in</html>" if fault == "page" else b"\x1f\x8b" + bytes(1000)
        self.send_response(200)
        self.send_header("Content-Length", len(body) + (500 if fault in ("cut", "stall") else 0))
        self.end_headers()
        self.wfile.write(body)
        if fault == "stall":
            self.server.stalled.set()
            with contextlib.suppress(ConnectionError):
                self.rfile.read()


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with http.server.HTTPServer(("127.0.0.1", 0), FaultyMirror) as server:
        server.stalled = threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        probe = abstrata("fetch", "mnist", "--mirror", f"{server.address}/absent", code=None)
        if "no libcurl" not in probe.stderr:
            yield server
        server.shutdown()
    if "no libcurl" in probe.stderr:
        pytest.skip("built without libcurl")


def files_left():
    return [path for path in Path().rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["mnist", "emnist-letters"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [("absent", "404"), ("cut", "cannot download"), ("page", "HTML page"), ("other", "MD5")],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, name, fault, message):
    result = abstrata("fetch", name, "--mirror", f"{server.address}/{fault}", code=1)
    assert message in result.stderr and f"/{fault}/{name}/" in result.stderr
    assert files_left() == []


def test_a_killed_download_leaves_nothing(server):
    words = command("abstrata", "fetch", "mnist", "--mirror", f"{server.address}/stall")
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        stalled = server.stalled.wait(60)
        process.kill()
    assert stalled and files_left() == []


def test_a_misspelt_name_gets_the_nearest(server):
    result = abstrata("fetch", "mnsit", "--mirror", server.address, code=2)
    assert "Did you mean 'mnist'?" in result.stderr
