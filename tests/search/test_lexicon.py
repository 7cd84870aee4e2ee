import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import pytest
from rapidfuzz.distance import OSA, Levenshtein

from proofer import Lexicon, ProoferError
from proofer.engine.languages import load_language

# The last two hold NUL, astral and lone surrogate code points, and letters equal modulo 32.
ALPHABETS = ["ab", "abcde", "абвгд", "\0\1 @\n", "a字😀\ud800\U0010ffff"]
OPERATIONS = [
    dict(zip(("transpositions", "merges", "splits"), switches, strict=True))
    for switches in product([False, True], repeat=3)
]


def within(word, query, distance, transpositions, merges, splits):
    """The definition, by trying every edit."""
    moves = [(1, 0), (0, 1), (1, 1)] + [(2, 1)] * merges + [(1, 2)] * splits

    @cache
    def fits(w, q, left):
        if left < 0 or w > len(word) or q > len(query):
            return False
        if word[w:] == query[q:]:
            return True
        return (
            (word[w : w + 1] == query[q : q + 1] and fits(w + 1, q + 1, left))
            or any(fits(w + a, q + b, left - 1) for a, b in moves)
            or (
                transpositions
                and word[w : w + 2] == query[q : q + 2][::-1]
                and fits(w + 2, q + 2, left - 1)
            )
        )

    return fits(0, 0, distance)


def garbled(word, alphabet, chance):
    for _ in range(chance.randrange(4)):
        start = chance.choice([chance.randint(0, len(word)), max(len(word) // 2 - 1, 0)])
        old = word[start : start + chance.randrange(3)]
        new = chance.choice([old[::-1], "".join(chance.choices(alphabet, k=chance.randrange(3)))])
        word = word[:start] + new + word[start + len(old) :]
    return word


def family(chance, alphabet, size):
    """Words that are near each other, as random ones would not be."""
    stem = "".join(chance.choices(alphabet, k=chance.choice([*range(10), 31, 33, 64, 70, 150])))
    return [garbled(stem, alphabet, chance) for _ in range(size)]


@pytest.mark.parametrize("alphabet", ALPHABETS, ids=ascii)
@pytest.mark.parametrize("metric", [Levenshtein, OSA], ids=["plain", "transpositions"])
def test_search_equals_a_scan(alphabet, metric):
    chance = random.Random(1)
    for _ in range(12):
        words = family(chance, alphabet, 60) + family(chance, alphabet, 20)
        queries = [garbled(word, alphabet + "z", chance) for word in chance.sample(words, 20)]
        lexicon = Lexicon.from_words(words)
        for distance in range(4):
            results = lexicon.search_many(queries, distance, transpositions=metric is OSA)
            for query, found in zip(queries, results, strict=True):
                near = {word for word in words if metric.distance(word, query) <= distance}
                assert sorted(found) == sorted(near), (query, distance)


@pytest.mark.parametrize("operations", OPERATIONS, ids=str)
def test_optional_edits_equal_their_definition(operations):
    chance = random.Random(2)
    for alphabet in ALPHABETS * 2:
        words = family(chance, alphabet, 25)
        lexicon = Lexicon.from_words(words)
        for word, distance in product(words[:4], [1, 2, 3]):
            query = garbled(word, alphabet, chance)
            near = {word for word in words if within(word, query, distance, **operations)}
            assert sorted(lexicon.search(query, distance, **operations)) == sorted(near)


def test_merges_and_splits_are_what_the_ocr_did():
    lexicon = Lexicon.from_words(["modern", "modem"])
    assert sorted(lexicon.search("modem", 1, merges=True)) == ["modem", "modern"]
    assert lexicon.search("modem", 1, splits=True) == ["modem"]
    assert sorted(lexicon.search("modern", 1, splits=True)) == ["modem", "modern"]


def test_empty_lists_words_and_queries():
    assert Lexicon.from_words([]).search_many(["", "a"], 3) == [[], []]
    assert Lexicon.from_words(iter(["", "abc"])).search_many(["", "x", "xy"], 1) == [[""], [""], []]
    assert Lexicon.from_words(["a"]).search_many([]) == []


def test_results_larger_than_the_buffers_are_whole():
    words = ["".join(letters) for letters in product("abcdefghijklmnopqrstuvwxyz", repeat=3)]
    long = "ab" * 20_000
    lexicon = Lexicon.from_words([*words, long])
    results = lexicon.search_many(["far away from all", "abc", long[1:], *words[:6]], 3)
    assert results[0] == [] and results[2] == [long]
    assert sorted(results[1]) == sorted(results[-1]) == words


def test_threads_can_share_a_lexicon():
    words = family(random.Random(3), "abc", 2000)
    lexicon = Lexicon.from_words(words)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lexicon.search, words[:400])) == lexicon.search_many(words[:400])


def test_a_shipped_dictionary_is_searched_from_both_ends():
    english = load_language("en")
    for _ in "built", "cached":
        lexicon = Lexicon.from_language(english)
        assert lexicon.search("harbour", 0) == ["harbour"]
        # An error in the first half is found by the reversals alone.
        for query in "barbour", "harbonr":
            found = lexicon.search(query, 1)
            assert "harbour" in found
            assert all(Levenshtein.distance(word, query) <= 1 for word in found)


@pytest.mark.parametrize("distance", [-1, 4, 1.5])
def test_other_distances_are_refused(distance):
    with pytest.raises(ProoferError, match="Give 0, 1, 2 or 3"):
        Lexicon.from_words(["a"]).search("a", distance)
