"""No acknowledged decision is lost, whatever happens to the process, the disk or the store."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from proofer import ProoferError
from proofer.project import Span
from proofer.project.events import Kind
from tests.project.conftest import open_project

pytestmark = pytest.mark.usefixtures("engine")
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")

# A fresh interpreter, which has no threads, forks each victim: starting 200 would take minutes.
KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from proofer import open_project

page, lot = Path(sys.argv[1]), random.Random(1)
open_project(page, page.with_suffix(".warm"), "en").close()
for round in range(200):
    store = page.with_suffix(f".{round // 10}")
    heard, said = os.pipe()
    if not (victim := os.fork()):
        project = open_project(page, store, "en")
        while True:
            step = len(project.log.live)
            project.edit(0, step % 50, step % 50 + 1, str(step))
            os.write(said, b"%d " % (step + 1))
    os.close(said)
    with open(heard, "rb") as pipe:
        first = pipe.read(1) if round % 10 > 2 else b""  # the rest die while opening
        time.sleep(lot.random() / 80)
        os.kill(victim, signal.SIGKILL)
        assert os.waitpid(victim, 0)[1] == signal.SIGKILL
        acknowledged = int((first + pipe.read() or b"0").split()[-1])
    if acknowledged or round % 2:
        with open_project(page, store, "en") as project:
            texts = [event.entries[0].text for event in project.log.live]
            assert texts == [str(step) for step in range(max(acknowledged, len(texts)))], round
            assert project.log.store.rows("PRAGMA integrity_check")[0][0] == "ok"
"""


@posix
def test_killing_at_200_random_moments_loses_nothing(book):
    single = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", KILLER, book / "1.txt"], check=True, env=single)


DECIDER = """
import os, sys, proofer
project = proofer.open_project(sys.argv[1], language="en")
for place in range(30):
    project.edit(0, place, place + 1, "x")
os.kill(os.getpid(), 9)
"""


@posix
def test_after_a_kill_the_one_file_holds_every_decision(book, tmp_path):
    assert subprocess.run([sys.executable, "-c", DECIDER, book]).returncode == -9
    alone = shutil.copy(tmp_path / "book.proofer", tmp_path / "alone.proofer")
    with open_project(store=alone) as project:
        assert project.decisions == 30


def test_a_full_disk_refuses_the_decision_and_keeps_the_rest(book):
    with open_project(book, language="en") as project:
        project.log.store.rows("PRAGMA max_page_count = 1")  # as far as it has grown
        with pytest.raises(ProoferError, match=r"full.*Free some space"):
            for saved in count():
                project.edit(0, 0, 2, f"{saved:300}")
        assert project.text(0, 0, 2) == f"{saved - 1:300}"
        project.log.store.rows("PRAGMA max_page_count = 10000")
        project.edit(0, 3, 6, "see")
    with open_project(book) as project:
        assert len(project.events(Kind.DECISION)) == saved + 1


@posix
def test_a_full_disk_leaves_no_half_written_export(project, tmp_path):
    import resource

    project.export(tmp_path / "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    project.edit(0, 0, 2, "I")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(ProoferError, match=r"1\.txt: File too large"):
            project.export(tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


# Root may write anywhere, so the child gives that up first.
READER = """
import os, sys
from proofer import ProoferError, open_project
open_project("book", language="en").close()
os.chmod(".", 0o555)
os.chmod("book.proofer", 0o444)
if os.getuid() == 0:
    os.setuid(65534)
for store in ("book.proofer", "new.proofer"):
    try:
        open_project("book", store)
    except ProoferError as error:
        print(error)
print(open_project(store="book.proofer", read_only=True).names)
"""


@posix
def test_a_read_only_folder_is_explained_and_can_still_be_read(book):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(book, Path(folder, "book"))
        run = subprocess.run(
            [sys.executable, "-c", READER], cwd=folder, capture_output=True, text=True
        )
    *refusals, names = run.stdout.splitlines()
    assert ["make its folder writable" in line for line in refusals] == [True, True], run.stderr
    assert names == "['1.txt', '2.txt']"


def test_a_second_process_is_turned_away(project, book):
    script = "import proofer, sys; proofer.open_project(sys.argv[1])"
    run = subprocess.run([sys.executable, "-c", script, book], capture_output=True, text=True)
    assert "already open" in run.stderr.splitlines()[-1]
    project.edit(0, 0, 2, "I")
    project.close()
    open_project(book).close()


@pytest.mark.parametrize("content", [b"", b"notes", b"SQLite format 3\0" + bytes(200)])
def test_a_file_that_is_not_a_store_is_left_alone(book, tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ProoferError, match="not a proofer store"):
        open_project(book, tmp_path / "other", "en")
    assert (tmp_path / "other").read_bytes() == content


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 3", "newer proofer"),
        ("UPDATE sources SET name = '../escaped.txt'", "leads out"),
        ("UPDATE sources SET name = 'a\\..\\..\\escaped.txt'", "leads out"),
        ("UPDATE sources SET name = '/escaped.txt'", "leads out"),
        ("CREATE TRIGGER t AFTER INSERT ON events BEGIN DELETE FROM spans; END", "damaged"),
        ("DROP TABLE exported; CREATE VIEW exported AS SELECT 1", "damaged"),
        ("UPDATE spans SET start = 9999", "damaged"),
        ("UPDATE events SET data = '['", "damaged"),
        ("UPDATE events SET kind = 'undo'", "damaged"),
        ("UPDATE sources SET layout = x'00'", "--reread"),
    ],
)
def test_a_changed_store_is_refused_clearly(project, change, cause):
    project.edit(0, 0, 2, "I")
    project.close()
    with closing(sqlite3.connect(project.store)) as connection:
        connection.executescript(change)
    with pytest.raises(ProoferError, match=cause):
        open_project(store=project.store)


def test_a_truncated_store_is_refused_clearly(project):
    project.close()
    project.store.write_bytes(project.store.read_bytes()[:6000])
    with pytest.raises(ProoferError, match="damaged"):
        open_project(store=project.store)


@pytest.mark.parametrize(
    "step",
    [
        lambda project, item: project.decide(item, "x"),
        lambda project, item: project.note(item.span, "x"),
        lambda project, item: project.undo(),
        lambda project, item: project.poll(),
        lambda project, item: project.bookmark,
        lambda project, item: project.misfits(),
        lambda project, item: project.export(project.store.with_name("out")),
    ],
)
def test_a_closed_project_says_so(project, step):
    project.edit(0, 0, 2, "I")
    item = project.next()
    project.close()
    with pytest.raises(ProoferError, match="has been closed"):
        step(project, item)
    assert not project.store.with_name("out").exists()


@pytest.mark.parametrize(
    "step",
    [
        lambda project, item: project.decide(None, "x"),
        lambda project, item: project.decide(replace(item, text="of another book"), "x"),
        lambda project, item: project.defer(None),
        lambda project, item: project.mark_illegible(None),
        lambda project, item: project.add_to_dictionary(None),
        lambda project, item: project.note(item.span, b"bytes"),
        lambda project, item: project.retype(item.span, None),
        lambda project, item: project.step(Span(9, 0, 0)),
        lambda project, item: project.line(0, -5),
        lambda project, item: project.context(Span(9, 0, 0)),
        lambda project, item: project.tune("high"),
        lambda project, item: project.tune(5),
        lambda project, item: project.tune(precision=0),
        lambda project, item: project.tune(None, {"context": float("nan")}),
        lambda project, item: project.tune(None, {"luck": 1}),
        lambda project, item: project.add_rules("rules", {"": "x"}),
        lambda project, item: project.add_rules("rules", {"x": 1}),
        lambda project, item: project.record("undo"),
    ],
)
def test_bad_arguments_never_reach_the_log(project, step):
    item, logged = project.next(), project.log.last_id
    with pytest.raises(ProoferError):
        step(project, item)
    assert project.log.last_id == logged


def test_a_file_in_a_folders_place_is_named(project, book, tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(ProoferError, match="is a file"):
        project.export(tmp_path / "out")
    with pytest.raises(ProoferError, match="is a file"):
        open_project(book, tmp_path / "out" / "store")
