"""Running heads and feet: lines that come again at the same edge of the pages nearby."""

import re
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from rapidfuzz.distance import Indel

from proofer.editions.furniture.numbers import TOKEN, numerals
from proofer.editions.furniture.pages import EdgeLine, PrintedPage, around
from proofer.editions.sentences import begins_small, ends_sentence, is_in_capitals

# Within a sentence a line cannot be a heading, so it need not be as like the others.
_ALIKE, _ALIKE_WITHIN_A_SENTENCE = 0.9, 0.7
_OF_THE_WHOLE_BOOK = 0.4  # the share of pages from which a head is not one chapter's
_WORD_AND_NUMERAL = re.compile(r"[^\W\d_]+ +(\w+)\W*")


def mark_running_heads(pages: Sequence[PrintedPage]) -> None:
    for kind, edges in (
        ("running head", {page: page.top for page in pages}),
        ("running foot", {page: page.bottom for page in pages}),
    ):
        lines = {page: _candidates(page, edge) for page, edge in edges.items()}
        keys = [_key(line.text) for own in lines.values() for line in own[:1]]
        for place, page in enumerate(pages):
            others = [(d, line) for d, other in around(pages, place) for line in lines[other]]
            for line in lines[page]:
                if line.kind:
                    continue
                if not _comes_again(page, line, others, kind, keys):
                    break
                line.kind = kind


def _candidates(page: PrintedPage, edge: list[EdgeLine]) -> list[EdgeLine]:
    """The two outermost lines that may be a title. A page keeps at least one line of text."""
    lines: list[EdgeLine] = []
    for line in [line for line in edge if line.kind != "page number"][:-1][:2]:
        is_title = is_in_capitals(line.text) or (
            page.is_short(line) and not begins_small(line.text)
        )
        # The name of a speaker or a refrain also stands within pages.
        if not (is_title or line.kind) or line.text in page.inner or len(_key(line.text)) < 3:
            break
        if not (lines and _key(lines[0].text) == _key(line.text)):  # a chapter under its own head
            lines.append(line)
    return lines


def _comes_again(
    page: PrintedPage,
    line: EdgeLine,
    others: list[tuple[int, EdgeLine]],
    kind: str,
    keys: list[str],
) -> bool:
    at_top, key = kind == "running head", _key(line.text)
    interrupts = at_top and page.runs_on
    least = _ALIKE_WITHIN_A_SENTENCE if interrupts else _ALIKE
    twins = [
        (distance, other)
        for distance, other in others
        if Indel.normalized_similarity(key, _key(other.text)) >= least
        and (interrupts or _chapter(line) == _chapter(other))
    ]
    if interrupts:
        return bool(twins)
    if not at_top:  # "Amen." may end many pages
        return len(twins) >= 2 and (len(twins) >= 4 or not ends_sentence(line.text))
    if len(twins) < 2 and not any(other.kind for _, other in twins):
        return False
    return not _is_heading(line, twins, keys.count(key) / len(keys))


def _is_heading(line: EdgeLine, twins: list[tuple[int, EdgeLine]], share: float) -> bool:
    """A chapter's title reads like the heads that follow it, but stands lower or is larger."""
    boxes = [other.box for _, other in twins if other.box]
    if line.box and boxes:
        height = median(box.bottom - box.top for box in boxes)
        is_lower = line.box.top - median(box.top for box in boxes) > 2.5 * height
        return bool(is_lower or line.box.bottom - line.box.top > 1.6 * height)
    if any(distance < 0 for distance, _ in twins) or _has_numeral(line):
        return False
    return share < _OF_THE_WHOLE_BOOK or all(_has_numeral(other) for _, other in twins)


@lru_cache(maxsize=256)
def _key(text: str) -> str:
    return "".join(word for word in TOKEN.findall(text) if not numerals(word)).casefold()


def _has_numeral(line: EdgeLine) -> bool:
    words = TOKEN.findall(line.text)
    return bool(words[0].isdecimal() or words[-1].isdecimal())


def _chapter(line: EdgeLine) -> str:
    """The numeral of a line such as `Chapter 3`, which tells it from `Chapter 4`."""
    found = _WORD_AND_NUMERAL.fullmatch(line.text)
    return found[1] if found and numerals(found[1]) and not line.has_number else ""
