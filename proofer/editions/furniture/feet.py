"""What stands under the text for the binder: the sheet's signature, and the next page's word."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

from proofer.editions.furniture.numbers import TOKEN
from proofer.editions.furniture.pages import PrintedPage
from proofer.editions.sentences import ends_in_hyphen, ends_sentence
from proofer.engine.text.typesetting import plain

# B, Bb 2, A iij, 3 K, 12*, and any of them after a volume: VOL. II. C
_SHEET = r"(?:\d ?)?([A-ZА-Я])(?i:\1){0,2}(?: ?\d| i{0,2}[ij]| iv| v)?|\d{1,2} ?\*{1,2}"
_SIGNATURE = re.compile(rf"(?:\w{{1,5}}\.? [IVX\d]{{1,4}}\.\s+(?:\d{{1,2}}$)?)?(?:{_SHEET})?")
_BEFORE_CATCHWORD = re.compile(rf"(?:{_SHEET})\s+(?=\S)")
_ALIKE = 0.75


def mark_signatures(pages: Sequence[PrintedPage]) -> None:
    for page, following in pairwise(pages):
        if not (line := page.first_of_text(page.bottom)):
            continue
        above = page.bottom[page.bottom.index(line) + 1 :][:1]
        # With the page's number elsewhere, a small one under full lines counts the sheets.
        is_count = (
            re.fullmatch(r"\d{1,2}", line.text)
            and any(each.has_number for each in page.top)
            and not any(map(page.is_short, above))
        )
        is_word = line.text in ("I", "A", "O", "Я") and following.runs_on and not line.box
        if is_count or (_SIGNATURE.fullmatch(line.text) and not is_word):
            line.kind = "signature"


def mark_catchwords(pages: Sequence[PrintedPage]) -> None:
    for page, following in pairwise(pages):
        line = page.first_of_text(page.bottom)
        first = next((each for each in following.top if not each.kind), None)
        if not (line and first):
            continue
        signature = _BEFORE_CATCHWORD.match(line.text)
        readings = [line.text, *([line.text[signature.end() :]] if signature else [])]
        if any(_announces(text, first.text) for text in readings):
            above = page.bottom[page.bottom.index(line) + 1 :][:1]
            if line.box and above and above[0].box:
                is_set_right = line.box.left > (above[0].box.left + above[0].box.right) / 2
                line.kind = "catchword" if is_set_right or signature else ""
            elif not (ends_sentence(line.text) and line.text == first.text):  # "No." and "No."
                line.kind = "catchword"


def _announces(line: str, first: str) -> bool:
    words = TOKEN.findall(plain(line))
    if not 1 <= len(words) <= 2 or (ends_sentence(line) and line not in first):
        return False
    catchword = "".join(words)
    start = "".join(TOKEN.findall(plain(first))[: len(words)])
    if ends_in_hyphen(line):
        start = start[: len(catchword)]
    return catchword == start or (
        len(catchword) > 3 and Indel.normalized_similarity(catchword, start) >= _ALIKE
    )
