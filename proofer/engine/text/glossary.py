"""Every written form met in or proposed for one book, with what is known of it from outside."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.candidates.beam import Beam
from proofer.engine.candidates.calibration import Calibration
from proofer.engine.candidates.characters import CharacterModel, commonest_letters
from proofer.engine.candidates.moves import exact_moves
from proofer.engine.candidates.network import CURATED
from proofer.engine.candidates.symbols import Symbols
from proofer.engine.candidates.variants import JOINTS, Place, occurrences
from proofer.engine.candidates.walk import walk
from proofer.engine.context.ngrams import endings, hashes
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import SUSPECT
from proofer.engine.strings import (
    Numbering,
    Packed,
    is_cyrillic,
    pack,
    picked,
    where_char,
    where_true,
)
from proofer.engine.text.cases import Case, cases_of
from proofer.engine.text.tokens import Tokens, is_number

UNLISTED = 60.0  # the cost of a word that no dictionary explains

_PARSE = Beam(width=8, spread=14, results=1)
_SAMPLE_SIZE = 30_000
USUAL_SPELLING = 1.5  # in nats: used in more than a fifth of the words that could have it


class Glossary:
    """Grows as candidates are proposed. Row 0 is the empty form, which stands for no word."""

    def __init__(self, knowledge: Knowledge, tokens: Tokens, added: Sequence[str] = ()) -> None:
        self.knowledge = knowledge
        self.taught = knowledge.corpus.words + Counter(word.lower() for word in added)
        self.forms, self.keys = Numbering(), Numbering()  # a key is a form in lower case
        self._columns: dict[str, Array] = {}
        self._key_columns: dict[str, Array] = {}
        self._packed_keys = pack([])

        alphabets = "".join(language.alphabet for language in knowledge.dictionaries)
        printed = "".join(variant.printed for variant in knowledge.variants)
        met = [char for char, _ in Counter("".join([*tokens.words, *self.taught])).most_common()]
        chars = (char + char.upper() + char.lower() for char in chain(printed, alphabets, met))
        edges = map(chr, 33 + np.flatnonzero(np.bincount(tokens.code_points)[33:]))
        self.symbols = Symbols(chain("".join(chars), edges))

        samples = (language.sample[:_SAMPLE_SIZE] for language in knowledge.languages)
        trusted = list(dict.fromkeys(chain(*(map(str.lower, s) for s in samples), self.taught)))
        own = [word.lower() for word in tokens.words]
        self.shapes = CharacterModel(commonest_letters(trusted[:2000] + own + list(self.taught)))
        taught = where_true(self.taught.__contains__, trusted)
        self.shapes.learn(pack(trusted), np.where(taught, 2, 1 / (1 + len(self.taught) / 2000)))

        self.variant_costs = np.array([_usual_cost(*variant) for variant in knowledge.variants])
        self.source_costs = np.array(
            [0.0] * max(1, len(knowledge.languages)) + [4] * len(knowledge.guests)
        )
        self._exact = exact_moves(
            knowledge.network,
            self.source_costs,
            self.symbols,
            knowledge.variants,
            self.variant_costs,
        )
        self.add([""])

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, column: str) -> Array:
        """One of the columns that `_describe` names."""
        return self._columns[column]

    def columns_of(self, rows: Array) -> dict[str, Array]:
        return {name: column[rows] for name, column in self._columns.items()}

    def add(self, forms: Sequence[str]) -> Array:
        """The row of each form."""
        known = len(self)
        rows = self.forms.numbers(forms)
        if new := self.forms.strings[known:]:
            _append(self._columns, self._describe(new))
        return rows

    def _describe(self, forms: list[str]) -> dict[str, Array]:
        known = len(self.keys)
        key = self.keys.numbers(list(map(str.lower, forms)))
        _append(self._key_columns, self._describe_keys(self.keys.strings[known:]))
        columns = {name: column[key] for name, column in self._key_columns.items()}
        number = columns["digits"] > 0
        number[number] = where_true(is_number, picked(forms, np.flatnonzero(number)))
        ending = endings(forms) * (columns["length"] > 0)
        return columns | {"key": key, "ending": ending, "case": cases_of(forms), "number": number}

    def _describe_keys(self, keys: list[str]) -> dict[str, Array]:
        packed = pack(keys)
        self._packed_keys = Packed.join([self._packed_keys, packed])
        counts = {
            "length": packed.lengths,
            "letters": packed.count_where(where_char(str.isalpha, packed.chars)),
            "digits": packed.count_where(where_char(str.isdigit, packed.chars)),
            "cyrillic": packed.count_where(is_cyrillic(packed.chars)),
        }
        return {
            **{name: np.minimum(count, 999).astype(np.int16) for name, count in counts.items()},
            "hash": hashes(keys) * (packed.lengths > 0),
            "shape_cost": self.shapes.cost(packed),  # under the character model of trusted words
            **self._parse(packed),
            **self._count_taught(keys),
        }

    def _parse(self, keys: Packed) -> dict[str, Array]:
        """How the dictionaries explain each key. The cost leaves out its variants and source."""
        size = len(keys.lengths)
        limits, network = np.full(size, UNLISTED - 10), self.knowledge.network
        found, _ = walk(network, self._exact, keys, limits, _PARSE)
        found["cost"] -= self.source_costs[found["source"]]
        found["cost"] -= np.append(self.variant_costs, 0)[found["variants"]].sum(axis=1)
        columns = {}
        for name, default in {"cost": UNLISTED, "source": 0, "tags": 0, "variants": -1}.items():
            columns[name] = np.full_like(found[name], default, shape=(size, *found[name].shape[1:]))
            columns[name][found["word"]] = found[name]
        joins = [variant.place >= Place.JOINT for variant in self.knowledge.variants]
        joints = np.array([*joins, False])[columns["variants"]].sum(axis=1, dtype=np.int8)
        columns["parts"] = (columns["cost"] < UNLISTED) + joints  # dictionary words in it
        columns["old"] = columns["variants"].max(axis=1) >= len(JOINTS)  # in an old spelling
        return columns

    def _count_taught(self, keys: list[str]) -> dict[str, Array]:
        """Each key's occurrences in trusted text: all, and by case those inside a sentence."""
        taught, small, title = np.zeros((3, len(keys)), np.float32)
        if self.taught:
            taught[:] = list(map(self.taught.get, keys, repeat(0)))
        inner = self.knowledge.corpus.inner_forms
        for row in np.flatnonzero(taught).tolist():
            small[row], title[row] = inner.get(keys[row], 0), inner.get(keys[row].capitalize(), 0)
        return {"taught": taught, "taught_small": small, "taught_title": title}

    def analysed(self, forms: Array, wanted: Array) -> Array:
        """The analysers' verdicts on the `wanted` forms. Being slow, they skip sound ones."""
        asked = np.unique(forms[wanted & ~self.sound()[forms]])
        verdicts = np.zeros(len(self))
        verdicts[asked] = self.knowledge.accepts(picked(self.forms.strings, asked))
        return verdicts[forms]

    def listed_costs(self, calibration: Calibration) -> Array:
        """Each form's cost in the dictionaries, under one book's spelling and languages."""
        costs = (
            self["cost"]
            + np.append(calibration.source_costs, 0)[self["source"]]
            + np.append(calibration.variant_costs, 0)[self["variants"]].sum(axis=1)
        )
        # Where an old spelling is the rule, the modern one is the surprise.
        for (modern, printed, place), cost in zip(
            self.knowledge.variants, calibration.variant_costs, strict=True
        ):
            if cost < USUAL_SPELLING and place < Place.JOINT and modern not in printed:
                surprise = -np.log1p(-min(np.exp(-cost), 0.97))
                costs += surprise * occurrences(self._packed_keys, modern, place)[self["key"]]
        costs = np.where(self["number"], 5 + 1.5 * self["length"], costs)
        return np.where(self["letters"] + self["digits"] == 0, 1 + 7 * self["length"], costs)

    def sound(self) -> Array:
        """Which forms give no reason for doubt by themselves."""
        tags, cost = self["tags"], self["cost"]
        listed = (tags & CURATED > 0) | ((tags & SUSPECT == 0) & (cost < 14))
        short_and_rare = (self["length"] <= 2) & (cost > 9.5) & (self["taught"] < 3)
        whole = (listed & (self["parts"] == 1)) | (self["taught"] > 0)
        sound: Array = self["number"] | (whole & ~short_and_rare & (self["case"] < Case.IRREGULAR))
        return sound


def _append(columns: dict[str, Array], rows: dict[str, Array]) -> None:
    for name, column in rows.items():
        columns[name] = np.concatenate([columns.get(name, column[:0]), column])


def _usual_cost(modern: str, printed: str, place: Place) -> float:
    if place == Place.JOINT:
        return 0 if printed == " " else 3
    return 3.5
