"""What other readers found is kept in the store."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from proofer import demo, formats
from proofer.document import Box, Line
from proofer.engine.findings import Reading
from proofer.project import merge, sweep
from proofer.readers import ChatModel, DroppedLine, Result
from tests.project.conftest import TableEngine, open_project
from tests.project.test_background import settle

pytestmark = pytest.mark.usefixtures("engine")
BOX = Box(0, 0, 90, 9)


def seen_by_the_engine(*arguments, **options):
    engine = TableEngine()
    engine.fingerprint = str(id(engine))  # so that no cached analysis will do
    with open_project(*arguments, engine=engine, **options) as project:
        project.analyse()
    return engine.readings


@pytest.fixture
def scanned(tmp_path):
    """The first lines of a page as plain text, beside their scan."""
    sample, folder = demo.copy_to(tmp_path / "sample"), tmp_path / "scanned"
    page = formats.read(next(sample.glob("page-1.hocr")))
    folder.mkdir()
    (folder / "page.txt").write_text(page.text[: page.lines[5].end], "utf-8")
    with Image.open(sample / "page-1.png") as image:
        image.crop((0, 0, image.width, page.lines[5].box.bottom + 4)).save(folder / "page.png")
    return folder


def test_scans_are_read_in_the_background_once_and_then_not_needed(scanned, tmp_path):
    assert seen_by_the_engine(scanned, language="en", scans=False) == [[]]
    engine = TableEngine()
    with open_project(scanned, background=True, engine=engine) as project:
        assert not project.documents[0].lines
        settle(project)
        [readings] = engine.readings
        assert readings[0].kind == "scan" and readings[0].reader in project.notices[0]
        lines, last = project.documents[0].lines, project.log.last_id
        assert lines[0].box
    with open_project(scanned) as project:
        project.analyse()
        assert (project.log.last_id, project.notices) == (last, [])
    (elsewhere := tmp_path / "elsewhere").mkdir()
    merge([shutil.move(project.store, elsewhere)], elsewhere / "merged")
    assert seen_by_the_engine(store=elsewhere / "merged") == [readings]
    with open_project(store=elsewhere / "merged", read_only=True) as project:
        assert project.documents[0].lines == lines


def test_a_fuller_reading_replaces_a_part_but_a_finished_one_stays(project):
    def take_up(reader, text):
        project.readings.take_up(Result(1, (Reading(reader, "scan", text, b"\1" * len(text)),)))
        return [(each.reader, each.text, len(each.confidence)) for each in project.readings.of(1)]

    take_up("ours", "They")
    assert take_up("ours", "They lie") == take_up("ours", "The") == [("ours", "They lie", 8)]
    project.readings.finish_scans()
    assert take_up("theirs", "They lie down") == [("ours", "They lie", 8)]
    assert project.undo() is None


def test_a_dropped_line_is_a_gap_until_it_is_typed_in(project, tmp_path):
    offset = project.documents[1].text.index("witli")
    dropped = DroppedLine(offset, 0, BOX, "of wheat and rye")
    project.readings.take_up(Result(1, lines=(Line(0, 5, BOX),), dropped=(dropped,)))
    assert project.gaps(1) == [dropped]
    project.apply(sweep.dropped_lines(project))
    assert project.gaps(1) == []
    assert "field\nof wheat and rye\nwitli" in project.export(tmp_path / "out").files[1].read_text()


def test_several_second_engines_are_remembered(book, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "2.txt").write_text(f"They lie {name}")
    open_project(book, language="en", second=[tmp_path / "a", tmp_path / "b"]).close()
    assert [each.text for each in seen_by_the_engine(book)[1]] == ["They lie a", "They lie b"]


@pytest.fixture
def server():
    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request)
            message = {"content": request["messages"][-1]["content"].replace("tlie", "the")}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_language_model_is_asked_only_by_the_caller_and_leaves_no_secret(
    book, server, monkeypatch
):
    monkeypatch.setenv("PROOFER_LLM_KEY", "a-secret")
    url, store = (
        f"http://127.0.0.1:{server.server_port}/v1?key=b-secret",
        book.with_suffix(".proofer"),
    )
    readings = seen_by_the_engine(book, language="en", llm=ChatModel(url, "echo"))
    assert readings[0][0].kind == "llm" and "saw the liouse" in readings[0][0].text
    assert not any(each in store.read_bytes() for each in (b"-secret", b"127.0.0.1"))

    server.requests.clear()
    (book / "3.txt").write_text("A page that no model has seen, and that none may see.")
    with closing(sqlite3.connect(store)) as connection, connection:
        wish = json.dumps({"language": "en", "llm": url, "llm_model": "echo"})
        connection.execute("UPDATE events SET data = ? WHERE kind = 'setup'", [wish])
    assert seen_by_the_engine(book) == [*readings, []]
    assert server.requests == []
