"""Where candidates come from. Each source proposes texts for a reading; none of them judges."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from proofer.engine.arrays import Array, group_max
from proofer.engine.book import Book
from proofer.engine.calibration import Calibration
from proofer.engine.channel import Channel
from proofer.engine.findings import Origin
from proofer.engine.glossary import TAG_COSTS, Case
from proofer.engine.lattice import Kind
from proofer.engine.network import Network, noisy_moves
from proofer.engine.strings import pack, unpack
from proofer.engine.tokens import core, numbered
from proofer.engine.walk import MOST_PARTS, Beam, walk

# A word that looks right gets a narrow beam and a tight limit, so that it costs almost nothing.
_DOUBTFUL = Beam(width=32, spread=13, results=8)
_SOUND = Beam(width=12, spread=11, results=5)
_JOINED = Beam(width=10, spread=11, results=3)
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
    sources = _Sources(book, calibration, channel, readings)
    listed = sources.dictionary_words()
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

    unchanged = book.lattice.kind[reading] != Kind.TOKEN
    unchanged &= book.lattice.kind[reading] != Kind.LINE_JOIN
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


class _Sources:
    def __init__(self, book: Book, calibration: Calibration, channel: Channel, readings: Array):
        self.book, self.calibration, self.channel = book, calibration, channel
        self.reads, self.readings = book.lattice.reads, readings
        self.kind = book.lattice.kind[readings]
        self.tokens = readings[self.kind == Kind.TOKEN]
        self.form = book.glossary.rows[book.form]
        odd = group_max(book.tokens.word, book.tokens.oddness, len(book.form), 0) > 0
        self.bare_mark = (self.form["letters"] + self.form["digits"] == 0) & ~odd
        self.words = self.tokens[~self.bare_mark[self.tokens]]
        self.moves = noisy_moves(channel, book.knowledge.variants, calibration.variant_costs)
        # The cheapest explanation of each token so far, which bounds the search for others.
        self.best = np.minimum(
            self.form["cost"] + np.append(calibration.source_costs, 0)[self.form["source"]],
            self.form["shape_cost"] - np.log(calibration.novelty),
        )

    def _of_kind(self, *kinds: Kind) -> Array:
        chosen: Array = self.readings[np.isin(self.kind, kinds)]
        return chosen

    def _walk(self, readings: Array, limits: Array, beam: Beam) -> tuple[list[Proposal], Array]:
        """Dictionary words for the readings, and the cost of the best for each."""
        starts = np.append(self.calibration.source_costs, 0)
        words = pack([self.reads[reading] for reading in readings.tolist()])
        found = walk(self.book.network, starts, TAG_COSTS, self.moves, words, limits, beam)
        best = -group_max(found.word, -found.cost, len(readings), -np.inf)
        close = found.cost < best[found.word] + _MARGIN + 2
        proposals = zip(readings[found.word].tolist(), unpack(found.printed), strict=True)
        return [entry for entry, near in zip(proposals, close, strict=True) if near], best

    def unchanged(self) -> list[Proposal]:
        readings = self._of_kind(Kind.TOKEN, Kind.LINE_JOIN).tolist()
        return [(reading, self.reads[reading]) for reading in readings]

    def dictionary_words(self) -> list[Proposal]:
        lattice, sound = self.book.lattice, self.book.sound[self.words]
        proposals = []
        for words, beam in (self.words[sound], _SOUND), (self.words[~sound], _DOUBTFUL):
            irregular = self.form["case"][words] == Case.IRREGULAR
            found, costs = self._walk(words, self.best[words] + _MARGIN + 10 * irregular, beam)
            self.best[words] = np.minimum(self.best[words], costs + 2)
            proposals += found
        sums = np.concatenate([[0], np.cumsum(self.best[self.book.tokens.word])])
        as_tokens = sums[lattice.first + lattice.tokens] - sums[lattice.first]
        limits = group_max(lattice.reading, as_tokens, len(self.reads), 0) + _MARGIN - 3
        limits[lattice.kind == Kind.WIDE] += 8
        others = self._of_kind(Kind.WIDE, Kind.MERGE, Kind.LINE_JOIN)
        for reading, text in self._walk(others, limits[others], _JOINED)[0]:
            if " " not in text or lattice.kind[reading] == Kind.WIDE:
                proposals.append((reading, text))
        return proposals

    def unlisted_words(self) -> list[Proposal]:
        """Names, compounds and the words of a language with no dictionary, by their shape."""
        book = self.book
        words = self.words[~book.sound[self.words] & (self.form["length"][self.words] > 3)]
        starts = np.array([-np.log(self.calibration.novelty)])
        found = walk(
            Network.of([book.shapes.automaton()]),
            starts,
            np.zeros(256),
            noisy_moves(self.channel, (), np.empty(0)),
            pack([self.reads[word] for word in words.tolist()]),
            self.best[words] + _MARGIN - 2,
            _UNLISTED,
        )
        joined = (
            (reading, self.reads[reading].replace(" ", ""))
            for reading in self._of_kind(Kind.MERGE).tolist()
        )
        return [
            *zip(words[found.word].tolist(), unpack(found.printed), strict=True),
            *(proposal for proposal in joined if proposal[1].isalpha()),
        ]

    def other_cases(self, listed: Sequence[Proposal]) -> Iterator[Proposal]:
        """The word in its other cases; and where its first letter is misread, the cure in both."""
        for word in self.words.tolist():
            read = self.reads[word]
            if read.isalpha() and not (read.isupper() and len(read) > 3):
                yield word, read.lower()
                yield word, read.capitalize()
                if not read[1:].islower():
                    yield word, read.upper()
        for reading, text in listed:
            if text[:1].lower() != self.reads[reading][:1].lower():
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

    def remembered(self) -> Iterator[Proposal]:
        if memory := self.book.knowledge.readings:
            for reading in self._of_kind(Kind.TOKEN, Kind.MERGE).tolist():
                if (read := self.reads[reading]) in memory:
                    yield from ((reading, text) for text, _ in memory[read].most_common(3))
