"""The real download code, against a loopback server with invented files."""

import dataclasses
import gzip
import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from course_lib.datasets import DataError, _ag_news, _transfer, load
from course_lib.datasets._downloaded import Downloaded, github

WORDS = b"snug\nsoggy\n" * 2000


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(f"inner/{name}.txt", content)
    return buffer.getvalue()


def pinned(url, name="words", content=WORDS):
    member = f"inner/{name}.txt" if url.endswith(".zip") else None
    return Downloaded(f"set/{name}.txt", url, hashlib.sha256(content).hexdigest(), member)


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        self.server.half_way.wait(5)
        if not self.server.cut:
            self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("BAYESCAMP_DATA", raising=False)
    monkeypatch.setenv("BAYESCAMP_CACHE", str(tmp_path / "cache é"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache é"


@pytest.fixture
def local(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESCAMP_DATA", str(tmp_path / "local"))
    return tmp_path / "local"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {"/words.txt": WORDS, "/both.zip": zipped(words=WORDS, other=b"brisk")}
        server.asked, server.cut, server.url = [], False, f"http://127.0.0.1:{server.server_port}"
        server.half_way = threading.Event()
        server.half_way.set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.half_way.set()
        server.shutdown()


def test_a_file_is_downloaded_once_and_then_read_in_silence(server, cache, capfd):
    file = pinned(f"{server.url}/words.txt")
    assert file.read() == WORDS == (cache / "set/words.txt").read_bytes()
    assert capfd.readouterr().err == ""
    assert file.read() == WORDS
    assert capfd.readouterr() == ("", "")
    assert server.asked == ["/words.txt"]


def test_a_slow_download_shows_its_progress(server, monkeypatch):
    shown = []

    class Watched(_transfer.Progress):
        def update(self, task, **change):
            super().update(task, **change)
            shown.append(self.tasks[0].percentage)
            server.half_way.set()

    monkeypatch.setattr(_transfer, "Progress", Watched)
    server.half_way.clear()
    assert pinned(f"{server.url}/words.txt").read() == WORDS
    assert 0 < shown[0] <= 50


def test_the_members_of_an_archive_share_one_download(server):
    assert pinned(f"{server.url}/both.zip").read() == WORDS
    assert pinned(f"{server.url}/both.zip", "other", b"brisk").read() == b"brisk"
    assert server.asked == ["/both.zip"]


def test_a_cut_connection_leaves_nothing_and_the_next_try_works(server, cache):
    file, server.cut = pinned(f"{server.url}/words.txt"), True
    with pytest.raises(DataError, match="connection was cut"):
        file.read()
    assert files_in(cache) == []
    server.cut = False
    assert file.read() == WORDS


def test_a_stalled_download_is_given_up(server, cache, monkeypatch):
    monkeypatch.setattr(_transfer, "SECONDS_STALLED", 0.5)
    server.half_way.clear()
    server.cut = True
    with pytest.raises(DataError, match="Could not download"):
        pinned(f"{server.url}/words.txt").read()
    assert files_in(cache) == []


@pytest.mark.parametrize(
    ("path", "served"),
    [
        ("/words.txt", b"other"),
        ("/both.zip", b"<p>Sign in"),
        ("/both.zip", zipped(words=b"x")),
        ("/both.zip", zipped()),
    ],
    ids=["file", "not an archive", "member differs", "member missing"],
)
def test_a_wrong_checksum_leaves_nothing(server, cache, path, served):
    server.files[path] = served
    with pytest.raises(DataError, match="wrong checksum"):
        pinned(server.url + path).read()
    assert files_in(cache) == []


@pytest.mark.parametrize("name", ["words.txt", "both.zip"])
def test_a_damaged_cached_file_is_replaced(server, cache, name):
    save(cache / "set" / name, server.files[f"/{name}"][:100])
    assert pinned(f"{server.url}/{name}").read() == WORDS
    assert (cache / "set" / name).read_bytes() == server.files[f"/{name}"]
    assert files_in(cache) == [f"set/{name}"]


def test_a_file_that_has_gone_is_not_blamed_on_the_network(server):
    with pytest.raises(DataError, match="the server answered 404"):
        pinned(f"{server.url}/gone.txt").read()


@pytest.mark.parametrize("silent", [False, True], ids=["refused", "silent"])
@pytest.mark.parametrize("name", ["words.txt", "both.zip"])
def test_being_offline_gets_one_sentence_whose_advice_works(server, cache, monkeypatch, capfd, silent, name):
    monkeypatch.setattr(_transfer, "SECONDS_TO_START", 0.2)
    monkeypatch.setattr(_transfer, "SECONDS_STALLED", 3600)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        file = pinned(f"http://127.0.0.1:{port.getsockname()[1]}/{name}")
        with pytest.raises(DataError, match=r"\(no answer\)" if silent else r"\(no (connection|answer)\)") as caught:
            file.read()
        [sentence] = caught.value._render_traceback_()
        assert file.url in sentence and ". " not in sentence and "\n" not in sentence
        assert "you can skip this cell" in sentence and capfd.readouterr() == ("", "")
        save(cache / sentence.partition("save it as ")[2], server.files[f"/{name}"])
        assert file.read() == WORDS


@pytest.mark.parametrize(
    ("name", "content"),
    [("words.txt", WORDS), ("words.txt.gz", gzip.compress(WORDS)), ("both.zip", zipped(words=WORDS))],
    ids=["plain", "gzipped", "archive"],
)
def test_the_local_folder_comes_first_and_is_read_in_silence(server, local, cache, capfd, name, content):
    save(local / "set" / name, content)
    assert pinned(f"{server.url}/both.zip").read() == WORDS
    assert (server.asked, cache.exists(), capfd.readouterr()) == ([], False, ("", ""))


@pytest.mark.parametrize("name", ["words.txt", "words.txt.gz"])
def test_a_damaged_local_file_is_named_and_left_alone(server, local, name):
    save(local / "set" / name, gzip.compress(WORDS)[:30])
    with pytest.raises(DataError, match=f"{name} is unreadable or differs"):
        pinned(f"{server.url}/words.txt").read()
    assert (server.asked, files_in(local)) == ([], [f"set/{name}"])


@pytest.mark.filterwarnings("error::UserWarning")
def test_what_the_local_folder_lacks_is_downloaded(server, local):
    local.mkdir()
    assert pinned(f"{server.url}/words.txt").read() == WORDS
    assert files_in(local) == []
    with pytest.raises(DataError, match="BAYESCAMP_DATA names .*local, which does not hold it"):
        pinned(f"{server.url}/gone.txt", content=b"gone").read()


def test_a_mistyped_local_folder_is_named(server, local):
    named = "BAYESCAMP_DATA names .*local, which is not a folder"
    with pytest.warns(UserWarning, match=named), pytest.raises(DataError, match=named):
        pinned(f"{server.url}/gone.txt").read()
    with pytest.warns(UserWarning, match=named):
        assert pinned(f"{server.url}/words.txt").read() == WORDS
    assert not local.exists()


def test_a_cache_that_cannot_be_written_is_explained(server, cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(DataError, match="set BAYESCAMP_CACHE"):
        pinned(f"{server.url}/words.txt").read()


def test_the_full_ag_news_joins_its_two_files_and_checks_one_by_md5(server, monkeypatch):
    rows = {"TRAIN": b'"2","Snails race","It #39;s a\\""draw"""\n', "TEST": b'"3","Tea up","By \\$5"\n'}
    for (name, content), digest in zip(rows.items(), [hashlib.md5, hashlib.sha256]):
        server.files[f"/{name}"] = content
        change = dict(url=f"{server.url}/{name}", checksum=digest(content).hexdigest())
        monkeypatch.setattr(_ag_news, name, dataclasses.replace(getattr(_ag_news, name), **change))
    news = load("ag_news_full")
    assert (news.train.texts, news.train.labels) == (['Snails race\nIt\'s a "draw"'], ["Sports"])
    assert (news.test.texts, news.test.labels) == (["Tea up\nBy $5"], ["Business"])


def test_an_address_is_pinned_to_its_commit():
    assert github("some/repo", "abc", "a b/c.txt") == "https://raw.githubusercontent.com/some/repo/abc/a%20b/c.txt"
