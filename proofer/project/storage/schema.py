"""The tables, as the step that leads to each format. A new store takes every step."""

APPLICATION_ID = int.from_bytes(b"Prfr")
TABLES = ("sources", "events", "spans", "exported", "bookmark")

_FIRST = f"""
PRAGMA application_id = {APPLICATION_ID};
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
_AUTHORS = """
ALTER TABLE events ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN parents TEXT;
"""
_STEPS = (_FIRST, _AUTHORS)
FORMAT = len(_STEPS)


def migration(start: int) -> str:
    """One transaction, so that a kill leaves either the old format or the new."""
    return f"BEGIN; {''.join(_STEPS[start:])} PRAGMA user_version = {FORMAT}; COMMIT;"
