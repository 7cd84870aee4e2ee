"""Every written form met in or proposed for one book, with what is known of it from outside."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, Columns
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.symbols import Symbols
from proofer.engine.channel.variants import Place, occurrences
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import SUSPECT
from proofer.engine.languages.scripts import script_numbers
from proofer.engine.lm.characters import CharacterModel, commonest_letters
from proofer.engine.lm.ngrams import endings, hashes
from proofer.engine.lm.print_model import chances_of, title_shares
from proofer.engine.search.graph import CURATED
from proofer.engine.search.moves import exact_moves
from proofer.engine.search.walk import walk
from proofer.engine.strings import Numbering, Packed, pack, picked, where_char, where_true
from proofer.engine.text.cases import Case, cases_of
from proofer.engine.text.tokens import Tokens

UNLISTED = 60.0  # the cost of a word that no dictionary explains


@dataclass(frozen=True)
class Keys(Columns):
    """What is known of a word whatever its case. A key is a form in lower case."""

    length: Array
    letters: Array
    digits: Array
    non_latin: Array  # letters of the language's own script, where that is not Latin
    hash: Array
    character_cost: Array  # under the character model of trusted words
    cost: Array  # in its dictionary, without that of its variants
    dictionary: Array  # which one has it
    tags: Array
    variants: Array  # [key, place]: the old spellings and joints that it needs, filled up with -1
    parts: Array  # dictionary words in it
    old: Array  # it is in an old spelling
    period_cost: Array  # in older print
    period_title: Array  # the share of capitals there, inside a sentence, or NaN
    taught: Array  # occurrences in trusted text
    taught_small: Array  # those inside a sentence, by case
    taught_title: Array


@dataclass(frozen=True)
class Forms(Keys):
    key: Array
    ending: Array
    case: Array
    number: Array
    plausible: Array  # it gives no reason for doubt by itself


class Vocabulary:
    """Rows are added as candidates are proposed, and never change. Row 0 stands for no word."""

    forms: Forms

    def __init__(self, knowledge: Knowledge, tokens: Tokens, added: Sequence[str] = ()) -> None:
        self.knowledge = knowledge
        self.taught = knowledge.corpus.words + Counter(word.lower() for word in added)
        self.spellings, self.keys = Numbering(), Numbering()
        self._packed_keys = pack([])

        alphabets = "".join(language.alphabet for language in knowledge.dictionaries)
        printed = "".join(variant.printed for variant in knowledge.variants)
        met = [char for char, _ in Counter("".join([*tokens.words, *self.taught])).most_common()]
        chars = (char + char.upper() + char.lower() for char in chain(printed, alphabets, met))
        marks = map(chr, 33 + np.flatnonzero(np.bincount(tokens.code_points)[33:]))
        self.symbols = Symbols(chain("".join(chars), marks))

        samples = (language.sample[: config.CHARACTER_SAMPLE] for language in knowledge.languages)
        trusted = list(dict.fromkeys(chain(*(map(str.lower, s) for s in samples), self.taught)))
        own = [word.lower() for word in tokens.words]
        self.characters = CharacterModel(commonest_letters([*trusted[:2000], *own, *self.taught]))
        taught = where_true(self.taught.__contains__, trusted)
        self.characters.learn(pack(trusted), np.where(taught, 2, 1 / (1 + len(self.taught) / 2000)))

        usual = knowledge.calibration
        self._exact = exact_moves(
            knowledge.graph,
            usual.dictionary_costs,
            self.symbols,
            knowledge.variants,
            usual.variant_costs,
        )
        self.spellings.numbers([""])
        self.keys.numbers([""])
        self._described = self._describe_keys([""])
        self.forms = self._describe([""])

    def add(self, spellings: Sequence[str]) -> Array:
        """The row of each spelling."""
        known = len(self.spellings)
        rows = self.spellings.numbers(spellings)
        if new := self.spellings.strings[known:]:
            self.forms = Forms.join([self.forms, self._describe(new)])
        return rows

    def _describe(self, spellings: list[str]) -> Forms:
        known = len(self.keys)
        key = self.keys.numbers(list(map(str.lower, spellings)))
        if new := self.keys.strings[known:]:
            self._described = Keys.join([self._described, self._describe_keys(new)])
        keys, case = self._described[key], cases_of(spellings, self.knowledge.name_prefixes)
        number = keys.digits > 0
        number[number] = where_true(
            self.knowledge.number.fullmatch, picked(spellings, np.flatnonzero(number))
        )
        listed = (keys.tags & CURATED > 0) | ((keys.tags & SUSPECT == 0) & (keys.cost < 14))
        short_and_rare = (keys.length <= 2) & (keys.cost > 9.5) & (keys.taught < 3)
        whole = (listed & (keys.parts == 1)) | (keys.taught > 0)
        return Forms(
            **vars(keys),
            key=key,
            ending=endings(spellings) * (keys.length > 0),
            case=case,
            number=number,
            plausible=number | (whole & ~short_and_rare & (case < Case.IRREGULAR)),
        )

    def _describe_keys(self, keys: list[str]) -> Keys:
        packed = pack(keys)
        self._packed_keys = Packed.join([self._packed_keys, packed])

        def count(by_char: Array) -> Array:
            counts: Array = np.minimum(packed.count_where(by_char), 999).astype(np.int16)
            return counts

        taught, small, title = np.zeros((3, len(keys)), np.float32)
        if self.taught:
            taught[:] = list(map(self.taught.get, keys, repeat(0)))
        inner = self.knowledge.corpus.inner_forms
        for row in np.flatnonzero(taught).tolist():
            small[row], title[row] = inner.get(keys[row], 0), inner.get(keys[row].capitalize(), 0)

        parsed, variants = self._parse(packed), self.knowledge.variants
        joins = np.array([*(variant.place >= Place.JOINT for variant in variants), False])
        old = np.array([*(variant.old for variant in variants), False])
        hashed, printed = hashes(keys) * (packed.lengths > 0), self.knowledge.models.printed
        return Keys(
            length=count(packed.chars >= 0),
            letters=count(where_char(str.isalpha, packed.chars)),
            digits=count(where_char(str.isdigit, packed.chars)),
            non_latin=count(script_numbers(packed.chars) == self.knowledge.non_latin),
            hash=hashed,
            character_cost=self.characters.cost(packed),
            cost=parsed["cost"].copy(),
            dictionary=parsed["dictionary"].copy(),
            tags=parsed["tags"].copy(),
            variants=parsed["variants"].copy(),
            parts=(parsed["cost"] < UNLISTED) + joins[parsed["variants"]].sum(1, dtype=np.int8),
            old=old[parsed["variants"]].any(axis=1),
            period_cost=-np.log(chances_of(printed, hashed) + np.exp(-UNLISTED)),
            period_title=title_shares(printed, hashed),
            taught=taught,
            taught_small=small,
            taught_title=title,
        )

    def _parse(self, keys: Packed) -> Array:
        """How the dictionaries explain each key, as a walk that misreads nothing finds it."""
        usual, limits = self.knowledge.calibration, np.full(len(keys.lengths), UNLISTED - 10)
        found, _ = walk(self.knowledge.graph, self._exact, keys, limits, config.PARSING_BEAM)
        found["cost"] -= usual.dictionary_costs[found["dictionary"]]
        found["cost"] -= np.append(usual.variant_costs, 0)[found["variants"]].sum(axis=1)
        parsed = np.zeros(len(limits), found.dtype)
        parsed["cost"], parsed["variants"] = UNLISTED, -1
        parsed[found["word"]] = found
        return parsed

    def analysed(self, rows: Array, wanted: Array) -> Array:
        """The analysers' verdicts on the `wanted` rows. Being slow, they skip plausible ones."""
        asked = np.unique(rows[wanted & ~self.forms.plausible[rows]])
        verdicts = np.zeros(len(self.forms))
        verdicts[asked] = self.knowledge.accepts(picked(self.spellings.strings, asked))
        return verdicts[rows]

    def listed_costs(self, calibration: Calibration) -> Array:
        """Each form's cost in the dictionaries, under one book's spelling, languages and period."""
        forms = self.forms
        costs = (
            forms.cost
            + np.append(calibration.dictionary_costs, 0)[forms.dictionary]
            + np.append(calibration.variant_costs, 0)[forms.variants].sum(axis=1)
        )
        # Where an old spelling is the rule, the modern one is the surprise.
        for (modern, printed, place), cost in zip(
            self.knowledge.variants, calibration.variant_costs, strict=True
        ):
            if cost < config.USUAL_SPELLING and place < Place.JOINT and modern not in printed:
                surprise = -np.log1p(-min(np.exp(-cost), 0.97))
                costs += surprise * occurrences(self._packed_keys, modern, place)[forms.key]
        if share := calibration.period_share:
            costs = -np.logaddexp(np.log1p(-share) - costs, np.log(share) - forms.period_cost)
        costs = np.where(forms.number, 5 + 1.5 * forms.length, costs)
        return np.where(forms.letters + forms.digits == 0, 1 + 7 * forms.length, costs)
