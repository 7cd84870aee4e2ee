"""One book made ready for the engine: its tokens, spans, vocabulary and other readings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.document import Document
from proofer.engine import config
from proofer.engine.arrays import Array, group_max, group_sum
from proofer.engine.automata.automaton import build
from proofer.engine.findings import Reading
from proofer.engine.index.lattice import Lattice, lattice_of
from proofer.engine.index.readings import Reader, own_doubts, readers_of
from proofer.engine.index.vocabulary import Forms, Vocabulary
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import LOWER, known_codes
from proofer.engine.languages.passages import foreign_passages
from proofer.engine.languages.scripts import script_numbers
from proofer.engine.lm.characters import BookCharacters
from proofer.engine.search.graph import CURATED, WordGraph
from proofer.engine.strings import pack, picked
from proofer.engine.text.cases import Case
from proofer.engine.text.hiding import Hidden, hide
from proofer.engine.text.pairs import paired_brackets
from proofer.engine.text.tokens import LONGEST_WORD, Tokens, following, preceding


@dataclass(frozen=True, eq=False)
class BookIndex:
    """A "word" here is one of the tokens' distinct plain forms."""

    knowledge: Knowledge
    tokens: Tokens
    vocabulary: Vocabulary
    form: Array  # by word: its row in the vocabulary
    taught_forms: Array
    hidden: Hidden
    readers: list[Reader]
    alternatives: dict[int, tuple[str, ...]]  # the OCR engine's own, by token
    confidence: Array  # likewise; NaN where it has none
    lattice: Lattice
    apart: bool = False  # its documents are no book, and say nothing about each other

    @classmethod
    def of(
        cls,
        knowledge: Knowledge,
        documents: Sequence[Document],
        readings: Sequence[Sequence[Reading]] = (),
        added: Sequence[str] = (),
    ) -> "BookIndex":

        def is_word(word: str) -> bool:
            return bool(knowledge.lists([word])[0])

        hidden = hide(documents, is_word)
        tokens = Tokens.of(hidden.texts)
        vocabulary = Vocabulary(knowledge, tokens, added)
        form, taught_forms = vocabulary.add(tokens.words), vocabulary.add(list(vocabulary.taught))
        readers, doubts = readers_of(tokens, readings, is_word), own_doubts(tokens, documents)
        lattice = lattice_of(tokens, vocabulary, {run for each in readers for run in each.words})
        return cls(
            knowledge, tokens, vocabulary, form, taught_forms, hidden, readers, *doubts, lattice
        )

    @property
    def forms(self) -> Forms:
        return self.vocabulary.forms

    @cached_property
    def words(self) -> Forms:
        """The vocabulary's rows for the book's own words."""
        return self.forms[self.form]

    @cached_property
    def occurrences(self) -> Array:
        """By word: how often it counts as evidence about the book."""
        return self.tokens.counts * (not self.apart)

    @cached_property
    def opening(self) -> Array:
        """By word: how often it opens a sentence."""
        return group_sum(self.tokens.word, self.tokens.opens_sentence, len(self.form))

    @cached_property
    def bare_marks(self) -> Array:
        """By word: it is ordinary punctuation that stands between spaces."""
        odd = group_max(self.tokens.word, self.tokens.oddness, len(self.form), 0) > 0
        bare: Array = (self.words.letters + self.words.digits == 0) & ~odd
        return bare

    @cached_property
    def disputed(self) -> Array:
        """By token: some reader has another word."""
        disputed: Array = np.any([0 * self.tokens.word, *(r.verdict < 0 for r in self.readers)], 0)
        return disputed

    @cached_property
    def foreign(self) -> Array:
        """By token: 1 in another of proofer's languages, 2 in one that it lacks, and else 0."""
        tokens, foreign = self.tokens, np.zeros(len(self.tokens), np.int8)
        levels = dict.fromkeys(known_codes(), 1) | {each.code: 0 for each in self.knowledge.guests}
        for document, start, end, code in foreign_passages(
            self.hidden.texts, self.knowledge.languages
        ):
            offset = tokens.document_starts[document]
            first = np.searchsorted(tokens.end, offset + start, "right")
            foreign[first : np.searchsorted(tokens.start, offset + end)] = levels.get(code, 2)
        return foreign

    @cached_property
    def printed_but_unlisted(self) -> Array:
        """By token: a word in small letters that only older print has, as it has dialect."""
        words = self.words
        attested = (words.period_cost < 20) & ~(words.tags & CURATED > 0)
        by_token: Array = (attested & (words.case == Case.SMALL))[self.tokens.word]
        return by_token

    @cached_property
    def fragment(self) -> Array:
        """By token: markup may have cut it from the rest of its word."""
        cuts = self.hidden.cuts
        fragment: Array = np.isin(self.tokens.start, cuts) | np.isin(self.tokens.end, cuts)
        return fragment

    @cached_property
    def paired_brackets(self) -> Array:
        return paired_brackets(self.tokens.code_points)

    @cached_property
    def period_share(self) -> float:
        """How far older print's frequencies explain the book's words better than today's."""
        if not len(self.knowledge.models.printed):
            return 0
        if self.apart:
            return 0.5
        words, shares = self.words, np.array(config.PERIOD_SHARES)[:, None]
        mixed = (1 - shares) * np.exp(-words.cost - 3 * words.old) + shares * np.exp(
            -words.period_cost
        )
        fits = np.log(mixed + 1e-9) @ (
            np.sqrt(self.tokens.counts) * words.plausible * (words.letters > 1)
        )
        return config.PERIOD_SHARES[int(fits.argmax())]

    @cached_property
    def first_trust(self) -> Array:
        """By word: how likely it is to be right, before any candidate is known."""
        words = self.words
        wordlike = (words.letters == words.length) & (words.case != Case.IRREGULAR)
        return np.select([words.plausible, wordlike], [1, 0.25], 0.02)

    @cached_property
    def characters(self) -> BookCharacters:
        words = pack([word[:LONGEST_WORD] for word in self.tokens.words])
        weights = config.OWN_WORD_WEIGHT * (self.words.letters > 0) * (not self.apart)
        return BookCharacters(self.vocabulary.characters, words, weights)

    @cached_property
    def capitals_around(self) -> Array:
        """By token: the share of its two neighbours that are in capitals."""
        capitals = (self.words.case == Case.CAPITALS)[self.tokens.word].astype(np.float32)
        share: Array = (preceding(capitals) + following(capitals)) / 2
        return share

    @cached_property
    def non_latin_types(self) -> Array:
        reads = self.lattice.packed
        letters = reads.count_where(script_numbers(reads.chars) == self.knowledge.non_latin)
        mostly: Array = 2 * letters > reads.lengths
        return mostly

    @cached_property
    def old_spelling(self) -> float:
        """The share of words that the dictionaries have only in another spelling."""
        old = self.words.old & self.words.plausible
        return float(self.tokens.counts @ old / max(1, len(self.tokens)))

    @cached_property
    def local_share(self) -> float:
        """The share of words best predicted by this book and the trained text."""
        size = len(self.tokens) * (not self.apart) + self.vocabulary.taught.total()
        return config.LOCAL_SHARE * size / (size + 3000)

    def graph(self) -> WordGraph:
        """The dictionaries, and last the words that are far commoner here than there."""
        forms, keys = self.forms, self.vocabulary.keys
        counts = group_sum(self.words.key, self.first_trust * self.occurrences, len(keys))
        counts[forms.key[self.taught_forms]] += forms.taught[self.taught_forms]
        share = self.local_share * counts / max(1, counts.sum())
        costs = -np.log(share + 1e-20)[forms.key]
        useful = (costs < forms.cost - 3) & (counts[forms.key] > 0.3)
        useful &= (2 * forms.letters > forms.length) & (forms.length < 40)

        chosen, row = np.unique(forms.key[useful], return_index=True)
        words = picked(keys.strings, chosen)
        own = build(words, costs[useful][row], np.full(len(words), LOWER, np.uint8))
        return self.knowledge.graph.extended(own)
