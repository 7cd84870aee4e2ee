"""Keeping of a language model's reply only what can be a reading of its passage.

A misreading looks like the print, and so a repair looks like the misreading: `tlie` becomes `the`.
Whatever else a model writes, be it a preamble, a refusal, other words for the same thing or
something that the book told it to write, is unlike the text in its place, and is left out.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from string import punctuation, whitespace
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from proofer.engine.languages.description import Description
from proofer.engine.text.typesetting import plain
from proofer.readers.results import SHORTEST_UNREAD
from proofer.readers.words import is_common

_THOUGHTS = re.compile(r"\A.*</think(ing)?>|<think(ing)?>.*|^```.*?$", re.DOTALL | re.MULTILINE)
_WORD = re.compile(r"\S+\s*")
_WRAPPERS = "\"“«„'`*", "\"”»“'`*"
_PLACES = {"anywhere": "{}", "start": "^{}", "end": "{}$"}
_LEAST_LIKENESS = 0.4, 0.65  # of a repair to a garble, and to words that make sense as they are
_SHORT = 3  # letters: so few can be wholly misread
_MOST_REWORDED = 0.2  # of a reply, beyond which its likelier changes are not trusted either


class _Change(NamedTuple):
    old: Sequence[str]  # words, each with the space after it
    new: Sequence[str]


def reading_in(reply: str, passage: str, is_whole: bool, languages: Sequence[Description]) -> str:
    """Empty if the reply is no reading at all."""
    old = _WORD.findall(passage + "\n")
    reply = _THOUGHTS.sub("", reply)[: 4 * len(passage) + 4000]
    new = _trimmed(_WORD.findall(reply.strip() + "\n"), old, is_whole)
    language = "+".join(each.code for each in languages)
    kept: list[str] = []
    reworded = agreed = 0
    for change in _changes(old, new, language):
        before, after = map(_letters, change)
        if _is_modernised(change, languages):
            kept += change.old  # in effect the model has confirmed the word
        elif _is_repair(change, language):
            kept += change.new
            agreed += len(after) * (before == after)
        else:
            reworded += len(after)
            kept += change.old if len(change.old) < SHORTEST_UNREAD else []
    is_reading = agreed and reworded <= _MOST_REWORDED * len(_letters(kept))
    return "".join(kept).strip() if is_reading else ""


def _trimmed(new: list[str], old: Sequence[str], is_whole: bool) -> list[str]:
    """The reply without the words around the passage, or the model's tidying of its ends."""
    wanted, keys = _letters(old), [_letters([word]) for word in new]

    def distance(start: int, end: int) -> int:
        return Indel.distance(wanted, "".join(keys[start:end]))

    # Remarks after the passage often quote it, so the search starts from its likeliest end.
    window = fuzz.partial_ratio_alignment(wanted, "".join(keys))
    end = bisect_left(list(accumulate(map(len, keys))), window.dest_end if window else 0) + 1
    start, end = 0, min(end, len(new))
    for _ in range(2):
        start = min(range(end + 1), key=lambda n: distance(n, end))
        end = min(range(len(new), start - 1, -1), key=lambda n: distance(start, n))
    is_cut_off = not is_whole or len(_letters(new[start:end])) < 0.8 * len(wanted)
    if is_cut_off and len(new) - end > SHORTEST_UNREAD:
        return []  # it does go on, but in other words
    new = new[start : max(start, end - SHORTEST_UNREAD * is_cut_off)]
    while new and not _letters(new[:1]) and _letters(old[:1]):
        new.pop(0)
    while new and not _letters(new[-1:]) and _letters(old[-1:]):
        new.pop()
    if not new:
        return new
    for left, right in zip(*_WRAPPERS, strict=True):
        if new[0][0] == left != old[0][0] and new[-1].rstrip()[-1] == right != old[-1].rstrip()[-1]:
            new[0] = new[0].lstrip(left)
            new[-1] = new[-1].rstrip().rstrip(right)
    # A passage may begin and end in mid-sentence, which a model likes to put right.
    if old[0][0].islower() and _letters(new[:1]) == _letters(old[:1]):
        new[0] = old[0]
    if not re.search(r"[.!?]", old[-1]) and _letters(new[-1:]) == _letters(old[-1:]):
        new[-1] = old[-1]
    return new


def _changes(old: Sequence[str], new: Sequence[str], language: str) -> Iterator[_Change]:
    """Both texts in pieces that stand for each other: single words, wherever they can be paired."""
    done = new_done = 0
    keys = [[_letters([word]) for word in side] for side in (old, new)]
    for at, new_at, size in Indel.editops(*keys).as_matching_blocks():
        between = _Change(old[done:at], new[new_done:new_at])
        pairs = [_Change([a], [b]) for a, b in zip(*between, strict=False)]
        is_paired = len(between.old) == len(between.new)
        if is_paired and all(_is_repair(pair, language) for pair in pairs):
            yield from pairs
        else:
            yield between
        yield from (_Change([old[at + n]], [new[new_at + n]]) for n in range(size))
        done, new_done = at + size, new_at + size


def _is_repair(change: _Change, language: str) -> bool:
    before, after = map(_letters, change)
    if before == after or not after:
        return True
    if not before or (before.isdigit() and after.isdigit()):
        return False  # only the page can tell of a missing word or a wrong figure
    if len(after) > 1.5 * len(before) + _SHORT:
        return False
    if max(len(before), len(after)) <= _SHORT:
        return True
    words = [word.strip(f"{punctuation}{whitespace}“”„«»") for word in change.old]
    is_sense = len(before) > _SHORT and all(is_common(word, language) for word in words)
    return Indel.normalized_similarity(before, after) >= _LEAST_LIKENESS[is_sense]


def _is_modernised(change: _Change, languages: Sequence[Description]) -> bool:
    """Whether one word was changed by nothing but the rules of its language's older spelling."""
    if not len(change.old) == len(change.new) == 1:
        return False
    before, after = ("".join(filter(str.isalpha, plain(side[0]).lower())) for side in change)
    return before != after and any(_is_older(before, after, each) for each in languages)


def _is_older(printed: str, modern: str, language: Description) -> bool:
    forms = {printed, language.modernised(printed)}
    for _ in range(2):
        forms |= {
            form[: found.start()] + rule.modern + form[found.end() :]
            for form in forms
            for rule in language.spellings
            if rule.printed in form
            for found in re.finditer(_PLACES[rule.at].format(re.escape(rule.printed)), form)
        }
    return modern in forms


def _letters(words: Sequence[str]) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", "".join(words)).casefold()))
