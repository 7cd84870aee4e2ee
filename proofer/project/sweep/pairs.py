"""Brackets and quotation marks that lack their partner."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from proofer.project.offsets import word_bounds
from proofer.project.sweep.text import Suspect, Text

PARAGRAPH = regex.compile(r"(?:[^\n]+\n?)+")
# A single quotation mark is left out, since it is also the apostrophe.
PAIRED = regex.compile(r"[()\[\]{}\"„“”«»]")
CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"”', "„": '“”"', "“": '”"', "”": "”"}
CLOSERS |= {"«": "»", "»": "«»"}
GUILLEMETS = regex.compile(r"«[^«»]{1,300}»|»[^«»]{1,300}«")
BRACKETS = "()[]{}"
ENUMERATOR = regex.compile(r"(?<=(?:^|\s)(?:\d{1,2}|\p{L})\.?|[*†‡])\)")  # 1) a) *)
LONGEST_QUOTATION = 1500  # characters, of one that a page's end or a stanza's interrupts
# What a quotation mark is often misread as, where one would close and where one would open.
LIKE_CLOSER = regex.compile(r"(?<=[.,;:!?] ?)(?:[’'‘]{1,2}|[*°?](?<![?!]\?))(?=\s|$)")
LIKE_OPENER = regex.compile(r"(?r)(?<=^|\s)(?:[‘'’]{1,2}|\*{1,2}|,,|<<)(?= ?\p{L})")


def unbalanced(book: Text) -> Iterator[Suspect]:
    """Within each paragraph. A quotation may stay open if the next paragraph opens it again."""
    text = book.text
    paragraphs = [match.span() for match in PARAGRAPH.finditer(text)]
    strays = [
        (offset, start, end)
        for (start, end), (following, _) in pairwise([*paragraphs, (len(text), 0)])
        for offset in _unpaired(text, start, end)
        if text[offset] in BRACKETS or not text.startswith(text[offset], following)
    ]
    while strays:
        offset, start, end = strays.pop(0)
        mark, opens = text[offset], _opens(text, offset)
        other = strays[0][0] if strays and opens else -1
        if 0 < other - offset < LONGEST_QUOTATION and not _opens(text, other):
            if text[other] in CLOSERS.get(mark, ""):
                strays.pop(0)
                continue
            if other < end and (mark in BRACKETS) == (text[other] in BRACKETS) and mark in CLOSERS:
                strays.pop(0)
                yield _mismatch(text, offset, other)
                continue
        if not ENUMERATOR.match(text, offset):
            yield _lone(book, offset, start, end)


def _mismatch(text: str, opener: int, closer: int) -> Suspect:
    """The rarer of the two is the misread one."""
    reason = f"{text[opener]} is closed by {text[closer]}"
    partner = _opener_of(text, text[closer])
    if partner and text.count(text[closer]) > text.count(text[opener]):
        return Suspect(opener, opener + 1, reason, partner)
    return Suspect(closer, closer + 1, reason, CLOSERS[text[opener]][0])


def _lone(book: Text, offset: int, start: int, end: int) -> Suspect:
    text, mark = book.text, book.text[offset]
    reason = f"{mark} has no partner"
    left, right = word_bounds(text, offset, offset + 1)
    # In a word that is none without it, it is a misread letter.
    is_word = (text[left:offset] + text[offset + 1 : right]) in book.known
    if not is_word and (word := book.nearest(text[left:right])) and len(word) == right - left:
        return Suspect(left, right, reason, word)
    if mark in BRACKETS:
        return Suspect(offset, offset + 1, reason, "")
    if _opens(text, offset):
        if mark in CLOSERS and (like := LIKE_CLOSER.search(text, offset, end)):
            return Suspect(*like.span(), reason, CLOSERS[mark][0])
    elif like := LIKE_OPENER.search(text, start, offset):
        return Suspect(*like.span(), reason, _opener_of(text, mark))
    is_alone = not (text[offset - 1 : offset] + text[offset + 1 : offset + 2]).strip()
    is_speck = (is_alone and mark not in "«»") or (mark in "«»" and not GUILLEMETS.search(text))
    return Suspect(offset, offset + 1, reason, "" if is_speck else None)


def _opener_of(text: str, closer: str) -> str | None:
    openers = (opener for opener in CLOSERS if CLOSERS[opener][0] == closer)
    return max(openers, key=lambda opener: (opener != "”", text.count(opener)), default=None)


def _opens(text: str, offset: int) -> bool:
    """An opening mark leans on the word that follows it, or else has a space before it."""
    if text[offset] in BRACKETS + "„":
        return text[offset] in "([{„"
    before, after = text[offset - 1 : offset].strip(), text[offset + 1 : offset + 2]
    return (not before or before in "(—") and (after.isalnum() or text[offset] in "“«")


def _unpaired(text: str, start: int, end: int) -> list[int]:
    opened: list[int] = []
    strays = []
    for match in PAIRED.finditer(text, start, end):
        char, offset = match[0], match.start()
        partners = (at for at in reversed(opened[-8:]) if char in CLOSERS[text[at]])
        opens = _opens(text, offset) and char in CLOSERS
        if not opens and (partner := next(partners, None)) is not None:
            opened.remove(partner)
        elif opens and opened and text[opened[-1]] == char and text[offset - 1] == "\n":
            continue  # older books repeat the mark on every line of a quotation
        elif char in CLOSERS:
            opened.append(offset)
        else:
            strays.append(offset)
    return sorted(opened + strays)
