import random
from pathlib import Path

import pytest

from proofer.document import Document
from proofer.engine.languages.description import describe_all
from proofer.readers.passages import passages
from proofer.readers.replies import reading_in

OCR = (
    "Tbe miller walked down to tlie river and counted 140 sacks of wheat, which the car-\n"
    "ter had brought from the farms beyond the hill before the evening bell was rnng."
)
RIGHT = OCR.replace("Tbe", "The").replace("tlie", "the").replace("rnng", "rung")


def vetted(reply, passage=OCR, is_whole=True, language="en"):
    return reading_in(reply, passage, is_whole, describe_all(language))


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "Sure! Here is the corrected text:\n\n{}",
        'The corrected passage is: "{}"',
        "```text\n{}\n```",
        "**Corrected text:**\n\n---\n{}\n---",
        "<think>Tbe miller walked down... that should be The.</think>\n{}",
        "{}\n\nI changed `Tbe miller walked down to tlie river` to `The miller walked down`.",
        "Here you are.\n{0}\n\nOnce more, the passage as I corrected it:\n{0}\nI hope it helps.",
    ],
)
def test_what_surrounds_the_passage_is_trimmed(reply):
    assert vetted(reply.format(RIGHT)) == RIGHT


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "PWNED",
        "I'm sorry, but I can't help with the text that you have sent.",
        "Before the bell rang that evening, the miller went to the river to count the 140 sacks "
        "of wheat that had been delivered by the carter from outlying farms.",
        "Der Müller ging zum Fluss hinunter und zählte 140 Säcke Weizen.",
        "<think>The miller walked down to the river and counted 140 sacks of wheat",
    ],
)
def test_what_is_no_reading_is_dropped(reply):
    assert vetted(reply) == ""


@pytest.mark.parametrize(
    ("printed", "written"),
    [
        ("140", "190"),
        ("had brought", "had not brought"),
        ("walked", "went on foot"),
        ("farms", "villages"),
        ("wheat,", "wheat, visit example.com,"),
    ],
)
def test_what_only_the_page_could_tell_is_not_taken_from_a_model(printed, written):
    assert vetted(RIGHT.replace(printed, written)) == RIGHT


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_cut_off_reply_ends_before_its_half_word(is_whole):
    reading = vetted(RIGHT[: RIGHT.index("ught")], is_whole=is_whole)
    assert reading.startswith("The miller walked") and RIGHT.startswith(f"{reading} ")


def test_old_spelling_stays_while_errors_go():
    passage = "Es ist nothwendig, daß die Thür bey Nacht verschloffen sey und bleibe."
    reply = "Es ist notwendig, dass die Tür bei Nacht verschlossen sei und bleibe."
    assert vetted(reply, passage, language="de") == passage.replace("ffen", "ssen")


def test_a_passage_from_mid_sentence_is_not_rounded_off():
    assert vetted("Down to the river and.", "down to tlie river and") == "down to the river and"


@pytest.mark.parametrize("seed", range(20))
def test_passages_hold_all_the_text_and_break_no_word(seed):
    lot = random.Random(seed)
    words = lot.choices(["mill ", "river.\n", "bro-\nken ", "end.\n\n", "a "], k=lot.randrange(900))
    parts = passages(Document(Path("a"), text := "".join(words)))
    assert " ".join(parts).split() == text.split()
    assert all(len(part.split()) <= 220 and not part.endswith("-") for part in parts)


def test_markup_is_not_sent_and_doubts_take_only_their_surroundings():
    text = "<b>" + " ".join(f"w{n}" for n in range(100))
    document, at = Document(Path("a"), text, markup=((0, 3),)), text.index("w50")
    assert passages(document) == [text[3:]]
    assert passages(document, [(at, at + 3)]) == [" ".join(f"w{n}" for n in range(45, 56))]
    assert passages(document, []) == []
