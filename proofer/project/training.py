"""When the engine is retrained, and on what. One log gives one model."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from proofer.document import Document
from proofer.engine.learning.teaching import ConfusionIndex
from proofer.progress import Progress
from proofer.project.book import Book
from proofer.project.events import Attachment, Event, Kind
from proofer.project.forecast import Forecast, RuleEdit, cache_forecast, cached_forecast
from proofer.project.ledger import Ledger
from proofer.project.log import Log
from proofer.project.offsets import Offsets
from proofer.project.questions import Grouping
from proofer.project.stakes import stakes_of

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

# A training takes time in proportion to the book, so the decisions between two grow with it.
CHARACTERS_A_DECISION = 500
SHORTEST_STRIDE, LONGEST_STRIDE = 16, 2000
PREVIEW_CHARACTERS = 12_000
DETECTION_CHARACTERS = 100_000


class Training(NamedTuple):
    key: str
    learned: int  # the id of the last event to learn from


def due_training(book: Book, log: Log) -> Training:
    """The training that belongs to the live log: one after a stride, then ever more rarely."""
    stride = min(max(book.size // CHARACTERS_A_DECISION, SHORTEST_STRIDE), LONGEST_STRIDE)
    position = 0
    while (following := position + max(stride, position // 2)) <= len(log.teaching):
        position = following
    events = [*log.teaching[max(0, position - 1) : position], *log.of(Kind.ATTACHMENT)[-1:]]
    # An event stands for the live ones before it, which undo cannot reach without removing it.
    stamps = [(event.id, event.time) for event in (*events, *log.of(Kind.MODEL)[-1:])]
    setup = log.latest(Kind.SETUP)
    identity = [book.digest, setup.get("language"), bool(setup.get("neural")), stamps]
    key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
    return Training(key, max((event.id for event in events), default=0))


def language_of(book: Book, log: Log) -> str:
    """The one that was asked for, else the model's, else that of the text."""
    if named := log.latest(Kind.SETUP).get("language") or log.latest(Kind.MODEL).get("language"):
        return str(named)
    from proofer.engine.languages import detect_language

    text = "\n".join(document.text for document in book.documents)
    starts = range(0, len(text), max(len(text) // 20, DETECTION_CHARACTERS // 20))
    return detect_language(" ".join(text[at : at + DETECTION_CHARACTERS // 20] for at in starts))


def added_words(events: Sequence[Event]) -> list[str]:
    return [event.data["word"] for event in events if "word" in event.data]


class EngineRecipe(NamedTuple):
    """All that an engine is made from, as plain data that any thread may use."""

    language: str
    model: bytes | None
    dictionaries: list[Attachment]
    neural: bool

    def build(self, progress: Progress) -> "Engine":
        from proofer.engine.engine import Engine
        from proofer.engine.languages import Source
        from proofer.engine.model import Model

        model = Model.from_bytes(self.model) if self.model else None
        sources = [Source(a.details["source_kind"], a.name, a.data) for a in self.dictionaries]
        return Engine(self.language, model, sources, self.neural, progress)


def engine_recipe(language: str, log: Log) -> EngineRecipe:
    models = log.of(Kind.MODEL)
    model = log.attachment(models[-1]) if models else None
    neural = bool(log.latest(Kind.SETUP).get("neural"))
    return EngineRecipe(language, model, log.attachments("dictionary"), neural)


class Trainer:
    """Runs the training that is due, keeping the engine from one to the next."""

    def __init__(self, book: Book, progress: Progress, engine: "Engine | None" = None) -> None:
        self._given = engine
        self._book = book
        self._progress = progress
        self._language = ""
        self._built: tuple[EngineRecipe, Engine] | None = None

    def forecasts(self, log: Log, preview: bool = False) -> Iterator[Forecast]:
        """The forecast for the whole book, after a quick one of its first pages if asked."""
        training = due_training(self._book, log)
        engine = self._engine(log)
        cached = cached_forecast(training.key)
        if cached and cached.fingerprint == engine.fingerprint:
            yield cached
            return
        if preview and self._book.size > 3 * PREVIEW_CHARACTERS:
            opening = _opening(self._book.documents)
            yield self._forecast(engine, Training(training.key, 0), log, opening)
        forecast = self._forecast(engine, training, log, self._book.documents)
        cache_forecast(forecast)
        yield forecast

    def _engine(self, log: Log) -> "Engine":
        self._language = self._language or language_of(self._book, log)
        if self._given:
            return self._given
        recipe = engine_recipe(self._language, log)
        if self._built is None or self._built[0] != recipe:
            self._built = recipe, recipe.build(self._progress)
        return self._built[1]

    def _forecast(
        self, engine: "Engine", training: Training, log: Log, documents: list[Document]
    ) -> Forecast:
        whole = documents is self._book.documents
        events = [event for event in log.teaching if event.id <= training.learned]
        lessons = Ledger(self._book, events).lessons()
        seconds = self._book.seconds if whole else ()
        analysis = engine.analyse(documents, seconds, lessons, added_words(events))
        rules = _rule_edits(engine, documents, log.attachments("rules"))
        words = self._book.vocabulary if whole else []
        index = ConfusionIndex.of(analysis)
        return Forecast(
            *training,
            engine.fingerprint,
            self._language,
            whole,
            rules,
            list(compress(words, engine.knows(words))),
            analysis,
            index,
            stakes_of(analysis, index),
            Grouping.of(self._book, documents, analysis),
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
        return [*opening, dataclasses.replace(document, text=document.text[:end], **parts)]
    return opening


def _rule_edits(
    engine: "Engine", documents: Sequence[Document], attachments: Sequence[Attachment]
) -> list[RuleEdit]:
    rules = {source: text for file in attachments for source, text in json.loads(file.data).items()}
    if not rules:
        return []
    from proofer.engine.automata.rewriting import Rewriter

    rewriter = Rewriter(rules)
    found = []
    for position, document in enumerate(documents):
        text = document.text
        matches = [
            edit for edit in rewriter.edits(text) if text[edit.start : edit.end] != edit.text
        ]
        used = 0
        for words in Offsets(text, ()).widened(matches):
            sources = []
            while used < len(matches) and matches[used].end <= words.end:
                sources.append(text[matches[used].start : matches[used].end])
                used += 1
            reason = ", ".join(f"rule {old} → {rules[old]}" for old in dict.fromkeys(sources))
            found.append(RuleEdit(position, *words, reason, text[words.start : words.end] in rules))
    # A rule that mends one letter may leave the word wrong, and then it is still worth asking.
    known = engine.knows([edit.text for edit in found])
    return [
        edit._replace(conclusive=edit.conclusive or bool(is_word))
        for edit, is_word in zip(found, known, strict=True)
    ]
