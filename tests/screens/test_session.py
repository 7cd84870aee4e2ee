"""Reviewing with no screen."""

import subprocess
import sys

import pytest

from proofer.project import Span, State
from proofer.screens.reports import History, change
from proofer.screens.review.answers import Answers, offered
from proofer.screens.review.session import ReviewSession
from tests.screens.conftest import FINDINGS


def begun(project, order="useful"):
    session = ReviewSession(project, order)
    assert session.begin()
    return session, Answers(session)


def test_it_needs_no_screen():
    script = "import sys, proofer.screens.review.answers; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("order", "asked"),
    [
        ("useful", ["witli", "rnill", "depa rtment", "Quillon"]),
        ("reading", ["rnill", "witli", "Quillon", "depa rtment"]),
    ],
)
def test_each_question_is_asked_once_in_order(project, order, asked):
    session, answers = begun(project, order)
    seen = []
    while session.item:
        seen.append(session.item.text)
        answers.action_accept()
    assert seen == asked


def test_an_early_answer_is_held_with_all_that_follows_it(project):
    session = ReviewSession(project)
    assert not session.hold("right", answers=False, picks=False)
    assert session.hold("e", answers=True, picks=False)
    assert session.hold("x", answers=False, picks=False)
    assert session.release() == []
    session.begin()
    assert session.hold("y", answers=False, picks=False)
    assert session.release() == ["e", "x", "y"]
    assert not session.hold("e", answers=True, picks=False)


def test_escape_forgets_the_held_keys(project):
    session = ReviewSession(project)
    session.hold("space", answers=True, picks=False)
    session.hold("escape", answers=False, picks=False)
    session.begin()
    assert session.release() == []


def test_enter_keeps_an_unflagged_word_but_a_number_still_picks(project_of, monkeypatch):
    monkeypatch.setitem(FINDINGS, "arid", (0.02, True, {"and": 0.02}))
    session, answers = begun(project := project_of())
    session.search("arid")
    assert (session.item.state, session.item.candidates[0].text) == (State.PLAIN, "and")
    assert answers.action_accept_everywhere() == "There is no correction to accept."
    assert answers.action_accept().done == "Kept arid"
    session.search("arid")
    answers.action_pick(0)
    assert "and field" in project.text(1)


def test_candidates_under_one_percent_have_no_key(project_of, monkeypatch):
    monkeypatch.setitem(FINDINGS, "rnill", (0.68, False, {"mill": 0.55, "grill": 0.004}))
    session, answers = begun(project_of({"1.txt": "A rnill.\n"}))
    assert [each.text for each in offered(session.item)] == ["mill"]
    assert answers.action_pick(1) == "This word has 1 candidate."


def test_undo_and_redo_name_the_step(project):
    session, answers = begun(project)
    answers.action_accept_everywhere()
    answers.action_keep()
    answers.action_defer()
    assert [History(project, answers.follow).action_undo().done for _ in range(3)] == [
        "Undone: deferring a word",
        "Undone: keeping rnill",
        "Undone: witli → with, and 2 more places",
    ]
    assert session.item.text == "witli"
    assert (
        History(project, answers.follow).action_redo().done
        == "Redone: witli → with, and 2 more places"
    )


def test_pointing_at_the_question_stays_in_the_queue(project):
    session, answers = begun(project)
    session.go_near(session.place._replace(start=session.place.start + 2))
    answers.action_accept()
    assert session.item == project.next()


def test_it_resumes_on_a_decided_word_if_the_cursor_was_there(project):
    session, answers = begun(project)
    decided = session.place
    answers.action_accept()
    assert begun(project)[0].item == project.next()
    session.go_to(decided)
    session.close()
    assert begun(project)[0].place == decided


def test_a_pick_waits_for_the_candidates_of_a_wider_span(project):
    session, _ = begun(project)
    session.resize(left=1)
    stale = session.item
    session.resize(right=1)
    assert session.item.text == "rnill witli its"
    assert not session.hold("e", answers=True, picks=False)
    assert session.hold("enter", answers=True, picks=True)
    session.found(stale)
    assert session.release() == []
    session.found(session.item)
    assert session.release() == ["enter"]
    session.resize(left=-1, right=-1)
    assert session.item.text == "witli"


def test_reading_through_takes_a_key_a_line_and_passes_no_flag(project_of, monkeypatch):
    monkeypatch.setitem(FINDINGS, "arid", (0.04, True, {"and": 0.04}))
    project = project_of(
        {"1.txt": "All is well.\nCats arid dogs.\nA rnill of Quillon.\nThe end.\n"}
    )
    session, answers = begun(project)
    session.by_line = True
    session.enter_line(session.first_unread())
    stops = []
    for _ in range(6):
        stops.append(session.item.text)
        answers.action_accept()
    assert stops == ["All", "arid", "rnill", "Quillon", "Quillon", "The"]
    assert project.text(0) == "All is well.\nCats arid dogs.\nA mill of Quillon.\nThe end.\n"
    assert session.first_unread() is None
    History(project, answers.follow).action_undo()
    assert session.item.text == "The" and not project.is_read(session.line)


@pytest.mark.parametrize(("width", "text"), [(1, "\n"), (1, ":\n"), (2, "\n“B"), (0, ".")])
def test_reading_through_passes_an_answer_on_the_end_of_a_line(project_of, width, text):
    project = project_of({"1.txt": "All is well\nBut not here\nThe end\n"})
    project.edit(0, 11, 11 + width, text)
    session, answers = begun(project)
    session.by_line = True
    session.enter_line(session.first_unread())
    reports = [answers.action_accept() for _ in range(3)]
    assert "end of the book" in reports[-1].done and session.first_unread() is None


def test_a_report_shows_the_spaces_that_it_is_about():
    assert (change(" ?", "?"), change(" ", " ")) == ("␣? → ?", "Kept ␣")


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_line_can_be_typed_in_below_any_other(project_of, end):
    session, answers = begun(project := project_of({"1.txt": f"one\nfour{end}"}))
    session.go_near(Span(0, 0, 0))
    answers.insert_line("two")
    answers.insert_line("three")
    session.search("four")
    answers.insert_line("five")
    assert project.text(0) == f"one\ntwo\nthree\nfour\nfive{end}"


def test_a_line_read_from_a_picture_goes_with_one_key(project_of):
    session, answers = begun(
        project := project_of({"1.txt": "Above.\nwt rnill oe\nBelow witli.\n"}), "reading"
    )
    answers.action_delete_line()
    assert project.text(0) == "Above.\n\nBelow witli.\n" and session.item.text == "witli"
