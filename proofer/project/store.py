"""The SQLite file: its schema, its lock, and writes that are on disk when they return."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlite_utils import Database

from proofer.errors import ProoferError
from proofer.files import explained

APPLICATION_ID = int.from_bytes(b"Prfr")
FORMAT = 1
TABLES = {"sources", "events", "spans", "exported", "bookmark"}
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    position INTEGER,  -- in the book; NULL once a re-read page has taken its place
    name TEXT NOT NULL,
    path TEXT NOT NULL,  -- relative to the store's folder
    added TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    encoding TEXT NOT NULL,
    text TEXT NOT NULL,
    second TEXT,
    layout BLOB NOT NULL,  -- what parsing `data` found, to save parsing it again
    data BLOB NOT NULL
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    via TEXT NOT NULL,
    data TEXT NOT NULL,
    attachment BLOB
);
CREATE TABLE spans (
    id INTEGER PRIMARY KEY,
    event INTEGER NOT NULL REFERENCES events,
    source INTEGER NOT NULL REFERENCES sources,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    text TEXT NOT NULL,
    role TEXT NOT NULL,
    seen TEXT,
    carries INTEGER,
    prediction TEXT,
    original TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    carried_from INTEGER REFERENCES spans
);
CREATE TABLE exported (
    event INTEGER NOT NULL REFERENCES events,
    source INTEGER NOT NULL REFERENCES sources,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE bookmark (
    event INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL
);
"""


def is_store(path: Path) -> bool:
    # Asked through SQLite: closing a file of our own on it would drop this process's locks.
    if not path.is_file():
        return False
    try:
        with closing(_connection(path)) as connection:
            return bool(connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.Error as error:
        # One that is damaged or busy may well be ours, and opening it gives the true cause.
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB and os.access(path, os.R_OK)


def _connection(path: Path) -> sqlite3.Connection:
    """Never creates the file. Readers get write access too, to recover it after a crash."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(address, uri=True, check_same_thread=False)


class Store:
    """One connection. Only one process at a time may open a store for writing."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path.absolute()
        self.read_only = read_only
        self._closed = False
        with ExitStack() as opened, self._explained():
            if path.exists() and not is_store(path):
                raise ProoferError(f"{path} is not a proofer store. Name another with --store.")
            if not read_only:
                opened.enter_context(self._lock())
                if not path.exists():
                    self._create()
            self._db = self._connect()
            opened.callback(self._db.close)
            self._check()
            if not read_only:
                self._db.execute("PRAGMA journal_mode = WAL")
                opened.callback(self._fold_journal)
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._closed = True
        self._opened.close()

    def require_open(self) -> None:
        if self._closed:
            raise ProoferError(f"{self.path} has been closed. Open the project again.")

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        self.require_open()
        with self._explained():
            return self._db.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside, or none. Nested transactions join the outer one."""
        self.require_open()
        if self.read_only:
            raise ProoferError(f"{self.path} was opened for reading. Open it again to change it.")
        with self._explained(), self._db.atomic():
            yield

    def insert(self, table: str, row: Mapping[str, Any]) -> int:
        # sqlite-utils' own insert inspects the schema every time, which a key press cannot afford.
        columns, blanks = '", "'.join(row), ", ".join("?" * len(row))
        sql = f'INSERT INTO {table} ("{columns}") VALUES ({blanks})'
        return self._db.execute(sql, list(row.values())).lastrowid or 0

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._db.conn.executemany(sql, rows)

    def damaged(self, cause: object) -> ProoferError:
        return ProoferError(f"{self.path} is damaged ({cause}). Restore it from a backup.")

    def _lock(self) -> FileLock:
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(target.with_name(f".{target.name}.lock"), timeout=0, thread_local=False)

    def _create(self) -> None:
        """Under another name first, so that an interrupted start leaves no half-made store."""
        draft = self.path.with_name(f".{self.path.name}.part")
        draft.unlink(missing_ok=True)
        try:
            with Database(draft, execute_plugins=False) as db:
                db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {SCHEMA} COMMIT;")
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def _connect(self) -> Database:
        connection = _connection(self.path)
        connection.row_factory = sqlite3.Row
        db = Database(connection, execute_plugins=False)
        for setting in ("trusted_schema = OFF", "synchronous = FULL", "fullfsync = ON"):
            db.execute(f"PRAGMA {setting}")
        db.execute(f"PRAGMA query_only = {self.read_only}")
        return db

    def _check(self) -> None:
        [(version,)] = self.rows("PRAGMA user_version")
        if version > FORMAT:
            raise ProoferError(
                f"{self.path} was made by a newer proofer (store format {version}; this one "
                f"reads {FORMAT}). Upgrade ocr-proofer to open it."
            )
        # A trigger, or a view in place of a table, would have us run a stranger's SQL.
        objects = self.rows("SELECT type, name, rootpage FROM sqlite_master")
        tables = {name for kind, name, page in objects if kind == "table" and page}
        if not tables >= TABLES or any(kind == "trigger" for kind, *_ in objects):
            raise self.damaged("its tables are not proofer's")

    def _fold_journal(self) -> None:
        """A closed store is one plain file, which can be moved, or read in a read-only folder."""
        with suppress(sqlite3.Error):  # someone is reading it: the journal stays, and is as safe
            self._db.execute("PRAGMA busy_timeout = 0")
            self._db.execute("PRAGMA journal_mode = DELETE")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise ProoferError(
                f"{self.path} is already open in another proofer. Close that one first."
            ) from None
        except UnicodeEncodeError as error:
            raise ProoferError(
                f"{error.object[:80]!r} is not valid Unicode. Retype or rename it."
            ) from None
        except (FileExistsError, NotADirectoryError) as error:
            raise explained(error, self.path) from error
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ProoferError(
                f"Cannot use {self.path}: {cause}. Free some space, make its folder writable "
                "or name another place with --store; nothing saved earlier is lost."
            ) from error
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from error
