"""The spans that a correction may replace. They overlap; the decoder chooses among them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import product
from operator import add
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import build, look_up_spans
from proofer.engine.index.vocabulary import Vocabulary
from proofer.engine.knowledge import Knowledge
from proofer.engine.strings import Packed, alphabetised, pack, picked, where_true
from proofer.engine.text.tokens import LONGEST_WORD, Tokens, following
from proofer.engine.text.typesetting import plain

MOST_TOKENS = 32  # in one span: a word in spaced letters


class Kind(IntEnum):
    TOKEN = 0
    WIDE = 1  # a token with the marks beside it, which may be misread letters or specks
    MERGE = 2  # several tokens of a line, read without their spaces
    LINE_JOIN = 3  # two tokens that may be one word, whose line-end hyphen is lost or misread


class Spans(NamedTuple):
    places: Array  # [span]: first token, tokens, start and end
    reads: list[str]


@dataclass(frozen=True)
class Lattice:
    """One row a span, the tokens' own first. Spans of one kind and text are of one type."""

    first: Array
    tokens: Array
    start: Array
    end: Array
    type: Array
    reads: list[str]  # by type; begins with the tokens' distinct words
    kind: Array  # by type
    hyphenless: bool  # the book breaks words without a hyphen, so none should be supplied

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.type, minlength=len(self.reads))

    @cached_property
    def packed(self) -> Packed:
        return pack(self.reads)


def lattice_of(
    tokens: Tokens, vocabulary: Vocabulary, disputed: Collection[tuple[int, int]]
) -> Lattice:
    """`disputed` has the (first token, tokens) that another reader reads otherwise."""
    finder = _Finder(tokens, vocabulary)
    joins, hyphenless = finder.line_joins([first for first, size in disputed if size == 2])
    by_kind = {
        Kind.WIDE: finder.wide(),
        Kind.MERGE: finder.merges([run for run in disputed if run[1] > 1]),
        Kind.LINE_JOIN: joins,
    }
    reads, kinds = list(tokens.words), [Kind.TOKEN] * len(tokens.words)
    every = np.arange(len(tokens))
    blocks = [np.column_stack([every, np.ones_like(every), tokens.start, tokens.end, tokens.word])]
    for kind, spans in by_kind.items():
        short = np.flatnonzero(np.fromiter(map(len, spans.reads), np.int64) <= LONGEST_WORD)
        distinct, types = alphabetised(picked(spans.reads, short))
        blocks.append(np.column_stack([spans.places[short], types + len(reads)]))
        reads += distinct
        kinds += [kind] * len(distinct)
    first, size, start, end, types = np.concatenate(blocks).T.copy()
    return Lattice(first, size, start, end, types, reads, np.array(kinds, np.int8), hyphenless)


def without_last_letters(
    tokens: Tokens, firsts: Array, knowledge: Knowledge
) -> tuple[list[str], Array]:
    """Each token, less its last letter, joined to the next; and whether that may be the word."""
    heads, tails = (picked(tokens.words, tokens.word[firsts + half]) for half in (0, 1))
    texts = [head[:-1] + tail for head, tail in zip(heads, tails, strict=True)]
    possible = (tokens.end[firsts] - tokens.start[firsts] > 2) & where_true(str.islower, tails)
    possible &= tokens.chunk_end[firsts] == tokens.end[firsts]
    return texts, possible & knowledge.lists(list(map(str.lower, texts)))


class _Finder:
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        self.tokens, self.knowledge = tokens, vocabulary.knowledge
        forms, knowledge = vocabulary.add(tokens.words), vocabulary.knowledge
        self.form = vocabulary.forms[forms[tokens.word]]
        familiar = tokens.counts >= 3 + len(tokens) // 5000
        self.plausible = (
            vocabulary.forms.plausible[forms] | (familiar & (not knowledge.languages))
        )[tokens.word]
        lowered = list(map(str.lower, tokens.words))
        self.unspaced = pack(lowered).take(tokens.word)
        met = [*picked(lowered, np.flatnonzero(tokens.counts > 1)), *knowledge.corpus.words]
        self.word_lists = [build(met), *(language.words for language in knowledge.languages)]
        self.gap = following(tokens.start) - tokens.end
        self.linked = (following(tokens.document, -1) == tokens.document) & (self.gap <= 4)

    def _spans(self, firsts: Array, sizes: Array | int, starts: Array, ends: Array) -> Spans:
        places = np.column_stack(np.broadcast_arrays(firsts, sizes, starts, ends))
        written = map(self.tokens.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return Spans(places, list(map(plain, written)))

    def _make_a_word(self, firsts: Array, size: int) -> Array:
        chars, offsets = self.unspaced
        spans = chars, offsets[firsts], offsets[firsts + size]
        listed: Array = np.any([look_up_spans(words, *spans)[1] for words in self.word_lists], 0)
        return listed

    def wide(self) -> Spans:
        tokens = self.tokens
        wider = (tokens.wide_start < tokens.start) | (tokens.wide_end > tokens.end)
        chosen = np.flatnonzero(wider & ((tokens.oddness > 0) | ~self.plausible) & ~tokens.broken)
        return self._spans(chosen, 1, tokens.wide_start[chosen], tokens.wide_end[chosen])

    def merges(self, disputed: Sequence[tuple[int, int]]) -> Spans:
        tokens, length, odd = self.tokens, self.form.length, ~self.plausible
        unbroken = ~tokens.broken & ~following(tokens.broken)
        in_line = self.linked & (tokens.lines_after == 0)
        linked = in_line & unbroken
        spaced = linked & (self.gap == 1)
        short = (length <= 4) & (self.form.cost > 5) | (length == 1)
        lettered, bare = self.form.letters > 0, self.form.letters + self.form.digits == 0
        wordy = (lettered | following(lettered)) & ~bare & ~following(bare)

        pair = linked & (self.gap <= 2) & wordy
        pair &= odd & following(odd | short) | short & following(odd)
        asked = np.flatnonzero(linked & ~pair & (spaced | odd | following(odd)))
        pair[asked] = self._make_a_word(asked, 2)
        runs = np.zeros((len(tokens), MOST_TOKENS + 1), np.bool_)  # by first token and size
        runs[:, 2] = pair

        chain, doubtful = spaced, odd | following(odd)
        pairs = pair & spaced
        for size in (3, 4, 5):
            chain, doubtful = spaced & following(chain), odd | following(doubtful)
            pairs = pair & spaced & following(pairs)
            asked = np.flatnonzero(chain & doubtful)
            chosen = asked[self._make_a_word(asked, size) | (pairs[asked] & (size == 3))]
            runs[chosen, size] = True

        tiny = (length <= 2) & (self.form.letters > 0)
        letters = (spaced & tiny & following(tiny)).astype(np.uint8).tobytes()
        for run in re.finditer(b"\1{2,%d}" % (MOST_TOKENS - 1), letters):
            # A short word on either side may be no part of the spaced one.
            for before, after in product((0, 1), repeat=2):
                runs[run.start() + before, max(2, len(run[0]) + 1 - before - after)] = True
        for first, size in disputed:
            if size <= MOST_TOKENS and in_line[first : first + size - 1].all():
                runs[first, size] = True
        firsts, sizes = np.divmod(np.flatnonzero(runs), runs.shape[1])
        spans = self._spans(firsts, sizes, tokens.start[firsts], tokens.end[firsts + sizes - 1])
        return spans._replace(reads=[read.replace(" ", "") for read in spans.reads])

    def line_joins(self, disputed: Sequence[int]) -> tuple[Spans, bool]:
        tokens, odd = self.tokens, ~self.plausible
        lettered = (self.form.letters > 0) & ~tokens.broken
        continues = lettered & (tokens.start == tokens.chunk_start) & ~self.form.number
        at_break = self.linked & (tokens.lines_after == 1) & lettered & following(continues)
        firsts = np.flatnonzero(at_break)
        whole = self._make_a_word(firsts, 2)
        fragments = (odd | following(odd))[firsts]
        unmarked = np.count_nonzero(whole & fragments & (self.gap[firsts] == 1))
        wanted = whole | fragments | np.isin(firsts, disputed)
        wanted[~wanted] = without_last_letters(tokens, firsts[~wanted], self.knowledge)[1]
        firsts = firsts[wanted]
        places = firsts, np.full_like(firsts, 2), tokens.start[firsts], tokens.end[firsts + 1]
        heads, tails = (picked(tokens.words, tokens.word[firsts + half]) for half in (0, 1))
        spans = Spans(np.column_stack(places), list(map(add, heads, tails)))
        return spans, bool(unmarked >= 4 and unmarked > 3 * np.count_nonzero(tokens.broken))
