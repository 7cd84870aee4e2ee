"""Which dictionaries there are."""

from collections.abc import Sequence
from typing import NamedTuple

from proofer.engine.languages import Source, known_codes
from proofer.engine.languages.description import describe, user_folder
from proofer.engine.languages.entries import words_in
from proofer.engine.languages.sources import LIST_KINDS, user_sources
from proofer.errors import ProoferError
from proofer.wording import counted


class Row(NamedTuple):
    language: str
    name: str
    kind: str
    owner: str  # proofer, you, or a project's store
    holds: str


def language_rows(code: str) -> list[Row]:
    language = describe(code)
    origins = language.origins
    packages = {
        "wordfreq": origins.frequencies,
        "simplemma": origins.forms,
        origins.grammar.partition("/")[0]: origins.grammar,
    }
    holds = [package for package, used in packages.items() if used]
    kind = "quotations" if language.quoted_only else "language"
    owner = "you" if (user_folder() / code / "language.toml").is_file() else "proofer"
    own = Row(code, language.name, kind, owner, ", ".join(holds))
    return [own, *added_rows(code, user_sources(code), "you")]


def added_rows(code: str, sources: Sequence[Source], owner: str) -> list[Row]:
    return [Row(code, source.name, source.kind, owner, size_of(source)) for source in sources]


def size_of(source: Source) -> str:
    if source.kind == "hfstol":
        count, unit = len(source.data), "byte"
    elif source.kind == "hunspell":
        count, unit = len(source.data.partition(b"\0")[2].splitlines()[1:]), "stem"
    elif source.kind in LIST_KINDS:
        count, unit = source.data.count(b"\n"), "word"
    else:
        count, unit = len(words_in(source.data.decode())), "word"
    return counted(count, unit)


def language_holding(name: str) -> str:
    codes = [code for code in known_codes() if any(s.name == name for s in user_sources(code))]
    if not codes:
        raise ProoferError(f"you have no dictionary called {name}. See `proofer dictionary list`.")
    if len(codes) > 1:
        raise ProoferError(f"{' and '.join(codes)} each have a {name}. Choose one with --lang.")
    return codes[0]
