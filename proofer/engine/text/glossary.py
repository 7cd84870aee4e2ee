"""Every written form met in or proposed for one book, with what is known of it from outside."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from itertools import chain

import numpy as np

from proofer.engine.arrays import Array, sum_within
from proofer.engine.candidates.beam import Beam
from proofer.engine.candidates.calibration import Calibration
from proofer.engine.candidates.channel import Symbols
from proofer.engine.candidates.characters import CharacterModel, commonest_letters
from proofer.engine.candidates.network import Place, exact_moves
from proofer.engine.candidates.walk import MOST_VARIANTS, walk
from proofer.engine.context.ngrams import ending, hashes
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import ADDED, CAPITAL, COUNTED, LOWER, SUSPECT
from proofer.engine.strings import pack
from proofer.engine.text.tokens import Tokens, is_number

UNLISTED = 60.0  # the cost of a word that no dictionary explains
CURATED = LOWER | CAPITAL | ADDED

_TAGS = np.arange(256)
TAG_COSTS = np.select([_TAGS & CURATED > 0, _TAGS & SUSPECT > 0, _TAGS == COUNTED], [0, 5, 1.5])
"""Frequency lists are polluted with OCR errors, so a word that only they have is discounted."""

_PARSE = Beam(width=8, spread=14, results=1)
_SAMPLE_SIZE = 30_000
_USUAL_SPELLING = 1.5  # in nats: used in more than a fifth of the words that could have it
_OCCURRENCES: dict[Place, Callable[[Array, str], Array]] = {
    Place.ANYWHERE: np.strings.count,
    Place.START: np.strings.startswith,
    Place.END: np.strings.endswith,
}
_NAME_PREFIX = re.compile(r"^(?:Ma?c|Fitz|De|Van|La|Le)(?=[A-Z])")


class Case(IntEnum):
    SMALL = 0
    TITLE = 1
    CAPITALS = 2
    IRREGULAR = 3
    NONE = 4


def case_of(form: str) -> Case:
    if form.islower():
        return Case.SMALL
    if form.istitle():
        return Case.TITLE
    if form.isupper():
        return Case.CAPITALS
    if form == form.lower():
        return Case.NONE
    parts = re.split(r"\W+", _NAME_PREFIX.sub("", form))
    if all(part[1:] == part[1:].lower() or part.isupper() for part in parts):
        return Case.SMALL if form[0].islower() else Case.TITLE
    return Case.IRREGULAR


_FORM = np.dtype(
    [
        ("key", np.int64),  # shared by forms that differ only in case
        ("hash", np.int64),
        ("ending", np.int64),
        ("case", np.int8),
        ("length", np.int16),
        ("letters", np.int16),
        ("digits", np.int16),
        ("cyrillic", np.int16),
        ("number", np.bool_),
        ("cost", np.float32),  # in its dictionary, before the variants and the dictionary's share
        ("source", np.int8),
        ("tags", np.uint8),
        ("variants", np.int16, MOST_VARIANTS),
        ("shape_cost", np.float32),  # under the character model of trusted words
        ("taught", np.float32),
        ("taught_small", np.float32),  # inside a sentence
        ("taught_title", np.float32),
    ]
)


class Glossary:
    """Grows as candidates are proposed. Row 0 is the empty form, which stands for no word."""

    def __init__(self, knowledge: Knowledge, tokens: Tokens, added: Sequence[str] = ()) -> None:
        self.knowledge = knowledge
        self.taught = knowledge.corpus.words + Counter(word.lower() for word in added)
        self.forms: dict[str, int] = {}
        self.keys: dict[str, int] = {}
        self.rows = np.zeros(0, _FORM)

        alphabets = "".join(language.alphabet for language in knowledge.dictionaries)
        printed = "".join(variant.printed for variant in knowledge.variants)
        met = [char for char, _ in Counter("".join([*tokens.words, *self.taught])).most_common()]
        chars = (char + char.upper() + char.lower() for char in chain(printed, alphabets, met))
        edges = map(chr, np.unique(tokens.code_points[tokens.code_points > 32]))
        self.symbols = Symbols(chain("".join(chars), edges))

        samples = (language.sample[:_SAMPLE_SIZE] for language in knowledge.languages)
        trusted = list(dict.fromkeys(chain(*(map(str.lower, s) for s in samples), self.taught)))
        own = [word.lower() for word in tokens.words]
        self.shapes = CharacterModel(commonest_letters(trusted[:2000] + own + list(self.taught)))
        taught = np.fromiter(map(self.taught.__contains__, trusted), np.bool_, len(trusted))
        self.shapes.learn(pack(trusted), np.where(taught, 2, 1 / (1 + len(self.taught) / 2000)))

        self.variant_costs = np.array([_usual_cost(*variant) for variant in knowledge.variants])
        self.source_costs = np.array(
            [0.0] * max(1, len(knowledge.languages)) + [4] * len(knowledge.guests)
        )
        self._exact = exact_moves(self.symbols, knowledge.variants, self.variant_costs)
        self.add([""])

    def __getitem__(self, column: str) -> Array:
        return self.rows[column]

    def add(self, forms: Sequence[str]) -> Array:
        """The row of each form."""
        if new := [form for form in dict.fromkeys(forms) if form not in self.forms]:
            self.forms.update(zip(new, range(len(self.forms), 1 << 62), strict=False))
            self.rows = np.concatenate([self.rows, self._describe(new)])
        return np.fromiter(map(self.forms.__getitem__, forms), np.int64, len(forms))

    def _describe(self, forms: list[str]) -> Array:
        rows = np.zeros(len(forms), _FORM)
        keys = [form.lower() for form in forms]
        packed = pack(keys)
        rows["key"] = [self.keys.setdefault(key, len(self.keys)) for key in keys]
        rows["length"] = np.minimum(np.diff(packed.offsets), 999)
        rows["hash"] = hashes(keys) * (rows["length"] > 0)
        rows["ending"] = hashes(map(ending, forms)) * (rows["length"] > 0)
        rows["case"] = [case_of(form) for form in forms]
        chars = packed.chars.view("<U1")
        for name, belongs in {
            "letters": np.strings.isalpha(chars),
            "digits": np.strings.isdigit(chars),
            "cyrillic": packed.chars >> 8 == 4,
        }.items():
            rows[name] = sum_within(belongs, packed.offsets)
        for row in np.flatnonzero(rows["digits"]).tolist():
            rows["number"][row] = is_number(forms[row])
        rows["shape_cost"] = self.shapes.cost(packed)

        limits = np.full(len(forms), UNLISTED - 10)
        network = self.knowledge.network
        found, _ = walk(network, self.source_costs, TAG_COSTS, self._exact, packed, limits, _PARSE)
        rows["cost"], rows["variants"] = UNLISTED, -1
        rows["cost"][found["word"]] = (
            found["cost"]
            - self.source_costs[found["source"]]
            - np.append(self.variant_costs, 0)[found["variants"]].sum(axis=1)
        )
        for name in ("source", "tags", "variants"):
            rows[name][found["word"]] = found[name]

        if self.taught:
            rows["taught"] = [self.taught.get(key, 0) for key in keys]
            inner = self.knowledge.corpus.inner_forms
            for row in np.flatnonzero(rows["taught"]).tolist():
                rows["taught_small"][row] = inner.get(keys[row], 0)
                rows["taught_title"][row] = inner.get(keys[row].capitalize(), 0)
        return rows

    def analysed(self, forms: Array, wanted: Array) -> Array:
        """The analysers' verdicts on the `wanted` forms. Being slow, they skip sound ones."""
        asked = np.unique(forms[wanted & ~self.sound()[forms]])
        spelled = list(self.forms)
        verdicts = np.zeros(len(self.rows))
        verdicts[asked] = self.knowledge.accepts([spelled[form] for form in asked.tolist()])
        return verdicts[forms]

    def listed_costs(self, calibration: Calibration) -> Array:
        """Each form's cost in the dictionaries, under one book's spelling and languages."""
        costs = (
            self["cost"]
            + np.append(calibration.source_costs, 0)[self["source"]]
            + np.append(calibration.variant_costs, 0)[self["variants"]].sum(axis=1)
        )
        # Where an old spelling is the rule, the modern one is the surprise.
        keys = cache(lambda: np.array(list(self.keys), np.dtypes.StringDType())[self["key"]])
        for (modern, printed, place), cost in zip(
            self.knowledge.variants, calibration.variant_costs, strict=True
        ):
            if cost < _USUAL_SPELLING and place in _OCCURRENCES and modern not in printed:
                surprise = -np.log1p(-min(np.exp(-cost), 0.97))
                costs += surprise * _OCCURRENCES[place](keys(), modern)
        costs = np.where(self["number"], 5 + 1.5 * self["length"], costs)
        return np.where(self["letters"] + self["digits"] == 0, 1 + 7 * self["length"], costs)

    def parts(self) -> Array:
        """How many dictionary words each form is made of."""
        joins = [variant.place >= Place.JOINT for variant in self.knowledge.variants]
        joints = np.array([*joins, False])[self["variants"]].sum(axis=1)
        parts: Array = (self["cost"] < UNLISTED) + joints
        return parts

    def sound(self) -> Array:
        """Which forms give no reason for doubt by themselves."""
        tags, cost = self["tags"], self["cost"]
        listed = (tags & CURATED > 0) | ((tags & SUSPECT == 0) & (cost < 14))
        short_and_rare = (self["length"] <= 2) & (cost > 9.5) & (self["taught"] < 3)
        whole = (listed & (self.parts() == 1)) | (self["taught"] > 0)
        sound: Array = self["number"] | (whole & ~short_and_rare & (self["case"] < Case.IRREGULAR))
        return sound


def _usual_cost(modern: str, printed: str, place: Place) -> float:
    if place == Place.JOINT:
        return 0 if printed == " " else 3
    return 3.5
