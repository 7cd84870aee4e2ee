"""Running text has its paragraphs whole, no furniture, and every other letter of the book."""

import random
import re
import textwrap
from collections import Counter

import pytest

from proofer import formats
from proofer.document import Edit, apply_edits
from proofer.editions import Manuscript, find_furniture
from proofer.editions.paragraphs import paragraphs
from proofer.progress import unwatched

STORY = [
    "The ferry left the harbour at six in the morning, when the tide was still low and the lamps "
    "were burning along the quay. There were few passengers that day, and most of them stayed "
    "below, where a stove had been lighted and the cook was making coffee for all.",
    "The island is about nine miles long and nowhere more than three miles wide. Its northern end "
    "is high and bare, with cliffs that fall straight into deep water, while the southern end is "
    "flat and divided into small fields by walls of loose stone.",
    "We came to the landing place a little after noon. A cart was waiting for the letters, and the "
    "driver, who seemed to know everything about my family, offered to carry my trunk as far as "
    "the school. On the way he told me of the winter.",
    "The school stands by itself at the top of the hill. It has one large room with a window on "
    "each side, and a smaller room behind, in which the teacher is expected to sleep. The children "
    "had gone home for the day, but their slates were lying on the benches.",
]
WHOLE = "\n\n".join(STORY) + "\n"
LINES = [line for text in STORY for line in textwrap.wrap(text, 48, initial_indent="   ")]
BODIES = ["\n".join(LINES[n : n + 5]) for n in range(0, len(LINES), 5)]
FULL = "The driver told me that it had been a very hard"


@pytest.fixture
def prose(edition):
    return lambda *arguments, **options: edition("prose", *arguments, **options)[0].decode()


def furnished(head="", foot=""):
    """The story's pages, with `{n}` for the page's number and `{word}` for the next one's word."""
    words = [*(body.split()[0] for body in BODIES[1:]), ""]
    heads = head.split("|")
    return [
        f"{heads[n % len(heads)]}\n\n{body}\n\n{foot}\n".format(n=n, word=word, roman=roman)
        for n, (body, word, roman) in enumerate(zip(BODIES, words, ROMANS, strict=False), 12)
    ]


ROMANS = ["xii", "xiii", "xiv", "xv", "xvi", "xvii"]


@pytest.mark.parametrize(
    ("head", "foot", "kinds"),
    [
        ("", "", set()),
        ("{n}", "", {"page number"}),
        ("", "— {n} —", {"page number"}),
        ("", "[{roman}]", {"page number"}),
        ("{n} THE ISLAND.|A WINTER THERE. {n}", "", {"running head"}),
        ("THE ISLAND", "{n}", {"running head", "page number"}),
        ("", "Digitized by the Library", {"running foot"}),
        ("( {n} )", "{word}", {"page number", "catchword"}),
    ],
)
def test_paragraphs_run_across_pages_without_their_furniture(pages, prose, head, foot, kinds):
    book = pages(*furnished(head, foot))
    assert prose(book) == prose(pages("\f".join(furnished(head, foot)))) == WHOLE
    assert {each.kind for each in find_furniture(book)} == kinds


def test_a_signature_and_a_misread_number_are_furniture(pages, prose):
    texts = furnished("{n}")
    texts[0] += "B 2\n"
    texts[2] = texts[2].replace("14", "l4:")
    assert prose(pages(*texts)) == WHOLE


def test_a_text_with_no_page_breaks_turns_its_pages_at_their_numbers(pages, prose):
    lines = LINES * 3
    text = "".join(
        f"{n // 15 + 7} THE ISLAND\n" * (n % 15 == 0) + f"{line}\n" for n, line in enumerate(lines)
    )
    assert prose(pages(text)) == "\n".join([WHOLE] * 3)


@pytest.mark.parametrize("title", ["Chapter {}", "{}. The Ferry and its Crew", "LETTER {}."])
def test_chapters_that_count_up_are_not_page_numbers(pages, title):
    texts = (f"{title.format(n)}\n\n{textwrap.fill(text, 48)}" for n, text in enumerate(STORY, 1))
    titles = [text.replace("Ferry and its Crew", text.split()[7] * 2) for text in texts]
    assert find_furniture(pages(*titles)) == []


def test_numbered_paragraphs_at_the_top_of_pages_are_text(pages):
    texts = [f"{n}. {STORY[n % 4][:28]}\n{body}" for n, body in enumerate(BODIES[:4], 25)]
    assert find_furniture(pages(*texts)) == []


def test_a_chapters_title_is_kept_and_its_running_heads_are_not(pages, prose):
    texts = furnished("THE ISLAND {n}")
    texts[0] = texts[0].replace(" 12", "")
    assert prose(pages(*texts)) == f"THE ISLAND\n\n{WHOLE}"


def test_only_the_furniture_that_is_listed_is_left_out(pages, prose):
    book = pages(*furnished("{n}"))
    text = prose(book, furniture=find_furniture(book)[1:])
    assert text == f"12\n\n{WHOLE}"


def test_a_line_typed_in_beside_furniture_is_kept(pages, prose):
    book = pages(*furnished("{n} THE ISLAMD"))
    end = book[0].text.index("\n")
    edits = [[Edit(end - 2, end - 1, "N"), Edit(end, end, "\n\nPART ONE")], *[[]] * (len(book) - 1)]
    assert prose(book, edits) == f"PART ONE\n\n{WHOLE}"


@pytest.mark.parametrize(
    ("language", "head", "tail", "elsewhere", "word"),
    [
        ("en", "har-", "bour", "", "harbour"),
        ("en", "to-", "day", " We go to-day.", "to-day"),
        ("en", "to-", "day", "", "today"),
        ("en", "stone-", "walled", " It is stone-walled.", "stone-walled"),
        ("en", "well-", "known", "", "well-known"),
        ("en", "cliff-", "bound", " It is stone-walled.", "cliff-bound"),
        ("en", "mother-", "in-law", "", "mother-in-law"),
        ("de", "Hafen-", "treppe", "", "Hafentreppe"),
        ("en", "Anglo-", "Saxon", "", "Anglo-Saxon"),
        ("en", "1840-", "41", "", "1840-41"),
        ("en", "Quis¬", "quam", "", "Quisquam"),
        ("de", "Fähr⸗", "ſchiffer", "", "Fährſchiffer"),
        ("de", "Ein-", "und Ausgang", "", "Ein- und Ausgang"),
        ("und", "har-", "bour", "", "harbour"),
    ],
)
def test_a_hyphen_stays_by_the_evidence(pages, prose, language, head, tail, elsewhere, word):
    book = pages(f"{FULL} {head}\n", f"{tail} {FULL}.{elsewhere}\n")
    assert prose(book, language=language) == f"{FULL} {word} {FULL}.{elsewhere}\n"


@pytest.mark.parametrize(
    "block",
    [
        "The boat is on the water,\n  The wind is in the west,\nAnd all the gulls are calling.",
        "the boat\nlies out upon the water\nand waits",
        "Wheat      12s.     9s.\nBarley      7s.     6s.",
        "The ferry and the men who worked it . . . . . 12\nThe island and its people . . . . 40",
    ],
)
def test_verse_and_tables_keep_their_lines(pages, prose, block):
    first, second = (textwrap.fill(text, 48) for text in STORY[:2])
    assert (
        prose(pages(f"{first}\n\n{block}\n\n{second}")) == f"{STORY[0]}\n\n{block}\n\n{STORY[1]}\n"
    )


@pytest.mark.parametrize(
    "aside", ["* It was built in 1820.", "1 See the map.", "FIG. 3. THE QUAY."]
)
def test_a_footnote_or_caption_does_not_cut_a_sentence(pages, prose, aside):
    book = pages(f"{BODIES[0]}\n\n{aside}\n", *BODIES[1:])
    assert prose(book) == "\n\n".join([STORY[0], aside, *STORY[1:]]) + "\n"


def test_a_long_text_does_not_become_notes_from_its_first_asterisk(pages):
    text = "\n".join([*LINES * 4, "", "* A note.", "", *LINES * 3])
    assert [p.role for p in paragraphs(Manuscript(pages(text), [[]], ""), unwatched)].count(
        "note"
    ) == 0


def letters(text):
    return Counter(re.sub(r"[\s\-¬⸗\u00ad‐]", "", text))


def assert_nothing_is_lost(prose, book, seed):
    rng, furniture = random.Random(seed), find_furniture(book)
    edits, expected = [], Counter()
    for place, document in enumerate(book):
        gone = [Edit(f.start, f.end, "") for f in furniture if f.document == place]
        spans = [word.span() for word in re.finditer(r"\S+\s?", document.text)][::9]
        edits.append(
            [
                Edit(*span, rng.choice(["", "a b ", "x-\n", "\n\nZ "]))
                for span in spans
                if not any(span[0] <= each.end + 2 and each.start - 2 <= span[1] for each in gone)
            ]
        )
        expected += letters(apply_edits(document.text, edits[-1] + gone))
    assert letters(prose(book, edits)) == expected, seed


def test_no_text_but_furniture_is_ever_lost(pages, prose):
    lines = [
        *LINES,
        *[""] * 9,
        "* A note",
        "12",
        "13",
        "THE END",
        "B 2",
        "a\tb",
        "bro-",
        "\f",
        "# *a*",
    ]
    for seed in range(60):
        rng = random.Random(seed)
        texts = ["\n".join(rng.choices(lines, k=rng.randrange(15))) for _ in range(5)]
        assert_nothing_is_lost(prose, pages(*texts), seed)


@pytest.mark.parametrize("name", ["en-oldbooks/j", "de-cis/grenzboten", "fr-nubis/1886"])
def test_no_text_of_a_real_book_is_lost(shared, prose, name):
    book = [formats.read(path) for path in sorted((shared / "scans" / name).glob("*.hocr"))]
    assert_nothing_is_lost(prose, book, 0)
