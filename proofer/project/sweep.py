"""The closing sweep: faults that show when the corrected book is compared with itself."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from proofer.engine.languages.description import Spelling, describe_all
from proofer.engine.text.typesetting import HYPHENS, plain
from proofer.project.concordance import of_spans
from proofer.project.items import Hit, Span, overlap
from proofer.project.offsets import word_bounds
from proofer.project.project import Project

LEAST_DOUBT = 0.03
RARE_SHARE = 1 / 20_000
SHORTEST_VARIANT = 5
WORD = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]*(?:(?:['’-]|[{HYPHENS}]\s+)[\p{{L}}\p{{M}}]+)*")
ACCENTS = regex.compile("[\\u0300-\\u0302]")  # other marks, such as the umlaut, make another letter
SCRIPTS = {name: regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Cyrillic", "Greek")}
PARAGRAPH = regex.compile(r"(?:[^\n]+\n?)+")
# A single quotation mark is left out, since it is also the apostrophe.
PAIRED = regex.compile(r"[()\[\]{}\"„“”«»]")
CLOSERS = {
    "(": ")",
    "[": "]",
    "{": "}",
    '"': '"',
    "„": '“”"',
    "“": "”",
    "”": "”",
    "«": "»",
    "»": "«»",
}


class Suspect(NamedTuple):
    """A range of a document's corrected text."""

    start: int
    end: int
    reason: str
    replacement: str | None = None


def real_word_errors(project: Project) -> Sequence[Hit]:
    findings = project.current().findings
    analysis = findings.analysis
    likely = analysis.real_word & (analysis.probability >= LEAST_DOUBT)
    rows = np.flatnonzero(likely & findings.unanswered & ~findings.automatic)
    rows = rows[np.argsort(-analysis.probability[rows], kind="stable")]
    return of_spans(project, findings.places.spans(rows))


def spelled_two_ways(project: Project) -> list[Hit]:
    """The rarer forms of a word that varies in hyphens, accents or old and new spelling."""
    counts = Counter(
        word for each in project.current().documents for word in WORD.findall(each.text.lower())
    )
    languages = describe_all(project.language)
    spellings = [rule for each in languages for rule in each.spellings if rule.at == "anywhere"]
    commonest: dict[str, str] = {}
    usual: dict[str, str] = {}
    for word, _ in counts.most_common():
        # A hyphen at a line's end says nothing about the word.
        for form in _forms(word, spellings) if word.isprintable() else ():
            if commonest.setdefault(form, word) != word:
                usual.setdefault(word, commonest[form])

    def suspects(text: str) -> Iterator[Suspect]:
        for match in WORD.finditer(text):
            if form := usual.get(word := match[0].lower()):
                reason = f"{word} {counts[word]}×, {form} {counts[form]}×"
                yield Suspect(*match.span(), reason, _cased_like(match[0], form))

    return _hits(project, suspects)


def _forms(word: str, spellings: list[Spelling]) -> list[str]:
    """The word without hyphens, and as it might be written in modern spelling."""
    bare = plain(word).replace("-", "")
    if len(bare) < SHORTEST_VARIANT:  # short words that differ so little are different words
        return [bare]
    unaccented = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", bare)))
    modern = (bare.replace(rule.printed, rule.modern) for rule in spellings if rule.printed in bare)
    return [bare, unaccented, *modern]


def _cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word


def rare_characters(project: Project) -> list[Hit]:
    texts = project.current().documents
    counts = Counter("".join(each.text for each in texts).lower())
    limit = max(1, counts.total() * RARE_SHARE)
    rare = [
        c
        for c, n in counts.items()
        if n <= limit and not (c.isspace() or c.isdigit() or c in ".,;:!?")
    ]
    if not rare:
        return []
    pattern = regex.compile("|".join(map(regex.escape, rare)), regex.IGNORECASE)

    def suspects(text: str) -> Iterator[Suspect]:
        for match in pattern.finditer(text):
            if (char := match[0].lower()) in rare:
                name = unicodedata.name(match[0], f"U+{ord(match[0]):04X}").lower()
                yield Suspect(*match.span(), f"{name}, {counts[char]}× in the book")

    return _hits(project, suspects)


def mixed_scripts(project: Project) -> list[Hit]:
    def suspects(text: str) -> Iterator[Suspect]:
        for match in regex.finditer(r"[\p{L}\p{M}]{2,}", "" if text.isascii() else text):
            names = [name for name, script in SCRIPTS.items() if script.search(match[0])]
            if len(names) > 1:
                yield Suspect(*match.span(), f"{' and '.join(names)} letters in one word")

    return _hits(project, suspects)


def unbalanced(project: Project) -> list[Hit]:
    """Within each paragraph. A quotation may stay open if the next paragraph opens it again."""

    def suspects(text: str) -> Iterator[Suspect]:
        paragraphs = list(PARAGRAPH.finditer(text))
        for paragraph, following in zip(
            paragraphs, [*(p[0] for p in paragraphs[1:]), ""], strict=False
        ):
            for offset in _unpaired(text, *paragraph.span()):
                if text[offset] in "([{" or not following.startswith(text[offset]):
                    yield Suspect(offset, offset + 1, f"{text[offset]} has no partner")

    return _hits(project, suspects)


def _unpaired(text: str, start: int, end: int) -> list[int]:
    opened: list[int] = []
    strays = []
    for match in PAIRED.finditer(text, start, end):
        char, offset = match[0], match.start()
        # An opening mark leans on the word that follows it.
        opens = char in "([{„" or (
            text[offset + 1 : offset + 2].isalnum() and not text[offset - 1 : offset].strip()
        )
        partners = (at for at in reversed(opened[-8:]) if char in CLOSERS[text[at]])
        if not (opens and char in CLOSERS) and (partner := next(partners, None)) is not None:
            opened.remove(partner)
        elif char in CLOSERS:
            opened.append(offset)
        else:
            strays.append(offset)
    return sorted(opened + strays)


def _hits(project: Project, suspects: Callable[[str], Iterator[Suspect]]) -> list[Hit]:
    """One for each suspect word that no person has ruled on."""
    hits: list[Hit] = []
    for position, offsets in enumerate(project.current().documents):
        for start, end, reason, replacement in suspects(offsets.text):
            span = Span(position, *offsets.to_original(*word_bounds(offsets.text, start, end)))
            if not (project.ledger.settles(span) or (hits and overlap(hits[-1].span, span))):
                left, right = offsets.to_corrected(span.start, span.end)
                text = offsets.text[left:right]
                if replacement is not None:
                    replacement = offsets.text[left:start] + replacement + offsets.text[end:right]
                hits.append(Hit(span, text, replacement or text, project.state(span), reason))
    return hits


SWEEPS: dict[str, Callable[[Project], Sequence[Hit]]] = {
    "Likely real-word errors": real_word_errors,
    "Spelled or hyphenated two ways": spelled_two_ways,
    "Rare characters": rare_characters,
    "Mixed scripts": mixed_scripts,
    "Unbalanced quotes and brackets": unbalanced,
}


def everything(project: Project) -> list[Hit]:
    """All the lists in reading order. Of rows for one place, the first with a cure stays."""
    rows: list[Hit] = []
    for hit in sorted(
        (hit for sweep in SWEEPS.values() for hit in sweep(project)), key=lambda hit: hit.span
    ):
        if not (rows and overlap(rows[-1].span, hit.span)):
            rows.append(hit)
        elif rows[-1].replacement == rows[-1].text != hit.replacement != hit.text:
            rows[-1] = hit
    return rows
