"""Which characters were misread as which."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from proofer.engine.findings import Confusion

LONGEST_SIDE = 3


def _differences(read: str, printed: str) -> Iterator[tuple[int, int, int, int]]:
    """The stretches of both strings that lie between their matching blocks."""
    read_done = printed_done = 0
    for block in Levenshtein.editops(read, printed).as_matching_blocks():
        start, printed_start, size = block.a, block.b, block.size
        if start != read_done or printed_start != printed_done:
            yield read_done, start, printed_done, printed_start
        read_done, printed_done = start + size, printed_start + size


def misread_parts(read: str, printed: str) -> list[tuple[str, str]]:
    """The misreadings that turned `printed` into `read`, such as `li` and `h` for `tlie`."""
    return [(read[a:b], printed[c:d]) for a, b, c, d in _differences(read, printed)]


def confusions_between(read: str, printed: str) -> tuple[Confusion, ...]:
    return tuple(map(Confusion._make, misread_parts(read, printed)))


def rules_between(read: str, printed: str) -> Iterator[Confusion]:
    """Every confusion that one misread word is evidence for, at each grain worth learning."""
    for start, end, printed_start, printed_end in _differences(read, printed):
        seen, meant = read[start:end], printed[printed_start:printed_end]
        if len(seen) <= LONGEST_SIDE and len(meant) <= LONGEST_SIDE:
            yield Confusion(seen, meant)
        if len(seen) == len(meant) > 1:
            yield from map(Confusion, seen, meant)
        elif len(seen) + len(meant) == 1:
            # A stray or lost letter usually belongs to its neighbour, as in `wv` for `w`.
            if start:
                yield Confusion(read[start - 1] + seen, read[start - 1] + meant)
            if end < len(read):
                yield Confusion(seen + read[end], meant + read[end])


@dataclass
class Tally:
    """How often each confusion happened, and how often each string was printed."""

    confusions: Counter[Confusion] = field(default_factory=Counter)
    printed: Counter[str] = field(default_factory=Counter)

    def add_printed(self, word: str, times: int = 1) -> None:
        """Count the chances that one word, and the space after it, gave for misreading."""
        self.printed[""] += times * (len(word) + 1)
        self.printed[" "] += times
        for size in range(1, LONGEST_SIDE + 1):
            for start in range(len(word) - size + 1):
                self.printed[word[start : start + size]] += times

    def add(self, read: str, printed: str, times: int = 1) -> None:
        self.add_printed(printed, times)
        for rule in rules_between(read, printed):
            self.confusions[rule] += times
