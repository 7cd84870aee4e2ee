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
from proofer.engine.analysis import DEFAULT_THRESHOLD, Analysis
from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import completions
from proofer.engine.decoding.self_calibration import calibrate, uncalibrated
from proofer.engine.findings import Candidate, Lesson, Reading
from proofer.engine.index.book import BookIndex
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import Source
from proofer.engine.languages.description import UNKNOWN_LANGUAGE
from proofer.engine.languages.entries import keyed
from proofer.engine.learning.adaptation import adapt
from proofer.engine.learning.teaching import Teacher
from proofer.engine.learning.truth import Truth, examples_of
from proofer.engine.model import Model
from proofer.engine.pipeline import gather_evidence, rank
from proofer.engine.priors import Priors
from proofer.engine.ranking.scores import Scorer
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
        second = second if any(second) else [each[0].text if each else None for each in readings]
        texts = [document.text for document in documents]
        # One thread is as fast for matrices this small, and sums in the same order everywhere.
        with threadpool_limits(1, "blas"):
            self.progress("Reading the text", 0)
            book = BookIndex.of(self.knowledge, documents, second, list(words))
            if not len(book.tokens):
                return Analysis.empty()
            truth = Truth.of_lessons(book.tokens, texts, lessons) if lessons else None
            answers = truth.answers(~book.words.plausible) if truth else {}
            self.progress("Estimating its confusions", 0.1)
            calibration = calibrate(book, answers)
            self.progress("Finding candidates", 0.3)
            evidence = gather_evidence(book, calibration, answers)
            self.progress("Ranking them", 0.8)
            ranker, threshold = self.knowledge.ranker, self.model.threshold
            if truth:
                ranker, learned = adapt(ranker, examples_of(evidence, truth, evidence.scored))
                threshold += learned - DEFAULT_THRESHOLD
            analysis = rank(evidence, ranker)
        analysis = analysis.tuned(min(threshold, 1), self.model.weights)
        if self.language == UNKNOWN_LANGUAGE:
            analysis = replace(analysis, guarded=np.ones(len(analysis), np.bool_))
        if self.neural:
            analysis = neural.rescore(analysis, texts, self.language, self.progress)
        self.progress("Ranking them", 1)
        return Teacher(analysis, by_confusion=False).teach(lessons) if lessons else analysis

    def suggest(self, word: str) -> list[Candidate]:
        """Ranked corrections for a word out of context, however right it looks."""
        book = BookIndex.of(self.knowledge, [Document(Path(), word)])
        if not len(book.tokens):
            return []
        book.tokens.opens_sentence[0] = word[:1].isupper()
        evidence = gather_evidence(book, uncalibrated(book), {})
        analysis = rank(evidence, self.knowledge.ranker, slightest=0)
        finding = analysis.finding(int(analysis.doubt.argmax()))
        return [
            candidate._replace(text=word[: finding.start] + candidate.text + word[finding.end :])
            for candidate in finding.candidates
        ]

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
        for array in self.knowledge.ranker.parameters.values():
            digest.update(array.tobytes())
        digest.update(repr(self.knowledge.priors.confusions).encode())
        for language in self.knowledge.dictionaries:
            digest.update(language.fingerprint.encode())
        if self.neural:
            digest.update(neural.model_name(self.language).encode())
        return digest.hexdigest()
