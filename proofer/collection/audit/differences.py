"""The words in which two versions of a book differ, whatever their formats and line breaks."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from proofer.document import Document, apply_edits
from proofer.engine.text.alignment import Link, align
from proofer.engine.text.typesetting import BREAK
from proofer.formats import Book
from proofer.formats.compression import inner_suffix
from proofer.formats.folders import page_stem
from proofer.formats.markup.display import edits_in_place

_WORD = re.compile(r"\S+")
_CONTEXT = 5  # words on either side. Differences that are nearer than that share a passage
_LONGEST_PASSAGE = 40  # words, unless one difference is longer


class Stretch(NamedTuple):
    """Words of the old version and those that stand for them in the new. They may be the same."""

    old: str
    new: str


class Passage(NamedTuple):
    file: str  # of the old version
    line: int
    stretches: list[Stretch]


class _Words:
    """A book's words, with those that are broken at a line end made whole."""

    def __init__(self, pages: list[tuple[str, Document]]) -> None:
        self.places: list[tuple[str, int]] = []  # the file and the line
        self.words: list[str] = []
        self.hyphenated: list[str] = []  # with a hyphen where the break was
        for name, document in pages:
            text, line, done = document.text, 1, 0
            breaks = {match.end(): match.start() for match in BREAK.finditer(text)}
            for word in _WORD.finditer(text):
                line += text.count("\n", done, word.start())
                sign = done - breaks.get(word.start(), done)
                if 0 < sign < len(self.words[-1] if done else ""):
                    self.words[-1] = self.words[-1][:-sign] + word[0]
                    self.hyphenated[-1] = f"{self.hyphenated[-1][:-sign]}-{word[0]}"
                else:
                    self.words.append(word[0])
                    self.hyphenated.append(word[0])
                    self.places.append((name, line))
                done = word.end()
        self.text = " ".join(self.words)
        self._starts = list(accumulate((len(word) + 1 for word in self.words), initial=0))

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def spellings(self, start: int, end: int) -> set[str]:
        """A break may have been at a compound's own hyphen."""
        words = slice(self.number_at(start), self.number_at(end) + 1)
        return {self.text[start:end], " ".join(self.hyphenated[words])} if start < end else {""}


def _without_markup(document: Document) -> Document:
    return replace(document, text=apply_edits(document.text, edits_in_place(document)))


def differences(old_book: Book, new_book: Book) -> Iterator[Passage]:
    """Markup counts only between files of one kind."""
    pages = [list(zip(book.names, book.documents, strict=True)) for book in (old_book, new_book)]
    places = {page_stem(name): place for place, name in enumerate(old_book.names)}
    if len(places) == len(pages[0]) and all(page_stem(name) in places for name in new_book.names):
        pages[1].sort(key=lambda page: places[page_stem(page[0])])  # a METS file may order just one
    if len({inner_suffix(page.path) for book in pages for _, page in book}) > 1:
        pages = [[(name, _without_markup(page)) for name, page in book] for book in pages]
    old, new = map(_Words, pages)

    def is_same(link: Link) -> bool:
        return old.text[link.start : link.end] == new.text[link.other_start : link.other_end] or (
            not old.spellings(*link[:2]).isdisjoint(new.spellings(*link[2:]))
        )

    passage, before = Passage("", 0, []), ""
    for same, run in groupby(align(old.text, new.text), is_same):
        links = list(run)
        was = [old.text[link.start : link.end] for link in links]
        now = [new.text[link.other_start : link.other_end] for link in links]
        if not same:
            if not passage.stretches:
                place = old.places[old.number_at(links[0].start)]
                passage = Passage(*place, [Stretch(before, before)] if before else [])
            passage.stretches.append(Stretch(*(" ".join(filter(None, it)) for it in (was, now))))
            continue
        words = " ".join(max(pair, key=len) for pair in zip(was, now, strict=True)).split()
        before = " ".join(words[-_CONTEXT:])
        if passage.stretches:
            after = " ".join(words[:_CONTEXT])
            passage.stretches.append(Stretch(after, after))
            length = sum(stretch.old.count(" ") + 1 for stretch in passage.stretches)
            if len(words) > _CONTEXT or length > _LONGEST_PASSAGE:
                yield passage
                passage = Passage("", 0, [])
    if passage.stretches:
        yield passage
