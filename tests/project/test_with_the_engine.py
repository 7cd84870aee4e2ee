"""The bundled sample, with the real engine, in this process and in the background."""

import json
import shutil

import pytest
from click.testing import CliRunner

from proofer import ProoferError, demo, formats, open_project
from proofer.cli import main
from proofer.places import cache_folder
from proofer.project import State
from proofer.project.typing_aids import Completer
from tests.project.test_background import settle


@pytest.fixture
def sample(tmp_path):
    return demo.copy_to(tmp_path / "sample")


def test_the_worker_gives_what_the_library_gives_and_resuming_needs_neither(sample):
    with open_project(sample, background=True, scans=False) as project:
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
    with open_project(sample, background=True, scans=False) as project:
        assert project.ready and project.analysis.doubt.tolist() == trained
        (cache_folder() / "checkpoints" / project.current().findings.checkpoint.key).unlink()
    with open_project(sample, scans=False) as project:
        assert project.analyse().doubt.tolist() == trained


def test_read_lines_export_as_crops_and_the_pages_in_their_format(sample, tmp_path):
    with open_project(sample, language="en", scans=False) as project:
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


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_the_edition_of_a_pdf_of_scans_has_its_name_and_never_replaces_it(sample, tmp_path):
    from PIL import Image

    with Image.open(sample / "page-1.png") as page:
        top = page.crop((0, 0, page.width, page.height // 5))
        top.save(scan := tmp_path / "scan.pdf", save_all=True, append_images=[top], resolution=300)
    before = scan.read_bytes()
    with open_project(scan, language="en", scans=False) as project:
        assert project.export(tmp_path / "out", "pdf").files == [tmp_path / "out/scan.pdf"]
        with pytest.raises(ProoferError, match="input"):
            project.export(tmp_path, "pdf", force=True)
    assert scan.read_bytes() == before


def test_a_heading_in_capitals_changes_nothing_in_the_body(tmp_path):
    body = (
        "\n\nThe Corn-Bunting is a heavy bird of the open fields, and it sings from a post.\n"
        "In winter the Corn-Bunting joins the larks upon the stubble, and the farmer\n"
        "who shoots a Corn-Bunting seldom knows what he has killed.\n"
    )
    (page := tmp_path / "page.txt").write_text(f"The Corn-Bunting.{body}")
    with open_project(page, language="en") as project:
        project.retype(project.line(0, 0), "THE CORN-BUNTING.")
        project.add_rules("to retrain", {"ſ": "s"})
        assert project.text(0) == f"THE CORN-BUNTING.{body}"


def test_a_widened_flag_gets_fresh_candidates(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "page.txt").write_text("We went to the Zambesi river in the spring.")
    (page := tmp_path / "page.txt").write_text("We went to the /.am l>csi river in the spr ing.")
    with open_project(page, language="en", second=tmp_path / "other") as project:
        completer = Completer(project)
        for span, expected in ((0, 15, 25), "Zambesi"), ((0, 39, 46), "spring"):
            item = completer.with_candidates(project.item(span))
            assert item.candidates[0].text == expected
            assert sum(each.probability for each in item.candidates) + item.keep < 1.001


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_the_commands_work_on_a_project_that_is_open(book, tmp_path):
    with open_project(book, language="en", author="anna") as project:
        project.edit(0, 0, 2, "I")
        export = "export", "--store", project.store, "--out", book / "out"
        assert run(*export).exit_code == 0
        (book / "out" / "1.txt").write_text("polished")
        refused = run(*export)
        assert refused.exit_code == 1 and "1.txt" in refused.stderr
        assert run(*export, "--force").exit_code == 0
        assert (book / "out" / "1.txt").read_text().startswith("I saw")
        figures = json.loads(run("stats", "--store", project.store, "--json").stdout)
        assert (figures["decisions"], figures["people"][0]["name"]) == (1, "anna")
        assert [page["authors"] for page in figures["pages"]] == [["anna"], []]
        assert "anna" in run("stats", "--store", project.store).stdout
        assert "1 decision by anna" in run("merge", project.store, "--out", tmp_path / "m").stdout
        assert "already open" in run("merge", tmp_path / "m", "--out", project.store).stderr
        project.edit(0, 3, 6, "see")
    with open_project(book) as project:
        assert (project.names, project.decisions) == (["1.txt", "2.txt"], 2)


def test_training_on_stores_of_two_languages_asks_which(book, tmp_path):
    for language in ("en", "de"):
        with open_project(book, tmp_path / language, language) as project:
            project.edit(0, 7, 11, "the")
    result = run("train", tmp_path / "en", tmp_path / "de", "--out", tmp_path / "model")
    assert result.exit_code == 1 and "--lang" in result.stderr
    assert not (tmp_path / "model").exists()
