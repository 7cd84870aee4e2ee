"""The closing sweep: what a careful editor checks last, each place with its cure.

Most faults show when the corrected book is compared with itself. Those checks take a `Text`
and know nothing of projects.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from proofer.collection import parts
from proofer.engine.languages.description import describe_all
from proofer.project.concordance import of_spans
from proofer.project.items import Hit, Span, State, overlap
from proofer.project.offsets import Offsets
from proofer.project.project import Project
from proofer.project.sweep import marks, numbers, pairs, words
from proofer.project.sweep.text import HIDDEN, Suspect, Text

LEAST_DOUBT = 0.03
VOLUME = 2_000_000  # characters; a longer book is compared with itself in pieces, to save memory
Check = Callable[[Text], Iterable[Suspect]]
Sweep = Callable[[Project], Sequence[Hit]]


def real_word_errors(project: Project) -> Sequence[Hit]:
    return _doubts(project, real_words=True)


def slight_doubts(project: Project) -> Sequence[Hit]:
    """Unknown words and marks whose likeliest correction was not worth a flag."""
    return _doubts(project, real_words=False)


def _doubts(project: Project, real_words: bool) -> Sequence[Hit]:
    findings = project.current().findings
    analysis = findings.analysis
    likely = (analysis.real_word == real_words) & (analysis.probability >= LEAST_DOUBT)
    passed = findings.automatic if real_words else findings.shown
    rows = np.flatnonzero(likely & findings.askable & ~passed & ~findings.edited)
    rows = rows[np.argsort(-analysis.probability[rows], kind="stable")]
    return of_spans(project, findings.places.spans(rows))


def dropped_lines(project: Project) -> list[Hit]:
    hits = []
    for position, document in enumerate(project.documents):
        for offset, _, _, text in project.gaps(position):
            begins_line = document.text[offset - 1 : offset] in ("", "\n", "\f")
            cure, span = f"{text}\n" if begins_line else f"\n{text}", Span(position, offset, offset)
            if project.scope.includes(span):
                hits.append(Hit(span, "", cure, State.PLAIN, "the scan has this line"))
    return hits


@dataclass(frozen=True)
class _Comparison:
    check: Check

    def __call__(self, project: Project) -> list[Hit]:
        return _checked(project, [self.check])


def _checked(project: Project, checks: Sequence[Check]) -> list[Hit]:
    documents = project.current().documents
    origins = list(accumulate((len(each.text) + 2 for each in documents), initial=0))
    found = []
    for origin, book in _texts_of(project, documents, origins):
        for start, end, reason, cure in chain.from_iterable(check(book) for check in checks):
            at = bisect_right(origins, origin + start) - 1
            offsets, shift = documents[at], origin - origins[at]
            start, end = start + shift, end + shift
            span = Span(at, *offsets.to_original(start, end))
            if project.scope.includes(span) and not project.ledger.settles(span):
                left, right = offsets.to_corrected(span.start, span.end)
                text = offsets.text[left:right]
                cured = text if cure is None else text[: start - left] + cure + text[end - left :]
                found.append(Hit(span, text, cured, project.state(span), reason))
    return _apart(found)


def _texts_of(
    project: Project, documents: list[Offsets], origins: list[int]
) -> Iterator[tuple[int, Text]]:
    """The book, or each volume of a very long one, and where it begins."""
    pieces = []
    for offsets, document in zip(documents, project.documents, strict=True):
        done = 0
        for start, end in (offsets.to_corrected(*span) for span in document.markup):
            pieces += [offsets.text[done:start], HIDDEN * (end - max(start, done))]
            done = max(done, end)
        pieces += [offsets.text[done:], "\n\n"]
    text = "".join(pieces[:-1])
    del pieces
    pages = [
        (origins[at] + start, origins[at] + end)
        for at, *page in project.pages()
        for start, end in [documents[at].to_corrected(*page)]
    ]
    languages = describe_all(project.language)
    spellings = [rule for each in languages for rule in each.spellings if rule.at == "anywhere"]
    vocabulary = project.current().findings.checkpoint.vocabulary
    known = {part for word in vocabulary for part in (word, *word.split("-"))}
    alphabet = "".join(each.alphabet for each in languages)
    for start, end in parts.bounds(text, len(text) // VOLUME + 1):
        own = parts.clipped(pages, start, end)
        yield start, Text(text[start:end], own, spellings, known, alphabet)


def _apart(hits: Iterable[Hit]) -> list[Hit]:
    """In reading order. Of those for one place, the first with a cure stays."""
    rows: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: hit.span):
        if not (rows and overlap(rows[-1].span, hit.span)):
            rows.append(hit)
        elif rows[-1].replacement == rows[-1].text and hit.replacement != hit.text:
            rows[-1] = hit
    return rows


spelled_two_ways = _Comparison(words.spelled_two_ways)
names_two_ways = _Comparison(words.names_two_ways)
rare_characters = _Comparison(words.rare_characters)
mixed_scripts = _Comparison(words.mixed_scripts)
stray_marks = _Comparison(marks.stray_marks)
case_after_stops = _Comparison(marks.case_after_stops)
unbalanced = _Comparison(pairs.unbalanced)
out_of_sequence = _Comparison(numbers.out_of_sequence)

SWEEPS: dict[str, Sweep] = {
    "Likely real-word errors": real_word_errors,
    "Slight doubts": slight_doubts,
    "Spelled or hyphenated two ways": spelled_two_ways,
    "Names spelled two ways": names_two_ways,
    "Rare characters": rare_characters,
    "Mixed scripts": mixed_scripts,
    "Stray marks and spaces": stray_marks,
    "Stops and capitals": case_after_stops,
    "Unbalanced quotes and brackets": unbalanced,
    "Numbers out of sequence": out_of_sequence,
    "Lines that the OCR dropped": dropped_lines,
}


def everything(project: Project) -> list[Hit]:
    """All the lists as one, in reading order."""
    checks = [sweep.check for sweep in SWEEPS.values() if isinstance(sweep, _Comparison)]
    others = (sweep(project) for sweep in SWEEPS.values() if not isinstance(sweep, _Comparison))
    return _apart(chain(*others, _checked(project, checks)))
