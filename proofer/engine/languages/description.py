"""A language's folder, and the `language.toml` in it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from proofer.engine.languages.scripts import main_script
from proofer.errors import ProoferError
from proofer.places import home_folder

CODE = re.compile(r"[a-z][a-z0-9_]{1,31}")
NO_DICTIONARY = "und"  # stands for no language at all
UNKNOWN_LANGUAGE = "unknown"  # detected as none of ours: no dictionary, and no automatic edit
Position = Literal["anywhere", "start", "end"]


class Spelling(NamedTuple):
    """Older print may have `printed` where the dictionary has `modern`."""

    modern: str
    printed: str
    at: Position = "anywhere"


@dataclass(frozen=True)
class Origins:
    """Where a language's words come from: the table `[words]`."""

    frequencies: str = ""  # a language of wordfreq
    frequency_list: str = "best"
    forms: str = ""  # a language of simplemma
    invariable: str = ""  # words that it omits for having one form only; *ment is an ending
    grammar: str = ""  # a package's folder with a uniparser grammar
    glosses: str = ""  # the language of wordfreq that its lexemes are translated into
    tag_costs: Mapping[str, float] = field(default_factory=dict)  # of its grammatical tags
    paradigms: Mapping[str, str] = field(default_factory=dict)  # endings that imply others
    optional_marks: Mapping[str, str] = field(default_factory=dict)  # ё may be written е

    @property
    def has_words(self) -> bool:
        return bool(self.frequencies or self.forms or self.grammar)


@dataclass(frozen=True, eq=False)
class Description:
    code: str
    name: str
    script: str  # Unicode's name for it, such as LATIN
    alphabet: str  # lower case, with the letters of older print
    loan_letters: str
    special_characters: str
    look_alikes: tuple[tuple[str, str], ...]  # (read, printed)
    spellings: tuple[Spelling, ...]
    modern_letters: tuple[tuple[re.Pattern[str], str], ...]
    compound_joints: tuple[str, ...]  # between words written as one: nothing, or Amtshaus's s
    clitics: tuple[str, ...]  # may follow any word: 's
    elisions: tuple[str, ...]  # may come before any word, in lower case: l', qu'
    number_suffixes: tuple[str, ...]  # written close up to a number: st, ten
    number_joints: tuple[str, ...]  # marks that join any short ending to a number: 5-го, 5:n
    units: tuple[str, ...]  # written close up to a number, or after a space: lb, mm
    name_prefixes: tuple[str, ...]  # a capital may follow them inside a name: Mc, Fitz
    capitalised_nouns: bool
    guests: tuple[str, ...]  # languages that are often quoted in it
    quoted_only: bool  # too slight a dictionary to be detected beside another language
    origins: Origins

    def modernised(self, text: str) -> str:
        """Lower-case text without the letters that only older print has. Never shown to users."""
        for old, modern in self.modern_letters:
            text = old.sub(modern, text)
        return text

    def word_pattern(self) -> re.Pattern[str]:
        letters = f"[{re.escape(self.alphabet + self.loan_letters)}]++"
        return re.compile(f"{letters}(?:['-]{letters})*")


def data_folder() -> Path:
    """The shipped data: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    installed = package / "dictionaries"
    return installed if installed.is_dir() else package.parent / "dictionaries"


def package_folder(package: str) -> Path:
    """Where a package keeps its data, without the wait for importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ProoferError(f"the package {package} is missing. Install it with pip.")
    return Path(spec.origin).parent


def user_folder() -> Path:
    """Laid out like `data_folder`, with the user's own languages and additions."""
    return home_folder() / "dictionaries"


def known_codes() -> list[str]:
    return list(_description_files())


def parse_codes(codes: str) -> tuple[str, ...]:
    """The languages in a string such as `bg+en`, the main one first."""
    parsed = tuple(dict.fromkeys(code.strip() for code in codes.lower().split("+")))
    known = known_codes()
    for code in parsed:
        if code not in known:
            raise ProoferError(
                f"unknown language {code!r}. Use {', '.join(known)} or several (bg+en), "
                "or make a new one with `proofer dictionary create`."
            )
    return parsed


def describe(code: str) -> Description:
    code = parse_codes(code)[0]
    return _read(_description_files()[code])


def describe_all(codes: str) -> list[Description]:
    """Of each language in `bg+en`. There are none in `NO_DICTIONARY` and `UNKNOWN_LANGUAGE`."""
    if codes in (NO_DICTIONARY, UNKNOWN_LANGUAGE):
        return []
    return list(map(describe, parse_codes(codes)))


def known_languages() -> dict[str, Description]:
    return {code: _read(path) for code, path in _description_files().items()}


def _read(path: Path) -> Description:
    try:
        return _parse(path.parent.name, path.read_text("utf-8-sig"))
    except KeyError as error:
        raise ProoferError(f"{path} lacks the key {error}. Add it.") from None
    except (AttributeError, OSError, TypeError, ValueError, re.error) as error:
        raise ProoferError(f"{path} cannot be used: {error}. Repair or remove it.") from None


@cache
def _parse(code: str, text: str) -> Description:
    table = tomllib.loads(text)
    spellings = table.get("spellings", {})
    if strange := spellings.keys() - get_args(Position):
        raise ValueError(f"there is no table spellings.{min(strange)}")
    shared = _script_table(table.get("script", ""))

    def listed(key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*shared.get(key, "").split(), *table.get(key, "").split()]))

    return Description(
        code=code,
        name=table["name"],
        script=main_script(table["alphabet"]),
        alphabet=table["alphabet"].lower(),
        loan_letters=table.get("loan_letters", ""),
        special_characters=table.get("special_characters", ""),
        look_alikes=_look_alikes(shared, table.get("misread", {})),
        spellings=tuple(
            Spelling(modern, printed, at)
            for at, rules in spellings.items()
            for modern, printed in _pairs(rules)
        ),
        modern_letters=tuple(
            (re.compile(old), modern) for old, modern in table.get("modern_letters", {}).items()
        ),
        compound_joints=tuple(table.get("compound_joints", [""])),
        clitics=listed("clitics"),
        elisions=listed("elisions"),
        number_suffixes=listed("number_suffixes"),
        number_joints=listed("number_joints"),
        units=listed("units"),
        name_prefixes=listed("name_prefixes"),
        capitalised_nouns=table.get("capitalised_nouns", False),
        guests=tuple(table.get("guests", ())),
        quoted_only=table.get("quoted_only", False),
        origins=Origins(**table.get("words", {})),
    )


def _description_files() -> dict[str, Path]:
    return {
        path.parent.name: path
        for folder in (data_folder(), user_folder())
        for path in sorted(folder.glob("*/language.toml"))
        if CODE.fullmatch(path.parent.name)
    }


@cache
def _script_table(script: str) -> dict[str, Any]:
    """What all the languages of a script share."""
    return tomllib.loads((data_folder() / f"{script}.toml").read_text("utf-8")) if script else {}


def _look_alikes(tables: Mapping[str, Any], own: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    twins = list(_pairs(tables.get("twins", {})))
    misread = [*twins, *_pairs(tables.get("misread", {})), *_pairs(own)]
    return tuple(dict.fromkeys([(read, printed) for printed, read in misread] + twins))


def _pairs(table: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((key, value) for key, values in table.items() for value in values.split())
