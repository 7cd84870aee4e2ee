"""Where candidates come from. Each source proposes texts for a reading; none of them judges."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, group_max, group_min
from proofer.engine.candidates.beam import Beam
from proofer.engine.candidates.calibration import Calibration
from proofer.engine.candidates.channel import CROSSING_COST, Channel
from proofer.engine.candidates.choices import Choices, Proposals, collate
from proofer.engine.candidates.moves import Moves, noisy_moves
from proofer.engine.candidates.walk import walk
from proofer.engine.findings import Origin
from proofer.engine.strings import Packed, pack, picked, unpack, where_true
from proofer.engine.text.book import Book
from proofer.engine.text.cases import Case
from proofer.engine.text.lattice import Kind
from proofer.engine.text.tokens import core

# A word that looks right has a tight limit, so that it costs almost nothing.
_QUICK = Beam(width=8, spread=9.5, results=6)
_WIDE = Beam(width=32, spread=12.5, results=8)
_WELL_EXPLAINED = 17.0
_JOINED = Beam(width=6, spread=9, results=3)
_CROSSED = Beam(width=16, spread=12, results=5)
_UNLISTED = Beam(width=6, spread=9, results=4)
_MARGIN = 7.5  # how much less likely than the text itself a candidate may be, before context
_RIVAL_MARGIN = 9.5  # the same against the best other candidate
_JOIN_MARGIN = 3.0
_SHAPE_MARGIN = 5.5
_DOUBT_ALLOWANCE = 2.5
_DEAREST_RECASING = 8.5
_LONGEST_SPECK = 4


def propose(
    book: Book,
    calibration: Calibration,
    channel: Channel,
    readings: Array,
    answers: Mapping[int, str],
) -> Choices:
    """The choices for the given readings. `answers` has what a person says that some are."""
    sources = Sources(book, calibration, channel, readings)
    finds = [*sources.other_script(), *sources.dictionary_words()]
    listed = [sources.promising(found) for found in finds]
    by_origin = {
        Origin.READ: sources.unchanged(),
        Origin.DICTIONARY: Proposals.join(*(found.proposals() for found in listed)),
        Origin.SHAPE: sources.unlisted_words(),
        Origin.CASE: Proposals.join(*sources.other_cases(), *map(sources.recased, listed)),
        Origin.SPECK: Proposals.of(sources.specks()),
        Origin.NUMBER: Proposals.of(sources.numbers()),
        Origin.MARK: Proposals.of(sources.marks()),
        Origin.WITNESS: Proposals.of(sources.witnessed()),
        Origin.MEMORY: Proposals.of(sources.remembered()),
        Origin.ANSWER: Proposals.of(answers.items()),
    }
    return collate(book, by_origin)


class Found(NamedTuple):
    """What a walk found, each reading's best first."""

    readings: Array
    texts: Packed
    costs: Array

    def where(self, wanted: Array) -> "Found":
        rows = np.flatnonzero(wanted)
        return Found(self.readings[rows], self.texts.take(rows), self.costs[rows])

    def proposals(self) -> Proposals:
        return Proposals(self.readings, unpack(self.texts))


class Sources:
    def __init__(self, book: Book, calibration: Calibration, channel: Channel, readings: Array):
        self.book, self.calibration, self.channel = book, calibration, channel
        self.network = book.network()
        self.reads, self.readings = book.lattice.reads, readings
        self.thorough = len(readings) == len(self.reads)  # a sample for calibration is not
        self.kind = book.lattice.kind[readings]
        self.form = book.glossary.columns_of(book.form)
        tokens = readings[self.kind == Kind.TOKEN]
        self.words = tokens[~book.bare_marks[tokens]]
        # By token, the cheapest explanation so far, which bounds the search for others.
        self.best = np.minimum(
            book.glossary.listed_costs(calibration)[book.form],
            self.form["shape_cost"] - np.log(calibration.novelty),
        )
        self.limits = np.full(len(self.reads), np.inf)  # by reading: no dearer word is a candidate

    def _moves_of(self, channel: Channel) -> Moves:
        book, calibration = self.book, self.calibration
        source_costs = np.append(calibration.source_costs, 0)  # the book's own words come last
        return noisy_moves(
            self.network, source_costs, channel, book.knowledge.variants, calibration.variant_costs
        )

    @cached_property
    def _moves(self) -> Moves:
        return self._moves_of(self.channel)

    def _of_kind(self, *kinds: Kind) -> Array:
        chosen: Array = self.readings[np.isin(self.kind, kinds)]
        return chosen

    def _walk(
        self, readings: Array, limits: Array, beam: Beam, moves: Moves, texts: Sequence[str] = ()
    ) -> Found:
        """Dictionary words for the readings, or for the `texts` that stand in for them."""
        words = pack(texts) if texts else self.book.packed_reads.take(readings)
        found, printed = walk(self.network, moves, words, limits, beam)
        return Found(readings[found["word"]], printed, found["cost"])

    def _cheapest(self, found: Found) -> Array:
        """By reading."""
        return group_min(found.readings, found.costs, len(self.reads), np.inf)

    def promising(self, found: Found) -> Found:
        return found.where(found.costs < self.limits[found.readings])

    def unchanged(self) -> Proposals:
        readings = self._of_kind(Kind.TOKEN, Kind.MERGE, Kind.LINE_JOIN)
        return Proposals(readings, picked(self.reads, readings))

    def dictionary_words(self) -> Iterator[Found]:
        words, sound = self.words, self.book.sound[self.words]
        margins = (
            _MARGIN + _DOUBT_ALLOWANCE * ~sound + 10 * (self.form["case"][words] == Case.IRREGULAR)
        )
        limits = self.best[words] + margins
        yield (found := self._walk(words, limits, _QUICK, self._moves))
        costs = self._cheapest(found)[words]
        if self.thorough:
            # Only a doubtful word that the quick walk has not explained well is worth a wide one.
            again = ~sound & (costs > _WELL_EXPLAINED)
            tighter = np.minimum(limits, costs + _MARGIN)
            yield (found := self._walk(words[again], tighter[again], _WIDE, self._moves))
            costs = np.minimum(costs, self._cheapest(found)[words])
        self.best[words] = np.minimum(self.best[words], costs + 2)
        self.limits[words] = np.minimum(limits, costs + _RIVAL_MARGIN)
        yield self._longer_spans()

    def _longer_spans(self) -> Found:
        """A span must do nearly as well as the best for its tokens, one by one."""
        lattice, spans = self.book.lattice, self._of_kind(Kind.WIDE, Kind.MERGE, Kind.LINE_JOIN)
        sums = np.concatenate([[0], np.cumsum(self.best[self.book.tokens.word])])
        as_tokens = sums[lattice.first + lattice.tokens] - sums[lattice.first]
        limits = group_max(lattice.reading, as_tokens, len(self.reads), 0)[spans] + _JOIN_MARGIN
        limits[lattice.kind[spans] == Kind.WIDE] += 8
        found = self._walk(spans, limits, _JOINED, self._moves)
        self.limits[spans] = np.minimum(limits, self._cheapest(found)[spans] + _RIVAL_MARGIN)
        several = found.texts.count_where(found.texts.chars == ord(" ")) > 0
        return found.where(~several | (lattice.kind[found.readings] != Kind.LINE_JOIN))

    def other_script(self) -> Iterator[Found]:
        """Cyrillic words that were read as Latin ones, and the reverse."""
        book, words = self.book, self.words
        if not book.two_scripts:
            return
        cyrillic = book.cyrillic_reads[book.tokens.word].mean()
        foreign = book.cyrillic_reads[words] != (cyrillic > 0.5)
        quoting = min(cyrillic, 1 - cyrillic) > 0.01
        words = words[foreign | (quoting & (~book.sound[words] | (self.form["length"][words] < 4)))]
        limits = self.best[words] + _MARGIN + 3 - CROSSING_COST
        yield self._walk(words, limits, _CROSSED, self._moves_of(self.channel.crossed))

    def unlisted_words(self) -> Proposals:
        """Names, compounds and the words of a language with no dictionary, by their shape."""
        book = self.book
        words = self.words[~book.sound[self.words] & (self.form["length"][self.words] > 3)]
        network = self.network.emptied().extended(book.shapes.automaton())
        found, printed = walk(
            network,
            noisy_moves(
                network, -np.log([self.calibration.novelty]), self.channel, (), np.empty(0)
            ),
            book.packed_reads.take(words),
            self.best[words] + _SHAPE_MARGIN,
            _UNLISTED,
        )
        return Proposals(words[found["word"]], unpack(printed))

    def other_cases(self) -> Iterator[Proposals]:
        """Each word in the cases that the channel could have turned into it."""
        form = self.form
        shouted = (form["case"] == Case.CAPITALS) & (form["length"] > 3)
        words = self.words[((form["letters"] == form["length"]) & ~shouted)[self.words]]
        initials = self.book.packed_reads.initials[words]
        likely = self.channel.recasing_costs(initials, initials) < _DEAREST_RECASING
        mixed = ~where_true(str.islower, (read[1:] for read in picked(self.reads, words)))
        for recase, wanted in (str.lower, likely), (str.capitalize, likely), (str.upper, False):
            chosen = words[mixed | wanted]
            yield Proposals(chosen, list(map(recase, picked(self.reads, chosen))))

    def recased(self, found: Found) -> Proposals:
        """The other case of each word's best cure, and of those with another first letter."""
        read, printed = self.book.packed_reads.initials[found.readings], found.texts.initials
        symbols, swap = self.channel.symbols, self.channel.costs.swap
        seen, meant = symbols.encode(read), symbols.encode(printed)
        best = np.diff(found.readings, prepend=-1) > 0
        costs = found.costs + self.channel.recasing_costs(read, printed) - swap[seen, meant]
        wanted = best | ((seen != meant) & (seen != symbols.other_case[meant]))
        readings, texts = found.where(wanted & (costs < self.limits[found.readings])).proposals()
        return Proposals(readings, [text[:1].swapcase() + text[1:] for text in texts])

    def specks(self) -> Iterator[tuple[int, str]]:
        short = self.form["length"][self.words] <= np.where(
            self.book.sound[self.words], 1, _LONGEST_SPECK
        )
        yield from ((word, "") for word in self.words[short].tolist())
        yield from ((wide, core(self.reads[wide])) for wide in self._of_kind(Kind.WIDE).tolist())

    def numbers(self) -> Iterator[tuple[int, str]]:
        """Digits for the letters in what is mostly a number, such as `1S81`."""
        costs, symbols = self.channel.costs, self.channel.symbols
        digits = [symbols.number.get(digit, 0) for digit in "0123456789"]
        likeliest = costs.swap[:, digits].argmin(axis=1)
        as_digit = {
            ord(c): str(d) for c, d in zip(symbols.chars, likeliest, strict=True) if c.isalpha()
        }
        mixed = (2 * self.form["digits"] >= self.form["length"]) & ~self.form["number"]
        for word in self.words[mixed[self.words]].tolist():
            yield word, self.reads[word].translate(as_digit)

    def marks(self) -> Iterator[tuple[int, str]]:
        for reading in self._of_kind(Kind.MARK).tolist():
            read = self.reads[reading]
            yield reading, read[:-1] + ("," if read[-1] == "." else ".")

    def witnessed(self) -> Iterator[tuple[int, str]]:
        """The other engine's reading and this engine's alternatives."""
        wanted = set(self.readings.tolist())
        seconds, alternatives = self.book.witnessed
        lattice = self.book.lattice
        for span, text in [*seconds.items(), *sorted(alternatives)]:
            if (reading := int(lattice.reading[span])) in wanted:
                yield reading, text
        # Where both engines are wrong, the second may be the nearer.
        pairs = sorted({(int(lattice.reading[span]), text) for span, text in seconds.items()})
        if self.thorough and pairs:
            unsound = ~self.book.knowledge.lists([text.lower() for _, text in pairs])
            readings, texts = Proposals.of(compress(pairs, unsound))
            found = self._walk(readings, np.full(len(texts), 30.0), _JOINED, self._moves, texts)
            yield from zip(found.readings.tolist(), unpack(found.texts), strict=True)

    def remembered(self) -> Iterator[tuple[int, str]]:
        if memory := self.book.knowledge.readings:
            for reading in self._of_kind(Kind.TOKEN, Kind.MERGE).tolist():
                if (read := self.reads[reading]) in memory:
                    yield from ((reading, text) for text, _ in memory[read].most_common(3))
