"""What other readers found on the pages. The store keeps it, so no other machine needs them.

Each is an event of the kind `reading`, whose one entry names the document. The entry's role is
the same, and the data say which of three things it is:

- `reader`: a reader's text, with its confidences attached;
- `dropped`: the lines that the OCR lacks, with any layout that the scan gave attached;
- `finished`, with no entry: the scans of these pages have been read to the end.
"""

from collections.abc import Mapping

from proofer import formats
from proofer.document import Box
from proofer.engine.findings import Reading
from proofer.project.events import Entry, Event, Kind, Role
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources
from proofer.readers import DroppedLine, Result

_KINDS = ("ocr", "scan", "llm")


class Readings:
    """It also gives the documents of `sources` the lines that their scans showed."""

    def __init__(self, sources: Sources, log: Log) -> None:
        self._sources, self._log = sources, log
        self._texts: list[dict[str, Event]] = [{} for _ in sources.documents]  # by reader
        self._layouts: dict[int, Event] = {}
        self.dropped: dict[int, list[DroppedLine]] = {}
        with log.store.distrusted():
            for event in log.of(Kind.READING):
                self._follow(event)
            for position in self._layouts:
                self._lay_out(position)

    @property
    def readers(self) -> list[str]:
        return list(dict.fromkeys(reader for texts in self._texts for reader in texts))

    @property
    def size(self) -> int:
        return sum(len(event.entries[0].text) for texts in self._texts for event in texts.values())

    @property
    def scans_are_read(self) -> bool:
        return any(e.data.get("finished") == self._scans for e in self._log.of(Kind.READING))

    def of(self, position: int, confidences: bool = True) -> list[Reading]:
        second = self._sources.seconds[position]
        readings = [formats.second_reading(0, second)] if second else []
        for event in self._texts[position].values():
            data, text = event.data, event.entries[0].text
            confidence = self._log.attachment(event) if confidences else None
            confidence = confidence if confidence and len(confidence) == len(text) else b""
            size = len(self._sources.documents[position].text)
            with self._log.store.distrusted():
                spans = ((int(start), int(end)) for start, end in data.get("unseen", ()))
                unseen = tuple((start, end) for start, end in spans if 0 <= start <= end <= size)
            readings.append(Reading(str(data["reader"]), data["kind"], text, confidence, unseen))
        return sorted(readings, key=lambda reading: _KINDS.index(reading.kind))

    def keep(self, position: int, reading: Reading) -> None:
        held = self._texts[position].get(reading.reader)
        if not held or held.entries[0].text != reading.text:
            data = {"reader": reading.reader, "kind": reading.kind, "unseen": reading.unseen}
            self._append(position, reading.text, data, reading.confidence or None)

    def take_up(self, result: Result) -> None:
        """Keep what is new. Neither another machine nor a dead server undoes earlier work."""
        position, held = result.document, self._texts[result.document]
        ended = max((e.id for e in self._log.of(Kind.READING) if "finished" in e.data), default=0)
        is_read = any(event.data["kind"] == "scan" and event.id < ended for event in held.values())
        for reading in result.readings:
            known = held[reading.reader].entries[0].text if reading.reader in held else ""
            if len(reading.text) > len(known) and not (is_read and reading.kind == "scan"):
                self.keep(position, reading)
        if not is_read and (result.lines or list(result.dropped) != self.dropped.get(position, [])):
            placed = result.placed(self._sources.imported[position])
            shown = self._sources.documents[position].lines, self.dropped.get(position, [])
            if (placed.lines, list(result.dropped)) != shown:
                layout = formats.snapshot(placed) if result.lines else None
                self._append(position, "", {"dropped": result.dropped}, layout)
                self._lay_out(position)

    def finish_scans(self) -> None:
        has_any = any(e.data["kind"] == "scan" for texts in self._texts for e in texts.values())
        if has_any and not self.scans_are_read:
            self._log.append(Kind.READING, data={"finished": self._scans})

    @property
    def _scans(self) -> list[str | None]:
        return [self._sources.digest, self._log.setup.get("images")]

    def _append(self, at: int, text: str, data: Mapping[str, object], blob: bytes | None) -> None:
        entry = Entry(at, 0, 0, text, Role.READING)
        self._follow(self._log.append(Kind.READING, [entry], data, attachment=blob))

    def _follow(self, event: Event) -> None:
        for position, *_ in event.entries:
            if "reader" not in event.data:
                self._layouts[position] = event
            elif event.data["kind"] in _KINDS:
                self._texts[position][str(event.data["reader"])] = event

    def _lay_out(self, position: int) -> None:
        event, old = self._layouts[position], self._sources.imported[position]
        self.dropped[position] = [
            DroppedLine(
                min(abs(int(at)), len(old.text)), int(page), Box(*map(float, box)), str(text)
            )
            for at, page, box, text in event.data["dropped"]
        ]
        if layout := self._log.attachment(event):
            new = formats.restore(old.path, old.text, old.source, old.encoding, layout)
            self._sources.lay_out(position, new)
