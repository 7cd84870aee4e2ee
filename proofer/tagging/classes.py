"""Words with their classes, which stay with the original text whatever is done to it later."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count
from string import ascii_letters
from typing import NamedTuple

from proofer.document import Document
from proofer.project.offsets import Offsets
from proofer.tagging.entries import Token

TOKEN = re.compile(r"\S+")
STANDARD = {"regular": "r", "bold": "b", "italic": "i", "small-caps": "c", "spaced": "s"}


class Place(NamedTuple):
    """Where a word of the corrected text stands in the original. Inserted words take no room."""

    document: int
    start: int
    end: int


class FontMap:
    """A class for each character of one original text, where it has one."""

    def __init__(self, spans: Iterable[tuple[int, int, str | None]] = ()) -> None:
        self._fonts: list[str | None] = []
        for span in spans:
            self.assign(*span)

    def assign(self, start: int, end: int, font: str | None) -> None:
        self._fonts += [None] * (end - len(self._fonts))
        self._fonts[start:end] = [font] * (end - start)

    def font(self, start: int, end: int) -> str | None:
        """The class of most of the range."""
        fonts = [font for font in self._fonts[start:end] if font]
        if len(set(fonts)) > 1:
            return Counter(fonts).most_common(1)[0][0]
        return fonts[0] if fonts else None


def own_fonts(document: Document) -> FontMap:
    return FontMap((word.start, word.end, word.font) for word in document.words)


def read_words(number: int, offsets: Offsets, fonts: FontMap) -> Iterator[tuple[Token, Place]]:
    """The words of a corrected text, each with the class of the original that it stands for."""
    text, done = offsets.text, 0
    for word in TOKEN.finditer(text):
        breaks = text.count("\n", done, word.start()) if done else 2
        start, end = _original_span(offsets, *word.span())
        font = fonts.font(start, end) if start < end else fonts.font(max(start - 1, 0), end + 1)
        token = Token(word[0], font, "paragraph" if breaks > 1 else "line" if breaks else "word")
        yield token, Place(number, start, end)
        done = word.end()


def read_tokens(document: Document, fonts: FontMap | None = None) -> list[Token]:
    """The words of a document that has no corrections."""
    words = read_words(0, Offsets(document.text, ()), fonts or own_fonts(document))
    return [token for token, _ in words]


def _original_span(offsets: Offsets, start: int, end: int) -> tuple[int, int]:
    """Words that come from one edit share its span, so that each can have a class of its own."""
    low, high = offsets.to_original(start, end)
    first, last = offsets.to_corrected(low, high)
    if (first, last) == (start, end) or first == last:
        return low, high
    scale = (high - low) / (last - first)
    return low + round((start - first) * scale), low + round((end - first) * scale)


def class_letters(classes: Iterable[str]) -> dict[str, str]:
    """The character that stands for each class in Calamari's ground truth and predictions."""
    classes = sorted(set(classes))
    letters = {name: name for name in classes if len(name) == 1}
    for name in sorted(classes, key=lambda name: name not in STANDARD):
        if name not in letters:
            wishes = chain(STANDARD.get(name, ""), name, ascii_letters, map(chr, count(0x100)))
            taken = {*letters.values(), *(STANDARD[other] for other in STANDARD if other != name)}
            letters[name] = next(wish for wish in wishes if wish.isalpha() and wish not in taken)
    return letters


def class_names(classes: Iterable[str]) -> dict[str, str]:
    """The class that each character of a prediction stands for."""
    return {letter: name for name, letter in class_letters([*STANDARD, *classes]).items()}
