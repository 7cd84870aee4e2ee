"""Each kind of OCR error is found and ranked, and right text is left alone."""

import unicodedata

import pytest

from proofer.document import Edit, apply_edits
from tests.engine.passages import (
    BULGARIAN,
    ENGLISH,
    ENGLISH_NOISE,
    FINNISH,
    GERMAN,
    OLD_RUSSIAN,
    misread,
)

NOISY = misread(ENGLISH, ENGLISH_NOISE)


def findings(analysis):
    return [analysis.finding(row) for row in range(len(analysis))]


def cure(analysis, text, wrong, right, among=1):
    """The candidate that turns `wrong` into `right`, if it is among a finding's best."""
    for finding in findings(analysis):
        for candidate in finding.candidates[:among]:
            edit = Edit(finding.start, finding.end, candidate.text)
            if apply_edits(text, [edit]) == text.replace(wrong, right, 1):
                return candidate
    return None


@pytest.mark.parametrize(
    ("printed", "read", "reason"),
    [
        ("information", "mformation", "m → in"),
        ("writing", "wntmg", "n → ri"),
        ("yellow", "}'ellow", "}' → y"),
        ("sound", "souiid", "ii → n"),
        ("letter", "1etter", "1 → l"),
        ("twenty ", "twent}^ ", "}^ → y"),
        ("department", "depa rtmen t", "split word"),
        ("This is", "Thisis", "merged words"),
        ("Britain", "BrItaIn", "letter case"),
        ("their corn", "their ^ corn", "stray speck"),
        ("daughter for", "daughter^ for", "^ → ∅"),
        ("that he had", "that lie had", "li → h"),
        ("autumn,\nwhen", "autumn.\nwhen", "punctuation"),
    ],
)
def test_english_errors(analyse, printed, read, reason):
    text = misread(NOISY, {printed: read})
    assert reason in cure(analyse(text), text, read, printed).reason


@pytest.mark.parametrize(
    ("read", "repaired"),
    [
        ("re-\nmemher", "re-\nmember"),
        ("rernem-\nber", "remem-\nber"),
        ("rernem¬\nber", "remem¬\nber"),
        ("rernem-\n\fber", "remem-\n\fber"),
        ("remem\nber", "remem-\nber"),
        ("remem.\nber", "remem-\nber"),
        ("remem—\nber", "remem-\nber"),
    ],
)
def test_a_broken_word_is_repaired_in_its_halves(analyse, read, repaired):
    text = misread(NOISY, {"remember": read})
    assert cure(analyse(text), text, read, repaired)


def test_a_word_broken_across_two_files_is_judged_whole(analyse):
    first, second = misread(NOISY, {"remember": "remem-\n|her"}).split("|")
    analysis = analyse(first, second)
    on_second = [finding for finding in findings(analysis) if finding.document == 1]
    assert (on_second[0].text, on_second[0].candidates[0].text) == ("her", "ber")
    assert all(edit.end < len(first) - len("remem-\n") for edit in analysis.edits(0))


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("раса", "paca"),
        ("проба", "npo6a"),
        ("за всички", "3a всички"),
        ("два\n", "дВа\n"),
        ("работа,", "pабoта,"),
        ("от всеки", "om всеки"),
    ],
)
def test_latin_letters_in_cyrillic_text(analyse, printed, read):
    text = misread(BULGARIAN, {printed: read})
    analysis = analyse(text, language="bg")
    assert cure(analysis, text, read, printed)
    assert "the best flour in the world" in apply_edits(text, analysis.edits(0))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (GERMAN, "de"),
        (BULGARIAN, "bg+en"),
        (OLD_RUSSIAN, "ru"),
        (FINNISH, "fi"),
        (GERMAN.replace("st", "ſt").replace("ü", "uͤ"), "de"),
        (ENGLISH, "und"),
    ],
)
def test_right_text_is_left_alone_however_it_is_spelled(correct, text, language):
    assert correct(text, language=language) == text


@pytest.mark.parametrize(
    ("text", "language", "printed", "read"),
    [
        (GERMAN, "de", "Freyheit", "Freyhcit"),
        (GERMAN.replace("ü", "uͤ"), "de", "Muͤller wohnte", "Muͤllcr wohnte"),
        (GERMAN.replace("s", "ſ"), "de", "Eiſenbahn", "Eiſenbahu"),
        (unicodedata.normalize("NFD", GERMAN), "de", "Mu\u0308ller wohnte", "Mu\u0308llcr wohnte"),
        (OLD_RUSSIAN, "ru", "смотрѣлъ", "смотрЬлъ"),
        (FINNISH, "fi", "odottiwat", "odottiwal"),
    ],
)
def test_repairs_go_towards_what_was_printed(analyse, text, language, printed, read):
    text = misread(text, {printed: read})
    assert cure(analyse(text, language=language), text, read, printed)


def test_numbers_are_never_changed_automatically(analyse):
    numbers = "1 0 11 24/7 3.14 1,000 12/05/1881 1881-82 11th 10s 5 1 8"
    text = NOISY.replace("twenty", numbers)
    analysis = analyse(text).tuned(threshold=0)
    assert numbers in apply_edits(text, analysis.edits(0))


def test_curly_apostrophes_and_dashes_are_not_flagged(analyse):
    text = ENGLISH + "The miller’s house—it wasn’t large–is “the mill” and ‘the farm’ still.\n"
    analysis = analyse(text)
    assert not (analysis.doubt[analysis.start >= len(ENGLISH)] > analysis.flag_threshold).any()


def test_a_last_line_break_makes_no_difference(analyse):
    assert findings(analyse(NOISY)) == findings(analyse(NOISY.rstrip()))


def test_brackets_and_signs_stay_around_a_corrected_word(correct):
    text = NOISY + "He said ― and (wliich is more) wrote ― that 3 + 4 = 7 at 20° on page № 5 †.\n"
    assert correct(text).endswith(text[len(NOISY) :].replace("wliich", "which"))


def test_codes_addresses_formulas_and_tables_survive_on_a_noisy_page(correct):
    special = """See https://example.org/tlie.html or info@arnerica.com about x = y + 2 <= 3.
• The B52, H2O, the iPhone, eBay and a PhD: c'est la vie, in 4to or 8vo.
| Name | Age |
b) O'er th' hills the pow'r of r ^ 2 = n x is _quite_ goin' to /usr/local/bin.
"""
    assert correct(NOISY.replace("in", "iu", 8) + special).endswith(special)


def test_a_frequent_error_does_not_become_a_word(correct):
    text = (
        ENGLISH.replace(" the ", " tlie ", 9).replace("which", "whicli").replace("while", "wliile")
    )
    assert "tlie" not in correct(text)


def test_a_name_is_learned_from_the_book(analyse):
    text = NOISY.replace("the miller", "Quenthorpe") * 2 + "They went to see Queutliorpe at home.\n"
    assert cure(analyse(text), text, "Queutliorpe", "Quenthorpe")


def test_a_second_engine_supplies_what_no_search_would_find(analyse):
    text = misread(NOISY, {"surprise": "xqzkwise"})
    assert (
        "second engine"
        in cure(analyse(text, second=[ENGLISH]), text, "xqzkwise", "surprise").reason
    )


def test_the_same_word_is_doubted_more_on_a_noisy_page(analyse):
    def doubt(text):
        found = findings(analyse(misread(text, {"London": "Loudon"})))
        return sum(1 - finding.keep for finding in found if finding.text == "Loudon")

    assert doubt(NOISY.replace("th", "tli", 12).replace("in", "iu", 9)) > doubt(ENGLISH)


def test_a_last_letter_read_as_a_guillemet_takes_its_place(analyse):
    text = misread(
        GERMAN,
        {"Die alte": "Die alt«", "keiner": "keine»", "andere": "ander«", "brachte": "bracht«"},
    )
    assert cure(analyse(text, language="de"), text, "bracht«", "brachte", among=2)


@pytest.mark.parametrize(
    "said",
    ["»Das ist wahr«, sagte er, »und gut.«", "sey es gut«, sagte er.", "„Sey gut«, sagte er. " * 5],
)
def test_guillemets_that_close_a_quotation_stay(correct, said):
    text = misread(GERMAN, {"Getreide": "Getrcide", "Eisenbahn": "Eiscnbahn"}) + said
    assert correct(text, language="de").endswith(said)


@pytest.mark.parametrize("endless", ["a-\n" * 900, "aB" * 30])
def test_what_is_too_long_for_a_word_gets_no_candidate(analyse, endless):
    analysis = analyse(f"It said {endless}e again.", second=["It said ale again."])
    assert not [found for found in findings(analysis) if len(found.text) > 48 and found.candidates]


def test_a_final_capital_in_a_german_noun_is_no_brand_name(correct):
    text = misread(GERMAN, {"Getreide": "GetreidE", "Jahren": "JahreN", "Wetter": "WetteR"})
    assert correct(text, language="de") == GERMAN
