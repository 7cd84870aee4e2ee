import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image

from proofer import demo, formats, readers
from proofer.collection import parts, planning
from proofer.collection.run import UNFINISHED
from proofer.document import apply_edits
from proofer.engine.engine import Engine
from proofer.engine.findings import Reading
from proofer.engine.model import Model


@pytest.fixture
def tree(plant, page, tmp_path):
    return plant(tmp_path / "in", {"a/1.txt": page(1), "a/2.txt": page(2), "b/1.txt": page(3)})


@pytest.fixture
def correct(proofer, tree, tmp_path):
    return lambda *args, out="out": proofer("correct", tree, "--out", tmp_path / out, *args)


@pytest.fixture
def analysed(monkeypatch):
    """The texts that reach the engine. Those that hold a key of `faults` raise its value."""
    real = Engine.analyse

    class Texts(list):
        def __init__(self):
            self.faults = {}

    def analyse(engine, documents, *args, **options):
        text = "".join(document.text for document in documents)
        for sign, fault in texts.faults.items():
            if sign in text:
                raise fault
        texts.append(text)
        return real(engine, documents, *args, **options)

    texts = Texts()
    monkeypatch.setattr(Engine, "analyse", analyse)
    return texts


@pytest.fixture
def interrupted(correct, analysed):
    """Runs until book `a` is done."""

    def interrupted(*args):
        analysed.faults["Chapter 3"] = KeyboardInterrupt()
        assert correct(*args).exit_code == 1
        analysed.faults.clear()
        analysed.clear()

    return interrupted


def test_each_folder_is_corrected_as_one_book(correct, tree, contents, tmp_path):
    result = correct()
    assert result.exit_code == 0 and "Wrote 3 files" in result.output
    expected = {}
    for book in "ab":
        documents = formats.read_book([tree / book]).documents
        analysis = Engine("en").analyse(documents)
        for number, document in enumerate(documents):
            text = apply_edits(document.text, analysis.edits(number))
            expected[f"{book}/{document.path.name}"] = text.encode()
    assert contents(tmp_path / "out") == expected != contents(tree)


def test_markup_comes_out_as_markup(proofer, tmp_path):
    proofer("correct", demo.FOLDER / "page-1.hocr", "--out", tmp_path, "--no-scans")
    before, after = (formats.read(folder / "page-1.hocr") for folder in (demo.FOLDER, tmp_path))
    assert after.format == "hocr" and after.text != before.text


@pytest.mark.parametrize("share", [0, 1], ids=["shared out", "on one worker"])
def test_a_long_file_is_corrected_in_parts(
    correct, plant, page, tree, tmp_path, monkeypatch, analysed, share
):
    monkeypatch.setattr(planning, "_LARGE_SHARE", share)
    monkeypatch.setattr(parts, "PART_SIZE", 4000)
    text = "".join(map(page, range(10, 22)))
    plant(tree, {"c/long.txt": text.replace("\n", "\r\n")})
    assert correct().exit_code == 0
    stretches = analysed[2:]
    assert len(stretches) == 2 and "".join(stretches) == text
    plant(tree, {"c/long.txt": stretches[0], "d/long.txt": stretches[1]})
    correct(out="apart")
    apart = b"".join((tmp_path / "apart" / book / "long.txt").read_bytes() for book in "cd")
    assert apart != text.encode()
    assert (tmp_path / "out/c/long.txt").read_bytes() == apart.replace(b"\n", b"\r\n")


def test_a_long_file_resumes_midway(proofer, plant, page, tmp_path, monkeypatch, analysed):
    monkeypatch.setattr(parts, "PART_SIZE", 1000)
    plant(tmp_path, {"long.txt": "".join(map(page, range(4)))})
    command = ["correct", tmp_path / "long.txt", "--out"]
    analysed.faults["Chapter 3"] = KeyboardInterrupt()
    proofer(*command, tmp_path / "out")
    assert len(analysed) == 1 and not (tmp_path / "out/long.txt").exists()
    analysed.faults.clear()
    proofer(*command, tmp_path / "out")
    assert len(analysed) == 2
    proofer(*command, tmp_path / "fresh")
    assert (tmp_path / "out/long.txt").read_bytes() == (tmp_path / "fresh/long.txt").read_bytes()


def test_bad_files_and_a_failing_part_do_not_stop_the_rest(
    correct, plant, tree, contents, tmp_path, analysed
):
    plant(tree, {"b/0.txt": b"\x89\0\1\xff" * 99, "c/only.xml": "<alto><Layout"})
    analysed.faults["Chapter 1"] = MemoryError("too much")
    result = correct()
    assert result.exit_code == 1
    listed = [line.split(": ")[1] for line in result.stderr.splitlines()]
    assert listed == [str(tree / name) for name in ("a/1.txt", "a/2.txt", "b/0.txt", "c/only.xml")]
    assert list(contents(tmp_path / "out")) == ["b/1.txt"]
    log = result.stderr.splitlines()[0].partition(" are in ")[2]
    assert "raise fault" in Path(log).read_text()


def test_an_interrupted_run_resumes(correct, interrupted, analysed, page, contents, tmp_path):
    interrupted()
    (tmp_path / "out/a/.0123456789abcdef.part").write_text("what kill -9 leaves")
    result = correct()
    assert analysed == [page(3)] and "earlier run had finished 2" in result.output
    correct(out="fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")
    assert not (tmp_path / "out" / UNFINISHED).exists()


@pytest.mark.parametrize(
    "change", ["input", "output", "journal", "option", "model", "second", "engine"]
)
def test_nothing_stale_is_taken_over(
    correct, interrupted, analysed, plant, page, tree, tmp_path, monkeypatch, change
):
    Model("en").save(tmp_path / "en.model")
    second = plant(tmp_path / "second", {"a/1.txt": page(1)})
    options = ["--model", tmp_path / "en.model", "--second", second]
    interrupted(*options)
    match change:
        case "input":
            plant(tree, {"a/2.txt": page(7)})
        case "output":
            plant(tmp_path, {"out/a/2.txt": "tampered with"})
            options += ["--force"]
        case "journal":
            next((tmp_path / "out" / UNFINISHED).glob("*.json")).write_text('{"engines": {"e')
        case "option":
            options += ["--threshold", "0.99"]
        case "model":
            Model("en", threshold=0.99).save(tmp_path / "en.model")
        case "second":
            plant(second, {"a/1.txt": page(6)})
        case "engine":
            monkeypatch.setattr(Engine, "fingerprint", "after a dictionary was added")
    assert correct(*options).exit_code == 0
    assert len(analysed) == 2


def test_an_empty_file_is_a_blank_page_unless_it_is_all_there_is(
    correct, proofer, plant, tree, contents, tmp_path
):
    blanks = {"a/0.txt": b"", "a/3.txt": b"\xef\xbb\xbf", "c/1.txt": b""}
    plant(tree, blanks)
    assert correct().exit_code == 0
    assert contents(tmp_path / "out").items() >= blanks.items()
    for alone in [tree / "a/3.txt"], [tree / "c", tree / "a/0.txt"]:
        result = proofer("correct", *alone, "--out", tmp_path / "none")
        assert result.exit_code == 1 and "the file is empty" in result.stderr


def test_a_model_of_another_language_gets_a_warning(correct, tmp_path, monkeypatch):
    Model("en").save(model := tmp_path / "en.model")
    assert not correct("--model", model).stderr
    monkeypatch.setattr("proofer.engine.languages.detection.detect", lambda text: ("ru", ""))
    result = correct("--model", model)
    assert "1.txt reads as ru, but was corrected as en" in result.stderr
    assert result.exit_code == 0
    assert not correct("--model", model, "--lang", "en").stderr


def test_a_worker_with_other_dictionaries_is_refused(correct, monkeypatch):
    monkeypatch.setattr(Engine, "fingerprint", property(lambda _: threading.current_thread().name))
    assert "other dictionaries" in correct().stderr


def test_a_second_reading_that_matches_nothing_is_announced(correct, plant, tmp_path):
    second = plant(tmp_path / "second", {"other.txt": "text"})
    assert "was not used" in correct("--second", second).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--lang", "xx"], "xx"),
        (["--encoding", "xx"], "unknown encoding"),
        (["--model", "absent"], "no model"),
        (["--second", "absent"], "no such folder"),
        (["--report", "changes.xlsx"], "CSV or HTML"),
        (["absent.txt"], "no such file"),
    ],
)
def test_a_bad_option_gets_one_line_and_writes_nothing(correct, tmp_path, options, cause):
    result = correct(*options)
    assert result.exit_code == 1
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()


def test_an_edited_output_is_named_and_kept_unless_forced(correct, plant, contents, tmp_path):
    correct()
    plant(tmp_path / "out", {"a/1.txt": "by hand"})
    result = correct("--threshold", "1")
    assert result.exit_code == 1 and "a/1.txt has changed" in result.stderr
    assert "Wrote 2 files" in result.stdout and contents(tmp_path / "out")["a/1.txt"] == b"by hand"
    assert correct("--force").exit_code == 0 and contents(tmp_path / "out")["a/1.txt"] != b"by hand"


def test_every_second_reading_is_decoded_as_told(correct, plant, tmp_path, monkeypatch):
    heard, real = [], Engine.analyse

    def analyse(engine, documents, readings):
        heard.extend(reading.text for page in readings for reading in page)
        return real(engine, documents)

    monkeypatch.setattr(Engine, "analyse", analyse)
    plant(tmp_path, {"x/a/1.txt": "café".encode("cp850"), "y/a/1.txt": "thé".encode("cp850")})
    correct("--second", tmp_path / "x", "--second", tmp_path / "y", "--encoding", "cp850")
    assert heard == ["café", "thé"]


def test_a_books_scans_are_read_again_unless_that_is_turned_off(
    correct, plant, tree, tmp_path, monkeypatch
):
    asked, heard, real = [], [], Engine.analyse

    def read_all(documents, language, chosen, notify, **_):
        asked.append((len(documents), language))
        notify("Read by a stand-in.")
        return [readers.Result(0, (Reading("it", "scan", page.path.name),)) for page in documents]

    def analyse(engine, documents, readings):
        heard.extend(reading.text for page in readings for reading in page)
        return real(engine, documents)

    monkeypatch.setattr(readers, "read_all", read_all)
    monkeypatch.setattr(Engine, "analyse", analyse)
    plant(tree, {"a/1.png": ""})
    assert correct("--no-scans").exit_code == 0 and not asked
    assert f"{tree / 'a'}: Read by a stand-in." in correct().stderr
    assert (asked, heard) == ([(2, "en")], ["1.txt", "2.txt"])


def test_an_unknown_language_is_left_alone_and_the_way_on_is_told(proofer, plant, tmp_path):
    text = "A révész hajnalban indult el, és csak késő este tért vissza a szigetről a faluba.\n" * 5
    result = proofer("correct", plant(tmp_path / "in", {"1.txt": text}), "--out", tmp_path / "out")
    assert "unknown" in result.stdout and "--lang" in result.stderr
    assert (tmp_path / "out/1.txt").read_text("utf-8") == text


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_bare_scans_are_read_first(proofer, plant, tmp_path):
    scans = plant(tmp_path / "book", {"README.txt": "About"})
    with Image.open(demo.FOLDER / "page-1.png") as image:
        image.crop((0, 0, image.width, image.height // 3)).save(scans / "1.png")
    options = ["--lang", "en", "--no-scans", "--as", "prose"]
    assert "left out" in proofer("correct", scans, "--dry-run").stderr.lower()
    assert not (tmp_path / "book.ocr").exists()
    result = proofer("correct", scans, "--out", tmp_path / "out", *options)
    assert "ferry" in (tmp_path / "out/book.txt").read_text()
    assert "README.txt" in result.stderr and "1.png" not in result.stderr
    assert f"proofer review {scans} --" in result.stdout
    assert "in 1 file" in proofer("correct", scans, "--dry-run", *options).stdout
    assert "overwrite the input" in proofer("correct", scans, "--out", scans, *options).stderr


def test_scans_that_cannot_be_read_do_not_stop_the_other_books(correct, plant, tmp_path):
    result = correct(plant(tmp_path / "scans", {"1.png": "no image"}))
    assert "1.png" in result.stderr and "Wrote 3 files" in result.stdout


def test_the_command_for_the_screen_opens_one_book_and_no_more(proofer, plant, page, tree):
    def opened(*inputs):
        return proofer("correct", *inputs, "--dry-run").stdout.split("proofer review ")[1].split()

    plant(tree, {"a/3.txt": page(3), "c/1.txt": page(1), "c/below/1.txt": "A clean page."})
    assert opened(tree / "a") == [str(tree / "a")]
    assert opened(*(named := [tree / "a/1.txt", tree / "a/2.txt"])) == list(map(str, named))
    assert opened(tree / "c") == [str(tree / "c/1.txt")]


@pytest.mark.parametrize(("held", "listings"), [(9, 1), (2, 2)])
def test_only_a_large_tree_is_listed_twice(correct, monkeypatch, held, listings):
    calls, real = [], formats.list_books
    monkeypatch.setattr("proofer.collection.run._FILES_HELD", held)
    monkeypatch.setattr(formats, "list_books", lambda *it: calls.append(it) or real(*it))
    assert "in 3 files" in correct("--dry-run").stdout
    assert len(calls) == listings
