"""What `correct` tells of its work, and `proofer diff`."""

import csv
import json
import os
from pathlib import Path

import pytest
from lxml import html

from proofer import demo, formats, open_project
from proofer.collection import parts, planning
from proofer.document import Edit, apply_edits

CLEAN = "The keeper of the lighthouse walked down to the harbour every morning.\n" * 3


@pytest.fixture
def shelf(plant, page, tmp_path):
    noisy = {"noisy/1.txt": page(1), "noisy/=2.txt": f"{page(2)}\f<b>&\x1b\n{page(3)}"}
    return plant(tmp_path / "shelf", {"clean/1.txt": CLEAN, "clean/README": "Scans.", **noisy})


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_book_has_a_row_and_the_worst_comes_first(proofer, shelf, tmp_path):
    command = ["correct", shelf, "--out", tmp_path / "out", "--precision", "0.9"]
    told = json.loads(proofer(*command, "--json").stdout)
    noisy, clean = told["books"]
    assert (noisy["book"], noisy["language"]) == (str(shelf / "noisy"), "en")
    assert (clean["words"], clean["changes"]) == (len(CLEAN.split()), 0)
    assert noisy["errors_before"] > noisy["errors_left"] and noisy["changes"]
    assert [it["file"] for it in told["left_out"]] == [str(shelf / "clean/README")]
    lines = proofer(*command).stdout.splitlines()
    assert lines[1].split()[:6] == [str(value) for value in noisy.values()]
    assert lines[-1].endswith(f"proofer review {shelf / 'noisy'} --precision 0.9")


@pytest.mark.parametrize("share", [None, 0, 9], ids=["whole", "shared out", "cut by a worker"])
def test_the_table_of_changes_makes_the_output(proofer, shelf, tmp_path, monkeypatch, share):
    if share is not None:
        monkeypatch.setattr(planning, "_LARGE_SHARE", share)
        monkeypatch.setattr(parts, "PART_SIZE", 700)
    proofer("correct", shelf, "--out", tmp_path / "out", "--report", tmp_path / "all.csv")
    rows = [row for row in rows_of(tmp_path / "all.csv") if row["file"] == "noisy/=2.txt"]
    text = (shelf / "noisy/=2.txt").read_text()
    edits = [Edit(int(row["start"]), int(row["end"]), row["correction"]) for row in rows]
    assert apply_edits(text, edits) == (tmp_path / "out/noisy/=2.txt").read_text()
    assert {row["page"] for row in rows} == {"1", "2"}
    for row in rows:
        assert (
            row["ocr"] in text.split("\f")[int(row["page"]) - 1].split("\n")[int(row["line"]) - 1]
        )
        assert row["reason"] and 0 < float(row["probability"]) <= 1


def test_the_web_page_marks_each_change_and_needs_nothing_else(proofer, shelf, tmp_path):
    result = proofer("correct", shelf, "--report", tmp_path / "all.html", "--json")
    page = html.parse(tmp_path / "all.html")
    changes = sum(book["changes"] for book in json.loads(result.stdout)["books"])
    assert len(page.xpath("//ins")) == len(page.xpath("//del")) == changes > 0
    assert len(page.xpath("//svg//a")) == len(page.xpath("//section")) == 4
    assert not page.xpath("//b | //script | //link | //*[@src]")
    assert {link[1:] for link in page.xpath("//@href")} <= {*page.xpath("//@id")}


def test_a_dry_run_writes_only_the_report_and_spares_a_changed_one(proofer, shelf, tmp_path):
    report = tmp_path / "all.csv"
    command = ["correct", shelf, "--out", tmp_path / "out", "--dry-run", "--report", report]
    assert "Would make" in proofer(*command).stdout and proofer(*command).exit_code == 0
    assert set(tmp_path.iterdir()) == {shelf, report}
    report.write_text("my notes")
    assert "all.csv has changed" in proofer(*command).stderr and report.read_text() == "my notes"


def test_a_book_opens_with_the_edits_of_its_run(proofer, shelf, plant, page, contents, tmp_path):
    second = plant(tmp_path / "second", {"1.txt": page(1).replace("uot", "not")})
    book = shelf / "noisy"
    proofer("correct", book, "--out", tmp_path / "run", "--second", second, "--precision", "0.8")
    with open_project(book, second=second, precision=0.8) as project:
        project.export(tmp_path / "screen")
    assert contents(tmp_path / "screen") == contents(tmp_path / "run") != contents(book)


def test_a_name_that_is_not_utf_8_is_corrected_and_reported(proofer, plant, page, tmp_path):
    name = os.fsdecode(b"caf\xe9/\xe9.txt")
    shelf = plant(tmp_path / "shelf", {name: page(1)})
    for report in "all.csv", "all.html":
        result = proofer("correct", shelf, "--out", tmp_path / "out", "--report", tmp_path / report)
        assert result.exit_code == 0 and r"caf\xe9" in result.stdout
        assert r"caf\xe9" in (tmp_path / report).read_text("utf-8")
    assert (tmp_path / "out" / name).exists()


def test_diff_shows_words_and_passes_over_line_breaks(proofer, plant, tmp_path):
    old = "Tbe well-\nknown ferry left the har-\nbour at dawn, and it\ncame back ~ at night."
    new = "The well-known ferry left the harbour at dawn, and it came back at night. The end."
    plant(tmp_path, {"old.txt": old, "new.txt": new})
    assert proofer("diff", tmp_path / "old.txt", tmp_path / "new.txt").stdout.splitlines() == [
        "old.txt:1: [-Tbe-]{+The+} well-known ferry left the harbour",
        "old.txt:4: dawn, and it came back [-~-] at night. {+The end.+}",
        "3 differences.",
    ]


def test_diff_compares_across_formats(proofer, plant, tmp_path):
    book = demo.copy_to(tmp_path / "demo")
    text = "".join(page.text for page in formats.read_book([book]).documents)
    plant(tmp_path, {"same.txt": text, "other.txt": text.replace(" the ", " a ", 1)})
    assert proofer("diff", book, tmp_path / "same.txt").stdout == "No differences.\n"
    told = json.loads(proofer("diff", book, tmp_path / "other.txt", "--json").stdout)
    assert [(it["file"], it["old"], it["new"]) for it in told["differences"]] == [
        ("page-1.hocr", "the", "a")
    ]


def test_markup_counts_only_between_files_of_one_kind(proofer, plant, tmp_path):
    page = "<html><head>\n<title>Site</title></head>\n<p>An <i>old</i> caf&eacute; iu town.</p>"
    plant(tmp_path, {"a.html": page, "b.txt": "An old café in town."})
    plant(tmp_path, {"c.html": page.replace("i>", "b>")})
    shown = proofer("diff", tmp_path / "a.html", tmp_path / "b.txt").stdout
    assert shown == "a.html:3: An old café [-iu-]{+in+} town.\n1 difference.\n"
    assert "<b>old</b>" in proofer("diff", tmp_path / "a.html", tmp_path / "c.html").stdout


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no full device")
def test_a_full_disk_names_the_report(proofer, shelf, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: Path("/dev/full").open("r+b"))  # noqa: SIM115
    result = proofer("correct", shelf, "--report", tmp_path / "changes.csv")
    assert result.exit_code == 1 and "changes.csv: No space left" in result.stderr
