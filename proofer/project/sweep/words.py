"""Words and characters that disagree with the rest of the book."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Prefix

from proofer.engine.languages.description import Spelling
from proofer.engine.text.typesetting import plain
from proofer.project.offsets import word_bounds
from proofer.project.sweep.text import HIDDEN, WORD, Suspect, Text

RARE_SHARE = 1 / 20_000
SHORTEST_VARIANT = 5  # shorter words that differ by a letter are different words
LONG_NAME = 8  # from here a name may differ in two letters, as `rn` and `m` do
ACCENTS = regex.compile("[\\u0300-\\u0302]")  # other marks, such as the umlaut, make another letter
# The letters that look alike stand in the same places. A space is a letter that a script lacks.
TWINS = {
    "Latin": "ABCEHIKMNOPTXYZaceiopxy",
    "Cyrillic": "АВСЕНІКМ ОРТХУ асеіорху",
    "Greek": "ΑΒ ΕΗΙΚΜΝΟΡΤΧΥΖ    ορ  ",
}
SCRIPTS = {name: regex.compile(rf"\p{{{name}}}") for name in TWINS}


def spelled_two_ways(book: Text) -> Iterator[Suspect]:
    """The rarer forms of a word that varies in hyphens, accents or old and new spelling."""
    counts = book.folded_words
    commonest: dict[str, str] = {}
    usual: dict[str, str] = {}
    for word in sorted(counts, key=lambda word: (" " in word, -counts[word])):
        # A hyphen at a line's end says nothing about the word.
        for form in _forms(word, book.spellings) if word.isprintable() else ():
            if commonest.setdefault(form, word).replace("’", "'") != word.replace("’", "'"):
                usual.setdefault(word, commonest[form])
    for match in WORD.finditer(book.text):
        if other := usual.get(word := match[0].lower()):
            reason = f"{word} {counts[word]}×, {other} {counts[other]}×"
            yield Suspect(*match.span(), reason, _cased_like(match[0], other))


def _forms(word: str, spellings: Sequence[Spelling]) -> list[str]:
    """The word without hyphens, and as it might be written in modern spelling."""
    bare = plain(word).replace("-", "")
    if len(bare) < SHORTEST_VARIANT:
        return [bare]
    unaccented = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", bare)))
    modern = (bare.replace(rule.printed, rule.modern) for rule in spellings if rule.printed in bare)
    return [bare, unaccented, *modern]


def _cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word


def names_two_ways(book: Text) -> Iterator[Suspect]:
    """A name that is nearly a commoner one. Another ending is taken for grammar."""
    names = {
        word: count
        for word, count in book.words.most_common()
        if len(word) >= SHORTEST_VARIANT - 1 and word.isprintable() and word[0].isupper()
        if not word.isupper() and word.lower() not in book.words
    }
    common = [name for name, count in names.items() if count > 1]
    usual: dict[str, str] = {}
    for name, count in names.items():
        limit = 1 + (len(name) >= LONG_NAME)
        near = process.extract(name, common, scorer=Levenshtein.distance, score_cutoff=limit)
        for other, *_ in near:
            # Two names that a dictionary has, such as Mary and Mark, are seldom one.
            odds = 10 if name in book.known else 2
            is_ending = Prefix.similarity(name, other) >= min(len(name), len(other)) - 1
            if names[other] >= odds * count and not is_ending:
                usual.setdefault(name, other)
    for match in WORD.finditer(book.text):
        if cure := usual.get(name := match[0]):
            yield Suspect(*match.span(), f"{name} {names[name]}×, {cure} {names[cure]}×", cure)


def rare_characters(book: Text) -> Iterator[Suspect]:
    counts = Counter(book.text.lower())
    limit = max(1, counts.total() * RARE_SHARE)
    usual = f"{book.alphabet}.,;:!?—{HIDDEN}"
    rare = {
        char
        for char, count in counts.items()
        if count <= limit and not (char.isspace() or char.isdigit() or char in usual)
    }
    pattern = "|".join(map(regex.escape, rare))
    for match in regex.finditer(pattern, book.text, regex.IGNORECASE) if rare else ():
        start, end = word_bounds(book.text, *match.span())
        char, word = match[0].lower(), book.text[start:end]
        # A rare letter of a word that is spelled right, or a mark beside a word, is no news.
        is_beside = not char.isalpha() and (match.start() == start) != (match.end() == end)
        if (
            char in rare
            and word not in book.known
            and not (is_beside and char in "()[]-—–'’\"“”«»")
        ):
            name = unicodedata.name(match[0], f"U+{ord(match[0]):04X}").lower()
            cure = word.replace(match[0], "") if is_beside else book.nearest(word)
            yield Suspect(start, end, f"{name}, {counts[char]}× in the book", cure)


def mixed_scripts(book: Text) -> Iterator[Suspect]:
    for match in regex.finditer(r"[\p{L}\p{M}]{2,}", "" if book.text.isascii() else book.text):
        word = match[0]
        names = [] if word.isascii() else [name for name in SCRIPTS if SCRIPTS[name].search(word)]
        if len(names) > 1:
            names.sort(key=lambda name: -len(SCRIPTS[name].findall(word)))
            cures = (_in_script(word, name) for name in names)
            cure = next(filter(None, cures), None) or book.nearest(word)
            yield Suspect(*match.span(), f"{' and '.join(names)} letters in one word", cure)


def _in_script(word: str, script: str) -> str | None:
    """The word in one script, if all its other letters have twins there."""
    pairs = (pair for row in TWINS.values() for pair in zip(row, TWINS[script], strict=True))
    word = word.translate({ord(letter): twin for letter, twin in pairs if twin != " "})
    return None if any(SCRIPTS[name].search(word) for name in SCRIPTS if name != script) else word
