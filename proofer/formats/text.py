"""Text, plain or with markup, in which a form feed ends a page. A line file has one line."""

import re
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path

from proofer.document import Document, Edit, Page, apply_edits
from proofer.formats.compression import inner_suffix
from proofer.formats.decoding import BOM, LINE_END, tidy
from proofer.formats.markup import find_markup


def read(document: Document) -> Document:
    text = tidy(document.text)
    starts = [0, *(feed.end() for feed in re.finditer("\f", text.rstrip()))]
    pages = tuple(map(Page, starts, [*starts[1:], len(text)]))
    return replace(document, text=text, pages=pages, markup=markup_of(text, document.path))


def markup_of(text: str, path: Path) -> tuple[tuple[int, int], ...]:
    return find_markup(text, inner_suffix(path))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    mark = int(content.startswith(BOM))
    pairs = [pair.start() - mark - n for n, pair in enumerate(re.finditer("\r\n", content))]
    first_end = LINE_END.search(content)
    usual_end = first_end[0] if first_end else "\n"

    def patch(edit: Edit) -> Edit:
        start, end = (mark + at + bisect_left(pairs, at) for at in (edit.start, edit.end))
        own_ends = iter(LINE_END.findall(content, start, end))
        return Edit(start, end, LINE_END.sub(lambda _: next(own_ends, usual_end), edit.text))

    return apply_edits(content, map(patch, edits))
