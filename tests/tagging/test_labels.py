import re

import pytest
from click.testing import CliRunner
from lxml import etree
from PIL import Image

from proofer.cli import main
from proofer.errors import ProoferError
from proofer.project import State, open_project
from proofer.screens.app import ProoferApp
from proofer.screens.labelling import LabellingScreen
from proofer.screens.widgets.pictures import Picture
from proofer.tagging.ground_truth import export_ground_truth
from proofer.tagging.labeller import Labeller
from proofer.tagging.labels import Labels

TEXT = "ant sb. an insect\nthat works\n\nbee sb. an insect\n\ncat sb. a beast\n"
R, B, I = "regular", "bold", "italic"  # noqa: E741


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "book.txt").write_text(TEXT)
    return path


@pytest.fixture
def project(book):
    with open_project([book], language="en", background=True) as project:
        yield project


def labelled(project):
    labels = Labels(project)
    return [(labels.tokens[word].text, font) for word, font in labels.labelled.items()]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_labels_survive_corrections_of_the_text(project):
    Labels(project).give({0: B, 1: I, 2: R, 3: I})
    project.edit(0, 0, 3, "aunt")
    project.edit(0, 11, 17, "in sect")
    assert labelled(project) == [("aunt", B), ("sb.", I), ("an", R), ("in", I), ("sect", I)]
    project.edit(0, 8, 17, "aninsect")
    assert labelled(project)[2:] == [("aninsect", I)]


def test_words_that_a_correction_made_take_labels_of_their_own(project):
    project.edit(0, 11, 17, "in sect")
    project.edit(0, len(TEXT), len(TEXT), "dog barks")
    labels = Labels(project)
    last = len(labels.tokens) - 1
    labels.give({3: B, 4: I, last - 1: B, last: R})
    assert labelled(project) == [("in", B), ("sect", I), ("dog", B), ("barks", R)]


def test_proposals_improve_with_labels_and_undo_unlearns(project):
    labels = Labels(project)
    before = labels.propose(labels.lines[3], {})
    labels.give(dict(enumerate([B, I, R, R, R, R, B, I, R, R])))
    assert [each.font for each in labels.propose(labels.lines[3], {}).values()] == [B, I, R, R]
    project.undo()
    labels.reload()
    assert labels.propose(labels.lines[3], {}) == before


def test_proposals_that_were_passed_do_not_change(project):
    labeller = Labeller(Labels(project))
    labeller.step(+2)
    labeller.give(I)
    labeller.give(I)
    labeller.accept(labeller.line)
    assert [font for _, font in labelled(project)] == [R, R, I, I]


def test_labelling_resumes_at_the_first_word_without_a_label(project):
    Labels(project).give(dict.fromkeys(range(5), R))
    labeller = Labeller(Labels(project))
    assert (labeller.row, labeller.cursor) == (1, 5)


async def test_a_sitting_at_the_screen(project):
    screen = LabellingScreen(project)
    async with ProoferApp(screen).run_test(size=(80, 24)) as pilot:
        await pilot.press("2", "3", "!", "f1")
        assert [font for _, font in labelled(project)] == [B, I, R, R, R, R]
        await pilot.press("г")  # u on a Russian keyboard
        assert (len(labelled(project)), screen.labeller.cursor) == (4, 4)
        await pilot.press("U", "down", "9")
        assert len(labelled(project)) == 6
        shown = [line.plain.split() for line in screen.draw_words(76)]
        assert shown[2] == ["bee", "sb.", "an", "insect"]
        await pilot.press("enter")
    assert [font for _, font in labelled(project)[6:]] == [font.rstrip("?") for font in shown[3]]


async def test_enter_accepts_only_the_words_in_view(tmp_path):
    (path := tmp_path / "long.txt").write_text(" ".join(f"w{n}" for n in range(200)))
    with open_project([path], language="en", background=True) as project:
        screen = LabellingScreen(project)
        async with ProoferApp(screen).run_test(size=(80, 24)) as pilot:
            shown = re.findall(r"w\d+", " ".join(line.plain for line in screen.draw_words(76)))
            await pilot.press("enter")
        assert [word for word, _ in labelled(project)] == shown
        assert screen.labeller.cursor == len(shown) < 200


def test_classes_keep_their_keys_from_one_sitting_to_the_next(project):
    Labels(project, ["f", "N", "a"]).give({0: "N"})
    assert Labels(project).classes == ["f", "N", "a"]


async def test_markup_and_escapes_in_a_word_stay_text(tmp_path):
    (path := tmp_path / "odd.txt").write_text("[bold]x[/] \x1b[2J and more words here\n")
    with open_project([path], language="en", background=True) as project:
        screen = LabellingScreen(project)
        async with ProoferApp(screen).run_test():
            assert screen.draw_words(76)[2].plain.split()[:2] == ["[bold]x[/]", "␛[2J"]


@pytest.fixture
def voted(tmp_path, prediction):
    """A store of two lines with scans. The vote on `sb.` is close."""
    close = [*"bbb ", *[{"i": 0.5, "r": 0.4}] * 3]
    for name, text, typography in [("1", "ant sb.", close), ("2", "an insect", "rr rrrrrr")]:
        prediction(tmp_path / f"text/{name}.json", text)
        prediction(tmp_path / f"type/{name}.json", typography)
        Image.new("L", (100, 20), 255).save(tmp_path / f"text/{name}.png")
    for _ in range(2):
        result = run("label", tmp_path / "text", "--lang=en", "--typography", tmp_path / "type")
        assert result.exit_code == 0, result.output
    with open_project([tmp_path / "text"], background=True) as project:
        yield project


def test_a_close_vote_is_flagged_for_review_until_it_is_labelled(voted):
    assert len(voted.events("votes")) == 1
    assert [(mark.text, mark.state) for mark in voted.marks(0)] == [("sb.", State.FLAGGED)]
    labeller = Labeller(Labels(voted))
    assert [labeller.font(word) for word in labeller.line] == [B, I]
    assert labeller.go_to_close_vote()
    labeller.give(R)
    assert not voted.marks(0)
    assert not labeller.go_to_close_vote()


def test_whole_lines_are_exported_as_a_letter_for_each_character(voted, tmp_path):
    voted.edit(0, 0, 3, "e\u0301mu")
    labels = Labels(voted)
    labels.give({0: B, 1: I, 2: R})
    export_ground_truth(labels, tmp_path / "truth")
    (truth,), (image,) = (list((tmp_path / "truth").rglob(name)) for name in ("*.gt.txt", "*.png"))
    assert truth.read_text().strip() == "bbb iii"
    assert image.stem == truth.name.removesuffix(".gt.txt")


def test_lines_without_scans_are_exported_too(project, tmp_path):
    labels = Labels(project)
    labels.give({4: R, 5: I})
    export_ground_truth(labels, tmp_path / "truth")
    assert [path.read_text().strip() for path in (tmp_path / "truth").rglob("*.*")] == [
        "rrrr iiiii"
    ]


def test_the_ground_truth_of_the_text_is_never_overwritten(project, tmp_path):
    labels = Labels(project)
    labels.give({4: R, 5: I})
    (tmp_path / "truth").mkdir()
    (precious := tmp_path / "truth/book.gt.txt").write_text("that works")
    with pytest.raises(ProoferError, match="holds other ground truth"):
        export_ground_truth(labels, tmp_path / "truth")
    assert precious.read_text() == "that works"


def test_a_store_is_tagged_with_its_corrections_labels_and_the_taggers_help(project, tmp_path):
    Labels(project).give(dict(enumerate([B, I, R, R, R, R, B, I, R, R])))
    project.edit(0, 0, 3, "emmet")
    (profile := tmp_path / "p.toml").write_text('language = "en"\n[roles]\nlemma = "bold"')
    result = run("tag", project.store, "--profile", profile, "--out", tmp_path / "out.xml")
    assert "The tagger gave 4 unlabelled words" in result.output
    lemmas = etree.parse(tmp_path / "out.xml").iter("{*}orth")
    assert [orth.text for orth in lemmas] == ["emmet", "bee", "cat"]
    again = "tag", project.store, "--profile", profile, "--out", tmp_path / "out.xml"
    assert run(*again).exit_code == 0
    (tmp_path / "out.xml").write_text("<TEI>edited by hand</TEI>")
    assert "has changed since" in run(*again).output
    assert run(*again, "--force").exit_code == 0


def test_tagging_refuses_to_lose_anything(book, tmp_path):
    assert "would overwrite" in run("tag", book, "--profile=sanders", "--out", book).output
    out = tmp_path / "out.xml"
    assert "No word has a class" in run("tag", book, "--profile=sanders", "--out", out).output
    book.write_text('<TEI><text><p><hi rend="bold">ant</hi> an insect</p></text></TEI>')
    result = run("tag", book, "--profile=sanders", "--out", out)
    assert "roles.lemma: no word is in N. Name one of the text's: regular, bold" in result.output
    assert result.exit_code == 1
    assert not out.exists()


def test_line_images_in_another_folder_are_shown_as_graphics(tmp_path, monkeypatch):
    (line := tmp_path / "0001.txt").write_text("ant sb. an insect\n")
    (scans := tmp_path / "scans").mkdir()
    Image.new("L", (200, 20), "white").save(scans / "0001.png")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("proofer.scans.terminal.detect", lambda: "detected")
    monkeypatch.setattr(Picture, "graphics", None)
    monkeypatch.setattr(ProoferApp, "run", lambda app: None)
    main(["label", str(line), "--lang=en", f"--images={scans}"], standalone_mode=False)
    assert Picture.graphics == "detected"
