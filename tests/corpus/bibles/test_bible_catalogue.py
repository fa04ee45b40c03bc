"""Downloads come from a server on loopback, never from the real address."""

import http.server
import threading

import pytest
import urllib3

from tlstm_keras.corpus.bibles import catalogue, downloading, read_bible
from tlstm_keras.support.credit import Credit

CONTENT = b"In the start\n<range>\n" + b"\n" * 41897
ENTRY = catalogue.Translation(
    "qaa", "qaaNT", "Sample", "CC BY-NC-ND", 2, 0, catalogue._checksum(CONTENT)
)._replace(title="Good Words", year="1999", holder="A Society")


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if server.fault == "silent":
                finished.wait()
                return
            fault = server.first_faults.pop() if server.first_faults else server.fault
            self.send_response({"absent": 404, "busy": 503}.get(fault, 200))
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            damaged = {"cut off": CONTENT[:100], "changed": CONTENT.upper()}
            self.wfile.write(damaged.get(fault, CONTENT))

        def log_message(self, *_):
            pass

    finished = threading.Event()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.fault, server.first_faults = [], None, []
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
        monkeypatch.setattr(downloading, "_TIMEOUT", urllib3.Timeout(0.05))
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


@pytest.mark.parametrize("fault", ["busy", "cut off"])
def test_a_passing_fault_is_retried(mirror, fault):
    mirror.first_faults = [fault]
    assert catalogue.fetch(ENTRY).read_bytes() == CONTENT
    assert len(mirror.requests) == 2


def test_a_damaged_download_is_fetched_again(mirror):
    catalogue.fetch(ENTRY).write_bytes(CONTENT[:50])
    assert catalogue.fetch(ENTRY).read_bytes() == CONTENT


def test_the_users_proxy_is_used(mirror, monkeypatch):
    address = f"http://127.0.0.1:{mirror.server_port}"
    monkeypatch.setenv("http_proxy", address)
    monkeypatch.setenv("no_proxy", "")
    catalogue.fetch(ENTRY)
    assert mirror.requests == [f"{address}/corpus/qaaNT.txt"]


def test_the_credit_follows_the_file(mirror, tmp_path):
    credit = Credit("Good Words (1999)", "CC BY-NC-ND", "A Society")
    assert read_bible("ebible:qaa").credit == credit
    (tmp_path / "copy.txt").write_bytes(CONTENT.replace(b"\n", b"\r\n"))
    assert read_bible(tmp_path / "copy.txt").credit == credit
    (tmp_path / "copy.txt").write_bytes(CONTENT.replace(b"start", b"end"))
    assert read_bible(tmp_path / "copy.txt").credit == Credit()


def test_the_listing_shows_title_year_and_script(tlstm):
    lines = tlstm("bibles", "ron")[1].splitlines()
    (row,) = [line for line in lines if line.startswith("ebible:ron1924")]
    assert "  1924  Cyrillic  " in row and row.endswith("Библия Думитру Корнилеску")
    assert lines[0].split()[-4:] == ["YEAR", "SCRIPT", "LANGUAGE", "TITLE"]


def test_what_allows_derived_works_is_listed_first():
    for code in ("deu", "eng", "tur"):
        allowed = [t.allows_derived_works for t in catalogue.search(code) if t.iso639_3 == code]
        assert allowed == sorted(allowed, reverse=True) and not all(allowed)


def test_no_entry_is_blank_or_the_file_of_another_language():
    languages = {}
    for entry in catalogue.translations():
        assert languages.setdefault(entry.checksum, entry.iso639_3) == entry.iso639_3
    assert not {catalogue._checksum(b"\n" * lines) for lines in (0, 41899)} & languages.keys()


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
