"""What is applied without asking: very likely edits, and none that lacks evidence of its own."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from proofer.document import Document, apply_edits
from proofer.engine.analysis import Analysis
from proofer.engine.engine import Engine
from proofer.engine.findings import Lesson, Reading
from proofer.engine.model import Model
from tests.engine.passages import BULGARIAN, ENGLISH, ENGLISH_NOISE, GERMAN, misread

NOISY = misread(ENGLISH, ENGLISH_NOISE)
SPECKLED = NOISY.replace("er ", "er^ ").replace(" and ", " x and ")


def boldest(analysis, text):
    return apply_edits(text, analysis.tuned(threshold=0).edits(0))


@pytest.mark.parametrize(
    "marked",
    [
        "|7 qrs| and |3 hhd| of |12 mm|",
        "Book |XLI| and chapter |xiv|",
        "|th[is]| and |(s)he|, the |cart(s)|",
        "this |→| that |✗| and |☞| there",
        "|B52| and |CO2| in |18i9|",
        "the |'orse an'| cart",
        "|pow'r| and |goin'|",
    ],
)
def test_no_threshold_changes_what_needs_evidence_of_its_own(analyse, marked):
    text = f"{SPECKLED}They wrote {marked.replace('|', '')} there.\n"
    corrected = boldest(analyse(text), text).splitlines()[-1]
    assert [part for part in marked.split("|")[1::2] if part not in corrected] == []


def test_a_mark_is_dirt_once_it_clings_to_several_words(analyse):
    once, often = NOISY.replace("winter ", "winter^ "), NOISY.replace("er ", "er^ ")
    assert "^" in boldest(analyse(once), once)
    assert "^" not in boldest(analyse(often), often)


def test_another_reader_is_evidence_about_a_number(analyse):
    printed = ENGLISH + "The mill was built in 1869 by his father.\n"
    text = printed.replace("1869", "18i9")
    assert "18i9" in boldest(analyse(text), text)
    assert "1869" in boldest(analyse(text, second=[printed]), text)


@pytest.mark.parametrize("seed", range(8))
def test_no_edit_leaves_half_a_pair_of_brackets(analyse, seed):
    chance, words = random.Random(seed), NOISY.split(" ")
    for place in chance.sample(range(len(words)), 25):
        word, (opening, closing) = words[place], chance.choice(["()", "[]", "{}"])
        low, high = sorted(chance.choices(range(len(word) + 1), k=2))
        words[place] = f"{word[:low]}{opening}{word[low:high]}{closing}{word[high:]}"
    text = " ".join(words)
    corrected = boldest(analyse(text, second=[ENGLISH] * (seed % 2)), text)
    assert [*filter("()[]{}".count, corrected)] == [*filter("()[]{}".count, text)]


def rows_of(chances):
    rows = np.arange(len(chances))
    return replace(
        Analysis.empty(),
        start=rows,
        guarded=rows < 0,
        best=rows,
        chance=np.array(chances, np.float32),
        keep=np.zeros(len(chances), np.float32),
    )


def test_the_threshold_is_the_lowest_that_reaches_the_precision():
    analysis = rows_of([0.99, 0.7, 0.99, 0.86, 0.97, 0.2])
    assert analysis.tuned(precision=0.95).automatic.tolist() == [1, 0, 1, 1, 1, 0]
    assert analysis.tuned(precision=0.9).automatic.sum() == 5
    assert analysis.tuned(threshold=0.1, precision=0.99).automatic.all()


def test_sure_edits_do_not_pay_for_a_guess():
    assert not rows_of([0.3] + [0.99] * 500).tuned(precision=0.95).automatic[0]


def test_a_stored_threshold_counts_in_place_of_the_precision():
    engine = Engine("en", Model.from_bytes(Model("en", threshold=0.25).to_bytes()))
    assert engine.analyse([Document(Path(), NOISY)]).threshold == 0.25


def test_nothing_changes_in_a_language_that_is_unknown(analyse):
    text = ENGLISH * 3 + NOISY
    assert analyse(text, language="und").tuned(threshold=0).automatic.any()
    assert not analyse(text, language="unknown").tuned(threshold=0).automatic.any()


@pytest.mark.parametrize("seed", range(8))
def test_no_finding_touches_markup(engine, seed):
    cuts = sorted(random.Random(seed).sample(range(len(NOISY)), 60))
    markup = tuple(zip(cuts[::4], cuts[1::4], strict=True))
    analysis = engine().analyse([Document(Path(), NOISY, markup=markup)])
    found = [analysis.finding(row) for row in range(len(analysis))]
    assert found
    assert all(NOISY[each.start : each.end] == each.text for each in found)
    assert not [
        each for each in found for low, high in markup if each.start < high and low < each.end
    ]


@pytest.mark.parametrize("head", ["\f12 THE MILL\n", "13\n\fTHE MILL\n\n"])
def test_a_running_head_does_not_hide_a_broken_word(correct, head):
    text = misread(NOISY, {"remember": f"rernem-\n{head}ber"})
    assert f"remem-\n{head}ber" in correct(text)


def test_the_commas_of_verse_stay_in_a_noisy_book(correct):
    verse = """The wind is up upon the hill,
The rain is on the stone,
And all the wheels are standing still,
The miller sits alone,
He hears the water in the race,
He sees the morning come.
"""
    assert correct(NOISY.replace(", and", ". and") + verse).endswith(verse)


def test_a_capital_does_not_make_a_comma_a_stop_in_verse_that_runs_on(analyse):
    verse = " ".join(
        line[0].upper() + line[1:] for line in ENGLISH.replace(", ", ",\n").splitlines()
    )
    analysis = analyse(verse).tuned(threshold=0.05)
    assert apply_edits(verse, analysis.edits(0)).count(",") == verse.count(",")


def test_a_digit_for_a_letter_is_mended_only_where_it_is_a_habit(correct):
    said = "1 shall go, and 1 think that 1 have said what 1 know. 1 am sure that 1 was right.\n"
    assert correct(ENGLISH + said).endswith(said.replace("1", "I"))
    assert correct(ENGLISH + "And 1 shall go.\n").endswith("And 1 shall go.\n")


@pytest.mark.parametrize(
    ("language", "book", "words"),
    [
        (
            "de",
            GERMAN + "Er weiß, daß sie sagt, daß es heißt, daß er muß.\n" * 9,
            "Er sagt, dass es heisst",
        ),
        ("bg", BULGARIAN, "Кога\u0300то гово\u0300ри мла\u0300да жена"),
    ],
    ids=["another spelling", "stress marks"],
)
def test_another_way_to_write_the_same_word_stays(analyse, language, book, words):
    analysis = analyse(book + words + ".\n", language=language).tuned(threshold=0)
    assert words in apply_edits(book + words + ".\n", analysis.edits(0))


def test_hyphens_kept_throughout_go_after_one_answer(analyse):
    words = "daugh-ter far-mers remem-ber depart-ment infor-mation sur-prise rail-way".split()  # noqa: SIM905
    text = misread(NOISY, {word.replace("-", ""): word for word in words})
    assert apply_edits(text, analyse(text).edits(0)).count("-") == len(words)
    start = text.index(words[0])
    lesson = Lesson(0, start, start + len(words[0]), words[0], "daughter")
    assert apply_edits(text, analyse(text, lessons=[lesson]).edits(0)).count("-") < 3


def test_what_a_reader_only_omits_stays(analyse):
    reading = Reading("PP-OCR", "scan", ENGLISH, bytes([250]) * len(ENGLISH))
    text = ENGLISH.replace("\n", "\n» ", 6).replace("twenty", "twenty 44")
    assert apply_edits(text, analyse(text, readings=[[reading]]).edits(0)) == text


def test_spacing_follows_the_habit_of_the_book(analyse):
    def doubted(text):
        analysis = analyse(text)
        rows = np.flatnonzero(analysis.doubt > analysis.flag_threshold)
        return [analysis.replacement(row) for row in rows if analysis.text(row) == " ,"]

    assert doubted(ENGLISH.replace(",", " ,")) == []
    assert doubted(ENGLISH.replace(",", " ,", 1)) == [","]
