"""Joining stores of one book.

The merged log is the union of the logs. An event is known by what it says and by what came
before it, so the common past of two copies counts once, and the order of the result depends on
the events alone. Merging adds no event of its own, and the ledger finds the conflicts.
"""

import hashlib
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from proofer.errors import ProoferError
from proofer.files import real_path
from proofer.project.events import Kind
from proofer.project.storage.carrying import are_alike, carry_over
from proofer.project.storage.log import Log
from proofer.project.storage.schema import TABLES
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store, absolute, relative_path, storable
from proofer.wording import one_line, to_json

Row = dict[str, Any]
PageKey = tuple[str, int]  # a text's digest, and which of the pages with that text it is
_PATHS: dict[str, str] = {Kind.SETUP: "images", Kind.EXPORT: "folder"}  # in an event's data


class _Step(NamedTuple):
    """An event, with identities in place of its store's ids."""

    rank: tuple[str, int]  # the latest time up to it, whatever the clocks say, and its depth
    parents: list[str]
    target: str | None  # what it undoes or redoes
    row: Row
    spans: list[Row]
    exported: list[Row]


class _Contents(NamedTuple):
    path: Path
    sources: dict[PageKey, Row]
    steps: dict[str, _Step]


def merge(stores: Sequence[str | os.PathLike[str]], out: str | os.PathLike[str]) -> None:
    """Write one store with all that `stores` hold. What `out` already holds is kept too."""
    out, paths = Path(out), list(map(Path, stores))
    if missing := [path for path in paths if not path.exists()]:
        raise ProoferError(f"{missing[0]}: no such store. Check the path.")
    with ExitStack() as opened:
        target = opened.enter_context(closing(Store(out))) if out.exists() else None
        paths = list({real_path(path): path for path in [*[out] * bool(target), *paths]}.values())
        read = [_read(path, _name_of(path, paths), out) for path in paths]
        if not (read := [contents for contents in read if contents.sources]):
            raise ProoferError("There is nothing to merge. Name the stores of one book.")
        pages = _pages(read)
        target = target or opened.enter_context(closing(Store(out)))
        with target.transaction():
            for table in TABLES:
                target.rows(f"DELETE FROM {table}")
            _write(target, read, pages)


def _name_of(path: Path, paths: list[Path]) -> str:
    """For the steps of format 1, which have no author: `anna.proofer`, or `anna/book.proofer`."""
    is_shared = sum(other.stem == path.stem for other in paths) > 1
    return one_line(absolute(path).parent.name if is_shared else path.stem)


def _read(path: Path, nameless: str, out: Path) -> _Contents:
    with closing(Store(path, read_only=True)) as store, store.distrusted():
        log = Log(store, Sources(store))
        sources: dict[PageKey, Row] = {}
        keys: dict[int, PageKey] = {}
        twins: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for row in map(dict, store.rows("SELECT * FROM sources ORDER BY name, position NOT NULL")):
            names = twins[digest := _digest(row["text"])]
            keys[row.pop("id")] = key = digest, names.setdefault(row["name"], len(names))
            sources[key] = row | {"path": storable(relative_path(out, store.resolved(row["path"])))}
        # Those that were carried over are left out, and carried again to the newest text.
        spans = _by_event(store, "SELECT * FROM spans WHERE carried_from IS NULL ORDER BY id", keys)
        exported = _by_event(store, "SELECT * FROM exported ORDER BY rowid", keys)
        identities: dict[int, str] = {}
        steps: dict[str, _Step] = {}
        for event in log.events.values():
            parents, data = sorted(identities[at] for at in event.lineage.parents), {**event.data}
            said = [[span[at] for at in ("start", "end", "text")] for span in spans[event.id]]
            identities[event.id] = _digest(ascii([parents, event.time, event.kind, said]))
            if data.get(name := _PATHS.get(event.kind, "")):
                data[name] = relative_path(out, store.resolved(data[name]))
            times, depths = zip((event.time, 0), *(steps[at].rank for at in parents), strict=True)
            row = {"kind": event.kind, "time": event.time, "via": event.via, "data": data}
            steps[identities[event.id]] = _Step(
                (max(times), max(depths) + 1),
                parents,
                identities[data.pop("event")] if event.kind in (Kind.UNDO, Kind.REDO) else None,
                row | {"author": event.author or nameless, "attachment": log.attachment(event)},
                spans[event.id],
                exported[event.id],
            )
    return _Contents(path, sources, steps)


def _by_event(store: Store, sql: str, keys: dict[int, PageKey]) -> defaultdict[int, list[Row]]:
    rows: defaultdict[int, list[Row]] = defaultdict(list)
    for row in map(dict, store.rows(sql)):
        row.pop("id", None)
        rows[row.pop("event")].append(row | {"source": keys[row["source"]]})
    return rows


def _pages(stores: list[_Contents]) -> list[list[tuple[PageKey, Row]]]:
    """The book's pages in order, each as its texts from the oldest to the one in use."""
    rows: defaultdict[PageKey, list[Row]] = defaultdict(list)
    for store in stores:
        for key, row in store.sources.items():
            rows[key].append(row)
    chosen = {key: _newest(copies) for key, copies in rows.items()}
    versions: defaultdict[str, list[PageKey]] = defaultdict(list)
    for key in sorted(rows, key=lambda key: (_in_use(rows[key]), chosen[key]["added"], key)):
        versions[chosen[key]["name"]].append(key)
    for name, keys in versions.items():
        for old, new in pairwise(keys):
            reread = any({old, new} <= store.sources.keys() for store in stores)
            if not (reread or are_alike([(chosen[old]["text"], chosen[new]["text"])])):
                raise ProoferError(
                    f"The stores have different pages called {os.fsdecode(name)}, so they are not "
                    "of one book. Merge only stores of the same book."
                )
    orders = [list(_names_in_order(store, chosen)) for store in stores]
    holders = Counter(name for order in orders for name in order)
    for store, order in zip(stores, orders, strict=True):
        shared = (versions[name][-1] for name in order if holders[name] > 1)
        if stores[1:] and not any(chosen[key]["text"].strip() for key in shared):
            raise ProoferError(
                f"{store.path} has no page in common with the others. "
                "Merge only stores of the same book."
            )
    return [[(key, chosen[key]) for key in versions[name]] for name in _joined(orders, [*versions])]


def _newest(copies: list[Row]) -> Row:
    row = max(copies, key=lambda row: (row["added"], ascii(row["path"])))
    return row | {
        "second": max((copy["second"] for copy in copies if copy["second"]), default=None)
    }


def _in_use(copies: list[Row]) -> bool:
    return all(copy["position"] is not None for copy in copies)


def _names_in_order(store: _Contents, chosen: dict[PageKey, Row]) -> Iterator[str]:
    in_use = (key for key, row in store.sources.items() if row["position"] is not None)
    for key in sorted(in_use, key=lambda key: store.sources[key]["position"]):
        yield chosen[key]["name"]


def _joined(orders: list[list[str]], names: list[str]) -> list[str]:
    """The fullest order, with each page that it lacks after the one that it follows elsewhere."""
    joined: list[str] = []
    for order in (*sorted(orders, key=lambda order: (-len(order), ascii(order))), names):
        known = set(joined)
        for previous, name in pairwise(["", *order]):
            if name not in known:
                joined.insert(joined.index(previous) + 1 if previous else 0, name)
                known.add(name)
    return joined


def _write(store: Store, read: list[_Contents], pages: list[list[tuple[PageKey, Row]]]) -> None:
    sources: dict[PageKey, int] = {}
    for position, versions in enumerate(pages):
        for key, row in versions:
            place = position if key == versions[-1][0] else None
            sources[key] = store.insert("sources", row | {"position": place})
    copies = [pair for contents in read for pair in contents.steps.items()]
    copies.sort(
        key=lambda pair: (pair[1].rank, pair[0], pair[1].row["author"], str(pair[1].row["data"]))
    )
    events: dict[str, int] = {}
    for identity, step in copies:
        if identity in events:
            continue
        data = step.row["data"] | ({"event": events[step.target]} if step.target else {})
        parents = json.dumps([events[parent] for parent in step.parents])
        event = store.insert("events", step.row | {"data": to_json(data), "parents": parents})
        events[identity] = event
        for table, rows in ("spans", step.spans), ("exported", step.exported):
            for row in rows:
                store.insert(table, row | {"event": event, "source": sources[row["source"]]})
    for versions in pages:
        for (old, old_row), (new, new_row) in pairwise(versions):
            carry_over(store, sources[old], old_row["text"], sources[new], new_row["text"])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
