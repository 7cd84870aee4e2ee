"""Where to resume."""

from proofer.project.events import Event
from proofer.project.items import Span
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources


def bookmark(sources: Sources, log: Log) -> Span | None:
    """The place that was set, unless the author has taken a step since."""
    last = last_step(log)
    sql = 'SELECT source, start, "end" FROM bookmark WHERE event >= ?'
    for source, start, end in log.store.rows(sql, last.id if last else 0):
        if source in sources.ids:
            return sources.span(sources.ids.index(source), start, end)
    return None


def last_step(log: Log) -> Event | None:
    return next((e for e in reversed(log.live) if e.entries and log.is_own(e)), None)


def resumption(sources: Sources, log: Log) -> Span | None:
    last = last_step(log)
    return bookmark(sources, log) or (last.entries[0].span if last else None)


def set_bookmark(sources: Sources, log: Log, span: Span | None) -> None:
    with log.store.transaction():
        log.store.rows("DELETE FROM bookmark")
        if span:
            place = sources.ids[span.document], span.start, span.end
            log.store.rows("INSERT INTO bookmark VALUES (?, ?, ?, ?)", log.last_id, *place)
