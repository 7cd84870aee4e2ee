import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree

from proofer.cli import main
from proofer.errors import ProoferError
from proofer.tagging.lex0 import XML_ID, XML_LANG
from proofer.tagging.profile import load_profile, parse_profile

SMALLEST = 'language = "en"\n[roles]\nlemma = "bold"\n'
MINIMAL = parse_profile(SMALLEST)
KLUGE, SANDERS = load_profile(Path("kluge-lutz")), load_profile(Path("sanders"))
AWKWARD = """ant Äuf- 1) 5, 280; ꝛc. s. vgl. Baum sb. vb. me. fr. √ base or weidm. refl. ² a² — =
( ) . ‘a b’ ‘c’ (d) (e f), <&> "g" " «h» „i“ [3d] 中文 -x *y ?. Shakesp. Z. (( ‘’ a.. '' »x"""


def outline(element):
    """The elements and their text, without punctuation."""
    name = etree.QName(element).localname
    children = [outline(child) for child in element if etree.QName(child).localname != "pc"]
    return f"{name}({' '.join(children) or element.text})"


def texts(element, path):
    return [
        "".join(found.itertext()) for found in element.iterfind(path, {None: element.nsmap[None]})
    ]


def test_the_papers_entry_has_the_papers_structure(tag, schema):
    body = tag(
        "N|Bäumeln, a|refl.: schwzr., sich emporrichten, namentl. vor Stolz = sich brüsten. "
        "n|Gotthelf a|5, a|280; a|282 ꝛc.; s. Bäumen a|I.\n\n"
        "Zsstzg. z. B.: F|Äuf-: weidm.: sich auf die Hinterläufe setzen, vom Hasen.",
        SANDERS,
        plain="f",
    )
    assert outline(body) == (
        "body(entry(form(orth(Bäumeln)) gramGrp(gram(refl.)) "
        "sense(usg(schwzr.) def(sich emporrichten, namentl. vor Stolz = sich brüsten)) "
        "bibl(author(Gotthelf) biblScope(5, 280; 282 ꝛc.)) xr(lbl(s.) ref(Bäumen I)) "
        "lbl(Zsstzg. z. B.) entry(form(orth(Äuf-)) "
        "sense(usg(weidm.) def(sich auf die Hinterläufe setzen, vom Hasen)))))"
    )
    assert [usg.get("type") for usg in body.iter("{*}usg")] == ["geographic", "domain"]
    schema.assertValid(body.getroottree())


def test_numbers_begin_senses(tag):
    body = tag("N|Bank, a|f.: a|1) ein Sitz. n|G. a|4. — a|2) ein Tisch.", SANDERS, plain="f")
    assert [outline(sense) for sense in body.iter("{*}sense")] == [
        "sense(num(1)) def(ein Sitz))",
        "sense(num(2)) def(ein Tisch))",
    ]


def test_the_smallest_profile_keeps_what_has_no_role(tag):
    body = tag(
        "A preface.\n\nA.\n\nb|ant, an i|insect b|here\n\ngoes on\n\nB.\n\nb|bee b|line", MINIMAL
    )
    assert texts(body, "p") == ["A preface."]
    assert texts(body, "div/head") == ["A.", "B."]
    assert texts(body, ".//orth") == ["ant", "bee line"]
    assert texts(body, ".//dictScrap") == [", an insect here goes on"]
    assert [hi.get("rend") for hi in body.iter("{*}hi")] == ["italic", "bold"]


@pytest.mark.parametrize(
    ("begin", "lemmas"),
    [("paragraph", ["ant"]), ("line", ["ant", "cat"]), ("word", ["ant", "bee line", "cat"])],
)
def test_where_entries_begin(tag, begin, lemmas):
    profile = parse_profile(f'{SMALLEST}[entries]\nbegin = "{begin}"')
    assert texts(tag("b|ant one b|bee b|line two\nb|cat three", profile), ".//orth") == lemmas


def test_a_word_broken_over_two_lines_is_one_form(tag):
    assert texts(tag("b|grass-\nb|hopper k|me. i|gras-\ni|hoppe", KLUGE), ".//orth") == [
        "grass- hopper",
        "gras- hoppe",
    ]


def test_cited_words_have_a_language_a_relation_and_a_gloss(tag):
    body = tag(
        "b|tun sb. ‘a cask’ k|me. i|tonne (i|tunne) fr. k|fr. i|tonne ‘the coopers’ cask’ = k|lat. "
        "i|tunna; cp. k|g. dial. i|tonn or i|tunn, with change from i|n to i|m.".replace(
            "(i|", "i|("
        ),
        KLUGE,
    )
    assert texts(body, "entry/sense/def") == ["a cask"]
    assert [
        (cit.get("type"), cit.find("{*}form").get(XML_LANG), "".join(cit.itertext()))
        for cit in body.iter("{*}cit")
    ] == [
        ("etymon", "enm", "me. tonne (tunne)"),
        ("etymon", "fr", "fr. tonne ‘the coopers’ cask’"),
        ("etymon", "la", "lat. tunna"),
        ("cognate", "de", "g. dial. tonn or tunn"),
    ]


@pytest.mark.parametrize(
    ("entry", "path", "expected"),
    [
        ("b|tun ¹ sb.", "entry/form/lbl", ["¹"]),
        ("b|grey b|gray adj.", "entry/form[@type='variant']", ["gray"]),
        ("b|tun s|ton sb.", "entry/form[@type='variant']", ["ton"]),
        ("b|Shrove b|Tuesday sb.", "entry/form", ["Shrove Tuesday"]),
        ("b|tun b|sb. old", "entry/gramGrp", ["sb."]),
        ("b|tun adj. and adv.", "entry/gramGrp/gram", ["adj.", "adv."]),
        ("b|tun sb. (a cask)", "entry/sense/def", ["a cask"]),
        ("b|tun prop. ‘hollow’", "entry/sense/def", ["hollow"]),
        ("b|tun (like s|ton sb.).", ".//gram", ["sb."]),
        ("b|tun k|oe. k|tunne = x", ".//cit/form", ["tunne"]),
        ("b|tun oe. i|tunne", ".//cit/lang", ["oe."]),
        ("b|tun i|osax.tunna", ".//cit/*", ["osax.", "tunna"]),
        ("b|tun k|oe. (c. 900) i|tunne", ".//cit/usg", ["c. 900"]),
        ("b|tun k|oe. i|on i|tunne", ".//cit/form", ["on tunne"]),
        ("b|tun k|ohg. i|tun(n)a i|(h)tun", ".//cit/form", ["tun(n)a", "(h)tun"]),
        ("b|tun cogn. w. k|oe. i|tynan", ".//cit[@type='cognate']/form", ["tynan"]),
        ("b|tun (cp. s|ton) k|oe. i|tunne", ".//cit[@type='etymon']/form", ["tunne"]),
        ("b|tun see under i|ton.", ".//ref", ["ton"]),
        ("b|tun old. — b|tunnel sb.", "entry/entry/form", ["tunnel"]),
        ("i|Preface\n\nb|tun old\n\ni|tune new", "entry/form", ["tun", "tune"]),
    ],
)
def test_the_habits_of_kluge_and_lutz(tag, entry, path, expected):
    assert texts(tag(entry, KLUGE), path) == expected


def test_references_point_only_at_a_headword_that_is_unambiguous(tag):
    body = tag("b|bat¹ sb.\n\nb|bat² vb.\n\nb|club see s|bat² and s|bat and s|mace", KLUGE)
    second = body.findall("{*}entry")[1].get(XML_ID)
    assert [ref.get("target") for ref in body.iter("{*}ref")] == [f"#{second}", None, None]


def test_a_reference_finds_its_entry_however_the_accent_is_encoded(tag):
    body = tag("b|Ba\u0308r sb.\n\nb|cub see s|B\u00e4r", KLUGE)
    assert body.find(".//{*}ref").get("target") == "#bar"


def test_a_character_that_xml_cannot_hold_is_named(tag):
    with pytest.raises(ProoferError, match="U\\+001B"):
        tag("b|ant \x1b[2J", MINIMAL)


@pytest.mark.parametrize("profile", [MINIMAL, KLUGE, SANDERS], ids=["minimal", "kluge", "sanders"])
def test_any_words_in_any_classes_are_valid_and_keep_their_order(tag, schema, profile):
    rng = random.Random(1)
    words = AWKWARD.split()
    classes = ["", "", "b|", "i|", "k|", "s|", "N|", "F|", "n|", "a|", "f|"]
    for _ in range(12):
        text = "".join(
            rng.choice(classes) + rng.choice(words) + rng.choices([" ", "\n", "\n\n"], [6, 1, 1])[0]
            for _ in range(600)
        )
        body = tag(text, profile)
        schema.assertValid(body.getroottree())
        identifiers = body.xpath("//@xml:id")
        assert len(identifiers) == len(set(identifiers)) > 0


def test_all_of_kluge_and_lutz_becomes_valid_lex0(shared, schema, tmp_path):
    source, out = shared / "formats/tei/kluge-lutz-1898-whole.xml", tmp_path / "out.xml"
    result = CliRunner().invoke(main, ["tag", str(source), "--profile=kluge-lutz", f"--out={out}"])
    assert result.exit_code == 0, result.output
    original, tagged = etree.parse(source), etree.parse(out)
    schema.assertValid(tagged)
    paragraphs = original.findall(".//{*}body//{*}p")
    assert len(tagged.findall(".//{*}div/{*}entry")) == len(paragraphs)
    etree.strip_elements(original, "{*}sic", with_tail=False)
    before, after = (
        re.sub(r"\s", "", "".join(tree.find("{*}text").itertext())) for tree in (original, tagged)
    )
    assert after == before
