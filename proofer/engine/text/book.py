"""One book made ready for the engine: its tokens, its spans and its own vocabulary."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from proofer.document import Document
from proofer.engine.arrays import Array, group_max, group_sum
from proofer.engine.automata.automaton import build
from proofer.engine.candidates.network import Network
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import LOWER
from proofer.engine.strings import is_cyrillic, pack, picked, where_true
from proofer.engine.text.cases import Case
from proofer.engine.text.glossary import Glossary
from proofer.engine.text.lattice import Kind, lattice_of
from proofer.engine.text.tokens import LONGEST_WORD, Tokens
from proofer.engine.text.witnesses import Witnesses

_LOCAL_SHARE = 0.5
_SHAPE_WEIGHT = 2  # of the book's own words in the character model, against a dictionary's


class Book:
    def __init__(
        self,
        knowledge: Knowledge,
        documents: Sequence[Document],
        second: Sequence[str | None] = (),
        added: Sequence[str] = (),
    ) -> None:
        self.knowledge = knowledge
        self.tokens = tokens = Tokens.of([document.text for document in documents])
        self.glossary = glossary = Glossary(knowledge, tokens, added)
        self.form = glossary.add(tokens.words)  # by distinct word
        self.taught_forms = glossary.add(list(glossary.taught))
        self.witnesses = Witnesses.of(tokens, documents, second)
        self.lattice = lattice_of(tokens, glossary, self.witnesses.second)
        self.counts = self.lattice.counts
        self.sound = glossary.sound()[self.form]
        self.packed_reads = pack(self.lattice.reads)
        self.opening = group_sum(tokens.word, tokens.opens_sentence, len(tokens.words))
        self.own_words = pack([word[:LONGEST_WORD] for word in tokens.words])

        rows = glossary.columns_of(self.form)
        wordlike = (rows["letters"] == rows["length"]) & (rows["case"] != Case.IRREGULAR)
        odd = group_max(tokens.word, tokens.oddness, len(self.form), 0) > 0
        self.bare_marks = (rows["letters"] + rows["digits"] == 0) & ~odd
        self.first_trust = np.select([self.sound, wordlike], [1, 0.25], 0.02)
        """How likely each distinct word is to be right, before any candidate is known."""

        self.shapes = glossary.shapes.copy()
        self.shape_weights = np.zeros(len(tokens.words))
        self.learn_shapes(self.first_trust)

    def learn_shapes(self, trust: Array) -> None:
        """Weigh the book's words in its character model by how likely they are to be right."""
        weights = _SHAPE_WEIGHT * trust * (self.glossary["letters"][self.form] > 0)
        self.shapes.learn(self.own_words, weights - self.shape_weights)
        self.shape_weights = weights

    def forget_shapes(self) -> None:
        """Free the character models, some 25 MB. No word can be added afterwards."""
        del self.shapes, self.glossary.shapes

    def typeset(self, span: int, corrected: str) -> str:
        """The plain form `corrected`, written as a replacement for a span."""
        tokens, lattice = self.tokens, self.lattice
        start, end, first = lattice.start[span], lattice.end[span], lattice.first[span]
        if lattice.kind[lattice.reading[span]] != Kind.LINE_JOIN:
            return tokens.typeface.set(tokens.text[start:end], corrected)
        head, tail = (
            tokens.text[start : tokens.end[first]],
            tokens.text[tokens.start[first + 1] : end],
        )
        gap = tokens.text[tokens.end[first] : tokens.start[first + 1]]
        if not lattice.hyphenless:
            gap = tokens.typeface.hyphen + "".join(filter(str.isspace, gap)).lstrip(" ")
        return tokens.typeface.set_broken(head, gap, tail, corrected)

    def typeset_all(self, spans: Array, texts: Array) -> list[str]:
        """`typeset` for many spans, of which most hold nothing but their plain form."""
        tokens, lattice = self.tokens, self.lattice
        replacements: list[str] = texts.tolist()
        start, end = lattice.start[spans], lattice.end[spans]

        def count_within(places: Array) -> Array:
            counts: Array = np.searchsorted(places, end) - np.searchsorted(places, start)
            return counts

        merged = lattice.kind[lattice.reading[spans]] == Kind.MERGE
        written = (
            end - start - merged * count_within(np.flatnonzero(tokens.code_points == ord(" ")))
        )
        involved = self.packed_reads.lengths[lattice.reading[spans]] != written
        involved |= count_within(tokens.special_places) > 0
        if not tokens.typeface.ordinary:
            involved |= where_true(tokens.typeface.may_alter, replacements)
        for row in np.flatnonzero(involved).tolist():
            replacements[row] = self.typeset(spans[row], replacements[row])
        return replacements

    @cached_property
    def witnessed(self) -> tuple[dict[int, str], set[tuple[int, str]]]:
        """By span: the second engine's other reading, and this engine's alternatives."""
        lattice, second = self.lattice, self.witnesses.second
        merges = np.flatnonzero(lattice.kind[lattice.reading] == Kind.MERGE).tolist()
        span_of = {(int(lattice.first[span]), int(lattice.tokens[span])): span for span in merges}
        span_of |= {run: run[0] for run in second if run[1] == 1}
        return (
            {span_of[run]: text for run, text in second.items() if run in span_of},
            {
                (token, text)
                for token, texts in self.witnesses.alternatives.items()
                for text in texts
            },
        )

    @cached_property
    def cyrillic_reads(self) -> Array:
        """By reading: whether most of it is Cyrillic."""
        reads = self.packed_reads
        cyrillic: Array = 2 * reads.count_where(is_cyrillic(reads.chars)) > reads.lengths
        return cyrillic

    @cached_property
    def old_spelling(self) -> float:
        """The share of words that the dictionaries have only in another spelling."""
        old = self.glossary["old"][self.form] & self.sound
        return float(self.tokens.counts @ old / max(1, len(self.tokens)))

    @cached_property
    def two_scripts(self) -> bool:
        alphabets = pack([language.alphabet for language in self.knowledge.dictionaries])
        return len(np.unique(is_cyrillic(alphabets.initials))) > 1

    @cached_property
    def local_share(self) -> float:
        """The share of words best predicted by this book and the trained text."""
        size = len(self.tokens) + self.glossary.taught.total()
        return _LOCAL_SHARE * size / (size + 3000)

    def network(self) -> Network:
        """The dictionaries, and last the words that are far commoner here than there."""
        glossary, keys = self.glossary, len(self.glossary.keys)
        counts = group_sum(glossary["key"][self.form], self.first_trust * self.tokens.counts, keys)
        counts[glossary["key"][self.taught_forms]] += glossary["taught"][self.taught_forms]
        share = self.local_share * counts / max(1, counts.sum())
        costs = -np.log(share + 1e-20)[glossary["key"]]
        useful = (costs < glossary["cost"] - 3) & (counts[glossary["key"]] > 0.3)
        useful &= (2 * glossary["letters"] > glossary["length"]) & (glossary["length"] < 40)

        chosen, row = np.unique(glossary["key"][useful], return_index=True)
        words = picked(glossary.keys.strings, chosen)
        own = build(words, costs[useful][row], np.full(len(words), LOWER, np.uint8))
        return self.knowledge.network.extended(own)
