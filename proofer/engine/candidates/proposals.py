"""Where candidates come from. Each source proposes texts for a reading; none of them judges."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from proofer.engine.arrays import Array, group_max
from proofer.engine.candidates.beam import Beam
from proofer.engine.candidates.calibration import Calibration
from proofer.engine.candidates.channel import CROSSING_COST, Channel
from proofer.engine.candidates.network import Moves, Network, noisy_moves
from proofer.engine.candidates.walk import MOST_PARTS, walk
from proofer.engine.findings import Origin
from proofer.engine.strings import pack, unpack
from proofer.engine.text.book import Book
from proofer.engine.text.glossary import TAG_COSTS, Case
from proofer.engine.text.lattice import Kind
from proofer.engine.text.tokens import core, numbered

# A word that looks right has a tight limit, so that it costs almost nothing.
_QUICK = Beam(width=8, spread=9.5, results=6)
_WIDE = Beam(width=32, spread=12.5, results=8)
_WELL_EXPLAINED = 17.0
_JOINED = Beam(width=6, spread=9, results=3)
_CROSSED = Beam(width=16, spread=12, results=5)
_UNLISTED = Beam(width=6, spread=9, results=4)
_MARGIN = 7.5  # how much less likely than the text itself a candidate may be, before context
_LONGEST_SPECK = 4


Proposal = tuple[int, str]


@dataclass(frozen=True)
class Choices:
    """One row for each thing that a reading may be, sorted by reading."""

    reading: Array
    text: list[str]
    origin: Array
    forms: Array  # [row, MOST_PARTS]: the text's words, as glossary rows


def propose(
    book: Book,
    calibration: Calibration,
    channel: Channel,
    readings: Array,
    answers: Mapping[int, str],
) -> Choices:
    """The choices for the given readings. `answers` has what a person says that some are."""
    sources = Sources(book, calibration, channel, readings)
    listed = [*sources.other_script(), *sources.dictionary_words()]
    by_origin: dict[Origin, Iterable[Proposal]] = {
        Origin.READ: sources.unchanged(),
        Origin.DICTIONARY: listed,
        Origin.SHAPE: sources.unlisted_words(),
        Origin.CASE: sources.other_cases(listed),
        Origin.SPECK: sources.specks(),
        Origin.NUMBER: sources.numbers(),
        Origin.MARK: sources.marks(),
        Origin.WITNESS: sources.witnessed(),
        Origin.MEMORY: sources.remembered(),
        Origin.ANSWER: answers.items(),
    }
    proposals: list[Proposal] = []
    origins: list[int] = []
    for origin, found in by_origin.items():
        proposals += found
        origins += [origin.value] * (len(proposals) - len(origins))
    return _collate(book, proposals, np.array(origins, np.int64))


def _collate(book: Book, proposals: Sequence[Proposal], origins: Array) -> Choices:
    texts, text = numbered([text for _, text in proposals])
    reading = np.array([reading for reading, _ in proposals], np.int64)
    words = [
        [text] if text.isalpha() else [core(word) for word in text.split(" ")] for text in texts
    ]
    sizes = np.array([len(parts) for parts in words], np.int64)
    flat = book.glossary.add([word for parts in words for word in parts])
    forms = np.zeros((len(texts), MOST_PARTS), np.int64)
    for part in range(MOST_PARTS):
        forms[sizes > part, part] = flat[(np.cumsum(sizes) - sizes + part)[sizes > part]]

    unchanged = np.isin(book.lattice.kind[reading], [Kind.WIDE, Kind.MARK])
    for row in np.flatnonzero(unchanged).tolist():
        unchanged[row] = proposals[row][1] == book.lattice.reads[proposals[row][0]]
    kept = np.flatnonzero(~unchanged & (sizes[text] <= MOST_PARTS))
    _, first, place = np.unique(
        reading[kept] * len(texts) + text[kept], return_index=True, return_inverse=True
    )
    origin = np.zeros(len(first), np.int64)
    np.bitwise_or.at(origin, place, origins[kept])
    rows = kept[first]
    return Choices(
        reading[rows], [texts[t] for t in text[rows].tolist()], origin, forms[text[rows]]
    )


class Sources:
    def __init__(self, book: Book, calibration: Calibration, channel: Channel, readings: Array):
        self.book, self.calibration, self.channel = book, calibration, channel
        self.reads, self.readings = book.lattice.reads, readings
        self.thorough = len(readings) == len(self.reads)  # a sample for calibration is not
        self.kind = book.lattice.kind[readings]
        self.tokens = readings[self.kind == Kind.TOKEN]
        self.form = book.glossary.rows[book.form]
        self.words = self.tokens[~book.bare_marks[self.tokens]]
        # The cheapest explanation of each token so far, which bounds the search for others.
        self.best = np.minimum(
            book.glossary.listed_costs(calibration)[book.form],
            self.form["shape_cost"] - np.log(calibration.novelty),
        )

    def _moves(self, channel: Channel) -> Moves:
        return noisy_moves(channel, self.book.knowledge.variants, self.calibration.variant_costs)

    def _of_kind(self, *kinds: Kind) -> Array:
        chosen: Array = self.readings[np.isin(self.kind, kinds)]
        return chosen

    def _walk(
        self, readings: Array, limits: Array, beam: Beam, moves: Moves, texts: Sequence[str] = ()
    ) -> tuple[list[Proposal], Array]:
        """Dictionary words for the readings, and the cost of the best for each."""
        starts = np.append(self.calibration.source_costs, 0)
        words = pack(texts or [self.reads[reading] for reading in readings.tolist()])
        found, printed = walk(self.book.network, starts, TAG_COSTS, moves, words, limits, beam)
        best = -group_max(found["word"], -found["cost"], len(readings), -np.inf)
        close = found["cost"] < best[found["word"]] + _MARGIN + 2
        proposals = zip(readings[found["word"]].tolist(), unpack(printed), strict=True)
        return [entry for entry, near in zip(proposals, close, strict=True) if near], best

    def unchanged(self) -> list[Proposal]:
        readings = self._of_kind(Kind.TOKEN, Kind.MERGE, Kind.LINE_JOIN).tolist()
        return [(reading, self.reads[reading]) for reading in readings]

    def dictionary_words(self) -> list[Proposal]:
        lattice, sound = self.book.lattice, self.book.sound[self.words]
        moves = self._moves(self.channel)
        margins = _MARGIN + 2.5 * ~sound + 10 * (self.form["case"][self.words] == Case.IRREGULAR)
        limits = self.best[self.words] + margins
        proposals, costs = self._walk(self.words, limits, _QUICK, moves)
        # Only a doubtful word that the quick walk has not explained well is worth a wide one.
        again = ~sound & (costs > _WELL_EXPLAINED)
        if self.thorough:
            limits = np.minimum(limits, costs + _MARGIN)[again]
            found, costs[again] = self._walk(self.words[again], limits, _WIDE, moves)
            proposals += found
        self.best[self.words] = np.minimum(self.best[self.words], costs + 2)
        sums = np.concatenate([[0], np.cumsum(self.best[self.book.tokens.word])])
        as_tokens = sums[lattice.first + lattice.tokens] - sums[lattice.first]
        limits = group_max(lattice.reading, as_tokens, len(self.reads), 0) + _MARGIN - 3
        limits[lattice.kind == Kind.WIDE] += 8
        others = self._of_kind(Kind.WIDE, Kind.MERGE, Kind.LINE_JOIN)
        for reading, text in self._walk(others, limits[others], _JOINED, moves)[0]:
            if " " not in text or lattice.kind[reading] != Kind.LINE_JOIN:
                proposals.append((reading, text))
        return proposals

    def other_script(self) -> list[Proposal]:
        """Cyrillic words that were read as Latin ones, and the reverse."""
        book, words = self.book, self.words
        if not book.two_scripts:
            return []
        cyrillic = book.cyrillic_reads[book.tokens.word].mean()
        foreign = book.cyrillic_reads[words] != (cyrillic > 0.5)
        quoting = min(cyrillic, 1 - cyrillic) > 0.01
        words = words[foreign | (quoting & (~book.sound[words] | (self.form["length"][words] < 4)))]
        limits = self.best[words] + _MARGIN + 3 - CROSSING_COST
        return self._walk(words, limits, _CROSSED, self._moves(self.channel.crossed))[0]

    def unlisted_words(self) -> list[Proposal]:
        """Names, compounds and the words of a language with no dictionary, by their shape."""
        book = self.book
        words = self.words[~book.sound[self.words] & (self.form["length"][self.words] > 3)]
        starts = np.array([-np.log(self.calibration.novelty)])
        found, printed = walk(
            Network.of([book.shapes.automaton()]),
            starts,
            np.zeros(256),
            noisy_moves(self.channel, (), np.empty(0)),
            pack([self.reads[word] for word in words.tolist()]),
            self.best[words] + _MARGIN - 2,
            _UNLISTED,
        )
        return list(zip(words[found["word"]].tolist(), unpack(printed), strict=True))

    def other_cases(self, listed: Sequence[Proposal]) -> Iterator[Proposal]:
        """Other cases of the word, of its best cure, and of those with another first letter."""
        for word in self.words.tolist():
            read = self.reads[word]
            if read.isalpha() and not (read.isupper() and len(read) > 3):
                yield word, read.lower()
                yield word, read.capitalize()
                if not read[1:].islower():
                    yield word, read.upper()
        previous = -1
        for reading, text in listed:
            best, previous = reading != previous, reading
            if best or text[:1].lower() != self.reads[reading][:1].lower():
                yield reading, text[:1].swapcase() + text[1:]

    def specks(self) -> Iterator[Proposal]:
        short = self.form["length"][self.words] <= np.where(
            self.book.sound[self.words], 1, _LONGEST_SPECK
        )
        yield from ((word, "") for word in self.words[short].tolist())
        yield from ((wide, core(self.reads[wide])) for wide in self._of_kind(Kind.WIDE).tolist())

    def numbers(self) -> Iterator[Proposal]:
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

    def marks(self) -> Iterator[Proposal]:
        for reading in self._of_kind(Kind.MARK).tolist():
            read = self.reads[reading]
            yield reading, read[:-1] + ("," if read[-1] == "." else ".")

    def witnessed(self) -> Iterator[Proposal]:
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
            pairs = list(compress(pairs, unsound))
            readings = np.array([reading for reading, _ in pairs], np.int64)
            limits, moves = np.full(len(pairs), 30.0), self._moves(self.channel)
            yield from self._walk(readings, limits, _JOINED, moves, [text for _, text in pairs])[0]

    def remembered(self) -> Iterator[Proposal]:
        if memory := self.book.knowledge.readings:
            for reading in self._of_kind(Kind.TOKEN, Kind.MERGE).tolist():
                if (read := self.reads[reading]) in memory:
                    yield from ((reading, text) for text, _ in memory[read].most_common(3))
