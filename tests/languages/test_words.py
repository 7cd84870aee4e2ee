import re
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from proofer.engine.automata.automaton import build, completions, look_up
from proofer.engine.languages import (
    ADDED,
    CAPITAL,
    COUNTED,
    LOWER,
    SUSPECT,
    Source,
    Spelling,
    known_codes,
    load_language,
    parse_codes,
)
from proofer.engine.languages.build.forms import read_forms
from proofer.engine.languages.build.paradigms import completed
from proofer.engine.languages.build.published import published_entries
from proofer.engine.languages.build.suspects import overshadowed
from proofer.engine.languages.build.union import union
from proofer.engine.languages.description import describe, user_folder
from proofer.engine.languages.entries import Entries, keyed
from proofer.errors import ProoferError
from proofer.progress import unwatched

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def entry(language, word):
    costs, tags = look_up(language.words, [word])
    return float(costs[0]), int(tags[0])


def table(entries):
    words = entries.strings()
    return dict(zip(words, zip(entries.costs, entries.tags, strict=True), strict=True))


def test_english_tells_words_from_frequent_ocr_errors():
    english = load_language("en")
    assert entry(english, "the") == (pytest.approx(3, abs=0.3), LOWER | COUNTED)
    assert entry(english, "tbe")[1] == COUNTED | SUSPECT
    assert entry(english, "instagrammer")[1] == COUNTED
    assert entry(english, "london")[1] & CAPITAL
    assert entry(english, "wntmg") == (np.inf, 0)
    assert english.sample[0] == "the"
    assert "tbe" not in english.sample


def test_a_form_without_a_count_is_rarer_than_any_with_one():
    english = load_language("en")
    cost, tags = entry(english, "underprioritizing")
    assert tags == LOWER
    assert 18.5 < cost < 25


def test_warm_loading_imports_no_word_list_and_no_compiler():
    load_language("en")
    script = (
        "import sys; from proofer.engine.languages import load_language; load_language('en');"
        "print({'wordfreq', 'simplemma', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("code", ["en", "bg"])
def test_forms_are_read_as_simplemma_reads_them(code):
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    description = describe(code)
    lemma_of = DefaultDictionaryFactory(0).get_dictionary(code)
    letters = description.alphabet + description.loan_letters
    is_word = re.compile(f"(?![-'])[-'{letters}]+(?<![-'])").fullmatch
    expected = [word for word in lemma_of if is_word(keyed(word)) and len(word) < 128]
    forms = read_forms(code, letters)
    assert Entries(*forms).strings() == list(map(keyed, expected))
    assert forms.tags.tolist() == [LOWER if word.islower() else CAPITAL for word in expected]
    lemmas, numbers = list(map(lemma_of.get, expected)), forms.lemmas.tolist()
    assert len(set(zip(lemmas, numbers, strict=True))) == len(set(lemmas)) == len(set(numbers))


def test_sharp_s_takes_the_frequency_of_double_s():
    from proofer.engine.languages.build.forms import folded_hashes
    from proofer.engine.strings import pack

    sharp, double, single = folded_hashes(pack(["straße", "strasse", "strase"]))
    assert sharp == double != single


def test_an_optional_mark_may_be_left_out():
    folder = user_folder() / "bare"
    folder.mkdir(parents=True)
    (folder / "language.toml").write_text(
        'name = "Bare"\nalphabet = "abcdefghijklmnopqrstuvwxyzé"\n[words]\nforms = "fr"\n'
        'frequencies = "fr"\nfrequency_list = "small"\noptional_marks = { "é" = "e" }',
        "utf-8",
    )
    words = table(published_entries(describe("bare"), "", unwatched))
    assert words["déménager"][1] & words["demenager"][1] & LOWER


@seeded
@given(st.dictionaries(st.text("abя", min_size=1, max_size=4), st.sampled_from([0, 4, 5, 10])))
def test_suspects_equal_a_scan(costs):
    entries = Entries.of(list(costs), np.array(list(costs.values()), float), COUNTED)
    assert overshadowed(entries, entries).tolist() == [
        any(Levenshtein.distance(word, other) == 1 and costs[other] <= cost - 5 for other in costs)
        for word, cost in costs.items()
    ]


word_lists = st.dictionaries(
    st.text("abя", min_size=1, max_size=4), st.tuples(st.integers(0, 63), st.integers(1, 31))
)


@seeded
@given(word_lists, word_lists)
def test_a_union_equals_compiling_both_lists_together(first, second):
    def compiled(*lists):
        rows = [(word, *value) for words in lists for word, value in words.items()]
        return build(*([row[column] for row in rows] for column in range(3)))

    joined, expected = union(compiled(first), compiled(second)), compiled(first, second)
    words = ["".join(word) for size in range(5) for word in product("abя", repeat=size)]
    np.testing.assert_equal(look_up(joined, words), look_up(expected, words))
    assert list(completions(joined, "")) == list(completions(expected, ""))
    sources = np.repeat(np.arange(len(joined.tags)), np.diff(joined.first_edge))
    assert (joined.target > sources).all()
    assert [array.dtype for array in joined] == [array.dtype for array in expected]


def test_paradigms_need_every_witness():
    entries = Entries.of(["walk", "walks", "news", "talk"], np.array([5.0, 8, 6, 7]), LOWER)
    added = table(completed(entries, {"- -s": "-ed -s"}))
    assert added.keys() == {"walk", "walks", "news", "talk", "walked"}
    assert added["walked"] == (11, LOWER)


def test_added_words_join_the_shipped_ones():
    english = load_language("en")
    mine = english.extended(
        [
            Source("words", "birds", b"tbe\nsnowfleck\t500\nfleckbird\t5\n"),
            Source("names", "people", b"smallpeice\n"),
            Source("text", "notes", "The gare-\nfowl’s ſhoal.".encode()),
        ]
    )
    assert entry(mine, "tbe")[1] == LOWER | COUNTED | ADDED
    assert entry(mine, "snowfleck")[0] < entry(mine, "fleckbird")[0]
    assert entry(mine, "smallpeice")[1] == CAPITAL | ADDED
    assert entry(mine, "garefowl's")[1] & entry(mine, "shoal")[1] & ADDED
    assert entry(mine, "of") == entry(english, "of")
    assert "snowfleck" in mine.sample
    assert mine.texts == ["The gare-\nfowl’s ſhoal."]
    assert mine.fingerprint != english.fingerprint == load_language("en").fingerprint


def test_codes():
    assert parse_codes("BG + en+bg") == ("bg", "en")
    for codes in ("xx", "en+", "", "../en"):
        with pytest.raises(ProoferError, match="unknown language"):
            parse_codes(codes)


def test_every_shipped_description_is_consistent():
    assert {"en", "de", "bg", "ru", "fi", "myv"} < set(known_codes())
    for language in map(describe, known_codes()):
        assert set(language.guests) <= set(known_codes())
        assert all(read != printed for read, printed in language.look_alikes)
        for modern, printed, _ in language.spellings:
            assert modern != printed
            assert set(modern + printed) <= set(language.alphabet + language.loan_letters + "'-")
    russian = describe("ru")
    assert Spelling("", "ъ", "end") in russian.spellings
    assert {("p", "р"), ("р", "p"), ("m", "т")} < set(russian.look_alikes)
    assert russian.modernised("объѣздъ") == "объезд"


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('name = "X"', "alphabet"),
        ("name = ", "line 1|end of document"),
        ('name = "X"\nalphabet = "a"\n[words]\nfrequency = "en"', "frequency"),
        ('name = "X"\nalphabet = "a"\n[spellings.middle]\na = "b"', "middle"),
        ('name = "X"\nalphabet = "a"\nscript = "runic"', "runic"),
    ],
)
def test_a_bad_description_names_its_fault(toml, cause):
    (user_folder() / "xx").mkdir(parents=True)
    (user_folder() / "xx" / "language.toml").write_text(toml)
    with pytest.raises(ProoferError, match=cause):
        load_language("xx")
