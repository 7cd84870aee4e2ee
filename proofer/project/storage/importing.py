"""Bringing the store in line with the files on disk: pages that are new, moved or read again."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Any

from proofer import formats, zips
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.project.events import Kind
from proofer.project.storage.carrying import are_alike, carry_over
from proofer.project.storage.log import now
from proofer.project.storage.store import Store, absolute, storable
from proofer.wording import listed

Source = Mapping[str, Any]
LONGEST_BOOK = 60_000_000  # characters, or bytes of plain text; 50 MB need nearly 2 GB


def holds_all(store: Store, inputs: Sequence[Path], file_group: str | None) -> bool:
    """Whether the files are just as they were imported, which saves reading them twice."""
    digests = {source["path"]: source["sha256"] for source in _sources(store)}
    files = [absolute(path) for path in formats.find_files(inputs, file_group)]
    try:
        return bool(files) and all(digests[path] == _digest(formats.load(path)) for path in files)
    except (KeyError, ProoferError):
        return False


def read_book(
    inputs: Sequence[Path], encoding: str | None, progress: Progress, file_group: str | None
) -> formats.Book:
    """A book that is too long is refused, and plain text before it is read."""
    files = formats.find_files(inputs, file_group)
    if sum(zips.size_of(path) for path in files if path.suffix.lower() == ".txt") <= LONGEST_BOOK:
        book = formats.read_book(inputs, encoding, progress, file_group)
        if sum(len(document.text) for document in book.documents) <= LONGEST_BOOK:
            return book
    raise ProoferError(
        f"{listed(inputs)}: over {LONGEST_BOOK // 10**6} MB of text, which is more than a project "
        "holds. Open it in volumes, or use `proofer correct`."
    )


def file_group(store: Store) -> str | None:
    """The one that was last chosen. It is needed before the log can be read."""
    return next(reversed(_recorded(store, Kind.SETUP, "file_group")), None)


def admit(
    store: Store, book: formats.Book, seconds: Sequence[str | None], reread: bool, recoded: bool
) -> dict[int, Document]:
    """Import the pages of `book`, all or none. Returns those in use by their source id.

    A file that has not changed keeps its stored text, though a later proofer may parse it
    otherwise, unless it is `reread` or was `recoded` with an encoding that the user gave.
    """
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
            if known is None and not exports.isdisjoint(absolute(document.path).parents):
                continue  # our own output, written into the book's folder
            if known is None:
                source = _add(store, document, _free_name(name, document, taken))
                newcomers.append(source)
            else:
                source = _update(store, known, document, reread, recoded)
                place = order.index(known["id"])
                order[place : place + 1] = [*newcomers, source]
                newcomers.clear()
            if second:
                store.rows("UPDATE sources SET second = ? WHERE id = ?", second, source)
            if known is None or _text(store, source) == document.text:
                admitted[source] = document
        store.rows("UPDATE sources SET position = NULL")
        positions = enumerate([*order, *newcomers])
        store.execute_many("UPDATE sources SET position = ? WHERE id = ?", positions)
    return admitted


def read_seconds(book: formats.Book, folder: Path, encoding: str | None) -> list[str | None]:
    pages = zip(book.documents, book.names, strict=True)
    seconds = [formats.read_second(document, name, folder, encoding) for document, name in pages]
    if not any(seconds):
        raise ProoferError(f"{folder} has no other reading of these pages. Check --second.")
    return seconds


def _sources(store: Store) -> list[Source]:
    sql = "SELECT id, name, path, sha256 FROM sources WHERE position NOT NULL ORDER BY position"
    with store.distrusted():
        return [
            {**row, "name": os.fsdecode(row["name"]), "path": store.resolved(row["path"])}
            for row in store.rows(sql)
        ]


def _text(store: Store, source: int) -> str:
    return str(store.rows("SELECT text FROM sources WHERE id = ?", source)[0][0])


def _recorded(store: Store, kind: str, name: str) -> list[str]:
    rows = store.rows("SELECT data FROM events WHERE kind = ? ORDER BY id", kind)
    with store.distrusted():
        return [str(value) for (data,) in rows if (value := json.loads(data).get(name))]


def _export_folders(store: Store) -> set[Path]:
    folders = set(map(store.resolved, _recorded(store, Kind.EXPORT, "folder")))
    return folders.difference(*(source["path"].parents for source in _sources(store)))


def _match(store: Store, sources: list[Source], book: formats.Book) -> list[Source | None]:
    """The source that each file is: the one from its path, else its name, else its content."""
    matches: list[Source | None] = [None] * len(book.documents)

    def unclaimed(column: str, keys: Sequence[object]) -> dict[int, Source]:
        claimed = {match["id"] for match in matches if match}
        free = {source[column]: source for source in sources if source["id"] not in claimed}
        return {at: free.pop(key) for at, key in enumerate(keys) if key in free and not matches[at]}

    paths = [absolute(document.path) for document in book.documents]
    for at, source in unclaimed("path", paths).items():
        matches[at] = source
    # Another volume has pages of the same names, so a folder's namesakes must also read alike.
    folders: defaultdict[Path, dict[int, Source]] = defaultdict(dict)
    for at, source in unclaimed("name", book.names).items():
        folders[paths[at].parent][at] = source
    for found in folders.values():
        if are_alike((_text(store, found[at]["id"]), book.documents[at].text) for at in found):
            for at, source in found.items():
                matches[at] = source
    # A twin of a page that is still in its place is another page.
    sources = [source for source in sources if not zips.is_file(source["path"])]
    for at, source in unclaimed("sha256", [_digest(d.source) for d in book.documents]).items():
        matches[at] = source
    return matches


def _update(store: Store, known: Source, document: Document, reread: bool, recoded: bool) -> int:
    text = _text(store, known["id"])
    is_same_text = text == document.text or not (reread or recoded)
    if known["sha256"] == _digest(document.source) and is_same_text:
        path = storable(store.relative(document.path))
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
        "name": storable(name),
        "path": storable(store.relative(document.path)),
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
        name = str(PurePosixPath(absolute(document.path).parent.name or "added", name))
    taken.add(name.casefold())
    return name


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
