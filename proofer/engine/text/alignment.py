"""Which tokens of two readings of one text correspond.

Three passes, each working in the gaps that the last one left: phrases that occur once in each
text, then equal tokens, then the cheapest grouping of the few tokens that remain. The first pass
keeps the time near linear and bridges dropped pages.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

TOKEN = re.compile(r"\S+")
ACCENTS = re.compile("[\u0300-\u036f]")
# In each group, the characters are compared as if they were the first.
LOOK_ALIKES = (
    "aа bвб6 cс eеё hн kк mм nп oо0ѳө pр rг tт uи xх yу li1і|! ьъѣ жѫ '’‘`´ \"“”„«» -–—¬⸗\u00ad"
)
SHAPES = str.maketrans({twin: group[0] for group in LOOK_ALIKES.split() for twin in group[1:]})

TELLING_LENGTH = 5  # equal text of this many characters is no coincidence
SMALL_GAP = 100  # pairs of tokens; a larger gap is first cut where its characters agree
LARGEST_GAP = 5000
PASSAGE = 8  # this many tokens without a partner were dropped, rather than misread
UNRELATED = 0.3  # two passages of one language share about a quarter of their characters
SPACE_COST = 0.7  # of a split or a merge, where a wrong character costs 1


class Link(NamedTuple):
    """Spans of the two texts that correspond. One is empty where text was dropped or added."""

    start: int
    end: int
    other_start: int
    other_end: int


class _Block(NamedTuple):
    """`size` items that correspond one to one, from a position in each sequence."""

    a: int
    b: int
    size: int


class _DropCost(NamedTuple):
    opening: float
    per_character: float


SPECK = _DropCost(0.5, 0.8)
DROPPED_PASSAGE = _DropCost(2.5, 0.3)

Step = tuple[int, int]  # how many tokens of each text one link takes


def align(ocr: str, other: str) -> list[Link]:
    """The smallest groups of tokens that correspond, in order, covering every token of both.

    A token without a partner has a link of its own, whose empty side lies at the end of the
    other text's previous token.
    """
    spans = [match.span() for match in TOKEN.finditer(ocr)]
    other_spans = [match.span() for match in TOKEN.finditer(other)]
    links = []
    i = j = end = other_end = 0
    for taken, other_taken in _steps(_shapes(ocr), _shapes(other)):
        start, other_start = end, other_end
        if taken:
            start, end = spans[i][0], spans[i + taken - 1][1]
        if other_taken:
            other_start, other_end = other_spans[j][0], other_spans[j + other_taken - 1][1]
        links.append(Link(start, end, other_start, other_end))
        i += taken
        j += other_taken
    return links


def _shapes(text: str) -> list[str]:
    """Each token without the differences that OCR is blind to, or a hyphen that breaks it."""
    tokens = TOKEN.findall(text)
    shapes = {}
    for token in set(tokens):
        shape = ACCENTS.sub("", unicodedata.normalize("NFD", token.casefold())).translate(SHAPES)
        shapes[token] = shape.removesuffix("-") or token
    return [shapes[token] for token in tokens]


def _gaps(
    a: list[str], b: list[str], blocks: Iterable[_Block]
) -> Iterator[tuple[list[str], list[str], int]]:
    """What lies before each block and after the last, with the size of the block that follows."""
    i = j = 0
    for block in blocks:
        yield a[i : block.a], b[j : block.b], block.size
        i, j = block.a + block.size, block.b + block.size
    yield a[i:], b[j:], 0


def _steps(a: list[str], b: list[str]) -> list[Step]:
    steps: list[Step] = []
    for between, other_between, anchored in _gaps(a, b, _anchors(a, b)):
        for rest, other_rest, equal in _gaps(
            between, other_between, _equal_tokens(between, other_between)
        ):
            if rest or other_rest:
                steps += _unequal_steps(rest, other_rest)
            steps += [(1, 1)] * equal
        steps += [(1, 1)] * anchored
    return steps


def _unique_phrases(tokens: list[str]) -> dict[tuple[str, str, str], int]:
    """The middle of each run of three tokens that occurs once, in reading order."""
    places: dict[tuple[str, str, str], int] = {}
    for middle, phrase in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False), 1):
        places[phrase] = 0 if phrase in places else middle
    return {phrase: middle for phrase, middle in places.items() if middle}


def _anchors(a: list[str], b: list[str]) -> list[_Block]:
    """The longest chain of unique phrases that come in the same order in both texts."""
    in_b = _unique_phrases(b)
    pairs = [(i, in_b[phrase]) for phrase, i in _unique_phrases(a).items() if phrase in in_b]
    lowest_ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(lowest_ends, j)
        lowest_ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[list[int]] = []
    wanted = len(lowest_ends) - 1
    for (i, j), length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
            if chain and chain[-1][0] - i == chain[-1][1] - j == 1:
                chain[-1] = [i, j, chain[-1][2] + 1]
            else:
                chain.append([i, j, 1])
    return [_Block(*block) for block in reversed(chain)]


def _equal_tokens(a: list[str], b: list[str]) -> Iterator[_Block]:
    """Runs of equal tokens, but for short words that may have met by chance."""
    shift = 0
    for block in Levenshtein.editops(a, b, score_hint=len(a) // 8).as_matching_blocks():
        in_step = block.a - block.b in (shift, len(a) - len(b))
        if in_step or sum(map(len, a[block.a : block.a + block.size])) >= TELLING_LENGTH:
            shift = block.a - block.b
            yield _Block(block.a, block.b, block.size)


def _unequal_steps(a: list[str], b: list[str]) -> list[Step]:
    if len(a) == len(b) == 1:
        return [(1, 1)]
    if not a or not b or _unrelated(a, b):
        return _unpaired(a, b)
    cuts = _agreed_spaces(a, b) if len(a) * len(b) > SMALL_GAP else ()
    steps: list[Step] = []
    for part, other_part, _ in _gaps(a, b, cuts):
        hopeless = len(part) * len(other_part) > LARGEST_GAP
        steps += _unpaired(part, other_part) if hopeless else _cheapest_steps(part, other_part)
    return steps


def _unpaired(a: list[str], b: list[str]) -> list[Step]:
    return [(1, 0)] * len(a) + [(0, 1)] * len(b)


def _unrelated(a: list[str], b: list[str]) -> bool:
    """Whether these are two passages of comparable length with nothing in common."""
    fewer, more = sorted((len(a), len(b)))
    return (
        fewer >= PASSAGE
        and more <= 2 * fewer
        and Levenshtein.normalized_similarity(" ".join(a), " ".join(b)) < UNRELATED
    )


def _agreed_spaces(a: list[str], b: list[str]) -> Iterator[_Block]:
    """Empty blocks at the spaces that lie within a telling run of equal characters."""
    after_space, other_after_space = (
        {end - 1: count for count, end in enumerate(accumulate(len(t) + 1 for t in tokens), 1)}
        for tokens in (a, b)
    )
    text = " ".join(a)
    for block in Levenshtein.editops(text, " ".join(b), score_hint=64).as_matching_blocks():
        space = text.find(" ", block.a, block.a + block.size)
        if space >= 0 and block.size >= TELLING_LENGTH:
            yield _Block(after_space[space], other_after_space[space - block.a + block.b], 0)


def _joins(whole: str, pieces: list[str], first: int) -> Iterator[tuple[int, float]]:
    """The cost of `whole` standing for two, three or more pieces, while they could fit in it."""
    joined = pieces[first]
    for last in range(first + 1, len(pieces)):
        if len(joined) > len(whole):
            return
        joined += pieces[last]
        yield last - first + 1, Levenshtein.distance(whole, joined) + SPACE_COST * (last - first)


def _pairings(a: list[str], b: list[str], i: int, j: int) -> Iterator[tuple[int, int, float]]:
    """The links that could begin at `a[i]` and `b[j]`, with their costs."""
    yield 1, 1, Levenshtein.distance(a[i], b[j])
    for count, cost in _joins(a[i], b, j):
        yield 1, count, cost
    for count, cost in _joins(b[j], a, i):
        yield count, 1, cost
    if i + 1 < len(a) and j + 1 < len(b):
        # A space in the wrong place is believed only where the rest is nearly right.
        distance = Levenshtein.distance(a[i] + a[i + 1], b[j] + b[j + 1])
        if distance <= (len(a[i]) + len(a[i + 1])) // 6:
            yield 2, 2, distance + 2 * SPACE_COST


def _cheapest_steps(a: list[str], b: list[str]) -> list[Step]:
    """Dynamic programming from the end, where a run of dropped tokens is opened only once."""
    surplus = abs(sum(map(len, a)) - sum(map(len, b)))
    lopsided = abs(len(a) - len(b)) >= PASSAGE and surplus >= PASSAGE * 3
    drop = DROPPED_PASSAGE if lopsided else SPECK
    # For each position, the cheapest way on: after a pairing, and after a dropped token.
    best: dict[tuple[int, int, bool], tuple[float, Step]] = {}
    for i in range(len(a), -1, -1):
        for j in range(len(b), -1, -1):
            paired = (0.0 if (i, j) == (len(a), len(b)) else inf, (0, 0))
            dropped = (inf, (0, 0))
            if i < len(a) and j < len(b):
                paired = min(
                    (cost + best[i + n, j + m, False][0], (n, m))
                    for n, m, cost in _pairings(a, b, i, j)
                )
            if i < len(a):
                dropped = (drop.per_character * len(a[i]) + best[i + 1, j, True][0], (1, 0))
            if j < len(b):
                cost = drop.per_character * len(b[j]) + best[i, j + 1, True][0]
                dropped = min(dropped, (cost, (0, 1)))
            best[i, j, False] = min(paired, (dropped[0] + drop.opening, dropped[1]))
            best[i, j, True] = min(paired, dropped)
    steps = []
    i, j, dropping = 0, 0, False
    while (step := best[i, j, dropping][1]) != (0, 0):
        steps.append(step)
        i, j, dropping = i + step[0], j + step[1], 0 in step
    return steps
