"""The bundled sample, with the real engine, in this process and in the background."""

import shutil

import pytest

from proofer import demo, formats, open_project
from proofer.places import cache_folder
from proofer.project import State
from proofer.project.typing_aids import Completer
from tests.project.test_background import settle


@pytest.fixture
def sample(tmp_path):
    return demo.copy_to(tmp_path / "sample")


def test_the_worker_gives_what_the_library_gives_and_resuming_needs_neither(sample):
    with open_project(sample, background=True) as project:
        assert project.text(0) == project.documents[0].text and project.next() is None
        settle(project)
        assert project.language == "en"
        untrained = project.analysis.doubt.tolist()
        for _ in range(project.decisions_until_retraining):
            item = project.next() or project.item_at(0, 20 * len(project.log.live))
            project.decide(item, item.candidates[0].text if item.candidates else item.text)
        settle(project)
        trained = project.analysis.doubt.tolist()
        assert trained != untrained
        while project.undo():
            pass
        settle(project)
        assert project.analysis.doubt.tolist() == untrained
        while project.redo():
            pass
    with open_project(sample, background=True) as project:
        assert project.ready and project.analysis.doubt.tolist() == trained
        (cache_folder() / "checkpoints" / project.current().findings.checkpoint.key).unlink()
    with open_project(sample) as project:
        assert project.analyse().doubt.tolist() == trained


def test_read_lines_export_as_crops_and_the_pages_in_their_format(sample, tmp_path):
    with open_project(sample, language="en") as project:
        mark = next(mark for mark in project.marks(0) if mark.state is State.AUTOMATIC)
        line = project.line(0, mark.start)
        project.mark_read(line)
        text, image, *_ = project.export(tmp_path / "lines", "lines").files
        assert image.read_bytes().startswith(b"\x89PNG")
        assert text.read_text("utf-8").strip() == project.text(*line).splitlines()[0]
        page, *_ = project.export(tmp_path / "out").files
        assert formats.read(page).text == project.text(0) != project.documents[0].text


def test_completions_come_from_answers_then_the_book_then_the_dictionary(tmp_path):
    (page := tmp_path / "page.txt").write_text("The harbourmaster’s harpoon, the hartxqz.", "utf-8")
    with open_project(page, language="en") as project:
        project.edit(0, 0, 3, "harolde")
        completer = Completer(project)
        completer.load_dictionary()
        words = completer.complete("har", 6)
        assert words[0] == "harolde" and words.index("harpoon") < words.index("hard")
        assert "hartxqz" not in words and "’" in completer.special_characters()


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_an_image_without_ocr_is_read_once(sample, tmp_path):
    from PIL import Image

    with Image.open(sample / "page-1.png") as page:
        page.crop((0, 0, page.width, page.height // 5)).save(tmp_path / "scan.png")
    with open_project(tmp_path / "scan.png", language="en") as project:
        assert " the " in project.documents[0].text
        project.edit(0, 0, 1, "X")
    with open_project(tmp_path / "scan.png") as project:
        assert project.undo()
