"""Projects change: pages are added, moved and read again."""

import os
import shutil

import pytest

from proofer import ProoferError
from proofer.project import State, merge, sweep
from proofer.project.typing_aids import Completer
from tests.project.conftest import open_project

pytestmark = pytest.mark.usefixtures("engine")


def correct(project, document, old, new):
    start = project.documents[document].text.index(old)
    project.edit(document, start, start + len(old), new)


def test_the_store_lies_beside_the_input_and_survives_moving_both(book, tmp_path):
    with open_project(book, language="en") as project:
        correct(project, 0, "pond", "pool")
    moved = tmp_path / "elsewhere"
    moved.mkdir()
    for path in (book, tmp_path / "book.proofer"):
        shutil.move(path, moved)
    with open_project(moved / "book") as project:
        assert (project.language, project.documents[0].path) == ("en", moved / "book" / "1.txt")
        assert "pool" in project.text(0) and project.undo()


def test_a_renamed_page_is_still_the_same_page(book):
    open_project(book, language="en").close()
    (book / "2.txt").rename(book / "two.txt")
    with open_project(book) as project:
        assert [document.path.name for document in project.documents] == ["1.txt", "two.txt"]


def test_a_page_added_later_takes_its_place_in_the_order(book):
    with open_project(book, language="en") as project:
        correct(project, 1, "witli", "with")
    (book / "1a.txt").write_text("A page witli more.")
    with open_project(book) as project:
        assert project.names == ["1.txt", "1a.txt", "2.txt"]
        assert project.text(1) == "A page with more."
        assert project.undo().spans[0].document == 2


def test_an_unchanged_file_keeps_its_text_however_it_would_be_read_now(book):
    (book / "2.txt").write_bytes("Тук е къщата".encode("koi8-r"))
    with open_project(book, language="en", encoding="cp1251") as project:
        stored = project.documents[1].text
    (book / "3.txt").write_text("A new page.")
    with open_project(book) as project:
        assert (len(project.names), project.documents[1].text) == (3, stored)
    with pytest.raises(ProoferError, match="--reread"):
        open_project(book, encoding="koi8-r")


def test_an_export_into_the_books_folder_adds_no_pages(book):
    with open_project(book, language="en") as project:
        project.export(book / "out")
    with open_project(book) as project:
        assert project.names == ["1.txt", "2.txt"]


def test_a_changed_source_is_refused_and_nothing_is_lost(book, tmp_path):
    with open_project(book, language="en") as project:
        correct(project, 1, "field", "fold")
    (book / "0.txt").write_text("A new page.")
    (book / "2.txt").write_text("Something else.")
    with pytest.raises(ProoferError, match=r"2\.txt has changed.*--reread"):
        open_project(book)
    with open_project(store=tmp_path / "book.proofer") as project:
        assert project.names == ["1.txt", "2.txt"] and "fold" in project.text(1)


def test_decisions_follow_a_page_that_is_read_again(tmp_path):
    page = tmp_path / "page.txt"
    page.write_text(
        "The qnick brown fax jnmps over a smudge and the lazy dag,\nthen sleeps a1l day."
    )
    with open_project(page, language="en") as project:
        project.retype(project.line(0, 70), "then sleeps all day.")
        project.mark_read(project.line(0, 70))
        for old, new in [("qnick", "quick"), ("fax", "fox"), ("jnmps", "jumps"), ("dag", "dog")]:
            correct(project, 0, old, new)
        correct(project, 0, "smudge", "hedge")
    page.write_text("7\nThe qnick brown fox jurnps over a and the lazy dag ,\nthen s1eeps all day.")
    with open_project(page, reread=True) as project:
        expected = "7\nThe quick brown fox jumps over a and the lazy dog ,\nthen sleeps all day."
        assert project.text(0) == expected
        assert project.item_at(0, 18).state is State.KEPT
        assert project.is_read(project.line(0, 70))
        assert [(misfit.original, misfit.text) for misfit in project.misfits()] == [
            ("smudge", "hedge")
        ]
    with open_project(page) as project:
        assert project.text(0) == expected
        while project.undo():
            pass
        assert project.text(0) == page.read_text() and project.misfits() == []


@pytest.mark.parametrize("first_is_gone", [False, True])
def test_another_volume_with_the_same_page_names_adds_pages(tmp_path, first_is_gone):
    volumes = {
        "v1": "Volume one. Tlie old man went to tbe river.\n",
        "v2": "Volume two. A quite different story of a king and his horse begins here.\n",
    }
    for name, text in volumes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "p1.txt").write_text(text)
    store = tmp_path / "both.proofer"
    with open_project(tmp_path / "v1", store, "en") as project:
        correct(project, 0, "tbe", "the")
    if first_is_gone:
        shutil.rmtree(tmp_path / "v1")
    for reread in (False, True):
        with open_project(tmp_path / "v2", store, reread=reread) as project:
            assert project.names == ["p1.txt", "v2/p1.txt"]
            assert "the river" in project.text(0) and project.text(1) == volumes["v2"]


def test_a_new_reading_in_another_folder_is_the_same_page(book, tmp_path):
    with open_project(book, language="en") as project:
        correct(project, 1, "field", "fold")
    again = shutil.copytree(book, tmp_path / "again")
    (again / "2.txt").write_text((book / "2.txt").read_text().replace("tlie", "the"))
    with pytest.raises(ProoferError, match="has changed"):
        open_project(again, project.store)
    with open_project(again, project.store, reread=True) as project:
        assert project.names == ["1.txt", "2.txt"] and "fold" in project.text(1)


@pytest.mark.skipif(os.name != "posix", reason="only POSIX has such names")
def test_names_that_are_not_utf_8_are_kept_as_they_are(tmp_path):
    folder, name = tmp_path / os.fsdecode(b"b\xfccher"), os.fsdecode(b"caf\xe9.txt")
    folder.mkdir()
    (folder / name).write_text("We saw tlie end.")
    with open_project(folder, language="en", images=folder) as project:
        correct(project, 0, "end", "End")
    with open_project(folder) as project:
        assert (project.names, project.images) == ([name], folder)
        for kind in ("text", "jsonl", "changes"):
            assert not project.export(folder / os.fsdecode(b"\xff"), kind).failures
    assert (folder / os.fsdecode(b"\xff") / name).read_text() == "We saw the End."
    merge([project.store], tmp_path / "merged")
    with open_project(folder, tmp_path / "merged") as project:
        assert project.names == [name]


@pytest.mark.parametrize("language", ["und", "unknown"])
def test_a_project_may_have_no_language(book, language):
    with open_project(book, language=language) as project:
        assert project.language == language and sweep.everything(project)
        assert Completer(project).special_characters() == ""


def test_a_bad_page_is_listed_and_the_rest_open(book):
    (book / "3.txt").write_bytes(b"\0\1\2" * 50)
    for _ in range(2):
        with open_project(book, language="en") as project:
            assert [path.name for path, _ in project.failures] == ["3.txt"]
            assert len(project.documents) == 2


def test_a_second_reading_is_remembered(book, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "2.txt").write_text("They lie down")
    open_project(book, language="en", second=tmp_path / "other").close()
    with open_project(book) as project:
        assert project.seconds == [None, "They lie down"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, {}, "no such file"),
        (b"", {}, "empty"),
        (b"\0\1\2" * 50, {}, "page.txt"),
        (b"text", {"language": "xx"}, "unknown language"),
        (b"text", {"model": "absent"}, "no model"),
        (b"text", {"images": "absent"}, "no such folder"),
        (b"text", {"second": "absent"}, "no such folder"),
    ],
)
def test_bad_input_leaves_no_store_behind(tmp_path, content, options, cause):
    if content is not None:
        (tmp_path / "page.txt").write_bytes(content)
    with pytest.raises(ProoferError, match=cause):
        open_project(tmp_path / "page.txt", **options)
    assert {path.name for path in tmp_path.iterdir()} <= {"page.txt"}
