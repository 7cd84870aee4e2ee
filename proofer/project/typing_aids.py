"""Help for a person who types: completions, candidates for any span, and special characters."""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz import fuzz

from proofer.engine.languages.description import describe_all
from proofer.engine.strings import pack
from proofer.engine.text.typesetting import plain
from proofer.progress import unwatched
from proofer.project.analysis.training import EngineSettings
from proofer.project.items import Item, State
from proofer.project.offsets import counterpart, word_bounds
from proofer.project.project import Project
from proofer.project.queue.items import candidate

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

MOST_SPECIAL_CHARACTERS = 40
SAMPLE = 1_000_000  # characters of a very long file, in which to look for them
CONTEXT, LEAST_LIKENESS = 60, 60  # characters on either side, and percent


class Completer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._settings = EngineSettings.of(project.log)
        self._engine: Engine | None = None

    def load_dictionary(self) -> None:
        """It is slow, and any thread may do it. Completions do without until then."""
        project = self._project
        self._engine = project.engine or self._settings.build(project.language, unwatched)

    def complete(self, prefix: str, limit: int = 5) -> list[str]:
        """Words that people have typed, then the book's, commonest first, then the dictionary's."""
        if not prefix:
            return []
        typed = (
            record.entry.text
            for record in self._project.ledger.rulings
            if record.entry.text.startswith(prefix) and record.state is not State.ILLEGIBLE
        )
        vocabulary = self._project.current().findings.checkpoint.vocabulary
        in_book = islice((word for word in vocabulary if word.startswith(prefix)), limit + 1)
        listed = self._engine.complete(prefix, limit + 1) if self._engine else ()
        words = dict.fromkeys(chain(typed, in_book, listed))
        return [word for word in words if word != prefix and word.isprintable()][:limit]

    def with_candidates(self, item: Item) -> Item:
        """With what the other readers have there, and what the engine makes of the text alone.

        It is slow, and any thread may do it. The candidates are ranked by a vote, in which a
        reader, having seen the page, counts twice.
        """
        if self._engine is None:
            self.load_dictionary()
        assert self._engine
        sources = [item.candidates]
        # It is widened because the engine took it in parts, so it is also tried as one word.
        for text in dict.fromkeys([item.text, item.text.replace(" ", "")]):
            sources.append(tuple(self._engine.suggest(text)))
            if text != item.text and self._engine.knows([plain(text)])[0]:
                sources[-1] = (candidate(item.text, text, 1.0, "one word"),)
        original = self._project.documents[item.span.document].text
        for reading in self._project.readings.of(item.span.document, confidences=False):
            if read := _counterpart_in(reading.text, original, item.start, item.end):
                sources += [(candidate(item.text, read, 1.0, f"read by {reading.reader}"),)] * 2
        shares, reasons = defaultdict[str, float](float), dict[str, str]()
        for offered in sources:
            for each in offered:
                shares[each.text] += each.probability / len(sources)
                reasons[each.text] = each.reason
        shares.pop(item.text, None)
        ranked = sorted(shares.items(), key=lambda pair: -pair[1])
        candidates = tuple(candidate(item.text, *pair, reasons[pair[0]]) for pair in ranked[:9])
        keep = min(item.keep, max(0.0, 1 - sum(share for _, share in ranked)))
        return replace(item, candidates=candidates, keep=keep, by_vote=True)

    def special_characters(self) -> str:
        """The language's, then those of the book and its corrections, commonest first."""
        languages = describe_all(self._project.language)
        typed = (record.entry.text for record in self._project.ledger.rulings)
        texts = [*(document.text[:SAMPLE] for document in self._project.documents), *typed]
        codes = pack(texts).chars
        counts = np.bincount(codes[codes > 127])
        used = sorted(np.flatnonzero(counts).tolist(), key=lambda code: -counts[code])
        on_keyboard = "".join(language.alphabet for language in languages)
        in_book = (
            char
            for char in map(chr, used)
            if char.lower() not in on_keyboard
            and unicodedata.category(char)[0] in "LMNPS"
            and char != "\ufffd"
        )
        special = [char for language in languages for char in language.special_characters]
        return "".join(dict.fromkeys([*special, *islice(in_book, MOST_SPECIAL_CHARACTERS)]))


def _counterpart_in(reading: str, original: str, start: int, end: int) -> str | None:
    left = max(0, start - CONTEXT)
    passage = original[left : end + CONTEXT]
    found = fuzz.partial_ratio_alignment(passage, reading, score_cutoff=LEAST_LIKENESS)
    if found is None:
        return None
    near = reading[found.dest_start : found.dest_end + CONTEXT // 4]
    start, end = word_bounds(near, *counterpart(passage, near, start - left, end - left))
    return near[start:end].strip()
