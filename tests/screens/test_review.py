import pytest

from proofer.errors import ProoferError
from proofer.project import Span, State, statistics
from proofer.screens.review.screen import ReviewScreen
from tests.screens.conftest import FINDINGS


def decisions(project):
    return statistics.summary(project).decisions


async def test_opens_ready_for_enter_and_says_what_followed(at, project):
    async with at(project) as person:
        assert person.session.item.text == "witli"
        assert "3 places" in person.screen and "60%" in person.screen
        await person.press("enter")
        assert person.text.count("with ") == 3
        assert "learned li → h: 2 more corrected" in person.screen
        assert "1 decided" in person.screen
        assert person.session.item.text != "witli"


async def test_pick_keep_and_enter_without_a_candidate(at, project):
    async with at(project) as person:
        await person.press("o", "9", "space")
        assert decisions(project) == 1 and "witli its" in person.text
        assert person.session.item.text == "Quillon"
        await person.press("enter", "n", "2")
        assert "rill witli" in person.text and "Quillon" in person.text
        assert decisions(project) == 3


async def test_keys_typed_ahead_reach_the_field_and_then_the_next_word(at, project):
    async with at(project) as person:
        await person.press("o", "p", "e", "ctrl+u", *"unique pen", "enter", "enter", "?", "q", "n")
        assert person.text.startswith("We saw the unique pen with its")
        assert decisions(project) == 2
        assert person.session.item.text == "depa rtment"


async def test_extra_keys_after_the_last_flag_change_nothing(at, project):
    async with at(project) as person:
        await person.press(*["enter"] * 4)
        assert "No flags are left" in person.screen
        text = person.text
        await person.press("enter", "space", "2", "i", "escape", "escape")
        assert (person.text, decisions(project)) == (text, 4)
        assert person.app.is_running and not person.app.leaving


async def test_undo_returns_to_the_question_and_redo_answers_it_again(at, project):
    async with at(project) as person:
        fresh, first = person.text, person.session.item.span
        await person.press("enter", "u")
        assert (person.text, person.session.item.span) == (fresh, first)
        await person.press("u")
        assert "nothing to undo" in person.screen
        await person.press("U")
        assert "with its" in person.text


async def test_the_field_opens_on_the_doubtful_letter_and_escape_leaves_it(at, project):
    async with at(project) as person:
        await person.press("e", "x", "escape")
        assert decisions(project) == 0
        await person.press("e", "delete", "delete", "h", "enter")
        assert "with its" in person.text


async def test_an_edit_can_start_from_a_candidate(at, project):
    async with at(project) as person:
        await person.press("e", "down", "down", "s", "enter")
        assert "wits its" in person.text


async def test_retyping_a_speck_keeps_the_space_beside_it(at, project):
    async with at(project) as person:
        person.session.go_to(Span(0, 3, 7))
        await person.press("e", "ctrl+u", *"see", "enter")
        assert person.text.startswith("We see the")


async def test_completion_and_special_characters(at, project_of):
    async with at(project_of({"1.txt": "The rnill stood by the café.\n"})) as person:
        await person.press("e")
        person.review.aids._loader.join()
        await person.press("ctrl+u", *"mil", "tab", "tab", "ctrl+o", *"e with acute", "enter")
        assert person.review.field.box.value == "milleté"
        await person.press("backspace", "f2", "enter")
        first = person.review.aids.special_characters()[0]
        assert person.text.startswith(f"The millet{first} stood")


async def test_any_word_can_be_edited_joined_or_split(at, project):
    async with at(project) as person:
        await person.press("home", "right", "e", "backspace", "y", "enter")
        assert person.text.startswith("We say the")
        await person.go_to("inthe")
        await person.press("s", "enter", "down", "home", "g", "2", "enter", "down", "right")
        await person.press("right", "j")
        assert "down in the arid field\nwitli a basket, far" in person.text


async def test_a_whole_line_can_be_retyped(at, project):
    async with at(project) as person:
        await person.go_to("Quillon")
        await person.press("l", *"Mr. ", "home", "ctrl+right", "ctrl+w", *"Here ", "enter")
        assert "\nHere we met Mr. Quillon of the\n" in person.text


async def test_deferred_noted_and_illegible_words_are_listed(at, project):
    async with at(project) as person:
        await person.press("t", *"ask [b]Ann", "enter", "z", "i")
        assert person.session.item.text != "witli"
        await person.press("D")
        assert "✗rnill" in person.screen
        await person.press("down")
        assert "deferred: ask [b]Ann" in person.screen


async def test_everywhere_and_the_dictionary_take_one_key_each(at, project):
    async with at(project) as person:
        await person.press("a")
        states = [
            mark.state for page in (0, 1) for mark in project.marks(page) if mark.text == "with"
        ]
        assert states == [State.CORRECTED] * 3
        await person.press("u", "k")
        assert "Kept witli in 3 places" in person.screen
        await person.go_to("Quillon")
        await person.press("d")
        assert project.words == ["Quillon"]


async def test_marking_as_read_moves_to_the_next_line_or_page(at, project):
    async with at(project) as person:
        await person.press("home", "m", "m")
        assert person.session.item.text == "There"
        await person.press("M", "escape")
        assert not project.is_read(project.pages()[0])
        await person.press("M", "enter")
        assert "keeping 3 doubtful words" in person.screen
        assert person.session.item.text == "They"
        assert project.is_read(project.pages()[0]) and not project.is_read(project.pages()[1])


async def test_in_an_endless_line_the_row_is_the_line(at, project_of):
    project = project_of({"1.txt": "and so on " * 500})
    async with at(project) as person:
        await person.press("home", "down", "l", "end", "!", "enter", "m")
        assert 80 < person.text.index("!") < 100
        assert 5 < statistics.summary(project).read_words < 20


async def test_search_goes_round_and_a_miss_leaves_the_cursor(at, project):
    async with at(project) as person:
        await person.go_to("witli")
        assert "Match 2 of 3" in person.screen
        await person.press("f", "f")
        assert "Match 1 of 3" in person.screen
        place = person.session.place
        await person.press("/", *"zebra", "enter", "g", "7", "enter")
        assert person.session.place == place and "There is no page 7" in person.screen


async def test_export_key_writes_the_corrected_files(at, project, tmp_path):
    async with at(project) as person:
        await person.press("enter", "x")
        assert "Wrote 2 files" in person.screen
    assert (tmp_path / "book.corrected/2.txt").read_text() == project.text(1)
    assert "with a" in project.text(1)


async def test_resumes_where_the_cursor_was(at, project):
    async with at(project) as person:
        await person.press("enter")
        await person.go_to("road")
    async with at(project) as person:
        assert person.session.item.text == "road"


async def test_a_decision_that_cannot_be_saved_stays_on_screen(at, project, monkeypatch):
    def full(*arguments):
        raise ProoferError("The disk is [full]. Free some space.")

    async with at(project) as person:
        monkeypatch.setattr(project.log, "append", full)
        await person.press("enter")
        assert person.session.item.text == "witli"
        assert "The disk is [full]" in person.screen


async def test_retraining_and_a_failing_worker_leave_the_question_alone(at, project, monkeypatch):
    def failing():
        monkeypatch.setattr(project, "poll", lambda: True)
        raise ProoferError("Learning failed.")

    async with at(project) as person:
        asked = person.session.item
        project.tune(0.1)
        monkeypatch.setattr(project, "poll", failing)
        person.review.poll()
        person.review.poll()
        await person.press()
        assert person.session.item is asked and "Learning failed." in person.screen
        await person.press("2")
        assert "wit its" in person.text


async def test_answers_typed_before_the_first_question_wait_for_it(at, project, monkeypatch):
    monkeypatch.setattr(type(project), "ready", False)
    async with at(ReviewScreen(project)) as person:
        await person.press("space", "escape", "e", "end", "s", "enter", "enter")
        assert decisions(project) == 0
        monkeypatch.setattr(type(project), "ready", True)
        person.review.poll()
        await person.press()
        assert "mill witlis its" in person.text and decisions(project) == 2


async def test_decisions_that_no_longer_fit_are_announced_and_listed(at, project_of):
    first = project_of({"1.txt": "Down by the old rnill stream we sat all day long.\n"})
    first.decide(first.next(), "mill")
    first.close()
    async with at(project_of({"1.txt": "Down by the old we sat all day long.\n"})) as person:
        assert "no longer fit" in person.screen
        await person.press("ctrl+p", *"fit", "enter")
        assert "rnill → mill" in person.screen


async def test_progress_waits_for_the_engine(at, project, monkeypatch):
    monkeypatch.setattr(type(project), "ready", False)
    async with at(project) as person:
        await person.press("P")
        assert "no figures until" in person.screen


async def test_new_findings_wait_while_a_list_is_open(at, project, monkeypatch):
    polls = []
    async with at(project) as person:
        await person.press("C", "enter")
        monkeypatch.setattr(project, "poll", lambda: polls.append(True))
        person.review.poll()
        assert not polls
        await person.press("q")
        person.review.poll()
        assert polls


async def test_a_folder_may_begin_with_a_tilde(at, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with at(project) as person:
        await person.press("X", "enter", "ctrl+u", *"~old draft", "enter")
    assert (tmp_path / "~old draft/1.txt").exists()


async def test_a_line_edit_moves_on_only_if_it_answers_the_question(at, project):
    async with at(project) as person:
        await person.press("l", "home", *"Then ", "enter")
        assert person.session.item.text == "witli" and not person.session.wandered
        await person.press("l", "delete", "delete", "h", "enter")
        assert "Then We saw the rnill with its" in person.text
        assert person.session.item == project.next()


async def test_the_heading_warns_when_enter_is_not_the_likeliest_key(at, project_of, monkeypatch):
    monkeypatch.setitem(FINDINGS, "Idcrid", (0.99, False, {"Idris": 0.02}))
    async with at(project_of({"1.txt": "Idcrid\n"})) as person:
        assert "No likely candidate" in person.screen


async def test_deleting_a_stray_word_leaves_no_stray_space(at, project_of):
    async with at(project_of({"1.txt": "g It was e found q\n(x) here z\nw\n"})) as person:
        await person.press("home", "delete", "right", "right", "e", "ctrl+u", "enter")
        await person.press("right", "delete", "right", "delete", "end", "delete")
        assert person.text == "It was found\n() here z\n\n"


async def test_enter_passes_over_a_decided_word_when_reading_by_hand(at, project):
    async with at(project) as person:
        await person.press("home", "enter", "left", "enter")
        assert person.session.item.text == "saw" and decisions(project) == 1


async def test_an_accent_stays_with_its_letter(at, project_of):
    async with at(project_of({"1.txt": "cafe\u0301s\n"})) as person:
        await person.press("home", "e", "left", "left", "x", "right", "backspace", "enter")
        assert person.text == "cafxs\n"


async def test_the_precision_is_said_in_words_and_can_be_set(at, project):
    async with at(project, (100, 24)) as person:
        await person.press("%", "ctrl+u", *"ninety", "enter")
        assert "not a number" in person.screen
        await person.press("%", "ctrl+u", *"99,5%", "enter")
        assert project.precision == 0.995
        assert "automatic, 99.5% should be exactly right" in person.screen


async def test_export_asks_before_it_replaces_a_file_edited_by_hand(at, project, tmp_path):
    edited = tmp_path / "book.corrected/1.txt"
    async with at(project) as person:
        await person.press("x")
        edited.write_text("mine")
        await person.press("enter", "x")
        assert "1 file changed by hand" in person.screen and "1.txt" in person.screen
        await person.press("enter")
        assert edited.read_text() == "mine"
        await person.press("x", "end", "enter")
        assert edited.read_text() == project.text(0)


async def test_what_was_left_out_is_said_once_and_can_be_listed(at, project):
    project.notices.append("Left out notes.docx.")
    async with at(project) as person:
        person.review.poll()
        person.review.poll()
        await person.press()
        assert person.screen.count("notes.docx") == 1
        person.app.clear_notifications()
        await person.press("ctrl+p", *"left out", "enter")
        assert "notes.docx" in person.screen


async def test_faint_doubts_show_when_reading_through(at, project_of, monkeypatch):
    monkeypatch.setitem(FINDINGS, "arid", (0.04, True, {"and": 0.04}))

    def underlined():
        book = person.review.book
        rows = book.render_lines(book.size.region)
        return [part.text for row in rows for part in row if part.style.underline]

    async with at(project_of({"1.txt": "All is well.\nCats arid dogs.\n"})) as person:
        assert underlined() == []
        await person.press("L")
        assert underlined() == ["arid"] and "the line is right" in person.screen
        await person.press("enter", "1", "enter")
        assert "Cats and dogs" in person.text and "end of the book" in person.screen


@pytest.mark.parametrize("size", [(3, 24), (1, 1)])
async def test_a_tiny_window_breaks_nothing(at, project, size):
    async with at(project, size) as person:
        await person.press("enter")
        for keys in "e", "c", "A", "?", "ctrl+p", "P", "P enter", "T", "T end enter", "L":
            await person.press(*keys.split(), "pagedown")
            await person.press(*["escape"] * 3)
        await person.press("n", "enter")
        assert decisions(project) == 2


async def test_a_name_that_is_not_utf8_is_shown(at, project_of):
    async with at(project_of({"caf\udce9.txt": "A rnill.\n", "2.txt": "More.\n"})) as person:
        for keys in "", "c", "q X enter", "escape x":
            await person.press(*keys.split())
            assert person.screen.encode()
        assert "Wrote 2 files" in person.screen


async def test_two_keys_reach_any_word_of_the_line(at, project):
    async with at(project) as person:
        for keys, word in (";s", "saw"), (";i", "its"), (";W", "We"), (";q", "We"):
            await person.press(*keys)
            assert person.session.item.text == word
        assert "no other q" in person.screen and not person.app.leaving


async def test_a_pick_typed_ahead_takes_a_candidate_of_the_wider_span(at, project_of, engine):
    engine.knows = lambda words: [word == "basket" for word in words]
    async with at(project_of()) as person:
        await person.go_to("bas")
        await person.press("]", "1")
        await person.app.workers.wait_for_complete()
        await person.press()
        await person.press()
        assert "a basket, far" in person.text


async def test_a_narrow_status_line_keeps_its_counts(at, project):
    async with at(project, (50, 24)) as person:
        assert "0 decided · 4 to go" in person.screen and "automatic" in person.screen
