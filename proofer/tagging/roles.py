"""Cuts an entry into parts, each with one role, and the punctuation and spaces between them.

Three kinds of evidence claim text in turn: patterns, then abbreviations, then the words' classes.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple
from unicodedata import normalize

import regex

from proofer.engine.text.typesetting import HYPHENS
from proofer.tagging.classes import TOKEN
from proofer.tagging.entries import Block
from proofer.tagging.profile import Meaning, Profile, Role

QUOTES = {"‘": "’", "“": "”", "„": "“", "‚": "‘", "»": "«", "«": "»", '"': '"'}
PAIRS = {"(": ")", "[": "]", **QUOTES}
STOPS = " ,;:!?—–="
PIECE = regex.compile(r"[^ ]+| ")
UNCLAIMED = regex.compile(b"\0+")
LETTER = regex.compile(r"[\p{L}\p{N}]")
HOMOGRAPH_NUMBER = regex.compile(r"[⁰¹²³⁴-⁹]+\W*$")
AFTER_ABBREVIATION = regex.compile(r"[,;:!?)\]]+\.?$")

RUNNING = {Role.DEFINITION, Role.CITATION, Role.ETYMOLOGY, Role.TEXT}  # run on over punctuation
SHORTENED = {Role.GRAMMAR, Role.USAGE, Role.LANGUAGE, Role.AUTHOR, Role.LABEL, Role.NUMBER}
QUOTED_WORDS = {Role.LEMMA, Role.RELATED, Role.FORM, Role.REFERENCE}  # never abbreviations


class Part(NamedTuple):
    """A stretch of an entry. Together the parts spell the entry's whole text."""

    role: Role
    text: str
    runs: tuple[tuple[str, str | None], ...] = ()  # the text again, with each stretch's class
    type: str | None = None
    quotes: tuple[str, str] = ("", "")  # the marks that enclose the text

    @property
    def is_punctuation(self) -> bool:
        return self.role == Role.TEXT and not LETTER.search(self.text)


class _Claim(NamedTuple):
    start: int
    end: int
    meaning: Meaning


def find_parts(block: Block, profile: Profile) -> list[Part]:
    return _Cutter(block, profile).parts()


class _Cutter:
    def __init__(self, block: Block, profile: Profile) -> None:
        self.block, self.profile, self.text = block, profile, block.text
        self.starts = [0, *accumulate(len(token.text) + 1 for token in block.tokens)]
        self.taken = bytearray(len(self.text))
        self.claims: list[_Claim] = []
        self.class_roles: dict[str | None, Role] = {
            name: role
            for role, names in profile.roles.items()
            for name in names
            if role not in (Role.LEMMA, Role.CITATION)
        }
        self.head_end = self._head_end()

    def parts(self) -> list[Part]:
        if self.block.kind == "entry":
            self._claim_patterns()
            self._claim_abbreviations()
            self._claim_by_class()
        parts: list[Part] = []
        done = 0
        for claim in sorted(self.claims):
            start, end = self._trim(claim)
            if start == end or claim.meaning.role == Role.TEXT:
                continue
            opening, closing = self.text[max(start - 1, done) : start], self.text[end : end + 1]
            if QUOTES.get(opening) != closing:
                opening = closing = ""
            if done < start - len(opening):
                parts.append(self._part(done, start - len(opening)))
            parts.append(self._part(start, end, *claim.meaning, (opening, closing)))
            done = end + len(closing)
        if done < len(self.text):
            parts.append(self._part(done, len(self.text)))
        return parts

    def _part(
        self,
        start: int,
        end: int,
        role: Role = Role.TEXT,
        kind: str | None = None,
        quotes: tuple[str, str] = ("", ""),
    ) -> Part:
        return Part(role, self.text[start:end], self._runs(start, end), kind, quotes)

    def _head_end(self) -> int:
        """Where the entry's opening words, in the lemma's class, end."""
        tokens = self.block.tokens
        count = next((n for n, token in enumerate(tokens) if token.font != tokens[0].font), None)
        return self.starts[count or len(tokens)] - 1

    def _font(self, offset: int) -> str | None:
        return self.block.tokens[bisect_right(self.starts, offset) - 1].font

    def _words(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        return (word.span() for word in TOKEN.finditer(self.text, start, end))

    def _claim(self, start: int, end: int, meaning: Meaning) -> None:
        if start < end and not any(self.taken[start:end]):
            self.taken[start:end] = b"\1" * (end - start)
            self.claims.append(_Claim(start, end, meaning))

    def _claim_patterns(self) -> None:
        for pattern, meaning, classes in self.profile.rules:
            for match in pattern.matches(self.text):
                start, end = match.span(1 if match.re.groups else 0)
                fonts = {self._font(at) for at, _ in self._words(start, end)}
                if not classes or fonts <= set(classes):
                    self._claim(start, end, meaning)

    def _claim_abbreviations(self) -> None:
        listed = self.profile.abbreviations
        longest = max((word.count(" ") + 1 for word in listed), default=0)
        words = list(self._words(self.head_end, len(self.text)))
        for index, (start, _) in enumerate(words):
            if self.class_roles.get(self._font(start)) in {*QUOTED_WORDS, Role.LANGUAGE}:
                continue
            for _, end in reversed(words[index : index + longest]):
                phrase = self.text[start:end].lstrip("([")
                bare = AFTER_ABBREVIATION.sub("", phrase)
                if meaning := listed.get(normalize("NFC", bare)):
                    self._claim(end - len(phrase), end - len(phrase) + len(bare), meaning)

    def _claim_by_class(self) -> None:
        """Gives what is left the role of its class, and joins words that belong together."""
        free = [
            _Claim(start, end, Meaning(Role.TEXT))
            for stretch in UNCLAIMED.finditer(bytes(self.taken))
            for start, end in self._words(*stretch.span())
        ]
        fixed = set(self.claims)
        joined: list[_Claim] = []
        can_grow = False
        for claim in sorted([*fixed, *free]):
            if joined and HOMOGRAPH_NUMBER.match(self.text, claim.start, claim.end):
                joined[-1] = joined[-1]._replace(end=claim.end)
                continue
            if claim not in fixed:
                before = joined[-1].meaning.role if joined else None
                claim = claim._replace(meaning=Meaning(self._role_at(claim.start, before)))
            grows = claim not in fixed or claim.meaning.role == Role.CITATION
            if grows and can_grow and self._continues(joined[-1], claim):
                joined[-1] = joined[-1]._replace(end=claim.end)
            else:
                joined.append(claim)
            can_grow = grows
        self.claims = joined

    def _role_at(self, offset: int, before: Role | None) -> Role:
        font = self._font(offset)
        if offset < self.head_end:
            return Role.LEMMA
        if font in self.profile.roles.get(Role.CITATION, ()) and (
            before in (Role.AUTHOR, Role.CITATION) or font not in self.class_roles
        ):
            return Role.CITATION
        return self.class_roles.get(font, Role.TEXT)

    def _continues(self, first: _Claim, second: _Claim) -> bool:
        role, text = first.meaning.role, self.text[first.start : first.end]
        if first.meaning != second.meaning:
            return False
        if role in RUNNING or self._is_broken(first, second):
            return True
        return (
            role not in self.profile.single_words
            and text[-1] not in STOPS
            and not (text[-1] == "." and role in QUOTED_WORDS)
        )

    def _is_broken(self, first: _Claim, second: _Claim) -> bool:
        """Whether these are the halves of a word hyphenated at the end of a line."""
        token = self.block.tokens[bisect_right(self.starts, second.start) - 1]
        return token.begins != "word" and self.text[first.end - 1] in HYPHENS

    def _trim(self, claim: _Claim) -> tuple[int, int]:
        """The claim without the punctuation around it. Marks that pair up inside it stay."""
        start, end, (role, _) = claim
        if not LETTER.search(self.text, start, end):
            return (start, end) if role == Role.LABEL else (start, start)
        while True:
            text = self.text[start:end]
            if text[0].isalnum() and text[-1].isalnum():
                return start, end
            inner = text[1:-1]
            if PAIRS.get(text[0]) == text[-1] and inner.find(text[0]) <= inner.find(text[-1]):
                start, end = start + 1, end - 1
            elif text[0] in STOPS + ".)]’”" or (text[0] in PAIRS and PAIRS[text[0]] not in text):
                start += 1
            elif self._ends_in_punctuation(text, role):
                end -= 1
            else:
                return start, end

    def _ends_in_punctuation(self, text: str, role: Role) -> bool:
        if text[-1] == ".":
            if role in SHORTENED:
                return not text[-2].isalnum()
            listed = (*self.profile.abbreviations, *self.profile.connectors)
            return role in QUOTED_WORDS or text.split()[-1] not in listed
        for opening, closing in PAIRS.items():
            if text[-1] == closing:
                return role != Role.NUMBER and text.count(opening) < text.count(closing)
        return text[-1] in STOPS + "([‘„"

    def _runs(self, start: int, end: int) -> tuple[tuple[str, str | None], ...]:
        """The text in stretches of one class. A space has a class only between words of it."""

        def font(piece: regex.Match[str]) -> str | None:
            at = piece.start()
            if piece[0] != " ":
                return self._font(at) if LETTER.search(piece[0]) else None
            inside = start < at < end - 1 and self._font(at) == self._font(at + 1)
            return self._font(at) if inside else None

        if end - start == 1 and self.text[start] == " ":
            return ((" ", None),)
        pieces = PIECE.finditer(self.text, start, end)
        return tuple(
            ("".join(piece[0] for piece in run), name) for name, run in groupby(pieces, font)
        )
