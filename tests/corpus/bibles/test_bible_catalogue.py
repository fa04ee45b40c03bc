"""Downloads come from a server on loopback, never from the real address."""

import http.server
import threading

import pytest

from tlstm_keras.corpus.bibles import catalogue

CONTENT = b"In the start\n<range>\n" + b"\n" * 41897
ENTRY = catalogue.Translation(
    "qaa", "qaaNT", "Sample", "CC BY-NC-ND", 2, 0, catalogue._checksum(CONTENT)
)


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if server.fault == "silent":
                finished.wait()
                return
            self.send_response(404 if server.fault == "absent" else 200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            damaged = {"cut off": CONTENT[:100], "changed": CONTENT.upper()}
            self.wfile.write(damaged.get(server.fault, CONTENT))

        def log_message(self, *_):
            pass

    finished = threading.Event()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.fault = [], None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("TLSTM_EBIBLE_URL", f"http://127.0.0.1:{server.server_port}/corpus/")
        monkeypatch.setenv("TLSTM_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(catalogue, "translations", lambda: [ENTRY])
        yield server
        finished.set()
        server.shutdown()


def test_a_download_is_cached_and_shows_its_licence(mirror, tlstm):
    for name in ("qaaNT", "qaa"):
        status, output, errors = tlstm("verses", f"ebible:{name}")
        assert (status, output) == (0, "GEN.1.1-2\tIn the start\n")
        assert "CC BY-NC-ND" in errors
    assert mirror.requests == ["/corpus/qaaNT.txt"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut off", "cut off"), ("changed", "checksum"), ("absent", "404"), ("silent", "timed out")],
)
def test_a_failed_download_says_what_to_do(mirror, tlstm, tmp_path, monkeypatch, fault, cause):
    mirror.fault, place = fault, tmp_path / "ebible" / "qaaNT.txt"
    if fault == "silent":
        monkeypatch.setattr(catalogue, "_TIMEOUT_SECONDS", 0.05)
    status, output, errors = tlstm("verses", "ebible:qaa")
    assert (status, output) == (1, "")
    assert all(part in errors for part in (cause, "/corpus/qaaNT.txt", f"save it as {place}"))
    assert not place.exists()

    place.write_bytes(CONTENT[1:])
    assert "damaged" in tlstm("verses", "ebible:qaa")[2]
    assert place.read_bytes() == CONTENT[1:]
    place.write_bytes(CONTENT)
    assert tlstm("verses", "ebible:qaa")[0] == 0


def test_a_download_that_was_damaged_in_the_cache_is_fetched_again(mirror, tlstm, tmp_path):
    verses = tlstm("verses", "ebible:qaa")[1]
    (tmp_path / "ebible" / "qaaNT.txt").write_bytes(CONTENT[: len(CONTENT) // 2])
    assert tlstm("verses", "ebible:qaa")[:2] == (0, verses)


def test_an_unknown_id_asks_no_server(mirror, tlstm):
    assert "tlstm bibles" in tlstm("verses", "ebible:../other")[2]
    assert not mirror.requests


def test_search_ignores_case_and_accents(tlstm):
    status, output, _ = tlstm("bibles", "TURKCE")
    assert status == 0
    assert output.splitlines()[1].split()[:2] == ["ebible:turobt", "tur"]
    assert "CC BY-SA" in output
    assert catalogue.search("eng")[0].id == "engwebp"
    assert tlstm("bibles", "no such language")[0] == 1


def test_open_translations_are_open_and_whole():
    assert catalogue.open_translation("ara").id == "arb-vd"
    assert catalogue.open_translation("swe") is None
    assert catalogue.find("swe").licence == "CC BY-NC-ND"


def test_checksums_are_those_of_the_published_files(data):
    for name in ("engwebp", "turobt"):
        content = (data / f"formats/ebible/{name}.txt").read_bytes()
        assert catalogue._checksum(content) == catalogue.find(name).checksum
