import pytest

from proofer import ProoferError
from proofer.project import Span, State, concordance, statistics
from proofer.project.events import Entry, Role
from proofer.project.queue.order import CHECK_EVERY
from tests.project.conftest import open_project


def answer_all(project):
    asked = []
    while item := project.next():
        asked.append(item.text)
        project.decide(item, item.text)
    return asked


def test_confident_edits_are_applied_and_doubtful_words_flagged(project):
    states = {mark.text: mark.state for mark in project.marks(0)}
    assert states["the"] is State.AUTOMATIC
    assert states["liouse"] is State.FLAGGED
    assert project.text(0).startswith("We saw the liouse witli its gar-\nden")
    assert project.edits(0, automatic=False) == []


def test_the_commonest_doubt_comes_first_and_stays_until_answered(project):
    item = project.next()
    assert (item.text, item.occurrences, item.candidates[0].text) == ("witli", 3, "with")
    assert project.next() == item


def test_a_non_word_is_asked_once_and_a_real_word_at_each_place(project):
    asked = answer_all(project)
    assert [asked.count(text) for text in ("witli", "liouse", "Quillon", "lie")] == [1, 1, 1, 2]
    assert "arid" not in asked


def test_an_answer_carries_as_an_automatic_edit_and_teaches(project, item_for):
    outcome = project.decide(project.next(), "with")
    other = item_for(project, "witli", 1)
    assert (other.current, other.state) == ("with", State.AUTOMATIC)
    assert other.reason == "as you answered elsewhere"
    assert item_for(project, "mucli").current == "much"
    assert str(outcome) == "learned li → h: 3 more corrected"
    assert len(project.lessons()) == 1


def test_a_typed_answer_carries_though_the_engine_never_proposed_it(project, item_for):
    project.decide(item_for(project, "Quillon"), "Guillon")
    assert "Guillon, far" in project.text(1)


def test_an_edit_made_before_the_first_analysis_carries_too(project):
    start = project.documents[0].text.index("Quillon")
    project.edit(0, start, start + 7, "Guillon")
    assert "Guillon, far" in project.text(1)


def test_a_misprint_typed_over_a_sure_edit_does_not_spread(project, item_for):
    project.decide(item_for(project, "tlie"), "teh")
    assert item_for(project, "tlie", 1).current == "the"


def test_answers_that_disagree_do_not_carry(project, item_for):
    project.decide(item_for(project, "witli"), "wittily")
    project.decide(item_for(project, "witli", 1), "witty")
    assert item_for(project, "witli", after=30).current == "witli"


def test_reverting_an_automatic_edit_is_final_until_undone(project, item_for):
    outcome = project.decide(item_for(project, "tlie"), "tlie")
    assert outcome.withdrawn == 1
    project.tune(0.0)
    assert "tlie" in project.text(0) and "tlie" in project.text(1)
    project.undo(), project.undo()
    assert "tlie" not in project.text(0) + project.text(1)


def test_a_running_head_is_asked_about_once(project_of):
    pages = (
        f"{number} The History of Bome\nPage {'x' * number} goes on.\n" for number in (8, 9, 10)
    )
    project = project_of("".join(pages) + "Bome was another matter.\n")
    head = project.next()
    assert head.occurrences == 3
    project.decide(head, "Rome")
    assert project.text(0).count("History of Rome") == 3
    assert project.item_at(0, project.documents[0].text.rindex("Bome")).occurrences == 1
    assert answer_all(project) == ["Bome"]


def test_an_edit_settles_the_items_that_it_touches(project, item_for):
    item = item_for(project, "depa rtment")
    project.edit(item.document, item.start + 5, item.end, "rtments")
    assert "depa rtment" not in answer_all(project)


def test_an_edit_that_cuts_an_earlier_one_becomes_one_edit_over_both(project_of):
    project = project_of("one twe thrae four")
    project.edit(0, 4, 13, "two three")
    project.edit(0, 8, 18, "THREE FOUR")
    assert project.edits(0) == [(4, 18, "two THREE FOUR")]
    project.undo()
    assert project.text(0) == "one two three four"


def test_insertions_and_deletions(project_of):
    project = project_of("so ~ be it")
    project.edit(0, 2, 4, "")
    project.edit(0, 10, 10, "!")
    project.edit(0, 8, 10, "IT")
    assert project.text(0) == "so be IT!"
    project.retype(Span(0, 0, 10), "so be it?")
    assert project.text(0) == "so be it?"


def test_retyping_a_line_edits_only_the_words_that_differ(project):
    line = project.line(0, 0)
    assert project.text(*line) == "We saw the liouse witli its gar-\nden"
    project.retype(line, "We saw the house witli his gar-\nden")
    assert [(lesson.text, lesson.answer) for lesson in project.lessons()] == [
        ("liouse", "house"),
        ("its", "his"),
    ]
    assert statistics.summary(project).decisions == 1


def test_a_lesson_holds_what_was_predicted_before_the_answer(project):
    item = project.next()
    project.decide(item, "wit")
    [lesson] = project.lessons()
    assert lesson.shown == item.finding
    assert lesson.shown.candidates[0].text == "with"


def test_a_deferred_question_comes_last(project):
    first = project.next()
    project.defer(first)
    assert project.item(first.span).state is State.DEFERRED
    assert answer_all(project).index(first.text) == 6
    assert statistics.summary(project).deferred == 0


def test_a_flag_from_outside_joins_the_queue(project, item_for):
    project.record("votes", [Entry(*item_for(project, "pond").span, "close vote", Role.FLAGGED)])
    assert item_for(project, "pond").reason == "close vote"
    assert answer_all(project)[-1] == "pond"


def test_notes_and_illegible_words(project, item_for):
    item = item_for(project, "Quillon")
    project.note(item.span, "a blot")
    project.mark_illegible(item)
    assert (project.item(item.span).state, project.item(item.span).note) == ("illegible", "a blot")
    assert project.lessons() == []
    assert item_for(project, "Quillon", 1).state is State.FLAGGED


def test_reading_freezes_what_was_visible(project):
    line = project.line(0, 0)
    visible = project.text(*line)
    project.mark_read(line)
    for threshold in (0.0, 1.0):
        project.tune(threshold)
        assert project.text(*line) == visible
    assert project.is_read(line) and not project.is_read(project.line(1, 0))


@pytest.mark.parametrize("order", ["useful", "reading"])
def test_stepping_visits_each_question_and_goes_back(project, order):
    items = [project.step(None, 1, order)]
    while (item := project.step(items[-1], 1, order)) != items[0]:
        items.append(item)
    spans = [item.span for item in items]
    assert len(spans) == (7 if order == "useful" else 11)
    assert (spans == sorted(spans)) == (order == "reading")
    assert [project.step(item, -1, order) for item in items] == [items[-1], *items[:-1]]


def test_the_cursor_reaches_every_word_in_both_directions(project):
    spans = [project.item_at(0, 0).span]
    while span := project.word_after(spans[-1]):
        spans.append(span)
    words = "".join(project.sources.original(span) for span in spans)
    assert "".join(words.split()) == "".join("".join(d.text for d in project.documents).split())
    assert [project.word_before(span) for span in spans] == [None, *spans[:-1]]


def at_a_check(project_of):
    project = project_of("so tlie end, tlie\n" + "a " * CHECK_EVERY)
    for place in range(CHECK_EVERY // 2):
        project.edit(0, 18 + 2 * place, 19 + 2 * place, "o")
    check = project.next()
    assert (check.via, check.text, check.current) == ("check", "tlie", "the")
    return project, check


@pytest.mark.parametrize(
    "reject",
    [
        lambda project, item: project.decide(item, item.text),
        lambda project, item: project.decide(project.item(item.span), "tile"),
        lambda project, item: project.edit(0, item.start, item.end + 1, "tile "),
        lambda project, item: project.decide_everywhere(item, item.text),
        lambda project, item: project.add_to_dictionary(item),
        lambda project, item: project.retype(project.line(0, 0), "So tile and, tile"),
        lambda project, item: project.delete(item),
        lambda project, item: project.mark_illegible(item),
        lambda project, item: project.apply([], rejected=concordance.of_word(project, "tlie")),
    ],
)
def test_a_random_check_counts_once_however_it_is_rejected(project_of, reject):
    project, check = at_a_check(project_of)
    reject(project, check)
    right, checked, low, high = statistics.precision(project)
    assert (right, checked, low) == (0, 1, 0) and 0.7 < high < 0.9
    checks = [lesson for lesson in project.lessons() if lesson.random_check]
    assert [lesson.start for lesson in checks] in ([], [check.start])
    project.undo()
    assert statistics.precision(project) is None
    project.decide(project.item(check.span), "the")
    assert statistics.precision(project)[:2] == (1, 1)


@pytest.mark.parametrize("heading", ["QUILLON", "GUILLON", "Quillon,", "Mr Quillon", "quillon"])
def test_restyling_one_place_changes_no_other(project_of, heading):
    project = project_of("Quillon\n\nOf Quillon we know little. " + "a " * 20)
    project.retype(project.line(0, 0), heading)
    for place in range(project.decisions_until_retraining):
        project.edit(0, 36 + 2 * place, 37 + 2 * place, "a")
    assert project.text(0).startswith(f"{heading}\n\nOf Quillon we")


def test_a_precision_is_remembered_and_a_threshold_wins_over_it(engine, book):
    with open_project(book, language="en", precision=0.999) as project:
        assert project.text(0).startswith("We saw the liouse witli its gar-\ndeu")
        strict = statistics.summary(project)
        assert strict.expected_precision >= strict.wanted_precision == 0.999
    with open_project(book, precision=0.999) as project:
        assert statistics.summary(project) == strict and len(project.log.live) == 1
        project.tune(precision=0.7)
        assert statistics.summary(project).automatic > strict.automatic
        project.tune(1.0, precision=0.7)
        assert (project.precision, statistics.summary(project).automatic) == (None, 0)


def test_undo_names_what_it_undid(project, item_for):
    item = item_for(project, "tlie")
    project.decide(item, "tile")
    assert project.undo().changes == ((item.span, "the", "tile"),)


def test_a_flag_is_widened_and_narrowed_by_words(project, item_for):
    wide = project.resized(item_for(project, "liouse"), right=1)
    assert (wide.text, wide.candidates[0].text) == ("liouse witli", "house with")
    assert project.resized(wide, left=-1) == item_for(project, "witli")
    assert project.resized(wide, right=-5).text == "liouse"
    assert project.resized(item_for(project, "depa rtment"), left=-1).text == "rtment"
    assert project.resized(item_for(project, "They", 1), left=1).text == "They"
    project.decide(wide, wide.candidates[0].text)
    assert "the house with its" in project.text(0)


def test_slight_doubts_are_faint_until_they_are_decided(project, item_for):
    arid = item_for(project, "arid", 1)
    assert project.faint(project.pages()[1]) == [arid.span]
    project.decide(arid, "arid")
    assert project.faint(project.pages()[1]) == []


@pytest.mark.parametrize("place", [("9.txt", 0, 1), (0, 5, 4), (0, -1, 2), (0, 0, 10_000)])
def test_a_span_outside_the_project_is_refused(project, place):
    with pytest.raises(ProoferError):
        project.edit(*place, "x")
    assert project.undo() is None


def test_an_answer_that_cannot_be_stored_changes_nothing(project):
    with pytest.raises(ProoferError, match="Unicode"):
        project.decide(project.next(), "\ud800")
    assert project.undo() is None
