"""Cutting a document into the passages that a language model is given."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from proofer.document import Document
from proofer.engine.text.typesetting import HYPHENS
from proofer.readers.results import SHORTEST_UNREAD

# In words. Longer passages give more context, but small models then start to skip and to reword.
_SHORTEST, _LONGEST = 120, 220
_CONTEXT = 5  # words on either side of a doubt
_CHUNK = re.compile(r"(\S{1,200})(\s*)")
_SENTENCE_END = re.compile(r"\w\w\w[.!?][\"'”’»«“)]*$")


def passages(document: Document, doubts: Sequence[tuple[int, int]] | None = None) -> list[str]:
    """All the prose, or only that around `doubts`, which are spans in order."""
    characters = list(document.text)
    for start, end in document.markup:
        characters[start:end] = " " * (end - start)
    text = "".join(characters)
    words = list(_CHUNK.finditer(text))
    stretches = [range(len(words))] if doubts is None else _around(doubts, words)
    parts = (words[part.start : part.stop] for each in stretches for part in _cut(each, words))
    found = (re.sub(" +", " ", text[part[0].start() : part[-1].end(1)]) for part in parts)
    return [passage for passage in found if any(map(str.isalpha, passage))]


def _around(doubts: Sequence[tuple[int, int]], words: Sequence[re.Match[str]]) -> list[range]:
    starts = [word.start() for word in words]
    stretches: list[range] = []
    for start, end in doubts:
        first = max(0, bisect_right(starts, start) - 1 - _CONTEXT)
        last = min(len(words), bisect_right(starts, end - 1) + _CONTEXT)
        first -= first > 0 and _is_broken(words[first - 1])
        last += 0 < last < len(words) and _is_broken(words[last - 1])
        first = first if first >= SHORTEST_UNREAD else 0
        last = last if last <= len(words) - SHORTEST_UNREAD else len(words)
        if stretches and first < stretches[-1].stop + SHORTEST_UNREAD:
            first = stretches.pop().start
        stretches.append(range(first, last))
    return stretches


def _cut(stretch: range, words: Sequence[re.Match[str]]) -> Iterator[range]:
    def fitness(end: int) -> tuple[bool, ...]:
        last = words[end - 1]
        ends_sentence = bool(_SENTENCE_END.search(last[1]))
        return not _is_broken(last), ends_sentence, last[2].count("\n") > 1, "\n" in last[2]

    while len(stretch) > _LONGEST:
        end = max(stretch[_SHORTEST : min(_LONGEST, len(stretch) - _SHORTEST // 2)], key=fitness)
        yield range(stretch.start, end)
        stretch = range(end, stretch.stop)
    if stretch:
        yield stretch


def _is_broken(word: re.Match[str]) -> bool:
    return word[1][-1] in HYPHENS
