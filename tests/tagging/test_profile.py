from pathlib import Path

import pytest

from proofer.errors import ProoferError
from proofer.tagging import profile as profiles
from proofer.tagging.profile import load_profile, parse_profile

GOOD = 'language = "en"\n[roles]\nlemma = "bold"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[roles]\nlemma = "bold"', "language: missing"),
        ('language = "en"', "roles.lemma: missing"),
        (GOOD.replace("en", "plain English"), "language: .* not a language tag"),
        ('language = "en"\nroles = "bold"', "roles: not a table"),
        (GOOD.replace('"bold"', "3"), "roles.lemma: 3 is not a name"),
        (GOOD.replace('"bold"', "bold"), "not valid TOML.*line 3"),
        (GOOD + 'gramar = "italic"', "roles.gramar: .* Did you mean “grammar”"),
        ('colour = "red"\n' + GOOD, "colour: .* unknown"),
        (GOOD + 'usage = "i"\nauthor = "i"', "roles.author: “i” already means usage"),
        (GOOD + '[abbreviations.usage]\ngeo = ["x."]', "abbreviations.usage.geo: .* unknown"),
        (GOOD + '[abbreviations.author]\npos = ["x."]', "abbreviations.author.pos: only"),
        (GOOD + '[abbreviations]\nusage = ["x."]\nauthor = ["x."]', "author: “x.” is listed twice"),
        (GOOD + '[[patterns]]\nrole = "usage"\nmatch = "("', r"patterns\[1\].match: missing \)"),
        (GOOD + '[[patterns]]\nmatch = "x"', r"patterns\[1\].role: missing"),
        (GOOD + '[patterns]\nusage = "x"', "patterns: not a list of tables"),
        (GOOD + '[entries]\nbegin = "page"', "entries.begin: .* unknown"),
    ],
)
def test_a_bad_profile_gets_the_key_and_the_cause(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(ProoferError, match=f"mine.toml: .*{message}"):
        load_profile(path)


def test_a_missing_profile_lists_the_shipped_ones():
    with pytest.raises(ProoferError, match="kluge-lutz, sanders"):
        load_profile(Path("nowhere"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_on_windows_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "mine.toml").write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    assert load_profile(path) == parse_profile(GOOD)


def test_a_pattern_that_never_ends_is_named(tag, monkeypatch):
    monkeypatch.setattr(profiles, "PATTERN_SECONDS", 0.01)
    slow = parse_profile(GOOD + '[[patterns]]\nrole = "usage"\nmatch = "(a|aa)+$"')
    with pytest.raises(ProoferError, match=r"patterns\[1\].match takes too long"):
        tag("b|word " + "a" * 80 + "!", slow)
