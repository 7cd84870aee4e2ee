"""Telling the notes at the foot of a page from the text above them."""

import re
from statistics import median

from proofer.editions.sentences import begins_small, ends_sentence
from proofer.editions.setting import SetLine

_MARK = re.compile(r"([*†‡]{1,3}|[¹²³⁰-⁹]{1,3})\)?|[(\[]?(\d{1,3}|[a-z](?=\)))[)\].]?(?= ?[^\W\d])")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_LINES = 40  # of notes on a page
_SMALL = 0.9  # the size of a note's type, at most


def split_notes(
    blocks: list[list[SetLine]], unfinished: bool
) -> tuple[list[SetLine], list[SetLine]]:
    """The page's text and its notes. `unfinished` says that the last page's notes run on."""
    lines = [line for block in blocks for line in block]
    starts = {block[0] for block in blocks}
    for n in range(max(1, len(lines) // 5, len(lines) - _MOST_LINES), len(lines)):
        if _begins_notes(lines, n, lines[n] in starts, unfinished):
            for line in lines[n:]:
                line.role = "note"
                line.is_indented |= bool(_MARK.match(line.text))
            return lines[:n], lines[n:]
    return lines, []


def _begins_notes(lines: list[SetLine], n: int, opens_block: bool, unfinished: bool) -> bool:
    line, mark = lines[n], _MARK.match(lines[n].text)
    if line.role == "table" or line.line.is_item or not (mark or (opens_block and unfinished)):
        return False
    above = lines[max(0, n - 2 * _MOST_LINES) : n]
    sizes = [[each.size for each in part if each.size != 1] for part in (above, lines[n:])]
    is_small = all(sizes) and median(sizes[1]) < _SMALL * median(sizes[0])
    if not mark:
        return is_small and begins_small(line.text)
    if not any(map(str.isalpha, line.text)):
        return False
    is_symbol, is_called = bool(mark[1]), _is_called(mark[1] or mark[2], above)
    if not opens_block:
        return is_small + is_symbol + is_called > 1
    last = above[-1]
    interrupts = last.role == "prose" and not (last.is_short or ends_sentence(last.text))
    return is_small or is_called or interrupts or (is_symbol and n > len(lines) / 2)


def _is_called(sign: str, lines: list[SetLine]) -> bool:
    """Whether the text refers to a note with this sign."""
    own = re.escape(sign)
    reference = re.compile(
        rf"[^\s\d]{own}(?![\w])| \(?{own}\)|{re.escape(sign.translate(_RAISED))}"
    )
    return not sign.isalpha() and any(reference.search(line.text) for line in lines)
