"""Profiles: what the typefaces, abbreviations and patterns of one dictionary mean."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import regex

from proofer import formats
from proofer.errors import ProoferError

SHIPPED = Path(__file__).with_name("profiles")
LANGUAGE_TAG = regex.compile(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*")
PATTERN_SECONDS = 2


class Role(StrEnum):
    LEMMA = "lemma"
    GRAMMAR = "grammar"
    DEFINITION = "definition"
    USAGE = "usage"
    AUTHOR = "author"
    CITATION = "citation"
    RELATED = "related"
    NUMBER = "number"
    LABEL = "label"
    REFERENCE = "reference"
    ETYMOLOGY = "etymology"
    LANGUAGE = "language"
    FORM = "form"
    TEXT = "text"


# The values that Lex-0 lists for `gram/@type` and `usg/@type`. The first is the default.
TYPES = {
    Role.GRAMMAR: (
        *("pos", "aspect", "case", "collocate", "degree", "gender", "government"),
        *("inflectionType", "mood", "number", "tense", "valency"),
    ),
    Role.USAGE: (
        *("hint", "attitude", "domain", "frequency", "geographic", "meaningType"),
        *("normativity", "socioCultural", "temporal", "textType"),
    ),
}


class Meaning(NamedTuple):
    role: Role
    type: str | None = None


class Pattern(NamedTuple):
    key: str
    expression: regex.Pattern[str]

    def matches(self, text: str) -> Iterator[regex.Match[str]]:
        try:
            yield from self.expression.finditer(text, timeout=PATTERN_SECONDS)
        except TimeoutError:
            raise ProoferError(
                f"The profile's {self.key} takes too long on “{text[:30]}”. Simplify it."
            ) from None

    def occurs_in(self, text: str) -> bool:
        return next(self.matches(text), None) is not None


class Rule(NamedTuple):
    """Gives a meaning to what a pattern matches, if that is set in one of `classes` (or any)."""

    pattern: Pattern
    meaning: Meaning
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Profile:
    language: str
    title: str
    source: str
    licence: str
    roles: Mapping[Role, tuple[str, ...]]
    abbreviations: Mapping[str, Meaning]
    rules: tuple[Rule, ...]
    begin: str
    other_lemma_classes: tuple[str, ...]
    heading: Pattern
    single_words: frozenset[Role]
    language_tags: Mapping[str, str]
    descent: Mapping[str, tuple[str, ...]]
    connectors: tuple[str, ...]
    etymon_cue: Pattern
    cognate_cue: Pattern

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.roles.values() for name in names))


def load_profile(name: Path) -> Profile:
    """The profile in that file, or else the shipped one of that name."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = name if name.is_file() else shipped.get(str(name))
    if path is None:
        raise ProoferError(
            f"{name}: no such profile. Name a TOML file or one of {', '.join(shipped)}."
        )
    try:
        return parse_profile(formats.decode(path.read_bytes()))
    except ProoferError as error:
        raise ProoferError(f"{name}: {error}") from None


def parse_profile(text: str) -> Profile:
    try:
        top = _Table("", tomllib.loads(normalize("NFC", text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ProoferError(f"not valid TOML: {error}. Correct the profile.") from None
    top.allow(
        ["language", "title", "source", "licence"],
        ["roles", "abbreviations", "patterns", "entries", "etymology"],
    )
    entries, etymology = top.table("entries"), top.table("etymology")
    entries.allow(["begin", "other_lemma_classes", "heading", "single_words"])
    etymology.allow(["languages", "descent", "connectors", "etymon_cue", "cognate_cue"])
    languages, descent = etymology.table("languages"), etymology.table("descent")
    single_words = entries.strings("single_words")
    return Profile(
        language=_language_tag("language", top.string("language")),
        title=top.string("title", ""),
        source=top.string("source", ""),
        licence=top.string("licence", ""),
        roles=_roles(top.table("roles")),
        abbreviations=_abbreviations(top.table("abbreviations")),
        rules=tuple(map(_rule, top.tables("patterns"))),
        begin=_one_of(
            "entries.begin", entries.string("begin", "paragraph"), ["paragraph", "line", "word"]
        ),
        other_lemma_classes=entries.strings("other_lemma_classes"),
        heading=entries.pattern("heading", r"^\p{Lu}\.?$"),
        single_words=frozenset(_role("entries.single_words", name) for name in single_words),
        language_tags={
            name.lower(): _language_tag(languages.key(tag), tag)
            for tag in languages.values
            for name in languages.strings(tag)
        },
        descent={tag: descent.strings(tag) for tag in descent.values},
        connectors=etymology.strings("connectors"),
        etymon_cue=etymology.pattern("etymon_cue", "(?!)"),
        cognate_cue=etymology.pattern("cognate_cue", "(?!)"),
    )


@dataclass
class _Table:
    """A TOML table that names the key when a value is not what was asked for."""

    name: str
    values: dict[str, object]

    def key(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def allow(self, *groups: Collection[str]) -> None:
        for key in self.values:
            _one_of(self.key(key), key, [known for group in groups for known in group])

    def string(self, key: str, default: str | None = None) -> str:
        value = self.values.get(key, default)
        if value is None:
            raise ProoferError(f'{self.key(key)}: missing. Add a line {key} = "...".')
        if not isinstance(value, str):
            raise ProoferError(f"{self.key(key)}: {value!r} is not text. Give one quoted string.")
        return value

    def strings(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in items):
            raise ProoferError(
                f"{self.key(key)}: {value!r} is not a name. Give a quoted name or a list of them."
            )
        return tuple(map(str, items))

    def pattern(self, key: str, default: str | None = None) -> Pattern:
        try:
            return Pattern(self.key(key), regex.compile(self.string(key, default)))
        except regex.error as error:
            raise ProoferError(
                f"{self.key(key)}: {error}. Correct the regular expression."
            ) from None

    def table(self, key: str) -> "_Table":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise ProoferError(f"{self.key(key)}: not a table. Head it [{self.key(key)}].")
        return _Table(self.key(key), value)

    def tables(self, key: str) -> list["_Table"]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise ProoferError(f"{key}: not a list of tables. Head each one [[{key}]].")
        return [_Table(f"{key}[{number}]", item) for number, item in enumerate(value, 1)]


def _one_of(key: str, value: str, known: Collection[str]) -> str:
    if value in known:
        return value
    close = get_close_matches(value, known, n=1)
    remedy = f"Did you mean “{close[0]}”?" if close else f"Use one of {', '.join(known)}."
    raise ProoferError(f"{key}: “{value}” is unknown. {remedy}")


def _role(key: str, name: str) -> Role:
    return Role(_one_of(key, name, list(Role)))


def _meaning(key: str, role: Role, kind: str) -> Meaning:
    if role not in TYPES:
        raise ProoferError(f"{key}: only {' and '.join(TYPES)} have types. Leave the type out.")
    return Meaning(role, _one_of(key, kind, TYPES[role]))


def _language_tag(key: str, tag: str) -> str:
    if not LANGUAGE_TAG.fullmatch(tag):
        raise ProoferError(f"{key}: “{tag}” is not a language tag. Use one such as en or de-CH.")
    return tag


def _roles(table: _Table) -> dict[Role, tuple[str, ...]]:
    roles = {_role(table.key(name), name): table.strings(name) for name in table.values}
    if not roles.get(Role.LEMMA):
        raise ProoferError('roles.lemma: missing. Under [roles], add a line like lemma = "bold".')
    owners: dict[str, Role] = {}
    for role, classes in roles.items():
        if role in (Role.LEMMA, Role.CITATION):
            continue  # known by their place, so they can share a class with another role
        for name in classes:
            if owners.setdefault(name, role) != role:
                raise ProoferError(
                    f"roles.{role}: “{name}” already means {owners[name]}. "
                    "Tell the two apart by abbreviations or patterns."
                )
    return roles


def _abbreviations(table: _Table) -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}

    def add(source: _Table, key: str, meaning: Meaning) -> None:
        for word in source.strings(key):
            if meanings.setdefault(" ".join(word.split()), meaning) != meaning:
                raise ProoferError(f"{source.key(key)}: “{word}” is listed twice. Keep one.")

    for name, value in table.values.items():
        role = _role(table.key(name), name)
        if isinstance(value, dict):
            typed = table.table(name)
            for kind in value:
                add(typed, kind, _meaning(typed.key(kind), role, kind))
        else:
            add(table, name, Meaning(role))
    return meanings


def _rule(table: _Table) -> Rule:
    table.allow(["role", "match", "type", "class"])
    role, kind = _role(table.key("role"), table.string("role")), table.string("type", "")
    meaning = _meaning(table.key("type"), role, kind) if kind else Meaning(role)
    return Rule(table.pattern("match"), meaning, table.strings("class"))
