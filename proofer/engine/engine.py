"""The engine's front door. Read `Engine.analyse` first: it names each stage in order."""

import hashlib
import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from proofer.collector import collector_paused
from proofer.document import Document
from proofer.engine import neural
from proofer.engine.analysis import DEFAULT_PRECISION, Analysis
from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import completions
from proofer.engine.decoding.self_calibration import calibrate, uncalibrated
from proofer.engine.findings import Candidate, Lesson, Reading, with_second
from proofer.engine.index.book import BookIndex
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import Source
from proofer.engine.languages.description import UNKNOWN_LANGUAGE
from proofer.engine.languages.entries import keyed
from proofer.engine.learning.adaptation import adapt
from proofer.engine.learning.teaching import Teacher
from proofer.engine.learning.truth import Truth, examples_of
from proofer.engine.model import Model
from proofer.engine.pipeline import gather_evidence, rank, rank_apart
from proofer.engine.priors import Priors
from proofer.engine.ranking.scores import Scorer
from proofer.engine.text.cases import Case
from proofer.progress import Progress, unwatched


class Engine:
    def __init__(
        self,
        language: str,
        model: Model | None = None,
        sources: Sequence[Source] = (),
        neural: bool = False,
        progress: Progress = unwatched,
        priors: Priors | None = None,
    ) -> None:
        self.language, self.neural, self.progress = language, neural, progress
        self.knowledge = Knowledge.load(language, model, sources, progress, priors)
        self.languages, self.model = self.knowledge.languages, self.knowledge.model

    @collector_paused()
    def analyse(
        self,
        documents: Sequence[Document],
        second: Sequence[str | None] = (),
        lessons: Sequence[Lesson] = (),
        words: Iterable[str] = (),
        readings: Sequence[Sequence[Reading]] = (),
    ) -> Analysis:
        """Find what may be wrong in a book. The same arguments always give the same result.

        `second` is another OCR engine's text for each document, and `readings` are any others.
        """
        # One thread is as fast for matrices this small, and sums in the same order everywhere.
        with threadpool_limits(1, "blas"):
            self.progress("Reading the text", 0)
            book = BookIndex.of(
                self.knowledge, documents, with_second(second, readings), list(words)
            )
            if not len(book.tokens):
                return Analysis.empty()
            texts = book.hidden.texts
            truth = Truth.of_lessons(book.tokens, texts, lessons) if lessons else None
            answers = truth.answers(~book.words.plausible) if truth else {}
            self.progress("Estimating its confusions", 0.1)
            calibration = calibrate(book, answers)
            self.progress("Finding candidates", 0.3)
            evidence = gather_evidence(book, calibration, answers)
            self.progress("Ranking them", 0.8)
            ranker = self.knowledge.ranker
            analysis = rank(
                evidence, adapt(ranker, examples_of(evidence, truth)) if truth else ranker
            )
        if self.language == UNKNOWN_LANGUAGE:
            analysis = replace(analysis, guarded=np.ones(len(analysis), np.bool_))
        if self.neural:
            analysis = neural.rescore(analysis, texts, self.language, self.progress)
        analysis = analysis.tuned(self.model.threshold, self.model.weights, DEFAULT_PRECISION)
        self.progress("Ranking them", 1)
        return Teacher(analysis, by_confusion=False).teach(lessons) if lessons else analysis

    def suggest(self, word: str) -> list[Candidate]:
        """Ranked corrections for a word out of context, however right it looks."""
        return self.suggest_all([word])[0]

    def suggest_all(self, words: Sequence[str]) -> list[list[Candidate]]:
        """The same for many words, which is far quicker than one by one."""
        # The ellipses keep a word that ends in a hyphen from running on into the next.
        documents = [Document(Path(), text) for word in words for text in (word, "…")]
        book = replace(BookIndex.of(self.knowledge, documents), apart=True)
        suggestions: list[list[Candidate]] = [[] for _ in words]
        if not words:
            return suggestions
        book.tokens.opens_sentence[:] = book.words.case[book.tokens.word] != Case.SMALL
        analysis = rank_apart(gather_evidence(book, uncalibrated(book), {}))
        for row in np.argsort(analysis.doubt, kind="stable").tolist():
            if analysis.document[row] % 2 == 0:
                document, start, end, _, candidates, *_ = analysis.finding(row)
                before, after = words[document // 2][:start], words[document // 2][end:]
                whole = [each._replace(text=before + each.text + after) for each in candidates]
                suggestions[document // 2] = whole
        return suggestions

    def scores(
        self,
        text: str,
        candidates: Sequence[str],
        before: str = "",
        after: str = "",
        second: str | None = None,
    ) -> list[dict[str, float]]:
        """The named scores of anybody's candidates for `text`, between `before` and `after`."""
        return self._scorer.scores(text, candidates, before, after, second) if candidates else []

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.knowledge)

    def knows(self, words: Sequence[str]) -> Array:
        """Which words a dictionary or the trained text has."""
        return self.knowledge.lists(list(map(keyed, words)))

    def complete(self, prefix: str, limit: int) -> list[str]:
        """The commonest dictionary words that begin with `prefix`, in its case."""
        key = keyed(prefix)
        ranked = heapq.merge(*(completions(language.words, key) for language in self.languages))
        words = dict.fromkeys(word for _, word in islice(ranked, 2 * limit + 1) if word != key)
        return [prefix + word[len(key) :] for word in words][:limit]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the same book could get another analysis."""
        digest = hashlib.sha256(self.model.to_bytes() + bytes([self.neural]))
        for path in sorted(Path(__file__).parent.rglob("*.py")):
            digest.update(path.read_bytes())
        for ranker in self.knowledge.ranker, self.knowledge.priors.gap_ranker:
            digest.update(b"".join(array.tobytes() for array in ranker.parameters.values()))
        digest.update(self.knowledge.models.printed[:64].tobytes())
        digest.update(repr(self.knowledge.priors.confusions).encode())
        for language in self.knowledge.dictionaries:
            digest.update(language.fingerprint.encode())
        if self.neural:
            digest.update(neural.model_name(self.language).encode())
        return digest.hexdigest()
