"""A uniparser grammar of suffixes, read directly: far faster and smaller than its own analyser.

A word is a lexeme's stem and a chain of affixes, each from a paradigm that the one before names.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from proofer.engine.languages.description import package_folder

_MARKUP = re.compile(r"<[\d,.]*>|[.|\[\]]")
_FIELD = re.compile(r"^( *)-?([\w-]+): *(.*?) *$", re.MULTILINE)

Test = tuple[str, re.Pattern[str]]  # of the "prev" or "next" affix, the "stem" or the "lex"


class Stem(NamedTuple):
    text: str
    number: int | None  # which of its lexeme's stems it is, if there are several
    lemma: str
    tags: str
    gloss: str
    paradigms: tuple[str, ...]
    rank: int  # among the free variants of this stem, the usual one first


class Affix(NamedTuple):
    text: str
    stem_number: int | None
    tags: str
    rank: int
    tests: tuple[Test, ...]
    paradigms: tuple[str, ...]  # one of which must follow, unless there are none

    def follows(self, stem: Stem, previous: str) -> bool:
        if None not in (self.stem_number, stem.number) and self.stem_number != stem.number:
            return False
        subjects = {"prev": previous, "stem": stem.text, "lex": stem.lemma}
        return all(test.search(subjects[on]) for on, test in self.tests if on != "next")

    def precedes(self, rest: str) -> bool:
        if not (self.tests and rest):
            return True
        return all(test.search(rest) for on, test in self.tests if on == "next")


class Grammar:
    def __init__(self, folder: Path) -> None:
        self.stems = list(_read_stems((folder / "lexemes.txt").read_text("utf-8-sig")))
        self.paradigms = _read_paradigms((folder / "paradigms.txt").read_text("utf-8-sig"))

    @cached_property
    def _stems_by_text(self) -> dict[str, list[Stem]]:
        index: dict[str, list[Stem]] = {}
        for stem in self.stems:
            index.setdefault(stem.text, []).append(stem)
        return index

    @cached_property
    def _affixes_by_letter(self) -> dict[tuple[str, str], list[Affix]]:
        index: dict[tuple[str, str], list[Affix]] = {}
        for name, affixes in self.paradigms.items():
            for affix in affixes:
                index.setdefault((name, affix.text[:1]), []).append(affix)
        return index

    def accepts(self, word: str) -> bool:
        return any(
            self._ends(stem, stem.text, stem.paradigms, word[cut:])
            for cut in range(len(word), 0, -1)
            for stem in self._stems_by_text.get(word[:cut], ())
        )

    def _ends(self, stem: Stem, previous: str, paradigms: tuple[str, ...], rest: str) -> bool:
        if not paradigms:
            return not rest
        return any(
            rest.startswith(affix.text)
            and affix.follows(stem, previous)
            and affix.precedes(after := rest[len(affix.text) :])
            and self._ends(stem, affix.text or previous, affix.paradigms, after)
            for name in paradigms
            for letter in {rest[:1], ""}
            for affix in self._affixes_by_letter.get((name, letter), ())
        )


@cache
def load_grammar(location: str) -> Grammar:
    """The grammar in `package/folder`."""
    package, _, folder = location.partition("/")
    return Grammar(package_folder(package) / folder)


def _read_stems(text: str) -> Iterator[Stem]:
    for record in text.split("-lexeme\n")[1:]:
        pairs = [line.strip().partition(": ")[::2] for line in record.splitlines()]
        fields = dict(pairs)
        paradigms = tuple(value for name, value in pairs if name == "paradigm")
        gloss = next((value for name, value in pairs if name.startswith("trans_")), "")
        stems = fields["stem"].replace(".", "").split("|")
        for number, variants in enumerate(stems):
            place = number if len(stems) > 1 else None
            for rank, stem in enumerate(variants.split("//")):
                yield Stem(stem, place, fields["lex"], fields["gramm"], gloss, paradigms, rank)


def _read_paradigms(text: str) -> dict[str, list[Affix]]:
    paradigms = {}
    for record in text.split("-paradigm: ")[1:]:
        name, *flexes = record.split("\n -flex: ")
        # A link indented once belongs to every affix of the paradigm.
        shared = re.findall(r"^ paradigm: *(\S+)", record, re.MULTILINE)
        paradigms[name.strip()] = [affix for flex in flexes for affix in _read_affix(flex, shared)]
    return paradigms


def _read_affix(record: str, shared: list[str]) -> Iterator[Affix]:
    fields = [(name, value) for indent, name, value in _FIELD.findall(record) if len(indent) > 1]
    links = (*(value for name, value in fields if name == "paradigm"), *shared)
    tests = tuple(
        (name.removeprefix("regex-"), re.compile(value.removeprefix(".*")))
        for name, value in fields
        if name.startswith("regex-")
    )
    for rank, variant in enumerate(record.partition("\n")[0].strip().split("//")):
        number = re.match(r"<(\d)>", variant)
        yield Affix(
            text=_MARKUP.sub("", variant),
            stem_number=int(number[1]) if number else None,
            tags=dict(fields).get("gramm", ""),
            rank=rank,
            tests=tests,
            paradigms=links if "<.>" in variant else (),
        )
