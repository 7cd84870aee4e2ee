import random
from pathlib import Path

import pytest

from proofer.document import Box, Document
from proofer.readers.scan.gaps import dropped
from proofer.readers.scan.locating import locate, neighbourhood

DEMO = Path(__file__).parents[2] / "benchmarks" / "demo.txt"
TEXT = " ".join(DEMO.read_text("utf-8").replace("-\n", "").split())


def spans_of(text, lines, markup=()):
    found = locate(Document(Path("a"), text, markup=markup), (0, len(text)), lines)
    return [span and text[slice(*span)] for span in found]


@pytest.mark.parametrize("seed", range(5))
def test_misread_lines_in_any_order_are_found_whole(seed):
    lot = random.Random(seed)
    words = TEXT.split()[seed * 100 :][:300]
    lines = [" ".join(words[n : n + 10]) for n in range(0, 300, 10)]
    text = " ".join(lines)
    lot.shuffle(lines)
    misread = ["".join(c if lot.random() > 0.06 else lot.choice("il1") for c in a) for a in lines]
    found = spans_of(text, misread)
    assert sum(a == b for a, b in zip(found, lines, strict=True)) >= 28


def test_a_broken_word_is_shared_and_a_short_line_takes_its_own_gap():
    text = "He said it was a long and difficult passage, and he was glad of it. Then it rained."
    lines = ["He said it was a long and diffi-", "cult passage, and he was glad of", "it.", "17"]
    assert spans_of(text, [*lines, "Then it rained."])[:4] == [lines[0][:-1], *lines[1:3], None]


def test_markup_is_seen_through():
    text = "a <span class='small-capitals'>very</span> long way"
    assert spans_of(text, ["a very long way"], ((2, 31), (35, 42))) == [text]


def test_a_page_is_found_in_its_book_and_a_stranger_is_not():
    lines = [TEXT[n : n + 60] for n in range(1200, 2400, 60)]
    start, end = neighbourhood(TEXT, lines)
    assert 1000 < start <= 1200 < 2400 <= end < 2600
    assert neighbourhood(TEXT[:1000], lines) == (0, 0)


def test_a_page_number_is_not_dropped_for_having_a_tight_box():
    number, margin = Box(40, 30, 80, 55), Box(20, 0, 100, 90)
    assert (dropped([number], [margin]), dropped([], [margin])) == ([], [margin])
