"""Writing a plain form back over a span, in the book's own type and with its line break."""

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.strings import where_true


def typeset(book: BookIndex, span: int, corrected: str) -> str:
    tokens, lattice = book.tokens, book.lattice
    start, end, first = lattice.start[span], lattice.end[span], lattice.first[span]
    if lattice.kind[lattice.type[span]] != Kind.LINE_JOIN:
        return tokens.typeface.set(tokens.text[start:end], corrected)
    head, tail = tokens.text[start : tokens.end[first]], tokens.text[tokens.start[first + 1] : end]
    gap = tokens.text[tokens.end[first] : tokens.start[first + 1]]
    if len(head) == 1 and (head + tail[:1]).isupper():  # a drop capital, which joins its word
        return "".join(filter(str.isspace, gap)) + tokens.typeface.set(head + tail, corrected)
    if not lattice.hyphenless:
        gap = tokens.typeface.hyphen + "".join(filter(str.isspace, gap)).lstrip(" ")
    return tokens.typeface.set_broken(head, gap, tail, corrected)


def typeset_all(book: BookIndex, spans: Array, texts: Array) -> list[str]:
    """The same for many spans, of which most hold nothing but their plain form."""
    tokens, lattice = book.tokens, book.lattice
    replacements: list[str] = texts.tolist()
    start, end = lattice.start[spans], lattice.end[spans]

    def count_within(places: Array) -> Array:
        counts: Array = np.searchsorted(places, end) - np.searchsorted(places, start)
        return counts

    merged = lattice.kind[lattice.type[spans]] == Kind.MERGE
    written = end - start - merged * count_within(np.flatnonzero(tokens.code_points == ord(" ")))
    involved = lattice.packed.lengths[lattice.type[spans]] != written
    involved |= count_within(tokens.special_places) > 0
    if not tokens.typeface.ordinary:
        involved |= where_true(tokens.typeface.may_alter, replacements)
    for row in np.flatnonzero(involved).tolist():
        replacements[row] = typeset(book, spans[row], replacements[row])
    return replacements
