"""Other readers propose, the engine learns how far to trust each, and none writes by itself."""

import numpy as np

from proofer.document import Edit, apply_edits
from proofer.engine.findings import Lesson, Reading
from proofer.engine.learning.teaching import ConfusionIndex, Teacher
from tests.engine.passages import ENGLISH, ENGLISH_NOISE, misread

NOISY = misread(ENGLISH, ENGLISH_NOISE)


def scan(text, name="PP-OCR", **more):
    return Reading(name, "scan", text, bytes([250]) * len(text), **more)


def cures(analysis, text):
    """The best candidates, by the text that each gives."""
    return {
        apply_edits(text, [Edit(found.start, found.end, best.text)]): best
        for found in map(analysis.finding, range(len(analysis)))
        for best in found.candidates[:1]
    }


def test_a_reading_repairs_garbles_marks_and_dropped_words(analyse):
    faults = {"surprise": "xq zk wi3e", "autumn,": "autumn", " their corn": " corn"}
    text = misread(NOISY, faults)
    found = cures(analyse(text, readings=[[scan(ENGLISH)]]), text)
    for printed, read in faults.items():
        assert "PP-OCR" in found[text.replace(read, printed, 1)].reason


def test_a_sure_reader_does_not_replace_a_word_that_fits(correct):
    reading = ENGLISH.replace("mill", "null", 1).replace("corn", "com")
    assert correct(NOISY, readings=[[scan(reading)]]) == ENGLISH


def test_the_reason_names_every_reader(analyse):
    text = misread(NOISY, {"surprise": "xqzkwise"})
    analysis = analyse(text, readings=[[scan(ENGLISH), scan(ENGLISH, "Tesseract eng")]])
    assert "PP-OCR and Tesseract eng" in cures(analysis, text)[NOISY].reason


def test_a_reader_with_a_bad_habit_is_not_followed(correct):
    printed = ENGLISH + "They sold the same seed as before, and sat in the sun.\n"
    habit = printed.replace("s", "f").replace("f ", "s ")
    assert correct(printed, readings=[[scan(habit)]]) == printed


def test_the_style_of_a_readers_marks_is_no_error(analyse):
    text = ENGLISH + "“It is late ; go home,” he said—and went.\n"
    reading = ENGLISH + '"It is late; go home," he said--and went.\n'
    analysis = analyse(text, readings=[[scan(reading)]])
    assert not (analysis.doubt[analysis.start >= len(ENGLISH)] > analysis.flag_threshold).any()


def test_what_a_reader_left_unread_is_no_evidence(analyse):
    alone, partly = analyse(ENGLISH), analyse(ENGLISH, readings=[[scan(ENGLISH[:200] + "\n")]])
    later = partly.start > 300
    assert partly.doubt[later].sum() < alone.doubt.sum() + 0.5


def test_a_language_model_cannot_paraphrase(analyse):
    reply = misread(ENGLISH, {"surprise": "astonishment", " their corn": " all of their corn"})
    analysis = analyse(NOISY, readings=[[Reading("a model", "llm", reply)]]).tuned(threshold=0)
    corrected = apply_edits(NOISY, analysis.edits(0))
    assert "surprise" in corrected
    assert "all of their" not in corrected


def test_text_that_is_not_on_the_page_is_asked_about(analyse):
    invented = "And they lived happily ever after."
    text = f"{ENGLISH}{invented}\n"
    analysis = analyse(text, readings=[[scan(ENGLISH, unseen=((len(ENGLISH), len(text)),))]])
    assert cures(analysis, text)[ENGLISH + "\n"].reason == "not found on the page"
    assert analysis.tuned(threshold=0).guarded[-1]


def test_a_running_head_or_a_page_number_is_not_copied_from_a_reading(analyse):
    text = misread(NOISY, {"remember": "remem-\n\f26 THE MILL\nber"})
    reading = misread(
        ENGLISH, {"remember": "remem-\n\f26\n26 THE MILL\nber", "\nWhen": "\n27\nWhen"}
    )
    corrected = apply_edits(
        text, analyse(text, readings=[[scan(reading)]]).tuned(threshold=0).edits(0)
    )
    assert (corrected.count("26"), corrected.count("MILL"), corrected.count("27")) == (1, 1, 0)


def test_decisions_against_a_reader_lower_its_other_candidates(analyse):
    reading = ENGLISH.replace("which", "whish").replace("mill", "null").replace("corn", "com")
    analysis = analyse(NOISY, readings=[[scan(reading)]])
    theirs = np.flatnonzero(analysis.read_by)
    first = analysis.finding(int(analysis.owner[theirs[analysis.chance[theirs].argmax()]]))
    lesson = Lesson(first.document, first.start, first.end, first.text, first.text)
    taught = Teacher(analysis, ConfusionIndex.of(analysis)).teach([lesson])
    theirs = theirs[analysis.chance[theirs] < 0.999]  # the others are past any one answer
    assert len(theirs) > 1
    assert (taught.chance[theirs] < analysis.chance[theirs]).all()
