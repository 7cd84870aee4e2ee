"""Distance-2 search beside symspellpy: `python -m benchmarks.search`. Needs Debian's wbulgarian."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import psutil
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from symspellpy import SymSpell, Verbosity
from symspellpy.editdistance import DistanceAlgorithm, EditDistance

from benchmarks.timing import Row, fastest, show
from proofer import Lexicon

WORDS = Path("/usr/share/dict/bulgarian")
QUERIES, SCANNED = 3000, 100
LETTERS = "абвгдежзийклмнопрстуфхцчшщъьюя"

Index = TypeVar("Index")


def garbled(word: str, chance: random.Random) -> str:
    """The word after one or two random insertions, deletions or substitutions."""
    for _ in range(chance.randint(1, 2)):
        place = chance.randint(0, len(word))
        dropped, added = chance.choice([(0, 1), (1, 0), (1, 1)])
        word = word[:place] + chance.choice(LETTERS) * added + word[place + dropped :]
    return word


def symspell_of(words: list[str]) -> SymSpell:
    speller = SymSpell(2, distance_comparer=EditDistance(DistanceAlgorithm.LEVENSHTEIN_FAST))
    for word in words:
        speller.create_dictionary_entry(word, 1)
    return speller


def with_megabytes(build: Callable[[], Index]) -> tuple[Index, float]:
    before = psutil.Process().memory_info().rss
    return build(), (psutil.Process().memory_info().rss - before) / 1e6


def rows() -> Iterator[Row]:
    words = WORDS.read_text("utf-8").split()
    chance = random.Random(0)
    queries = [garbled(word, chance) for word in chance.sample(words, QUERIES)]
    Lexicon.from_words(["load"]).search("the kernels")
    lexicon, ours = with_megabytes(lambda: Lexicon.from_words(words))
    for query, found in zip(queries, lexicon.search_many(queries[:SCANNED]), strict=False):
        scan = process.extract(
            query, words, scorer=Levenshtein.distance, score_cutoff=2, limit=None
        )
        assert sorted(found) == sorted({word for word, _, _ in scan}), query

    speller, theirs = with_megabytes(lambda: symspell_of(words))
    peer = fastest(
        lambda: [[hit.term for hit in speller.lookup(q, Verbosity.ALL, 2)] for q in queries], 2
    )
    for measure, seconds, target in [
        ("batched", fastest(lambda: lexicon.search_many(queries), 9), 50),
        ("singly", fastest(lambda: [lexicon.search(query) for query in queries], 9), 15),
    ]:
        yield Row(
            f"Distance-2 search, {measure}",
            f"{seconds / QUERIES * 1e6:.1f} µs a query, {peer / seconds:.0f} times as fast",
            f"symspellpy {peer / QUERIES * 1e6:.0f} µs",
            f"{target} times",
        )
    ours = max(ours, lexicon.nbytes / 1e6)
    yield Row(
        f"Memory for its {len(words):,} words",
        f"{ours:.1f} MB, 1/{theirs / ours:.0f}",
        f"symspellpy {theirs:.0f} MB",
        "1/20",
    )


if __name__ == "__main__":
    show(rows())
