"""Learning a model from OCR with its ground truth.

Words, confusions and corrections are counted. The ranker must learn how far
such counts can be trusted on new text, so each fold is analysed with the other folds' counts only.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from threadpoolctl import threadpool_limits

from proofer.document import Document
from proofer.engine.channel.confusions import Tally
from proofer.engine.channel.variants import FINAL_MARKS
from proofer.engine.decoding.self_calibration import calibrate
from proofer.engine.findings import Lesson, Pair, with_second
from proofer.engine.index.book import BookIndex
from proofer.engine.knowledge import Knowledge
from proofer.engine.learning.adaptation import adapt
from proofer.engine.learning.examples import Examples
from proofer.engine.learning.truth import Truth, examples_of
from proofer.engine.lm.corpus import Corpus
from proofer.engine.marks.gaps import count_gaps
from proofer.engine.model import Model
from proofer.engine.pipeline import gather_evidence
from proofer.engine.priors import Priors
from proofer.engine.text.alignment import align
from proofer.engine.text.tokens import LONGEST_WORD, Tokens, words_of
from proofer.engine.text.typesetting import HYPHENS
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched

_FOLDS = 4
_PAGE = 4000  # characters; longer texts are cut so that they can be spread over the folds
_MOST_WORDS_A_FOLD = 40_000


def train(
    pairs: Sequence[Pair],
    language: str,
    progress: Progress = unwatched,
    lessons: Sequence[Lesson] = (),
    priors: Priors | None = None,
) -> Model:
    """`lessons` are single decisions from projects, which teach words and confusions only."""
    knowledge = Knowledge.load(language, progress=progress, priors=priors)
    folds = folds_of(pairs, _FOLDS)
    counted = [counts_from(fold, language) for fold in folds]
    decided = [Pair(lesson.text, lesson.answer) for lesson in lessons]
    model = combined([*counted, counts_from(decided, language)])
    if not model.corpus.words:
        raise ProoferError("There is no ground truth to learn from. Give some with words in it.")
    if len(folds) < 2:
        return model
    parts = []
    with threadpool_limits(1, "blas"):
        for number, fold in enumerate(folds):
            progress("Learning", number / (len(folds) + 1))
            others = combined(counted[:number] + counted[number + 1 :])
            stride = 1 + counted[number].corpus.words.total() // _MOST_WORDS_A_FOLD
            parts.append(examples_from(replace(knowledge, model=others), fold[::stride]))
        progress("Learning", len(folds) / (len(folds) + 1))
        return replace(model, ranker=adapt(knowledge.ranker, Examples.join(parts)))


def examples_from(knowledge: Knowledge, pairs: Sequence[Pair]) -> Examples:
    """The ranker's view of the pairs."""
    documents = [Document(Path(), pair.ocr) for pair in pairs]
    book = BookIndex.of(knowledge, documents, with_second([pair.second for pair in pairs]))
    evidence = gather_evidence(book, calibrate(book, {}), {})
    return examples_of(evidence, Truth.of(book.tokens, [pair.truth for pair in pairs]))


def counts_from(pairs: Sequence[Pair], language: str) -> Model:
    truths = [pair.truth for pair in pairs]
    truth = Truth.of(Tokens.of([pair.ocr for pair in pairs]), truths)
    tally, corrections = Tally(), Counter[tuple[str, str]]()
    for (read, printed), count in Counter(truth.misreadings()).items():
        if max(len(read), len(printed)) > LONGEST_WORD or not (printed or words_of(read)):
            continue
        # Words that share little are more often misaligned than misread.
        if Levenshtein.distance(read, printed) <= 1 + max(len(printed), 2) * 0.6 and printed:
            tally.add(read, printed, count)
        if read != printed:
            corrections[read.replace(" ", ""), printed] += count
    tally.printed.update({mark: sum(text.count(mark) for text in truths) for mark in FINAL_MARKS})
    return Model(language, tally, corrections, count_gaps(pairs), Corpus.of(truths))


def combined(models: Sequence[Model]) -> Model:
    """One model with the counts of all."""
    total = Model(models[0].language, corpus=sum((model.corpus for model in models), Corpus()))
    for model in models:
        total.tally.confusions.update(model.tally.confusions)
        total.tally.printed.update(model.tally.printed)
        total.corrections.update(model.corrections)
        total.gaps.update(model.gaps)
    return total


def folds_of(pairs: Sequence[Pair], count: int) -> list[list[Pair]]:
    """Up to `count` runs of consecutive pages, of about the same length."""
    pages = [page for pair in pairs for page in _pages(pair) if page.ocr.strip()]
    sizes = np.array([len(page.ocr) for page in pages])
    fold = (np.cumsum(sizes) - sizes / 2) * count // max(1, sizes.sum())
    folds = ([pages[page] for page in np.flatnonzero(fold == number)] for number in range(count))
    return [fold for fold in folds if fold]


def _pages(pair: Pair) -> Iterator[Pair]:
    """Cut a long pair at line starts where all its versions have the same word."""
    if len(pair.ocr) < 5 * _PAGE:
        yield pair
        return
    others = [text for text in pair[1:] if text]
    landings = [
        {
            link.start: link.other_start
            for link in align(pair.ocr, other)
            if link.end > link.start
            and pair.ocr[link.start : link.end] == other[link.other_start : link.other_end]
        }
        for other in others
    ]
    cuts = [[0] * (1 + len(others))]
    for start in landings[0] if others else ():
        length = start - cuts[-1][0]
        at_line = pair.ocr[start - 1] == "\n" and pair.ocr[start - 2] not in HYPHENS
        if length > _PAGE * (1 if at_line else 3) and all(start in landing for landing in landings):
            cuts.append([start, *(landing[start] for landing in landings)])
    texts = [pair.ocr, *others]
    for starts, ends in pairwise([*cuts, [len(text) for text in texts]]):
        ocr, *rest = (text[start:end] for text, start, end in zip(texts, starts, ends, strict=True))
        yield Pair(ocr, rest.pop(0) if pair.truth else "", *rest)
