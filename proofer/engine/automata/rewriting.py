"""Leftmost-longest rewriting by a sequential transducer, after Mihov and Schulz.

A state is the stretch of text that is still undecided, and so a prefix of some rule's source.
If the next byte cannot extend it, the state *fails*: it gives out the rules that are now certain,
and becomes the state of what remains. Each failure shortens the stretch, so the text is read
once, in linear time, whatever the rules. It runs on UTF-8, where no match can split a letter.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from proofer.document import Edit
from proofer.engine.arrays import Array
from proofer.engine.jit import jit
from proofer.errors import ProoferError

_BLOCK = 2**18
_TABLE_CELLS = 2**18  # a larger table would miss the cache more than it helps
_END = 256  # a byte that no rule has, which makes every state fail

# A state's row. Its children are consecutive, and end where those of the next state begin.
_BYTE, _FIRST_CHILD, _DEPTH, _FAILURE, _OUTPUT = range(5)
# An output is a list of rules, linked from the last, so that states share its beginning.
_RULE, _OFFSET, _PREVIOUS, _LENGTH = range(4)


class Transducer(NamedTuple):
    states: Array  # in order of depth
    outputs: Array  # row 0 is the empty list
    columns: Array  # by byte; those that no rule has share column 0
    table: Array  # for the shallowest states, where a byte leads, or -1 if it causes output


class Rewriter:
    """Replaces each rule's source by its replacement. What it has written is not read again."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        if "" in rules:
            raise ProoferError("a rule has an empty source. Give it the text to replace.")
        self._sources = sorted(rules)
        self._replacements = [rules[source] for source in self._sources]
        self._read, self._written = _packed(self._sources), _packed(self._replacements)
        self._changes = np.array([rules[source] != source for source in self._sources], bool)
        self._growth = np.diff(self._written[1]) - np.diff(self._read[1])
        self._transducer = _compile(*self._read)

    def rewrite(self, text: str) -> str:
        pieces = [piece for piece, _ in self.rewrite_bytes(_utf8(text))]
        return b"".join(pieces).decode("utf-8", "surrogatepass")

    def rewrite_bytes(self, data: bytes | memoryview) -> Iterator[tuple[memoryview, int]]:
        """UTF-8 text rewritten a piece at a time, with the number of changes in each."""
        text, done = _as_array(data), 0
        for starts, rules, decided in self._matches(text):
            growth = self._growth[rules].sum()
            piece = np.empty(decided - done + growth, np.uint8)
            _splice(text, done, starts, rules, self._read[1], *self._written, piece)
            done = decided
            yield piece.data, int(self._changes[rules].sum())

    def edits(self, text: str) -> list[Edit]:
        """What `rewrite` changes, in order. A rule that keeps its source makes no edit."""
        data = _as_array(_utf8(text))
        continuations = np.flatnonzero(data >> 6 == 0b10)
        edits = []
        for starts, rules, _ in self._matches(data):
            places = starts - np.searchsorted(continuations, starts)
            for start, rule in zip(places.tolist(), rules.tolist(), strict=True):
                source, replacement = self._sources[rule], self._replacements[rule]
                if source != replacement:
                    edits.append(Edit(start, start + len(source), replacement))
        return edits

    def _matches(self, text: Array) -> Iterator[tuple[Array, Array, int]]:
        """For each block, the matches' starts and rules, and how far the text is decided."""
        depths, state = self._transducer.states[:, _DEPTH], 0
        for start in range(0, len(text) + 1, _BLOCK):
            end = min(start + _BLOCK, len(text) + 1)
            matches = np.empty((2, end - start + int(depths[state])), np.int64)
            state, count = _transduce(self._transducer, text, start, end, state, matches)
            yield matches[0, :count], matches[1, :count], min(end - int(depths[state]), len(text))


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _as_array(data: bytes | memoryview) -> Array:
    return np.frombuffer(data, np.uint8)


def _packed(strings: list[str]) -> tuple[Array, Array]:
    encoded = list(map(_utf8, strings))
    return _as_array(b"".join(encoded)), np.cumsum([0, *map(len, encoded)], dtype=np.int64)


def _compile(sources: Array, offsets: Array) -> Transducer:
    states = np.zeros((len(sources) + 2, 5), np.int32)
    outputs = np.zeros((len(sources) + len(offsets), 4), np.int32)
    count = _grow(sources, offsets, states, outputs, np.zeros((len(states), 2), np.int32))
    states = states[: count + 1]

    used = np.bincount(sources, minlength=_END) > 0
    columns, width = (used.cumsum() * used).astype(np.uint8), 1 + int(used.sum())
    table = np.zeros((min(count, _TABLE_CELLS // width), width), np.int32)
    _tabulate(states, columns, table)
    return Transducer(states, outputs, columns, table)


@jit
def _grow(sources: Array, offsets: Array, states: Array, outputs: Array, ranges: Array) -> int:
    """Build the trie of the sorted sources breadth first, with each state's failure and output."""
    ranges[0, 1] = len(offsets) - 1  # the rules that begin with each state
    parent, count, cells = 0, 1, 1
    while parent < count:
        rule, depth = int(ranges[parent, 0]), states[parent, _DEPTH]
        while rule < ranges[parent, 1]:
            byte, first = int(sources[offsets[rule] + depth]), rule
            while rule < ranges[parent, 1] and sources[offsets[rule] + depth] == byte:
                rule += 1
            whole = offsets[first + 1] - offsets[first] == depth + 1
            ranges[count, 0], ranges[count, 1] = first + whole, rule
            output, failure = 0, 0
            if whole:
                outputs[cells, _RULE], outputs[cells, _LENGTH] = first, 1
                output, cells = cells, cells + 1
            elif parent:
                # Fail as the parent does, and then on until the byte fits.
                output, rest = states[parent, _OUTPUT], states[parent, _FAILURE]
                failure = _child(states, rest, byte)
                while rest and not failure:
                    cell = states[rest, _OUTPUT]
                    size, shift = outputs[cell, _LENGTH], depth - states[rest, _DEPTH]
                    for place in range(size - 1, -1, -1):
                        new = cells + place
                        outputs[new, _RULE] = outputs[cell, _RULE]
                        outputs[new, _OFFSET] = outputs[cell, _OFFSET] + shift
                        outputs[new, _PREVIOUS] = new - 1 if place else output
                        outputs[new, _LENGTH] = outputs[output, _LENGTH] + place + 1
                        cell = outputs[cell, _PREVIOUS]
                    if size:
                        output, cells = cells + size - 1, cells + size
                    rest = states[rest, _FAILURE]
                    failure = _child(states, rest, byte)
            states[count, _BYTE], states[count, _DEPTH] = byte, depth + 1
            states[count, _FAILURE], states[count, _OUTPUT] = failure, output
            count += 1
        states[0, _FIRST_CHILD], states[parent + 1, _FIRST_CHILD] = 1, count
        parent += 1
    return count


@jit
def _child(states: Array, state: int, byte: int) -> int:
    """The state that extends `state` by `byte`, or 0."""
    for child in range(states[state, _FIRST_CHILD], states[state + 1, _FIRST_CHILD]):
        if states[child, _BYTE] == byte:
            return child
    return 0


@jit
def _tabulate(states: Array, columns: Array, table: Array) -> None:
    """Resolve silent failures in advance, so that most bytes cost one look-up."""
    for state in range(len(table)):
        for column in range(table.shape[1] if state else 0):
            silent = not states[state, _OUTPUT]
            table[state, column] = table[states[state, _FAILURE], column] if silent else -1
        for child in range(states[state, _FIRST_CHILD], states[state + 1, _FIRST_CHILD]):
            table[state, columns[states[child, _BYTE]]] = child


@jit
def _transduce(
    transducer: Transducer, text: Array, start: int, end: int, state: int, matches: Array
) -> tuple[int, int]:
    """Read `start:end`, where one place past the text ends it. The new state and the count."""
    states, outputs, columns, table = transducer
    count = 0
    for place in range(start, end):
        byte = int(text[np.uint64(place)]) if place < len(text) else _END
        while True:
            if state < len(table) and byte != _END:
                onward = int(table[np.uint64(state), columns[np.uint64(byte)]])
                if onward >= 0:
                    break
            else:
                onward = _child(states, state, byte)
                if onward or not state:
                    break
            cell, origin = states[state, _OUTPUT], place - states[state, _DEPTH]
            before, count = count - 1, count + outputs[cell, _LENGTH]
            while cell:
                matches[0, before + outputs[cell, _LENGTH]] = origin + outputs[cell, _OFFSET]
                matches[1, before + outputs[cell, _LENGTH]] = outputs[cell, _RULE]
                cell = outputs[cell, _PREVIOUS]
            state = int(states[state, _FAILURE])
        state = onward
    return state, count


@jit
def _splice(
    text: Array,
    done: int,
    starts: Array,
    rules: Array,
    source_offsets: Array,
    replacements: Array,
    offsets: Array,
    piece: Array,
) -> None:
    filled = 0
    for match in range(len(starts)):
        rule = rules[match]
        filled = _copy(text, done, starts[match] - done, piece, filled)
        filled = _copy(
            replacements, offsets[rule], offsets[rule + 1] - offsets[rule], piece, filled
        )
        done = starts[match] + source_offsets[rule + 1] - source_offsets[rule]
    _copy(text, done, len(piece) - filled, piece, filled)


@jit
def _copy(source: Array, start: int, size: int, target: Array, filled: int) -> int:
    for place in range(size):
        target[np.uint64(filled + place)] = source[np.uint64(start + place)]
    return filled + size
