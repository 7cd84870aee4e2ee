"""simplemma's lists of inflected forms, read straight into arrays.

Its own reader makes Python objects of Finnish's 3.5 million forms, which takes ten times as long.
A file is LZMA around a header and one record a form, as `frontcode.py` in that package lays out.
"""

import lzma
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.jit import lean
from proofer.engine.languages.description import package_folder
from proofer.engine.languages.entries import CAPITAL, LOWER, keyed
from proofer.engine.strings import Packed
from proofer.errors import ProoferError

_HEADER = b"SMFC1\0"
_SAME_LEMMA, _LITERAL_LEMMA = 254, 255
_FOREIGN, _IGNORED = 0, 1
_TABLE_SIZE = 0x2100
_SHARP_S, _S, _HYPHEN = map(ord, "ßs-")
_MIXER = 0x2545F4914F6CDD1D


class Forms(NamedTuple):
    words: Packed  # in 16 bits
    lemmas: Array  # a number shared by the forms of one lemma
    tags: Array


def read_forms(code: str, letters: str) -> Forms:
    """The forms that are spelled with `letters`, as dictionary keys."""
    path = package_folder("simplemma") / "strategies" / "dictionaries" / "data" / f"{code}.plzma"
    data = lzma.decompress(path.read_bytes()) if path.is_file() else b""
    if not data.startswith(_HEADER):
        raise ProoferError(f"simplemma has no usable list for {code!r}. Install simplemma 2.0.")
    count, start = 0, len(_HEADER)
    while True:
        count |= (data[start] & 0x7F) << 7 * (start - len(_HEADER))
        start += 1
        if data[start - 1] < 0x80:
            break

    keys = [keyed(chr(point)) for point in range(_TABLE_SIZE)]
    allowed = {"": _IGNORED} | {letter: ord(letter) for letter in letters + "'-"}
    table = np.array([allowed.get(key, _FOREIGN) for key in keys], np.uint32)
    cases = np.array([CAPITAL if chr(point).isupper() else LOWER for point in range(_TABLE_SIZE)])
    # Pages that are never written take no memory.
    chars, offsets = np.empty(count * 32, np.uint16), np.zeros(count + 1, np.int64)
    lemmas, tags = np.empty(count, np.int64), np.empty(count, np.uint8)
    records = np.frombuffer(data, np.uint8, offset=start)
    kept = _decode(records, table, cases, np.empty(256, np.int64), chars, offsets, lemmas, tags)
    # Neighbours mostly share their lemma, so only the first of each run need be sorted.
    firsts = np.flatnonzero(np.diff(lemmas[:kept], prepend=~lemmas[0]))
    numbers = np.unique(lemmas[firsts], return_inverse=True)[1].astype(np.int32)
    numbers = numbers.repeat(np.diff(firsts, append=kept))
    return Forms(Packed(chars[: offsets[kept]], offsets[: kept + 1]), numbers, tags[:kept])


def folded_hashes(words: Packed) -> Array:
    """Equal for the words that wordfreq counts as one, which makes no difference of ß and ss."""
    hashes = np.empty(len(words.offsets) - 1, np.int64)
    _hash(*words, hashes)
    return hashes


@lean
def _hash(chars: Array, offsets: Array, hashes: Array) -> None:
    for word in range(len(hashes)):
        mixed = 0
        for place in range(offsets[word], offsets[word + 1]):
            char = int(chars[place])
            if char == _SHARP_S:
                mixed, char = (mixed + _S) * _MIXER, _S
            mixed = (mixed + char) * _MIXER
        hashes[word] = mixed


@lean
def _decode(
    records: Array,
    table: Array,
    cases: Array,
    form: Array,
    chars: Array,
    offsets: Array,
    lemmas: Array,
    tags: Array,
) -> int:
    """A record is: bytes shared with the last form, the rest, and the lemma as an edit of it.

    After `walked`, the form `walks` is 4, 1, `s`, and then 254 as it has the same lemma. Otherwise
    it would end 1, 0: take one byte off the form, and add none.
    """
    kept = at = lemma = 0
    while at < len(records):
        # Lengths are varints. One of two bytes belongs to no word, and is only stepped over.
        size = rest = 0
        for _ in range(2):
            size, rest, at = rest, int(records[at]), at + 1
            if rest > 127:
                rest, at = rest - 128 + 128 * records[at], at + 1
        for _ in range(rest):
            form[size & 255], size, at = records[at], size + 1, at + 1
        trim, at = int(records[at]), at + 1
        if trim != _SAME_LEMMA:
            rest, at, lemma = int(records[at]), at + 1, 0
            if rest > 127:
                rest, at = rest - 128 + 128 * records[at], at + 1
            for place in range(0 if trim == _LITERAL_LEMMA else size - trim):
                lemma = (lemma + form[place & 255]) * _MIXER
            for _ in range(rest):
                lemma, at = (lemma + records[at]) * _MIXER, at + 1

        start = end = offsets[kept]
        sound, case, place = size < 128 and start + size <= len(chars), LOWER, 0
        while sound and place < size:
            point, place = form[place], place + 1
            point &= 127 if point < 0xC0 else 31 if point < 0xE0 else 15
            while place < size and form[place] >> 6 == 2:
                point, place = point << 6 | form[place] & 63, place + 1
            sound = point < len(table) and table[point] != _FOREIGN
            if sound and table[point] != _IGNORED:
                chars[end], end = table[point], end + 1
                if cases[point] == CAPITAL:
                    case = CAPITAL
        # Apostrophes and hyphens, which sort before letters, belong inside a word only.
        if sound and end > start and chars[start] > _HYPHEN and chars[end - 1] > _HYPHEN:
            lemmas[kept], tags[kept], offsets[kept + 1] = lemma, case, end
            kept += 1
    return kept
