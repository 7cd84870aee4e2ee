"""Seeded random edits over every sample that can be written back."""

import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

from proofer import formats
from proofer.document import Edit, apply_edits

OWN = Path(__file__).with_name("samples")
DIALECTS = Path(__file__).with_name("dialects")
SHARED = Path(__file__).resolve().parents[3] / "shared" / "formats"
SAMPLES = [
    path
    for folder in (
        OWN,
        DIALECTS,
        *(SHARED / name for name in ("abbyy", "alto", "hocr", "page", "tsv")),
    )
    for path in sorted(folder.rglob("*"))
    if path.suffix in (".xml", ".hocr", ".html", ".tsv")
]
WORDS = ["a", "Thurm", "R&D", "<b>", '"it\'s"', "&amp;", "ѣсть", "e\u0301", "𝔄", "]]>", "no-", "¬"]
SCHEMAS = {
    "alto/ns-v2": "alto-2-1",
    "alto/ns-v3": "alto-3-1",
    "alto/ns-v4": "alto-4-4",
    **{f"pagecontent/{year}": f"page-{year}" for year in (2013, 2017, 2018, 2019)},
}
every_sample = pytest.mark.parametrize("path", SAMPLES, ids=lambda p: f"{p.parent.name}/{p.name}")


class LocalXlink(etree.Resolver):
    def resolve(self, url, public_id, context):
        if "xlink" in url:
            return self.resolve_filename(str(SHARED / "schemas" / "xlink.xsd"), context)
        return None


@cache
def schema(name):
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(LocalXlink())
    return etree.XMLSchema(etree.parse(SHARED / "schemas" / f"{name}.xsd", parser))


def faults(data):
    """How often a file breaks each rule of XML and of its schema, and repeats an identifier."""
    ids = re.findall(rb"""\s(?:ID|id)=["']([^"']*)""", data)
    found = Counter({"repeated id": len(ids) - len(set(ids))})
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return found + Counter(["not XML"])
    for namespace, name in SCHEMAS.items():
        if namespace in root.tag and SHARED.is_dir() and not schema(name).validate(root):
            found.update({error.type_name for error in schema(name).error_log})
    return found


def word_edits(text, rng):
    """What a proofreader does: the result has single spaces and the same paragraphs."""
    words = list(re.finditer(r"[^ \n]+", text))
    edits, free = [], 0
    for n in sorted(rng.sample(range(len(words)), min(60, 1 + len(words) // 3))):
        start, end = words[n].span()
        inside, new = rng.randrange(start, end), rng.choice(WORDS)
        options = [
            Edit(start, end, new),
            Edit(inside, inside + 1, new),
            Edit(inside, inside, new),
            Edit(end, end, "-"),
            Edit(end, end, f" {new}"),
            Edit(start, start, f"{new} "),
        ]
        if inside > start:
            options += [Edit(inside, inside, " "), Edit(inside, inside, "-\n")]
            options += [Edit(inside, end, "")]
        if n + 1 < len(words) and words[n + 1].start() == end + 1:
            far = words[n + 1].end()
            options += [Edit(end, end + 1, gap) for gap in ("", " ", "\n")]
            options += [Edit(start, far, new), Edit(start, end + 1, "")]
            options += [Edit(start, far, f"{new}{text[end]}{rng.choice(WORDS)}")]
        if start > free or not edits:
            edits.append(rng.choice(options))
            free = max(edits[-1].end, end)
    return edits


def wild_edits(text, rng):
    cuts = sorted(rng.choices(range(len(text) + 1), k=2 * min(40, 1 + len(text) // 30)))
    pieces = [*WORDS, " ", "  ", "\n", "\n\n", "\t"]
    spans = dict(zip(cuts[::2], cuts[1::2], strict=True))
    return [
        Edit(start, min(end, start + 90), "".join(rng.choices(pieces, k=rng.randrange(5))))
        for start, end in spans.items()
    ]


def rounds(path):
    return range(30 if path.parent in (OWN, DIALECTS) else 1)


@every_sample
def test_a_file_with_no_edits_is_unchanged(path):
    document = formats.read(path)
    assert formats.write(document, [Edit(0, 1, document.text[0])]) == path.read_bytes()


@every_sample
def test_reading_again_gives_exactly_the_edited_text(path):
    document = formats.read(path)
    before = faults(document.source)
    for seed in rounds(path):
        edits = word_edits(document.text, random.Random(seed))
        data = formats.write(document, edits)
        assert formats.read(path, data).text == apply_edits(document.text, edits), (seed, edits)
        assert not faults(data) - before, (seed, edits)


@every_sample
def test_no_edit_is_lost_however_wild(path):
    def lines(text):
        return [words for line in text.split("\n") if (words := re.findall(r"[^ \t]+", line))]

    document = formats.read(path)
    before = faults(document.source)
    for seed in rounds(path):
        edits = wild_edits(document.text, random.Random(seed))
        data = formats.write(document, edits)
        expected = lines(apply_edits(document.text, edits))
        assert lines(formats.read(path, data).text) == expected, (seed, edits)
        assert not faults(data) - before, (seed, edits)


@every_sample
def test_replacing_a_word_leaves_every_other_word_as_it_was(path):
    document = formats.read(path)
    word = random.Random(0).choice(list(re.finditer(r"\w+", document.text)))
    data = formats.write(document, [Edit(*word.span(), "Z" * len(word[0]))])
    again = formats.read(path, data)
    assert again.lines == document.lines
    changed = set(document.words) - set(again.words)
    assert all(other.start <= word.start() < other.end for other in changed)
