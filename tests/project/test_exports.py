import csv
import json

import pytest

from proofer import ProoferError, formats
from proofer.project import concordance, exports
from proofer.project.exports.truth import ground_truth
from tests.project.conftest import open_project


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def worked(project, item_for):
    """Two lines read, one decision elsewhere, and automatic edits that nobody has seen."""
    project.decide(item_for(project, "liouse"), "house")
    project.decide(item_for(project, "witli"), "with")
    project.mark_read(project.line(0, 0))
    project.mark_read(project.line(0, 40))
    project.decide(item_for(project, "lie", 1), "=he\x1b[2J")
    return project


def test_text_differs_from_its_input_only_in_the_edits(engine, tmp_path, out):
    page = tmp_path / "page.txt"
    source = "Тук tlie\r\nкъща\r\nбе\r\n".encode("cp1251")
    page.write_bytes(source)
    with open_project(page, language="en", encoding="cp1251") as project:
        project.edit(page, 14, 16, "беше")
        assert project.export(out).files == [out / "page.txt"]
        assert [tuple(row) for row in project.log.store.rows("SELECT * FROM exported")] == [
            (3, 1, 4, 8, "the")
        ]
        assert project.undo().kind == "decision"
    assert (out / "page.txt").read_bytes() == "Тук the\r\nкъща\r\nбеше\r\n".encode("cp1251")
    assert page.read_bytes() == source


@pytest.mark.parametrize("kind", exports.KINDS)
def test_no_export_goes_into_the_inputs_folder(worked, book, kind):
    with pytest.raises(ProoferError, match="overwrite"):
        worked.export(book, kind)


def test_one_bad_page_does_not_stop_the_others(project, out):
    (out / "1.txt").mkdir(parents=True)
    files, failures, _ = project.export(out)
    assert (files, [path for path, _ in failures]) == ([out / "2.txt"], [out / "1.txt"])
    assert sorted(path.name for path in out.iterdir()) == ["1.txt", "2.txt"]


def test_pairs_hold_the_read_passages_and_train_reads_them(worked, out):
    worked.export(out, "pairs")
    [pair] = formats.read_pairs(out)
    assert pair.ocr == "We saw tlie liouse witli its gar-\ndeu and pond.\n"
    assert pair.truth == "We saw the house with its gar-\nden and pond.\n"
    pairs, lessons = ground_truth(worked.sources, worked.ledger)
    assert (pairs, [lesson.text for lesson in lessons]) == ([pair], ["lie"])


def test_an_illegible_line_is_no_ground_truth(project, item_for, out):
    project.mark_illegible(item_for(project, "Quillon", 1))
    project.mark_read(project.pages()[1])
    project.export(out, "pairs")
    assert (out / "2.gt.txt").read_text() == "They lie down in the arid field\n"


def test_pairs_need_something_read(project, out):
    with pytest.raises(ProoferError, match="marked as read"):
        project.export(out, "pairs")


def test_json_lines_hold_nothing_merely_automatic(worked, out):
    worked.export(out, "jsonl")
    rows = [json.loads(line) for line in (out / "truth.jsonl").read_text("utf-8").splitlines()]
    assert [row["ocr"] for row in rows if row["document"] == "2.txt"] == ["lie"]
    house = next(row for row in rows if row["ocr"] == "liouse")
    assert (house["before"], house["truth"], house["line"]) == ("We saw tlie ", "house", 1)
    assert [each["text"] for each in house["candidates"]] == ["house", "louse"]
    assert rows[0]["truth"] == "We saw the house with its gar-\nden and pond."


def test_the_change_report_is_safe_in_a_spreadsheet(worked, out):
    worked.export(out, "changes")
    with (out / "changes.csv").open(encoding="utf-8-sig", newline="") as file:
        truths = [row["truth"] for row in csv.DictReader(file)]
    assert truths == ["the", "house", "with", "gar- den", "'=he\\x1b[2J"]


def test_rules_come_from_consistent_decisions_on_non_words(worked, item_for, out):
    from proofer.rules import read_rules

    worked.decide(item_for(worked, "depa rtment"), "department")
    worked.decide(item_for(worked, "liouse", 1), "louse")
    worked.export(out, "rules")
    assert read_rules(out / "rules.tsv") == {" witli ": " with ", "depa rtment": "department"}


def test_rules_join_a_project_with_their_reason_and_can_be_reverted(project_of, item_for):
    project = project_of("ſo tlie ſea, ſo")
    project.add_rules("mine", {"ſ": "s", "tlie": "tile"})
    assert project.text(0) == "so tile sea, so"
    assert concordance.automatic(project)[0].reason == "rule ſ → s"
    project.decide(item_for(project, "ſea"), "ſea")
    assert project.text(0) == "so tile ſea, so"
    project.detach("rules", "mine")
    assert project.text(0) == "ſo the ſea, ſo"


@pytest.mark.parametrize("kind", ["text", "jsonl", "pairs", "changes", "rules", "prose"])
def test_an_edited_export_is_replaced_only_by_force(worked, out, kind):
    first, *others = worked.export(out, kind).files
    written = first.read_bytes()
    assert worked.export(out, kind).files == [first, *others]
    first.write_text("polished by hand")
    try:
        [(_, error)] = worked.export(out, kind).failures
    except ProoferError as raised:
        error = raised
    assert first.name in str(error) and "--force" in str(error)
    assert first.read_text() == "polished by hand"
    worked.export(out, kind, force=True)
    assert first.read_bytes() == written


def test_page_furniture_is_not_asked_about_and_can_be_taken_back(engine, tmp_path, out):
    (folder := tmp_path / "tale").mkdir()
    bodies = "We saw tlie sea", "and then a hill", "far from our", "town, where", "it all", "ended."
    for number, body in enumerate(bodies, 11):
        lines = "".join(f"{word} {body} goes on for a good long line of text\n" for word in "ABC")
        (folder / f"{number}.txt").write_text(f"{number} The History of Bome\n\n{lines}")
    with open_project(folder, language="en") as project:
        heads = concordance.furniture(project)
        assert len(heads) == 6 and project.next() is None
        [prose] = project.export(out, "prose").files
        assert prose.name == "tale.txt"
        assert "Bome" not in prose.read_text() and "saw the sea" in prose.read_text()
        project.mark_furniture({heads[2].span: ""})
        assert project.next().span.document == 2
        assert [bool(hit.reason) for hit in concordance.furniture(project)].count(False) == 1
        project.export(out, "prose")
        assert prose.read_text().count("Bome") == 1
        project.undo()
        assert project.next() is None
