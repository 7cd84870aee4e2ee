"""When the engine is retrained, and on what. One log gives one model."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from proofer.document import Document
from proofer.editions import find_furniture
from proofer.progress import Progress
from proofer.project.analysis.checkpoint import Checkpoint
from proofer.project.analysis.rules import rule_edits
from proofer.project.events import Attachment, Event, Kind
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.readings import Readings
from proofer.project.storage.sources import Sources

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

# A training takes time in proportion to the book, so the decisions between two grow with it.
CHARACTERS_A_DECISION = 500
SHORTEST_STRIDE, LONGEST_STRIDE = 16, 2000
PREVIEW_CHARACTERS = 12_000


class Training(NamedTuple):
    key: str
    learned: int  # the id of the last event to learn from
    following: int  # how many teaching events the next training waits for


def due_training(sources: Sources, log: Log) -> Training:
    """The training that belongs to the live log: one after a stride, then ever more rarely."""
    stride = min(max(sources.size // CHARACTERS_A_DECISION, SHORTEST_STRIDE), LONGEST_STRIDE)
    position = 0
    while (following := position + max(stride, position // 2)) <= len(log.teaching):
        position = following
    attached = log.of(Kind.ATTACHMENT)
    learned = max((e.id for e in (*log.teaching[:position][-1:], *attached[-1:])), default=0)
    while position < len(log.teaching) and log.teaching[position].id < learned:
        position += 1
    readings = [event for event in log.of(Kind.READING) if event.entries]
    times = [event.time for event in (*attached, *log.of(Kind.MODEL)[-1:], *readings)]
    setup = log.setup.get("language"), bool(log.setup.get("neural"))
    identity = [sources.digest, setup, learned, log.digest(position), times]
    return Training(hashlib.sha256(json.dumps(identity).encode()).hexdigest(), learned, following)


def language_of(sources: Sources, log: Log) -> str:
    """The one that was asked for, else the model's, else that of the text."""
    if named := log.setup.get("language") or log.latest(Kind.MODEL).get("language"):
        return str(named)
    from proofer.engine.languages import detect_language

    return detect_language("\n".join(document.text for document in sources.documents))


def added_words(events: Sequence[Event]) -> list[str]:
    return [event.data["word"] for event in events if "word" in event.data]


class EngineSettings(NamedTuple):
    """What a store says about its engine, as plain data that any thread may use."""

    model: bytes | None
    dictionaries: list[Attachment]
    neural: bool

    @classmethod
    def of(cls, log: Log) -> Self:
        models = log.of(Kind.MODEL)
        model = log.attachment(models[-1]) if models else None
        return cls(model, log.attachments("dictionary"), bool(log.setup.get("neural")))

    def build(self, language: str, progress: Progress) -> "Engine":
        from proofer.engine.engine import Engine
        from proofer.engine.languages import Source
        from proofer.engine.model import Model

        model = Model.from_bytes(self.model) if self.model else None
        sources = [Source(a.details["source_kind"], a.name, a.data) for a in self.dictionaries]
        return Engine(language, model, sources, self.neural, progress)


class Trainer:
    """Runs the training that is due, with the given engine or else the one that the log names."""

    def __init__(self, sources: Sources, engine: "Engine | None" = None) -> None:
        self.sources = sources
        self._given = engine
        self._language = ""
        self._built: tuple[EngineSettings, Engine] | None = None

    def checkpoints(
        self, log: Log, progress: Progress, preview: bool = False
    ) -> Iterator[Checkpoint]:
        """The checkpoint for the whole book, after a quick one of its first pages if asked."""
        training = due_training(self.sources, log)
        engine = self._given or self._engine(log, progress)
        cached = Checkpoint.cached(training.key)
        if cached and cached.fingerprint == engine.fingerprint:
            yield cached
            return
        if preview and self.sources.size > 3 * PREVIEW_CHARACTERS:
            opening = _opening(self.sources.imported)
            yield self._train(engine, training._replace(learned=0), log, opening)
        checkpoint = self._train(engine, training, log, self.sources.imported)
        checkpoint.cache()
        yield checkpoint

    def language(self, log: Log) -> str:
        self._language = self._language or language_of(self.sources, log)
        return self._language

    def _engine(self, log: Log, progress: Progress) -> "Engine":
        settings = EngineSettings.of(log)
        if self._built is None or self._built[0] != settings:
            self._built = settings, settings.build(self.language(log), progress)
        return self._built[1]

    def _train(
        self, engine: "Engine", training: Training, log: Log, documents: list[Document]
    ) -> Checkpoint:
        sources, whole = self.sources, documents is self.sources.imported
        events = [event for event in log.teaching if event.id <= training.learned]
        lessons = Ledger(sources, events).lessons()
        words = sources.vocabulary if whole else []
        kept = Readings(sources, log)
        readings = list(map(kept.of, range(len(documents)))) if whole else []
        return Checkpoint.of(
            engine.analyse(documents, (), lessons, added_words(events), readings),
            documents,
            sources.origins,
            key=training.key,
            learned=training.learned,
            fingerprint=engine.fingerprint,
            language=self.language(log),
            whole=whole,
            rules=rule_edits(log.attachments("rules"), sources, documents, engine.knows),
            furniture=find_furniture(sources.documents if whole else documents),
            vocabulary=list(compress(words, engine.knows(words))),
        )


def _opening(documents: Sequence[Document]) -> list[Document]:
    opening = []
    room = PREVIEW_CHARACTERS
    for document in documents:
        if len(document.text) <= room:
            opening.append(document)
            room -= len(document.text)
            continue
        end = max(0, *(document.text.rfind(space, 0, room) for space in " \n"))
        parts: dict[str, Any] = {
            name: tuple(part for part in getattr(document, name) if part.end <= end)
            for name in ("pages", "lines", "words")
        }
        parts["markup"] = tuple((a, min(b, end)) for a, b in document.markup if a < end)
        return [*opening, dataclasses.replace(document, text=document.text[:end], **parts)]
    return opening
