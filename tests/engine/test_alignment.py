import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofer.engine.text.alignment import align


def linked(ocr, other):
    return [(ocr[a:b], other[c:d]) for a, b, c, d in align(ocr, other)]


def unequal(ocr, other):
    return [pair for pair in linked(ocr, other) if pair[0] != pair[1]]


def prose(count, seed):
    chance = random.Random(seed)
    common = ["the", "of", "a", "and", "in"]
    return [
        chance.choice(common)
        if chance.random() < 0.3
        else "".join(chance.choices("abcdefghiklmnoprstuw", k=chance.randint(4, 9)))
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("ocr", "truth", "expected"),
    [
        ("Mr Wil-\nliams came", "Mr Williams came", [("Wil-\nliams", "Williams")]),
        ("the depa rtmen t of", "the department of", [("depa rtmen t", "department")]),
        ("so thisisit now", "so this is it now", [("thisisit", "this is it")]),
        ("on tlie liill top", "on the hill top", [("tlie", "the"), ("liill", "hill")]),
        ("on tbe . hill", "on the hill", [("tbe", "the"), (".", "")]),
        ("a hawk ; but", "a hawk; but", [("hawk ;", "hawk;")]),
        ("saw th ecat go", "saw the cat go", [("th ecat", "the cat")]),
        ("see B i r d s here", "see Birds here", [("B i r d s", "Birds")]),
        ("x paca 3a", "раса за", [("x", ""), ("paca", "раса"), ("3a", "за")]),
        ("in 12 BIRDS tbe nest", "in the nest", [("12", ""), ("BIRDS", ""), ("tbe", "the")]),
    ],
)
def test_groups_are_the_smallest_that_correspond(ocr, truth, expected):
    assert unequal(ocr, truth) == expected


def test_a_dropped_page_leaves_its_neighbours_aligned():
    before, page, after = prose(300, 1), prose(400, 2), prose(300, 3)
    ocr = [*before[:-1], before[-1] + "x", "17", "CHAPTER", *after]
    pairs = linked(" ".join(ocr), " ".join(before + page + after))
    assert pairs[:300] == list(zip(ocr, before, strict=False))
    assert pairs[-300:] == list(zip(after, after, strict=True))
    assert all("" in pair for pair in pairs[300:-300])


def test_a_text_that_repeats_itself_is_aligned_in_step():
    truth = prose(200, 4) * 30
    ocr = [word + "x" if place % 7 == 0 else word for place, word in enumerate(truth)]
    assert linked(" ".join(ocr), " ".join(truth)) == list(zip(ocr, truth, strict=True))


def test_unrelated_passages_are_hardly_linked():
    pairs = linked(" ".join(prose(500, 5)), " ".join(prose(500, 6)))
    assert sum("" not in pair and pair[0] != pair[1] for pair in pairs) < 50


@settings(derandomize=True, deadline=None)
@given(*[st.text("ab-.с\u0301 \n\x0c", max_size=80)] * 2)
def test_every_token_is_covered_once_and_in_order(ocr, other):
    links = align(ocr, other)
    assert [word for link in links for word in ocr[link.start : link.end].split()] == ocr.split()
    assert [word for *_, start, end in links for word in other[start:end].split()] == other.split()
    offsets = [offset for link in links for offset in link[:2]]
    assert offsets == sorted(offsets)
