"""A project's documents in reading order, as the store holds them."""

import hashlib
import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from proofer import formats
from proofer.collection import parts
from proofer.document import Document
from proofer.engine.text.typesetting import HYPHENS
from proofer.errors import ProoferError
from proofer.project.items import Span
from proofer.project.places import Places
from proofer.project.storage.store import Store
from proofer.wording import counted

DocumentKey = int | Path | str
WORD = re.compile(r"[\w\u0300-\u036f\u00ad]+(?:['’-][\w\u0300-\u036f]+)*|[^\w\s]+")
_TOKEN = rf"\S+(?:(?<=\w[{HYPHENS}])\s+\S+)?"  # with its second half, if it is broken
PASSAGE = re.compile(rf"{_TOKEN}(?:[^\S\n]+{_TOKEN}){{0,13}}")


class Sources:
    def __init__(self, store: Store, parsed: Mapping[int, Document] = {}) -> None:
        """`parsed` holds the sources that have just been read, by their id."""
        rows = store.rows("SELECT * FROM sources WHERE position NOT NULL ORDER BY position")
        self.ids: list[int] = [row["id"] for row in rows]
        self.seconds: list[str | None] = [row["second"] for row in rows]
        with store.distrusted():
            self.names = [_safe_name(store, os.fsdecode(row["name"])) for row in rows]
            self.documents = [parsed.get(row["id"]) or _document(store, row) for row in rows]
        self.imported = list(self.documents)  # as the engine and the readers see them
        identity = [(row["added"], row["sha256"], row["encoding"], row["second"]) for row in rows]
        self.digest = hashlib.sha256(ascii(identity).encode()).hexdigest()
        # The documents end to end with a gap between them, so that one number names any place.
        self.origins = np.cumsum([0, *(len(document.text) + 1 for document in self.documents)])
        self.size = int(self.origins[-1])

    def position(self, document: int | os.PathLike[str] | str) -> int:
        """Of a document given by its position, path or name."""
        if isinstance(document, int | np.integer):
            found = int(document) if 0 <= document < len(self.documents) else None
        else:
            found = self._positions.get(str(document))
            if found is None:
                found = self._positions.get(os.path.realpath(document))
        if found is None:
            raise ProoferError(f"{document} is not in this project. Open the project with it.")
        return found

    def span(self, document: DocumentKey, start: int = 0, end: int | None = None) -> Span:
        position = self.position(document)
        size = len(self.documents[position].text)
        end = size if end is None else end
        if not 0 <= start <= end <= size:
            name = self.names[position]
            raise ProoferError(f"{start}:{end} is no span of {name}. Stay within 0:{size}.")
        return Span(position, int(start), int(end))

    def original(self, span: Span) -> str:
        return self.documents[span.document].text[span.start : span.end]

    def lay_out(self, position: int, document: Document) -> None:
        """Take the lines and pages that a document's scans have given it."""
        self.documents[position] = document
        vars(self).pop("pages", None)

    def in_markup(self, span: Span) -> bool:
        markup = self.documents[span.document].markup
        at = bisect_right(markup, span.start, key=itemgetter(1))
        return at < len(markup) and markup[at][0] < span.end

    @cached_property
    def pages(self) -> list[Span]:
        documents = enumerate(self.documents)
        return [Span(at, page.start, page.end) for at, each in documents for page in each.pages]

    def select(self, pages: str) -> Places:
        """The pages of a choice such as `1-120,200-`, counted from the book's first."""
        count, chosen = len(self.pages), set[int]()
        for part in pages.split(","):
            match = re.fullmatch(r"\s*(\d{1,9})?\s*([-–])?\s*(\d{1,9})?\s*", part)
            first, dash, last = match.groups() if match else (None, None, None)
            start, end = int(first or 1), int(last or count) if dash else int(first or 0)
            if not (first or last) or (last and not dash) or not 1 <= start <= min(end, count):
                raise ProoferError(
                    f"{part!r} is no range of this book's {counted(count, 'page')}. "
                    f"Give --pages one such as 1-{count}."
                )
            chosen.update(range(start - 1, min(end, count)))
        return Places.of(self.origins, [self.pages[page] for page in sorted(chosen)])

    @cached_property
    def word_count(self) -> int:
        return sum(len(text.split()) for text in self._stretches())

    @cached_property
    def vocabulary(self) -> list[str]:
        """The distinct words and marks, commonest first."""
        counts: Counter[str] = Counter()
        for text in self._stretches():
            counts.update(WORD.findall(text))
        return [word for word, _ in counts.most_common()]

    @cached_property
    def passages(self) -> Places:
        """The whole text in pieces of a line or less, for sampling."""
        documents = enumerate(self.documents)
        spans = [(at, *m.span()) for at, each in documents for m in PASSAGE.finditer(each.text)]
        return Places.of(self.origins, spans)

    def _stretches(self) -> Iterator[str]:
        """The text in pieces, as a list of all the words of a very long one fills the memory."""
        for text in (document.text for document in self.documents):
            yield from (text[a:b] for a, b in parts.bounds(text, parts.part_count(len(text))))

    @cached_property
    def _positions(self) -> dict[str, int]:
        keys: Sequence[Sequence[str]] = [
            self.names,
            [os.path.realpath(document.path) for document in self.documents],
            [str(document.path) for document in self.documents],
        ]
        return {key: position for column in keys for position, key in enumerate(column)}


def _document(store: Store, row: Mapping[str, Any]) -> Document:
    path = store.resolved(row["path"])
    return formats.restore(path, str(row["text"]), row["data"], row["encoding"], row["layout"])


def _safe_name(store: Store, name: str) -> str:
    """Names become paths under --out, and a store may come from anyone."""
    path = PureWindowsPath(name)  # which knows the separators and roots of every system
    rooted = path.root or (path.drive and os.name == "nt")
    if rooted or ".." in path.parts or not path.parts or "\0" in name:
        raise store.damaged(f"the page name {name!r} leads out of its folder")
    return name
