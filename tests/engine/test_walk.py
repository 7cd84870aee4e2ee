"""The beam walk against a scan of the whole word list."""

import random

import numpy as np
import pytest

from proofer.engine.automata.automaton import build
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.symbols import Symbols
from proofer.engine.channel.variants import JOINTS, Place, Variant, occurrences
from proofer.engine.config import Beam
from proofer.engine.findings import Confusion
from proofer.engine.search.graph import WordGraph
from proofer.engine.search.moves import exact_moves, noisy_moves
from proofer.engine.search.walk import walk
from proofer.engine.strings import pack, unpack
from proofer.engine.text.cases import Case, cases_of

FEW_LETTERS = "abcdemnr"
# More letters than a node has bits for.
MANY_LETTERS = "abcdefghijklmnopqrstuvwxyzäöüéабвгдежзийклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμ"
WIDE = Beam(width=200, spread=15, results=3)
FREE = np.zeros(1)


def word_list(letters, seed):
    chance = random.Random(seed)
    words = sorted({"".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(600)})
    return words, np.array([chance.randint(20, 48) / 4 for _ in words])


@pytest.mark.parametrize("letters", [FEW_LETTERS, MANY_LETTERS], ids=["few", "many"])
def test_exact_moves_find_just_the_listed_words_at_their_costs(letters):
    (words, costs), (others, _) = word_list(letters, 0), word_list(letters, 1)
    graph, asked = WordGraph.of([build(words, costs)]), words + others
    moves = exact_moves(graph, FREE, Symbols(letters), [], np.empty(0))
    found, printed = walk(graph, moves, pack(asked), np.full(len(asked), 50), WIDE)
    listed = dict(zip(words, costs, strict=True))
    expected = [(word, listed[word]) for word in asked if word in listed]
    assert list(zip(unpack(printed), found["cost"], strict=True)) == expected


@pytest.mark.parametrize("letters", [FEW_LETTERS, MANY_LETTERS], ids=["few", "many"])
def test_a_wide_walk_finds_the_cheapest_explanation(letters):
    words, costs = word_list(letters, 2)
    rates = {Confusion("rn", "m"): 0.05, Confusion("c", "e"): 0.02, Confusion("d", "ab"): 0.01}
    channel, graph = Channel.of(Symbols(letters), rates), WordGraph.of([build(words, costs)])
    chance = random.Random(3)
    reads = [word.replace("m", "rn").replace("ab", "d") for word in chance.sample(words, 60)]
    reads = [read.replace(chance.choice(read), chance.choice(["", "c", "ca"]), 1) for read in reads]
    moves = noisy_moves(graph, FREE, channel, [], np.empty(0))
    found, _ = walk(graph, moves, pack(reads), np.full(len(reads), 80), WIDE)
    for number, read in enumerate(reads):
        scanned = costs + channel.costs.between(
            pack([read]), np.zeros(len(words), np.int64), pack(words)
        )
        if read:
            best = found["cost"][found["word"] == number][0]
            assert best == pytest.approx(scanned.min(), abs=0.5), read


def test_a_word_has_the_same_explanations_whichever_words_come_before_it():
    words, costs = word_list(FEW_LETTERS, 4)
    graph, chance = WordGraph.of([build(words, costs)]), random.Random(5)
    channel = Channel.of(Symbols(FEW_LETTERS + FEW_LETTERS.upper()), {Confusion("rn", "m"): 0.05})
    moves = noisy_moves(graph, FREE, channel, JOINTS, np.ones(len(JOINTS)))
    reads = sorted(word[:4] + "".join(chance.choices("abM", k=3)) for word in words[:60] * 3)
    limits, beam = np.array([chance.choice([12, 25, 60]) for _ in reads]), Beam(6, 9, 1)
    together, _ = walk(graph, moves, pack(reads), limits, beam)
    alone = [walk(graph, moves, pack([read]), limits[[n]], beam)[0] for n, read in enumerate(reads)]
    assert 20 < len(together) < len(reads)
    assert together["cost"].tolist() == np.concatenate(alone)["cost"].tolist()


def test_joints_and_old_spellings_are_named_with_the_word():
    graph = WordGraph.of([build(["sea", "side", "music"], np.full(3, 8))])
    variants = [*JOINTS, Variant("", "", Place.COMPOUND), Variant("c", "ck", Place.END)]
    moves = exact_moves(graph, FREE, Symbols("seaidmuck-"), variants, np.ones(len(variants)))
    asked = ["sea-side", "seaside", "musick", "sea-musick", "musickside", "sea-"]
    found, printed = walk(
        graph, moves, pack(asked), np.full(len(asked), 50), WIDE._replace(results=1)
    )
    used = [{variants[n].printed for n in row if n >= 0} for row in found["variants"]]
    assert dict(zip(unpack(printed), used, strict=True)) == {
        "sea-side": {"-"},
        "seaside": {""},
        "musick": {"ck"},
        "sea-musick": {"-", "ck"},
        "musickside": {"ck", ""},
    }


@pytest.mark.parametrize(
    ("place", "counts"),
    [
        (Place.ANYWHERE, [2, 0, 0, 1, 0]),
        (Place.START, [1, 0, 0, 0, 0]),
        (Place.END, [1, 0, 0, 1, 0]),
    ],
)
def test_a_string_is_counted_in_its_place_and_never_across_words(place, counts):
    assert occurrences(pack(["abab", "a", "b", "cab", ""]), "ab", place).tolist() == counts


def test_each_part_of_a_form_may_have_its_own_case():
    by_case = {
        Case.SMALL: ["word", "anti-Semitic", "дума", "3rd"],
        Case.TITLE: ["Word", "I", "McKay", "O'Neil", "Smith's", "NATO-led", "Äpfel"],
        Case.CAPITALS: ["WORD", "ДУМА", "O'NEIL"],
        Case.IRREGULAR: ["woRd", "WOrd", "McKaY", "worD"],
        Case.NONE: ["", "1881", "?"],
    }
    forms = [form for forms in by_case.values() for form in forms]
    assert cases_of(forms, {"Mc"}).tolist() == [
        case for case, forms in by_case.items() for _ in forms
    ]
