"""A long book is analysed in parts, which are made small here."""

import gzip

import pytest
from click.testing import CliRunner

import proofer
from proofer import demo, formats
from proofer.cli import main
from proofer.collection import parts
from proofer.document import Document
from proofer.engine.findings import Reading
from proofer.project import sweep
from proofer.project.storage import importing
from tests.project.conftest import PAGES, open_project


@pytest.mark.parametrize("precision", [None, 0.9])
def test_a_long_book_opens_with_the_edits_of_its_run(monkeypatch, tmp_path, precision):
    monkeypatch.setattr(parts, "PART_SIZE", 2400)
    pages = [formats.read(path).text for path in sorted(demo.FOLDER.glob("*.hocr"))]
    (book := tmp_path / "book").mkdir()
    (second := tmp_path / "second").mkdir()
    (book / "1.txt").write_text(pages[0][:1200], "utf-8")
    (book / "2.txt").write_text("\n".join(pages), "utf-8")
    (book / "3.txt").write_text(pages[1][:1200], "utf-8")
    (book / "4.txt.gz").write_bytes(gzip.compress(pages[0][-900:].encode()))
    (second / "3.txt").write_text(pages[1][:1200].replace("tbe", "the"), "utf-8")
    options = ["--second", second, "--jobs", 1, *["--precision", precision] * bool(precision)]
    command = ["correct", book, "--out", tmp_path / "run", *options]
    assert CliRunner().invoke(main, list(map(str, command))).exit_code == 0
    with proofer.open_project(book, second=second, precision=precision) as project:
        project.export(tmp_path / "screen")
        assert len(set(project.analysis.margins)) > 1 and project.edits(1)
    for page in book.iterdir():
        screen, run = (formats.read(tmp_path / out / page.name) for out in ("screen", "run"))
        assert screen.text == run.text


def test_parts_find_what_the_whole_would_and_each_learns_its_own_answers(
    monkeypatch, engine, tmp_path
):
    (page := tmp_path / "long.txt").write_text("".join(PAGES.values()) * 20, "utf-8")
    with open_project(page, tmp_path / "whole", "en") as project:
        whole = project.marks(0)
    monkeypatch.setattr(parts, "PART_SIZE", 1000)
    with open_project(page, tmp_path / "parts", "en", engine=engine) as project:
        assert project.marks(0) == whole and len(engine.trainings) == 4
        start = project.documents[0].text.rindex("mucli")
        project.edit(0, start, start + 5, "much")
        project.add_rules("any", {"zz": "z"})  # which retrains at once
        project.next()
        *others, [lesson] = engine.trainings[4:]
        assert others == [[], [], []] and lesson.answer == "much" and lesson.end < 1000


def test_what_a_reader_did_not_see_moves_with_its_stretch(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "PART_SIZE", 1000)
    text = "A line of the book.\n" * 60
    reading = Reading("scan", "scan", text[:-20], unseen=((len(text) - 20, len(text)),))
    (_, _, [first]), (_, last, [other]) = parts.cut(Document(tmp_path, text), [reading])
    assert first.unseen == () and other.unseen == ((len(last.text) - 20, len(last.text)),)


def test_a_very_long_book_is_swept_in_volumes(monkeypatch, project_of):
    project = project_of("They sat by the fire ~ and talked.\n" * 40)
    whole = sweep.stray_marks(project)
    monkeypatch.setattr(sweep, "VOLUME", 500)
    assert sweep.stray_marks(project) == whole and len(whole) == 40


@pytest.mark.parametrize("name, pack", [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_a_book_past_the_limit_is_refused_and_leaves_no_store(monkeypatch, tmp_path, name, pack):
    monkeypatch.setattr(importing, "LONGEST_BOOK", 1000)
    (page := tmp_path / name).write_bytes(pack(b"a word\n" * 200))
    with pytest.raises(proofer.ProoferError, match="more than a project holds"):
        open_project(page)
    assert list(tmp_path.iterdir()) == [page]
