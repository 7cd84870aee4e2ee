import struct

import pytest

from proofer.engine.automata.automaton import look_up
from proofer.engine.languages import load_language
from proofer.engine.languages.analysers import shipped_analysers
from proofer.engine.languages.build.inflection import inflected_entries
from proofer.engine.languages.description import describe
from proofer.engine.languages.grammar import load_grammar
from proofer.engine.strings import unpack

AFFIXES = """SET ISO8859-1
FORBIDDENWORD !
NEEDAFFIX n
SFX S Y 2
SFX S y ies [^aeiou]y
SFX S 0 s [^y]
PFX U Y 1
PFX U 0 un .
"""
STEMS = "5\nzorby/S\nblärg/SU\nquib/Sn\nQuenya/S\nQuenyas/!\n"


def hfstol(*words, loops=False):
    """An unweighted optimised-lookup transducer with one path a word. Initials must differ."""
    symbols = ["@_EPSILON_SYMBOL_@", *sorted(set("".join(words)))]
    none, nowhere, table = 0xFFFF, 0xFFFFFFFF, 1 << 31
    index = [(none, nowhere)] * (len(symbols) + 2)
    moves = []
    for word in words:
        index[1 + symbols.index(word[0])] = symbols.index(word[0]), table + len(moves)
        for place, symbol in enumerate(map(symbols.index, word), 1):
            moves.append((symbol, symbol, table + len(moves) + 1))
            moves.append((none, none, 1 if place == len(word) else nowhere))
            if loops and place == len(word):  # the end can go round to itself, reading nothing
                moves.append((0, symbol, table + len(moves) - 1))
        moves.append((none, none, nowhere))
    properties = b"version\x003.3\0type\0HFST_OL\0"
    return b"".join(
        [
            b"HFST\0" + struct.pack("<H", len(properties)) + b"\0" + properties,
            struct.pack("<2H13I", len(symbols), len(symbols), len(index), len(moves), *[0] * 11),
            *(symbol.encode() + b"\0" for symbol in symbols),
            *(struct.pack("<HI", *row) for row in index),
            *(struct.pack("<HHI", *row) for row in moves),
        ]
    )


def test_english_has_no_analyser():
    assert load_language("en").accepts(["the"]) is None


def test_hunspell_files_accept_words_and_list_their_forms(dictionary, write):
    write("toy.aff", AFFIXES)
    added = dictionary("add", write("toy.dic", STEMS, "latin-1"), "--lang", "en")
    assert "hunspell, 5 stems" in added
    english = load_language("en")
    right, wrong = ["zorbies", "unblärg", "quibs", "quenya"], ["zorbys", "unzorby", "quenyas"]
    assert english.accepts([*right, "UNBLÄRGS"]).all()
    assert not english.accepts([*wrong, "quib", "", "z" * 5000]).any()
    assert look_up(english.words, right)[1].all()
    assert not look_up(english.words, wrong)[1].any()


def test_a_hunspell_dictionary_needs_both_files(dictionary, write):
    assert "toy.aff is missing" in dictionary("add", write("toy.dic", STEMS), fails=True)


@pytest.mark.parametrize("loops", [False, True])
def test_an_hfstol_analyser(dictionary, write, loops):
    dictionary("add", write("toy.hfstol", hfstol("zorb", "Quenya", loops=loops)), "--lang", "en")
    verdicts = load_language("en").accepts(["Zorb", "quenya", "zor", "zorbs", "я"])
    assert verdicts.tolist() == [True, True, False, False, False]


@pytest.mark.parametrize("size", [0, 10, 40, 100, 105, 150, -9])
def test_a_truncated_analyser_is_refused(dictionary, write, size):
    path = write("toy.hfstol", hfstol("zorb", "Quenya")[:size])
    assert "toy" in dictionary("add", path, "--lang", "en", fails=True)
    assert load_language("en").sources == ()


def test_the_erzya_grammar():
    (accepts,) = shipped_analysers(describe("myv"))
    assert all(map(accepts, ["кудо", "Кудосонзо", "кудотнестэяк", "сёрмадовлинек", "велентень"]))
    assert not any(map(accepts, ["кудосэ", "кудоо", "кудогак", "xyz", ""]))


def test_generated_erzya_forms_are_grammatical_and_ranked():
    description = describe("myv")
    entries = inflected_entries(description, dearest=13)
    words = unpack(entries.words)
    costs = dict(sorted(zip(words, entries.costs, strict=True), key=lambda row: -row[1]))
    assert costs["ды"] < costs["кудо"] < costs["кудосо"]
    grammar = load_grammar(description.origins.grammar)
    without_yo = [word for word in words[::25] if "е" not in word]
    assert len(without_yo) > 500
    assert all(map(grammar.accepts, without_yo))
