"""The closing sweep: faults that show when the corrected book is compared with itself."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from proofer.project.concordance import Hits, hit
from proofer.project.items import Hit, Span
from proofer.project.ledger import overlap
from proofer.project.offsets import Offsets, word_bounds
from proofer.project.view import View

LEAST_DOUBT = 0.03
RARE_SHARE = 1 / 20_000
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*")
BROKEN_WORD = regex.compile(rf"{WORD.pattern}(?:[-¬⸗\u00ad]\s+{WORD.pattern})*")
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


def real_word_errors(view: View) -> Sequence[Hit]:
    if (outlook := view.outlook) is None:
        return []
    analysis = outlook.analysis
    likely = analysis.real_word & (analysis.probability >= LEAST_DOUBT)
    rows = np.flatnonzero(likely & outlook.unanswered & ~outlook.automatic)
    rows = rows[np.argsort(-analysis.probability[rows], kind="stable")]
    return Hits(rows.tolist(), lambda row: hit(view, outlook.places.span(row)))


def spelled_two_ways(view: View) -> list[Hit]:
    """The rarer forms of a word that varies in hyphens, accents, doubling or old letters."""
    texts = _texts(view)
    counts = Counter(
        w.lower() for t in texts for w in BROKEN_WORD.findall(t.text) if w.isprintable()
    )
    families: defaultdict[str, list[str]] = defaultdict(list)
    for word, _ in counts.most_common():
        families[_skeleton(word)].append(word)
    usual = {
        rare: forms[0]
        for key, forms in families.items()
        if len(key) > 4 or "-" in "".join(forms)
        for rare in forms[1:]
    }

    def suspects(text: str) -> Iterator[Suspect]:
        for match in BROKEN_WORD.finditer(text):
            if form := usual.get(word := match[0].lower()):
                reason = f"{word} {counts[word]}×, {form} {counts[form]}×"
                cased = (
                    form.upper()
                    if match[0].isupper()
                    else form.capitalize()
                    if match[0][0].isupper()
                    else form
                )
                yield Suspect(*match.span(), reason, cased)

    return _hits(view, texts, suspects)


def _skeleton(word: str) -> str:
    """What the variant spellings of one word have in common."""
    letters = regex.sub(r"[-'’\p{M}]", "", unicodedata.normalize("NFKD", word.casefold()))
    for old, new in VARIANTS:
        letters = letters.replace(old, new)
    return regex.sub(r"(?<=..)(.)\1(?=.)", r"\1", letters)


VARIANTS = (
    *(("our", "or"), ("iz", "is"), ("æ", "ae"), ("œ", "oe"), ("th", "t"), ("ey", "ei")),
    *(("w", "v"), ("ѣ", "е"), ("і", "и"), ("ѫ", "ъ")),
)


def rare_characters(view: View) -> list[Hit]:
    texts = _texts(view)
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

    return _hits(view, texts, suspects)


def mixed_scripts(view: View) -> list[Hit]:
    def suspects(text: str) -> Iterator[Suspect]:
        for match in regex.finditer(r"[\p{L}\p{M}]{2,}", "" if text.isascii() else text):
            names = [name for name, script in SCRIPTS.items() if script.search(match[0])]
            if len(names) > 1:
                yield Suspect(*match.span(), f"{' and '.join(names)} letters in one word")

    return _hits(view, _texts(view), suspects)


def unbalanced(view: View) -> list[Hit]:
    """Within each paragraph. A quotation may stay open if the next paragraph opens it again."""

    def suspects(text: str) -> Iterator[Suspect]:
        paragraphs = list(PARAGRAPH.finditer(text))
        for paragraph, following in zip(
            paragraphs, [*(p[0] for p in paragraphs[1:]), ""], strict=False
        ):
            for offset in _unpaired(text, *paragraph.span()):
                if text[offset] in "([{" or not following.startswith(text[offset]):
                    yield Suspect(offset, offset + 1, f"{text[offset]} has no partner")

    return _hits(view, _texts(view), suspects)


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


def _texts(view: View) -> list[Offsets]:
    return [view.offsets(position) for position in range(len(view.documents))]


def _hits(
    view: View, texts: list[Offsets], suspects: Callable[[str], Iterator[Suspect]]
) -> list[Hit]:
    """One for each suspect word that no person has ruled on."""
    hits: list[Hit] = []
    for position, offsets in enumerate(texts):
        for start, end, reason, replacement in suspects(offsets.text):
            span = Span(position, *offsets.to_original(*word_bounds(offsets.text, start, end)))
            if not (view.ledger.settles(span) or (hits and overlap(hits[-1].span, span))):
                left, right = offsets.to_corrected(span.start, span.end)
                text = offsets.text[left:right]
                if replacement is not None:
                    replacement = offsets.text[left:start] + replacement + offsets.text[end:right]
                hits.append(Hit(span, text, replacement or text, view.state(span), reason))
    return hits


SWEEPS: dict[str, Callable[[View], Sequence[Hit]]] = {
    "Likely real-word errors": real_word_errors,
    "Spelled or hyphenated two ways": spelled_two_ways,
    "Rare characters": rare_characters,
    "Mixed scripts": mixed_scripts,
    "Unbalanced quotes and brackets": unbalanced,
}
