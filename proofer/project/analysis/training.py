"""When the engine is retrained, and on what. One log gives one model."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, Self

from proofer.collection import parts
from proofer.document import Document
from proofer.editions import find_furniture
from proofer.engine.analysis import Analysis
from proofer.progress import Progress, unwatched
from proofer.project.analysis.checkpoint import Checkpoint
from proofer.project.analysis.joining import JoinedAnalysis, parts_of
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
ENGINES_KEPT = 2  # the parts of a book may differ in language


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
    identity = [sources.digest, parts.PART_SIZE, setup, learned, log.digest(position), times]
    return Training(hashlib.sha256(json.dumps(identity).encode()).hexdigest(), learned, following)


def language_of(documents: Sequence[Document], log: Log) -> str:
    """The one that was asked for, else the model's, else that of the text."""
    if named := log.setup.get("language") or log.latest(Kind.MODEL).get("language"):
        return str(named)
    from proofer.engine.languages import detect_language

    return detect_language("\n".join(document.text for document in documents))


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
        self._build = lru_cache(ENGINES_KEPT)(self._new_engine)
        self._settings: EngineSettings | None = None
        self._progress: Progress = unwatched

    def checkpoints(
        self, log: Log, progress: Progress, preview: bool = False
    ) -> Iterator[Checkpoint]:
        """The checkpoint for the whole book, after some of its beginning if they are asked for."""
        sources, training = self.sources, due_training(self.sources, log)
        self._progress = progress
        engine = self._engine(log, self.language(log))
        cached = Checkpoint.cached(training.key)
        if cached and cached.fingerprint == engine.fingerprint:
            yield cached
            return

        def checkpoint(analyses: list[Analysis], pages: list[Document], whole: bool) -> Checkpoint:
            words = sources.vocabulary if whole else []
            return Checkpoint.of(
                JoinedAnalysis.of(analyses),
                pages,
                sources.origins,
                key=training.key,
                learned=training.learned,
                fingerprint=engine.fingerprint,
                language=self.language(log),
                whole=whole,
                rules=rule_edits(log.attachments("rules"), sources, pages, engine.knows),
                furniture=find_furniture(pages),
                vocabulary=list(compress(words, engine.knows(words))),
            )

        if preview and sources.size > 3 * PREVIEW_CHARACTERS:
            opening = _opening(sources.imported, PREVIEW_CHARACTERS)
            yield replace(checkpoint([engine.analyse(opening)], opening, False), learned=0)
        analyses: list[Analysis] = []
        for analysis, size in self._analyses(log, training.learned, progress):
            analyses.append(analysis)
            # A very long book takes minutes, so the questions come each time that they double.
            if preview and len(analyses).bit_count() == 1 and 3 * size < sources.size:
                yield checkpoint(analyses, sources.documents, False)
        finished = checkpoint(analyses, sources.documents, True)
        finished.cache()
        yield finished

    def language(self, log: Log) -> str:
        self._language = self._language or language_of(self.sources.documents, log)
        return self._language

    def _analyses(self, log: Log, learned: int, tell: Progress) -> Iterator[tuple[Analysis, int]]:
        """Of each part, with the characters so far. A part learns from the answers in it."""
        sources, kept = self.sources, Readings(self.sources, log)
        events = [event for event in log.teaching if event.id <= learned]
        lessons, words = Ledger(sources, events).lessons(), added_words(events)
        readings, done = list(map(kept.of, range(len(sources.imported)))), 0
        for part in parts_of(sources.imported, readings):
            size = sum(len(document.text) + 1 for document in part.documents)
            language = self.language(log)
            if size < sources.size:
                language = language_of(part.documents, log)
                self._progress = partial(
                    _tell_share, tell, done / sources.size, size / sources.size
                )
            engine = self._engine(log, language)
            analysis = engine.analyse(part.documents, (), part.own(lessons), words, part.readings)
            yield part.placed(analysis), (done := done + size)

    def _engine(self, log: Log, language: str) -> "Engine":
        if self._settings != (settings := EngineSettings.of(log)):
            self._settings = settings
            self._build.cache_clear()
        return self._given or self._build(language)

    def _new_engine(self, language: str) -> "Engine":
        assert self._settings
        return self._settings.build(language, lambda *news: self._progress(*news))


def _tell_share(tell: Progress, before: float, share: float, _: str, done: float) -> None:
    tell("Reading the book", min(before + share * done, 1))


def _opening(documents: Sequence[Document], room: int) -> list[Document]:
    opening: list[Document] = []
    for document in documents:
        if len(document.text) > room:
            return [*opening, parts.stretch(document, 0, parts.seam_near(document.text, room))]
        opening.append(document)
        room -= len(document.text)
    return opening
