"""What the engine is kept from seeing: markup, and a running head inside a broken word.

Hidden characters become spaces, so that every offset still holds.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from proofer.document import Document, Edit, apply_edits
from proofer.engine.arrays import Array, expand
from proofer.engine.text.typesetting import HYPHENS, LETTER, plain

_LINE_END_HYPHEN = re.compile(rf"[{HYPHENS}][ ]*[\n\f]")
_LINE = re.compile(r"\S[^\n\f]{0,70}+[\n\f]\s*+")
_INTERRUPTION = re.compile(rf"\s*+(?![a-zа-я])(?:{_LINE.pattern}){{1,3}}")
_HEAD, _TAIL = re.compile(rf"{LETTER}+\Z"), re.compile(rf"{LETTER}+")
_VISIBLE = re.compile(r"[^\n\f]")
# Markup that stands for a letter, as in caf&eacute;, [oe]sophagus or na\"ive, begins or ends so.
_LETTER_STARTS, _LETTER_ENDS = "&[\\", ";]'`\"^~"


class Hidden(NamedTuple):
    """Offsets count in the texts with a line between, as those of `Tokens` do."""

    texts: list[str]
    places: Array  # of the hidden characters
    cuts: Array  # where markup may cut a word, leaving a fragment on either side

    def count_within(self, starts: Array, ends: Array) -> Array:
        counts: Array = np.searchsorted(self.places, ends) - np.searchsorted(self.places, starts)
        return counts


def hide(documents: Sequence[Document], is_word: Callable[[str], bool]) -> Hidden:
    whole = "\n".join(document.text for document in documents)
    starts = [0, *accumulate(len(document.text) + 1 for document in documents)]
    markup = [
        (offset + start, offset + end)
        for offset, document in zip(starts, documents, strict=False)
        for start, end in document.markup
    ]
    cuts = [place for span in markup if _cuts_a_word(whole, *span) for place in span]
    heads = _running_heads(text := _blanked(whole, markup), is_word)
    text, spans = _blanked(text, heads), np.array(markup + heads, np.int64).reshape(-1, 2)
    return Hidden(
        [text[start : end - 1] for start, end in pairwise(starts)],
        np.unique(expand(spans[:, 0], spans[:, 1] - spans[:, 0])[0]),
        np.array(cuts, np.int64),
    )


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    return apply_edits(text, (Edit(a, b, _VISIBLE.sub(" ", text[a:b])) for a, b in spans))


def _cuts_a_word(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 1, 0) : start].isalnum(), text[end : end + 1].isalnum()
    return (
        (before and after)
        or (before and text[start] in _LETTER_STARTS)
        or (after and (text[end - 1] in _LETTER_ENDS or text[start] == "\\"))
    )


def _running_heads(text: str, is_word: Callable[[str], bool]) -> list[tuple[int, int]]:
    """The lines in `remem-↵12 THE ISLAND↵ber`. Two of three signs make them a running head: a
    number or capitals, a page's edge, and halves that make a word."""
    found, done = [], 0
    for hyphen in _LINE_END_HYPHEN.finditer(text):
        start, lines = hyphen.end(), _INTERRUPTION.match(text, hyphen.end())
        head = lines and _HEAD.search(text, max(start - 50, 0), hyphen.start())
        if not (lines and head and start >= done):
            continue
        for line in islice(_LINE.finditer(text, start, lines.end()), 3):
            tail, between = _TAIL.match(text, line.end()), text[start - 1 : line.end()]
            if line[0][0].islower():
                break
            if tail and tail[0].islower():
                labelled = between.isupper() or any(map(str.isdigit, between))
                at_edge = "\f" in between or "\n\n" in between
                if labelled + at_edge + is_word(plain(head[0] + tail[0]).lower()) >= 2:
                    found.append((start, done := line.end()))
                break
    return found
