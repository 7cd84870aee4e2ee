import json
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from proofer import ProoferError, formats
from proofer.cli import reading
from proofer.readers import ChatModel, Readers, cache, chat, read_all

KEY = "sk-not-a-real-key"


def completion(body):
    text = body["messages"][-1]["content"].replace("tbe", "the")
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, headers, answer = self.server.answer(body)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"], None))
        self.send_error(404)

    def handle(self):
        with suppress(ConnectionError):  # the client may have given up
            super().handle()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(chat, "PAUSES", (0, 0))
    monkeypatch.setenv("PROOFER_LLM_KEY", f"{KEY}\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], completion
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def ask(server, pages=1, **settings):
    """The text of each page's reading, and the notices."""
    texts = (f"Page {n} of tbe book about the old mill." for n in range(pages))
    documents = [formats.read(Path(f"{n}.txt"), text.encode()) for n, text in enumerate(texts)]
    readers, notices = Readers(False, ChatModel(server.url, "tiny", **settings)), []
    results = read_all(documents, "en", readers, notify=notices.append)
    return ["".join(each.text for each in result.readings) for result in results], notices


def test_the_last_message_is_the_passage_and_the_key_is_kept_nowhere(server):
    assert ask(server) == (["Page 0 of the book about the old mill.\n"], [])
    ((path, key, body),) = server.requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    assert body["messages"][-1]["content"] == "Page 0 of tbe book about the old mill."
    (kept,) = cache.cache_folder().rglob("*.json")
    assert KEY not in kept.read_text()


def test_passages_go_out_together(server):
    meeting = threading.Barrier(4, timeout=30)
    server.answer = lambda body: (meeting.wait(), completion(body))[1]
    assert all(ask(server, 4)[0])


def test_a_server_that_dies_costs_no_finished_work(server):
    def failing(body):
        return completion(body) if "Page 1 " in str(body) else (500, {}, {"error": f"bad {KEY}"})

    server.answer = failing
    texts, (notice,) = ask(server, 60)
    assert [n for n, text in enumerate(texts) if text] == [1]
    assert "59 of 60 passages went unread" in notice and "0.txt, 2.txt" in notice
    assert "500 (bad ...)" in notice and len(server.requests) < 60
    server.answer, server.requests = completion, []
    assert all(ask(server, 60)[0]) and len(server.requests) == 59


def test_no_server_at_all_is_a_notice(server):
    server.shutdown()
    server.server_close()
    texts, (notice,) = ask(server, 9)
    assert not any(texts) and "9 of 9 passages" in notice and "does not answer" in notice


def test_a_silent_server_is_not_waited_for(server):
    release = threading.Event()
    server.answer = lambda body: (release.wait(30), completion(body))[1]
    texts, (notice,) = ask(server, timeout=0.05)
    release.set()
    assert texts == [""] and "--llm-timeout" in notice


def test_retry_after_is_honoured(server):
    times = []

    def busy(body):
        times.append(time.monotonic())
        return completion(body) if times[1:] else (429, {"Retry-After": "0.3"}, {})

    server.answer = busy
    assert all(ask(server)[0]) and times[1] - times[0] >= 0.3


def test_a_pause_of_hours_ends_the_asking(server):
    server.answer = lambda _: (429, {"Retry-After": formatdate(time.time() + 7210)}, {})
    assert "pause of 120 minutes" in ask(server)[1][0] and len(server.requests) == 1


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(server, status):
    server.answer = lambda _: (status, {"Location": f"{server.url}/elsewhere"}, {})
    assert "redirect" in ask(server)[1][0] and len(server.requests) == 1


def test_a_refused_key_is_named_and_not_shown(server):
    server.answer = lambda _: (401, {}, {"error": {"message": f"Wrong key {KEY[:9]}"}})
    (notice,) = ask(server, 30)[1]
    assert "PROOFER_LLM_KEY" in notice and KEY[:9] not in notice and len(server.requests) <= 4


def test_a_model_that_takes_no_temperature_is_asked_without(server):
    server.answer = lambda body: (400, {}, {}) if "temperature" in body else completion(body)
    assert all(ask(server, 6)[0])


@pytest.mark.parametrize("answer", ["<html>", {"choices": []}, {"choices": [{"message": 3}]}])
def test_an_answer_of_another_kind_is_a_notice(server, answer):
    server.answer = lambda _: (200, {}, answer)
    assert "no chat completion" in ask(server)[1][0]


def test_only_doubtful_passages_are_sent_if_asked(server):
    clean = "The miller walked down to the river and counted every sack of wheat. " * 5
    page = formats.read(Path("1.txt"), f"{clean}It was a vxqrt day. {clean}".encode())
    read_all([page], "en", Readers(False, ChatModel(server.url, "tiny", doubtful_only=True)))
    ((_, _, body),) = server.requests
    assert "vxqrt" in (sent := body["messages"][-1]["content"]) and len(sent.split()) < 20


@pytest.mark.parametrize(
    ("url", "path"),
    [("/", "/v1"), ("/api/v1/", "/api/v1"), ("/v1/chat/completions", "/v1")],
)
def test_an_address_may_be_given_as_its_server_prints_it(url, path):
    model = ChatModel(f"http://localhost:1{url}?key={KEY}", "tiny")
    assert model.endpoint == f"http://localhost:1{path}/chat/completions?key={KEY}"
    assert KEY not in repr(Readers(llm=model))


@pytest.mark.parametrize(
    "url", ["localhost:1", "file:///a", "http://", "http://localhost:x", "http://a:b@localhost"]
)
def test_other_addresses_are_refused(url):
    with pytest.raises(ProoferError, match="--llm"):
        ChatModel(url, "tiny")


def test_the_options_make_the_readers():
    made = []

    @click.command()
    @reading.options
    def command(readers):
        made.append(readers)

    for arguments in ("", "--no-scans --llm http://localhost --llm-model tiny --llm-doubtful"):
        CliRunner().invoke(command, arguments)
    assert made == [Readers(), Readers(False, ChatModel("http://localhost", "tiny", True))]
    assert "both --llm URL and" in CliRunner().invoke(command, "--llm-model tiny").output
