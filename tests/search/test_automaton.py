import random

import numpy as np
import pytest

from proofer.engine.automata.automaton import build, completions, look_up, reverse
from proofer.engine.strings import pack, unpack


@pytest.fixture(params=[0, 2, 3, 6, 10, 15, 25, 40])
def entries(request):
    """Words with costs and tags, unsorted and with repeats."""
    chance = random.Random(request.param)
    size = request.param**2 // 4
    words = ["".join(chance.choices("a\0я😀", k=chance.randrange(6))) for _ in range(size)]
    return words, chance.choices([0, 1.25, 2, 63.75], k=size), chance.choices([1, 2], k=size)


def merged(entries):
    table = {}
    for word, cost, tag in zip(*entries, strict=True):
        old_cost, old_tags = table.get(word, (np.inf, 0))
        table[word] = min(cost, old_cost), tag | old_tags
    return table


def test_words_keep_their_lowest_cost_and_all_their_tags(entries):
    table = merged(entries)
    asked = [*table, *(word[:-1] for word in table), *(word + "a" for word in table), "", "z"]
    costs, tags = look_up(build(*entries), asked)
    assert list(zip(costs, tags, strict=True)) == [table.get(word, (np.inf, 0)) for word in asked]


def test_there_is_one_state_for_each_distinct_future(entries):
    table = merged(entries)
    futures = set()
    for prefix in {word[:size] for word in table for size in range(1, len(word) + 1)}:
        rest = {word[len(prefix) :]: table[word] for word in table if word.startswith(prefix)}
        cheapest = min(cost for cost, _ in rest.values())
        futures.add(frozenset((end, cost - cheapest, tag) for end, (cost, tag) in rest.items()))
    assert len(build(*entries).tags) == 1 + len(futures)


@pytest.mark.parametrize("prefix", ["", "a", "я\0", "z"])
def test_completions_come_cheapest_first(entries, prefix):
    fitting = [
        (cost, word) for word, (cost, _) in merged(entries).items() if word.startswith(prefix)
    ]
    assert list(completions(build(*entries), prefix)) == sorted(fitting)


def test_reversing_spells_each_word_backwards(entries):
    backwards = [word for _, word in completions(reverse(build(*entries)), "")]
    assert backwards == sorted({word[::-1] for word in entries[0]})


def test_packing_loses_nothing():
    strings = ["", "a\0", "\ud800", "\udc00😀", ""]
    assert unpack(pack(strings)) == strings
