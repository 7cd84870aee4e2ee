"""The SQLite file: its lock, and writes that are in the file itself when they return.

It uses a rollback journal. A write-ahead log would keep acknowledged decisions in a second
file, and needs shared memory, which network folders lack.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlite_utils import Database

from proofer.errors import ProoferError
from proofer.files import explained, real_path
from proofer.project.storage.schema import APPLICATION_ID, FORMAT, TABLES, migration

PATIENCE = 30  # seconds to wait while another process reads or writes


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
    return sqlite3.connect(address, PATIENCE, uri=True, check_same_thread=False)


def absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def relative_path(store: Path, path: Path) -> str:
    """As seen from the store's folder, so that the two can be moved together."""
    if path.absolute().drive != store.absolute().drive:
        return absolute(path).as_posix()
    return Path(os.path.relpath(path, store.parent)).as_posix()


def storable(name: str) -> str | bytes:
    """A file name that is not UTF-8 is kept as its bytes. `os.fsdecode` reads either."""
    return name if name.isprintable() else os.fsencode(name)


class Store:
    """One connection. Only one process at a time may open a store for proofreading."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path.absolute()
        self.read_only = read_only
        self._closed = False
        with ExitStack() as opened, self._explained():
            if path.exists() and not is_store(path):
                raise ProoferError(f"{path} is not a proofer store. Name another.")
            if not read_only:
                opened.enter_context(self._lock())
                if not path.exists():
                    self._create()
            self._db = Database(_connection(self.path), execute_plugins=False)
            opened.callback(self._db.close)
            self._configure()
            self.format = self._checked_format()
            if self.format < FORMAT and not read_only:
                self._db.conn.executescript(migration(self.format))
                self.format = FORMAT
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
    def transaction(self, needs_lock: bool = True) -> Iterator[None]:
        """All of the writes inside, or none. Nested transactions join the outer one."""
        self.require_open()
        if self.read_only and needs_lock:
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

    def relative(self, path: Path) -> str:
        return relative_path(self.path, path)

    def resolved(self, relative: str | bytes) -> Path:
        return absolute(self.path.parent / os.fsdecode(relative))

    @contextmanager
    def distrusted(self) -> Iterator[None]:
        """For making sense of rows, which may hold anything: any SQLite tool can change them."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> ProoferError:
        return ProoferError(f"{self.path} is damaged ({cause}). Restore it from a backup.")

    def _lock(self) -> FileLock:
        target = real_path(self.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(target.with_name(f".{target.name}.lock"), timeout=0, thread_local=False)

    def _create(self) -> None:
        """Under another name first, so that an interrupted start leaves no half-made store."""
        draft = self.path.with_name(f".{self.path.name}.part")
        # SQLite would play the journal of a deleted store into its namesake.
        for leftover in (draft, Path(f"{self.path}-journal"), Path(f"{self.path}-wal")):
            leftover.unlink(missing_ok=True)
        try:
            with Database(draft, execute_plugins=False) as db:
                db.executescript(f"PRAGMA journal_mode = OFF; {migration(0)}")
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def _configure(self) -> None:
        self._db.conn.row_factory = sqlite3.Row
        # Format 1 may have a write-ahead log. Leaving that mode folds it into the file, and doing
        # so alone needs no shared memory.
        one_file = "locking_mode = EXCLUSIVE", "journal_mode = DELETE", "locking_mode = NORMAL"
        safe = "trusted_schema = OFF", "synchronous = EXTRA", "fullfsync = ON"
        for setting in safe if self.read_only else (*one_file, *safe):
            self.rows(f"PRAGMA {setting}")

    def _checked_format(self) -> int:
        [(version,)] = self.rows("PRAGMA user_version")
        if version > FORMAT:
            raise ProoferError(
                f"{self.path} was made by a newer proofer (store format {version}; this one "
                f"reads {FORMAT}). Upgrade ocr-proofer to open it."
            )
        # A trigger, or a view in place of a table, would have us run a stranger's SQL.
        objects = self.rows("SELECT type, name, rootpage FROM sqlite_master")
        tables = {name for kind, name, page in objects if kind == "table" and page}
        if (
            version < 1
            or not tables.issuperset(TABLES)
            or any(kind == "trigger" for kind, *_ in objects)
        ):
            raise self.damaged("its tables are not proofer's")
        return int(version)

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
            raise ProoferError(
                f"{self.path} is damaged ({error}). If it is a copy made after a crash, open the "
                "original once and copy it again. If not, restore it from a backup."
            ) from error
