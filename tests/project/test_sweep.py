"""The closing sweep. Each case is a text with faults, and the same text with the cures applied."""

from itertools import pairwise

import pytest

from proofer.document import Edit, apply_edits
from proofer.project import sweep
from proofer.project.sweep import marks, numbers, pairs, words
from proofer.project.sweep.text import WORD, Text
from tests.project.conftest import open_project
from tests.project.test_lists import changes

PROSE = "The man came, and the dog ran; so it went. The day was long, and the man slept. " * 10


def cured(check, text, known=None, **more):
    known = set(WORD.findall(text)) if known is None else known
    suspects = check(Text(text, known=known, **more))
    return apply_edits(text, {Edit(*s[:2], s.cure) for s in suspects if s.cure is not None})


@pytest.mark.parametrize(
    ("check", "text", "expected"),
    [
        (marks.stray_marks, "He sat , and ate ; yes.", "He sat, and ate; yes."),
        (marks.stray_marks, "He sat,, and ate.. Then", "He sat, and ate. Then"),
        (marks.stray_marks, "He sat,and ate.Then th.e dog", "He sat, and ate. Then the dog"),
        (marks.stray_marks, "So it ,went and .the man", "So it, went and the man"),
        (marks.stray_marks, "It’s, he’s, I’m, we’re, it's", "It’s, he’s, I’m, we’re, it’s"),
        (marks.stray_marks, "A .45 gun and a .txt file", None),
        (marks.case_after_stops, "So the. day ran off", "So the day ran off"),
        (marks.case_after_stops, "So it. day ran off", "So it day ran off"),
        (pairs.unbalanced, "He must« go", "He must go"),
        (words.spelled_two_ways, "God's and God’s", None),
        (marks.stray_marks, "He ~ sat |\nthere", "He sat\nthere"),
        (marks.stray_marks, "“So,” and ‘‘so,’’ “so”", "“So,” and “so,” “so”"),
        (marks.stray_marks, "Wait ... or . . . i.e. 3,000 at www.example.org/a, &c., so", None),
        (marks.case_after_stops, "The man came. and went", "The man came, and went"),
        (marks.case_after_stops, "So the dog. ran off", "So the dog ran off"),
        (marks.case_after_stops, "So it went. the end", "So it went. The end"),
        (marks.case_after_stops, "So it was long, The end", "So it was long. The end"),
        (marks.case_after_stops, "So it was long The end", "So it was long. The end"),
        (marks.case_after_stops, "Dogs, etc. and Mr. de Witt saw, John said, viz. the end", None),
        (pairs.unbalanced, '"Yes (he said), it\'s so." „Ja“, »nein«, «да», “so” 1) a *)', None),
        (pairs.unbalanced, "“One\n\n“Two”\n\nthree]", "“One\n\n“Two”\n\nthree"),
        (pairs.unbalanced, "“It goes on\n\n12 THE HEAD\n\nto here.”", None),
        (pairs.unbalanced, "“It goes\n“on and\n“on.”", None),
        (pairs.unbalanced, "(so) and (so} it", "(so) and (so) it"),
        (pairs.unbalanced, "“Come,’ he said.", "“Come,” he said."),
        (pairs.unbalanced, "He said, ‘Come in.”", "He said, “Come in.”"),
        (numbers.out_of_sequence, "\n§ 7. A\n§ 3. B\n§ 9. C", "\n§ 7. A\n§ 8. B\n§ 9. C"),
        (numbers.out_of_sequence, "\n11. A\nl2. B\n13. C", "\n11. A\n12. B\n13. C"),
        (numbers.out_of_sequence, "\nPART II\nPART Il\nPART IV", "\nPART II\nPART III\nPART IV"),
        (numbers.out_of_sequence, "\n1. A\n2. B\n1. C\n2. D\n5. E\nIn 1812 it\nIn 1900 it", None),
        (words.mixed_scripts, "рoса and rоse", "роса and rose"),
    ],
)
def test_a_fault_gets_its_cure_and_right_text_none(check, text, expected):
    assert cured(check, PROSE + text) == PROSE + (expected or text)
    assert list(check(Text(PROSE + (expected or text), known=WORD.findall(PROSE)))) == []


def test_a_books_own_spacing_is_right():
    french = "Il vient ; elle part ; " * 6
    assert (
        cured(marks.stray_marks, french + "nous restons; voilà") == french + "nous restons ; voilà"
    )


def test_capitals_at_the_start_of_verses_are_right():
    verse = "The day is done,\nThe night is near,\nAnd we are here.\n" * 2
    assert cured(marks.case_after_stops, PROSE * 4 + "\n\n" + verse).endswith(verse)


def test_a_name_gives_way_to_its_commoner_spelling_but_not_to_another_ending():
    usual = "Thornbury met Mary and Hartwell. " * 3
    text = usual + "Thombury, Hartwells, Marv, Mark, Hartvell"
    expected = usual + "Thornbury, Hartwells, Marv, Mark, Hartwell"
    assert cured(words.names_two_ways, text, known={"Mary", "Mark"}) == expected


def test_a_page_number_is_found_at_either_edge():
    pages = ["10 THE HEAD\nText of 1812 here.\n", "CHAPTER 3 17\nText.\n", "Text.\n— 12 —\n"]
    ends = [len("".join(pages[:count])) for count in range(4)]
    spans = list(pairwise(ends))
    assert "CHAPTER 3 11\n" in cured(numbers.out_of_sequence, "".join(pages), pages=spans)


def test_a_page_number_that_was_read_as_a_word_is_found():
    text, pages = "18\nText.\nsie\nText.\n20\nText.\n", [(0, 9), (9, 19), (19, 28)]
    assert cured(numbers.out_of_sequence, text, pages=pages) == text.replace("sie", "19")


def test_the_sweep_lists_real_word_errors_too_unlikely_to_flag(project):
    assert changes(sweep.real_word_errors(project)) == [("lie", "he")] * 2 + [("arid", "and")]


def test_the_sweep_finds_the_rarer_spelling(project_of):
    project = project_of("To-day, today, today: colour, colour, color, to-\nday; later, latter")
    hits = sweep.spelled_two_ways(project)
    assert changes(hits) == [("To-day", "Today"), ("color", "colour")]
    project.apply(hits[:1], rejected=hits[1:])
    assert sweep.spelled_two_ways(project) == []


def test_a_rare_character_in_a_word_is_cured_from_the_book(project_of):
    assert changes(sweep.rare_characters(project_of("rose rose ro§e"))) == [("ro§e", "rose")]


def test_everything_is_cured_in_place_beside_other_edits_and_markup(engine, tmp_path):
    (folder := tmp_path / "book").mkdir()
    (folder / "1.md").write_text(f"# Title\n\n{PROSE}\n")
    (folder / "2.md").write_text("# Title\n\nSo tlie,, man `a ,, b (` ran , too.\n")
    with open_project(folder, language="en") as project:
        project.apply(sweep.everything(project))
        assert project.text(1) == "# Title\n\nSo the, man `a ,, b (` ran, too.\n"
