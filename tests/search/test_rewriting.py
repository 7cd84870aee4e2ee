import random

import pytest

from proofer import ProoferError
from proofer.document import Edit, apply_edits
from proofer.engine.automata import rewriting
from proofer.engine.automata.rewriting import Rewriter
from proofer.rules import read_rules, write_rules

FIVE_RULES = {"a": "1", "ab": "2", "abcc": "3", "babc": "4", "c": "5"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abcbbbabccb", "25bb45b"),
        ("abcc", "3"),
        ("abc", "25"),
        ("bab", "b2"),
        ("xyz", "xyz"),
        ("", ""),
    ],
)
def test_the_five_rules_of_the_ocorrect_report(text, expected):
    assert Rewriter(FIVE_RULES).rewrite(text) == expected


@pytest.mark.parametrize("alphabet", ["ab", "abc", "яюѣ", "a\0é字😀"], ids=ascii)
@pytest.mark.parametrize(("block", "cells"), [(2**18, 2**22), (7, 20), (1, 0)])
def test_rewriting_equals_aho_corasick(monkeypatch, alphabet, block, cells):
    oracle = pytest.importorskip("ahocorasick_rs")
    monkeypatch.setattr(rewriting, "_BLOCK", block)
    monkeypatch.setattr(rewriting, "_TABLE_CELLS", cells)
    chance = random.Random(4)

    def string(shortest, longest):
        return "".join(chance.choices(alphabet, k=chance.randint(shortest, longest)))

    for _ in range(100):
        rules = {
            string(1, chance.choice([2, 5, 12])): string(0, 3) for _ in range(chance.randint(1, 12))
        }
        sources = list(rules)
        pieces = [chance.choice(sources)[: chance.randint(1, 12)] + string(0, 1) for _ in range(12)]
        text = "".join(pieces).replace(string(3, 3), " ")
        peer = oracle.AhoCorasick(sources, matchkind=oracle.MatchKind.LeftmostLongest)
        matches = peer.find_matches_as_indexes(text)
        edits = [Edit(start, end, rules[sources[rule]]) for rule, start, end in matches]
        rewriter = Rewriter(rules)
        assert rewriter.edits(text) == [e for e in edits if text[e.start : e.end] != e.text]
        assert rewriter.rewrite(text) == apply_edits(text, edits)


def test_rules_that_make_a_backtracking_matcher_quadratic():
    rewriter = Rewriter({"a": "x", "a" * 200_000 + "b": "y"})
    assert rewriter.rewrite("a" * 1_000_000 + "b") == "x" * 800_000 + "y"


def test_a_rule_that_keeps_its_source_shields_it():
    rewriter = Rewriter({"tbe": "the", "outbear": "outbear"})
    assert rewriter.edits("outbear tbe") == [Edit(8, 11, "the")]


def test_no_rules_change_nothing_and_an_empty_source_is_refused():
    assert Rewriter({}).rewrite("text") == "text"
    with pytest.raises(ProoferError, match="empty source"):
        Rewriter({"": "x"})


def test_rules_survive_a_file_with_every_character_literal(tmp_path):
    rules = {". which": ", which", " ,": ",", "#": "№", '"': "„", "\\n": "и", "¬": "", "  ": " "}
    write_rules(tmp_path / "rules.tsv", rules)
    assert read_rules(tmp_path / "rules.tsv") == rules
    with pytest.raises(ProoferError, match="line end"):
        write_rules(tmp_path / "rules.tsv", {"a\nb": "c"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rules_as_a_spreadsheet_saves_them(tmp_path, encoding):
    text = "# my rules\r\n3а\tза\t\r\n\t\t\r\n\r\n3а\tза\t\r\n¬\t\t"
    (tmp_path / "rules.tsv").write_bytes(text.encode(encoding))
    assert read_rules(tmp_path / "rules.tsv") == {"3а": "за", "¬": ""}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a\tb\ntbe the\n", "line 2 has no tab"),
        ("\tb\n", "line 1 has an empty source"),
        ("a\tb\tc\n", "line 1 has a third column"),
        ("a\tb\n\na\tc\n", "line 3 has a second replacement for 'a'"),
        ("\n", "no rules"),
    ],
)
def test_a_bad_rule_is_named_by_its_line(tmp_path, text, complaint):
    (tmp_path / "rules.tsv").write_text(text)
    with pytest.raises(ProoferError, match=f"rules.tsv: .*{complaint}"):
        read_rules(tmp_path / "rules.tsv")
