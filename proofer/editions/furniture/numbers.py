"""Page numbers: those at the edge of a page that count up with the numbers of the pages nearby."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from proofer.editions.furniture.pages import NEAR, EdgeLine, PrintedPage, around
from proofer.editions.sentences import begins_small, ends_sentence, is_in_capitals

ROMAN = r"(?=[mdclxvi])m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
TOKEN = re.compile(r"[^\W_]+")

_AS_DIGITS = str.maketrans("IlioOS", "111005")
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMANS = [
    "c" * hundreds + tens.translate(str.maketrans("ivx", "xlc")) + units
    for hundreds in range(2)
    for tens in _UNITS
    for units in _UNITS
]
_MISSING_PAGES = 4  # by which a sequence may jump
_LONGEST_SCRAP = 5
_ITEM = re.compile(r"\w{1,4}[.,)] +\S+ +\S*[^\W\d]")  # a numbered paragraph
_BETWEEN_DASHES = re.compile(r"[-–—=] *\d{1,3} *[-–—=]")


class Numeral(NamedTuple):
    value: int
    is_roman: bool

    def __str__(self) -> str:
        return _ROMANS[self.value] if self.is_roman else str(self.value)


class _Candidate(NamedTuple):
    numeral: Numeral
    line: EdgeLine
    at_top: bool
    alone: bool


def numerals(token: str) -> list[Numeral]:
    """What a word may stand for, given that OCR reads `14` as `I4` and `vi` as `v1`."""
    digits, letters = token.translate(_AS_DIGITS), token.lower().replace("1", "i")
    found = []
    if digits.isdecimal() and len(digits) <= 4 and any(map(str.isdecimal, token)):
        found.append(Numeral(int(digits), False))
    if letters in _ROMANS and not token.isdecimal():
        found.append(Numeral(_ROMANS.index(letters), True))
    return found


def mark_page_numbers(pages: Sequence[PrintedPage]) -> None:
    candidates = {page: list(_candidates(page)) for page in pages}
    sure: dict[int, Numeral] = {}
    for place, page in enumerate(pages):
        others = around(pages, place)
        flows = page.runs_on or any(other.runs_on for _, other in others)
        rivals = [(distance, each) for distance, other in others for each in candidates[other]]
        scored = [
            (_support(own, rivals, len(pages)), own)
            for own in candidates[page]
            if flows or not _may_be_heading(own)
        ]
        score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        if best and score:
            sure |= {place: best.numeral} if score >= 1 else {}
            best.line.has_number = True
            beside = "running head" if best.at_top else "running foot"
            best.line.kind = "page number" if best.alone else beside
            page.number = str(best.numeral)
    _fill_gaps(pages, sure)
    _mark_misread(pages)


def _candidates(page: PrintedPage) -> Iterator[_Candidate]:
    for edge in (page.top[:2], page.bottom[:3]) if len(page.top) > 1 else ():
        for line in edge:
            words = TOKEN.findall(line.text)
            at_top = line in page.top[:2] and edge[0] is page.top[0]
            if len(words) == 1 or _may_be_head(page, line, words, at_top):
                for numeral in (n for word in {words[0], words[-1]} for n in numerals(word)):
                    yield _Candidate(numeral, line, at_top, len(words) == 1)
            if not page.is_short(line):
                break


def _may_be_head(page: PrintedPage, line: EdgeLine, words: list[str], at_top: bool) -> bool:
    if " " not in line.text:
        return False
    if not at_top:  # a footnote also begins with a number
        return (
            page.is_short(line)
            and (len(words) < 5 or is_in_capitals(line.text))
            and line is page.bottom[0]
        )
    is_prose = (begins_small(line.text) and not numerals(words[0])) or _ITEM.match(line.text)
    is_spread = len(words) < 9 and "   " in line.text
    return not is_prose and (page.is_short(line) or is_spread or is_in_capitals(line.text))


def _may_be_heading(candidate: _Candidate) -> bool:
    """With a chapter to a file, `II` and `Chapter 3` count up too."""
    return candidate.at_top and (not candidate.alone or candidate.line.text.isupper())


def _support(own: _Candidate, rivals: list[tuple[int, _Candidate]], page_count: int) -> float:
    score = 0.0
    for distance, other in rivals:
        if other.numeral.is_roman == own.numeral.is_roman:
            step = (other.numeral.value - own.numeral.value) * (1 if distance > 0 else -1)
            is_alike = own.alone and other.alone and own.at_top == other.at_top
            if step == abs(distance):
                score += 1 if own.at_top or own.alone else 0.4
            elif is_alike and not own.numeral.is_roman:
                score += 0.1 * (0 < step <= abs(distance) + _MISSING_PAGES)
    if own.alone:
        is_bare = page_count < 3 and own.line.text.isdecimal() and own.numeral.value < 1000
        return score + 0.1 * (is_bare or bool(_BETWEEN_DASHES.fullmatch(own.line.text)))
    # In a long line of small letters, one number that agrees may be chance.
    is_title = page_count < 4 or is_in_capitals(own.line.text) or len(own.line.text.split()) < 4
    return score if score >= (1 if is_title else 2) else 0


def _fill_gaps(pages: Sequence[PrintedPage], sure: dict[int, Numeral]) -> None:
    """Between two numbers that agree the others are known, whether or not they were read."""
    for (low, (value, is_roman)), (high, after) in pairwise(sure.items()):
        if after == (value + high - low, is_roman) and high - low <= NEAR:
            for step, page in enumerate(pages[low + 1 : high], 1):
                page.number = str(Numeral(value + step, is_roman))


def _mark_misread(pages: Sequence[PrintedPage]) -> None:
    """Where most pages have a number, a scrap in its place is one, unless it may be a word."""
    misread = []
    for place, page in enumerate(pages):
        if any(line.has_number for line in (*page.top, *page.bottom)):
            continue
        others = [other for _, other in around(pages, place)]
        for edge in map(attrgetter, ("top", "bottom")):
            count = sum(line.kind == "page number" for other in others for line in edge(other))
            line = page.first_of_text(edge(page))
            if line and len(line.text) <= _LONGEST_SCRAP and count > max(1, len(others) / 2):
                has_digit = any(map(str.isdecimal, line.text))
                is_scrap = has_digit or (len(line.text) < 4 and not ends_sentence(line.text))
                if (page.runs_on and is_scrap) if line is page.top[0] else has_digit:
                    misread.append(line)
    for line in misread:
        line.kind = "page number"
