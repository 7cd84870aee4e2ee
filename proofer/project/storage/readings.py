"""Other readers' texts of the pages. The store keeps them, so no other machine needs the reader."""

from proofer import formats
from proofer.engine.findings import Reading
from proofer.project.events import Entry, Event, Kind, Role
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources


def reading_events(log: Log) -> dict[tuple[int, str], Event]:
    """The latest of each reader for each document."""
    events = log.of(Kind.READING)
    return {(e.entries[0].document, str(e.data["reader"])): e for e in events if e.entries}


def readings_of(sources: Sources, log: Log) -> list[list[Reading]]:
    readings = [[formats.second_reading(0, text)] if text else [] for text in sources.seconds]
    for (position, reader), event in sorted(reading_events(log).items()):
        kind, text = event.data["kind"], event.entries[0].text
        readings[position].append(Reading(reader, kind, text, log.attachment(event) or b""))
    return readings


def keep_reading(log: Log, position: int, reading: Reading) -> None:
    entry = Entry(position, 0, 0, reading.text, Role.READING)
    data = {"reader": reading.reader, "kind": reading.kind}
    log.append(Kind.READING, [entry], data, attachment=reading.confidence or None)
