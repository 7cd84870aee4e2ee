"""Bringing the store in line with the files on disk: pages that are new, moved or read again."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Any

from proofer import formats
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.project.book import source_path
from proofer.project.carrying import carry_over
from proofer.project.events import Kind
from proofer.project.log import now
from proofer.project.store import Store

Source = Mapping[str, Any]


def holds_all(store: Store, inputs: Sequence[Path]) -> bool:
    """Whether the files are just as they were imported, which saves reading them twice."""
    digests = {source_path(store, row["path"]): row["sha256"] for row in _sources(store)}
    files = [_absolute(path) for path in formats.find_files(inputs)]
    return bool(files) and all(
        path in digests and os.access(path, os.R_OK) and digests[path] == _digest(path.read_bytes())
        for path in files
    )


def admit(
    store: Store, book: formats.Book, seconds: Sequence[str | None], reread: bool
) -> dict[int, Document]:
    """Import the pages of `book`, all or none. Returns them by their source id."""
    sources = _sources(store)
    matches = _match(store, sources, book)
    order: list[int] = [source["id"] for source in sources]
    taken = {source["name"].casefold() for source in sources}
    admitted: dict[int, Document] = {}
    newcomers: list[int] = []
    exports = _export_folders(store)
    with store.transaction():
        for document, name, known, second in zip_longest(
            book.documents, book.names, matches, seconds
        ):
            if known is None and not exports.isdisjoint(_absolute(document.path).parents):
                continue  # our own output, written into the book's folder
            if known is None:
                source = _add(store, document, _free_name(name, document, taken))
                newcomers.append(source)
            else:
                source = _update(store, known, document, reread)
                place = order.index(known["id"])
                order[place : place + 1] = [*newcomers, source]
                newcomers.clear()
            if second:
                store.rows("UPDATE sources SET second = ? WHERE id = ?", second, source)
            admitted[source] = document
        store.rows("UPDATE sources SET position = NULL")
        positions = enumerate([*order, *newcomers])
        store.execute_many("UPDATE sources SET position = ? WHERE id = ?", positions)
    return admitted


def read_seconds(book: formats.Book, folder: Path) -> list[str | None]:
    pages = zip(book.documents, book.names, strict=True)
    seconds = [formats.read_second(document, name, folder) for document, name in pages]
    if not any(seconds):
        raise ProoferError(f"{folder} has no other reading of these pages. Check --second.")
    return seconds


def _sources(store: Store) -> list[Source]:
    sql = "SELECT id, name, path, sha256 FROM sources WHERE position NOT NULL ORDER BY position"
    return store.rows(sql)


def _export_folders(store: Store) -> set[Path]:
    rows = store.rows("SELECT data FROM events WHERE kind = ?", Kind.EXPORT)
    folders = {source_path(store, json.loads(data)["folder"]) for (data,) in rows}
    sources = {source_path(store, source["path"]) for source in _sources(store)}
    return folders.difference(*(path.parents for path in sources))


def _match(store: Store, sources: list[Source], book: formats.Book) -> list[Source | None]:
    """The source that each file is: the one from its path, else its name, else its content."""
    files = {
        "path": [relative_path(store.path, document.path) for document in book.documents],
        "name": book.names,
        "sha256": [_digest(document.source) for document in book.documents],
    }
    matches: list[Source | None] = [None] * len(book.documents)
    for column, keys in files.items():
        claimed = {match["id"] for match in matches if match}
        free = {source[column]: source for source in sources if source["id"] not in claimed}
        if column == "sha256":  # a twin of a page that is still in its place is another page
            free = {k: s for k, s in free.items() if not source_path(store, s["path"]).exists()}
        matches = [match or free.pop(key, None) for match, key in zip(matches, keys, strict=True)]
    return matches


def _update(store: Store, known: Source, document: Document, reread: bool) -> int:
    [(text,)] = store.rows("SELECT text FROM sources WHERE id = ?", known["id"])
    if (known["sha256"], text) == (_digest(document.source), document.text):
        path = relative_path(store.path, document.path)
        store.rows("UPDATE sources SET path = ? WHERE id = ?", path, known["id"])
        if reread:
            layout = formats.snapshot(document)
            store.rows("UPDATE sources SET layout = ? WHERE id = ?", layout, known["id"])
        return int(known["id"])
    if not reread:
        raise ProoferError(
            f"{document.path} has changed since it was imported into {store.path.name}. "
            "Restore it, or add --reread to carry the decisions over to the new text."
        )
    source = _add(store, document, known["name"])
    carry_over(store, known["id"], text, source, document.text)
    return source


def _add(store: Store, document: Document, name: str) -> int:
    row = {
        "name": name,
        "path": relative_path(store.path, document.path),
        "added": now(),
        "sha256": _digest(document.source),
        "encoding": document.encoding,
        "text": document.text,
        "layout": formats.snapshot(document),
        "data": document.source,
    }
    return store.insert("sources", row)


def _free_name(name: str, document: Document, taken: set[str]) -> str:
    while name.casefold() in taken:
        name = str(PurePosixPath(_absolute(document.path).parent.name or "added", name))
    taken.add(name.casefold())
    return name


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def relative_path(store: Path, path: Path) -> str:
    """As seen from the store's folder, so that the two can be moved together."""
    if path.absolute().drive != store.absolute().drive:
        return _absolute(path).as_posix()
    return Path(os.path.relpath(path, store.parent)).as_posix()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
