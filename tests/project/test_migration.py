"""Stores of format 1, as 0.1.0 left them, and faults while they are upgraded or merged."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from proofer import ProoferError
from proofer.project import merge, statistics
from tests.project.conftest import open_project

pytestmark = pytest.mark.usefixtures("engine")
FIXTURE = Path(__file__).with_name("format-1.proofer")


@pytest.fixture
def store(tmp_path):
    return Path(shutil.copy(FIXTURE, tmp_path))


def pragma(store, name):
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(f"PRAGMA {name}").fetchone()[0]


def assert_whole(project):
    assert [lesson.answer for lesson in project.lessons()] == ["the", "lit", "stove"]
    assert project.lessons()[0].shown.candidates[0].text == "the"
    assert project.is_read(project.line(0, 0)) and list(project.notes().values()) == ["faint"]


def test_it_opens_whole_and_its_steps_are_anyones(store):
    with open_project(store=store, author="anna") as project:
        assert_whole(project)
        project.redo()
        assert project.text(0).endswith("by the stove, and the sea was quiet.\n")
        project.edit(0, 0, 1, "X")
        assert [person.name for person in statistics.by_person(project)] == ["", "anna"]
    assert pragma(store, "user_version") == 2


def test_reading_and_exporting_leave_its_format(store, tmp_path):
    with open_project(store=store, read_only=True) as project:
        assert_whole(project)
        assert store.read_bytes() == FIXTURE.read_bytes()
        assert project.export(tmp_path / "out").files
    assert pragma(store, "user_version") == 1


def test_a_leftover_write_ahead_log_is_folded_in(store, tmp_path):
    (killed := tmp_path / "killed").mkdir()
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(
            "PRAGMA journal_mode = WAL; UPDATE spans SET text = 'logged' WHERE text = 'faint'"
        )
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(f"{store}{suffix}", killed)
    with open_project(store=killed / store.name) as project:
        assert [path.name for path in killed.glob("format*")] == [store.name]
        alone = shutil.copy(project.store, tmp_path / "alone.proofer")
    with open_project(store=alone) as project:
        assert list(project.notes().values()) == ["logged"]


# Dies at the nth step of SQLite's virtual machine, with the cache so small that pages are written.
VICTIM = """
import itertools, os, shutil, signal, sqlite3, sys
from pathlib import Path
from proofer.project import merge
from proofer.project.storage.store import Store

fixture, stride, *others = sys.argv[1:]
connect = sqlite3.connect
for round in itertools.count():
    store = Path(f"{fixture}.{round}")
    if fixture not in others:
        shutil.copy(fixture, store)
    if not (victim := os.fork()):
        steps = itertools.count(-round * int(stride))
        def watched(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.execute("PRAGMA cache_size = 1")
            connection.set_progress_handler(lambda: next(steps) == 0 and os.kill(os.getpid(), 9), 4)
            return connection
        sqlite3.connect = watched
        merge(others, store) if others else Store(store)
        os._exit(0)
    if os.waitpid(victim, 0)[1] == 0:
        break
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_kill_at_any_step_leaves_one_format_or_the_other(store):
    subprocess.run([sys.executable, "-c", VICTIM, store, "5"], check=True)
    assert list(store.parent.glob("*-journal"))  # some died in the middle
    for each in store.parent.glob("format-1.proofer.*[0-9]"):
        with open_project(store=each) as project:
            assert_whole(project)
        assert (pragma(each, "integrity_check"), pragma(each, "user_version")) == ("ok", 2)


@pytest.fixture
def annas(store, tmp_path):
    with open_project(
        store=shutil.copy(store, tmp_path / "anna.proofer"), author="anna"
    ) as project:
        project.edit(0, 0, 0, "Anna's ")
    return project.store


def has_annas(store):
    with open_project(store=store) as project:
        assert {"the", "lit", "stove"} <= {lesson.answer for lesson in project.lessons()}
        return project.text(0).startswith("Anna's ")


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("is_new", [False, True])
def test_a_killed_merge_does_all_or_nothing_and_can_be_repeated(store, annas, is_new):
    stores = [annas, *[store] * is_new]
    subprocess.run([sys.executable, "-c", VICTIM, store, "15", *stores], check=True)
    assert list(store.parent.glob("*-journal"))
    outcomes = set()
    for out in store.parent.glob("format-1.proofer.*[0-9]"):
        try:
            outcomes.add(has_annas(out))
        except ProoferError as error:
            assert is_new and "Repeat the command" in str(error)
            outcomes.add(False)
        merge(stores, out)
        assert has_annas(out) and pragma(out, "integrity_check") == "ok"
    assert outcomes == {False, True}


@pytest.mark.parametrize("room", [100, 6000, 20_000])
def test_a_full_disk_stops_an_upgrade_or_a_merge_and_loses_nothing(store, annas, room):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        for out in store, store.with_name("new.proofer"):
            with pytest.raises(ProoferError, match="Free some space"):
                merge([annas], out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not has_annas(store) and has_annas(annas)


def test_a_merge_reads_an_open_store_but_does_not_write_one(store, annas):
    with open_project(store=annas):
        with pytest.raises(ProoferError, match="already open"):
            merge([store], annas)
        merge([annas], store)
    assert has_annas(store)


def test_copies_merge_under_the_names_of_their_files(store, tmp_path):
    for name, answer in ("anna", "One"), ("ben", "Two"):
        with (
            closing(sqlite3.connect(shutil.copy(store, tmp_path / f"{name}.proofer"))) as copy,
            copy,
        ):
            event = copy.execute(
                "INSERT INTO events VALUES (NULL, 'decision', ?, 'free', '{}', NULL)",
                [f"2030-01-01T00:00:0{len(name)}.000000+00:00"],
            ).lastrowid
            copy.execute(
                "INSERT INTO spans VALUES (NULL, ?, 1, 0, 0, ?, 'answer',"
                " '', 0, NULL, '', '', '', NULL)",
                [event, answer],
            )
    merge([tmp_path / "anna.proofer", tmp_path / "ben.proofer", store], tmp_path / "all.proofer")
    assert store.read_bytes() == FIXTURE.read_bytes()
    with open_project(store=tmp_path / "all.proofer") as project:
        assert_whole(project)
        answers = [(each.text, each.reason) for each in project.next().candidates]
        assert answers == [("One", "anna"), ("Two", "ben")]
