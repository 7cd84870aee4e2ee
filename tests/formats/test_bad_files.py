"""Damaged and hostile files get one line with the cause. PROOFER_FUZZ=100000 fuzzes at length."""

import os
import random
import re
from pathlib import Path

import pytest

from proofer import ProoferError, formats
from proofer.document import Edit
from proofer.formats.patching.tree import MAX_DEPTH
from proofer.formats.registry import MAX_BYTES

SAMPLES = Path(__file__).with_name("samples")
DIALECTS = sorted(Path(__file__).with_name("dialects").glob("*.[!p]*"))
ROUNDS = int(os.environ.get("PROOFER_FUZZ", 150))
LAUGHS = '<!DOCTYPE alto [\n<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'
PARTS = [
    rb"""=["']([^"']*)""",
    rb'( \w+="[^"]*")',
    rb"(?s)(?=(<([\w:]+)[^<>]*?(/>|>.*?</\2>)))",
    rb"(\w+)",
    rb"(.+)",
]
JUNK = [b"", b"<", b">", b'"', b"&", b"&#0;", b"-1", b"nan", b"1e999", b" ", b"\n", b"\t", b"\xff"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (random.Random(0).randbytes(2000), "binary"),
        (bytes(100), "binary"),
        ("Ähre\nMühle\0".encode(), "line 2 has a NUL"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        ("первая\nвторая".encode()[:-1], "line 2 is not valid utf-8"),
        (b"%PDF-1.4 cut short", "Save a whole copy"),
        (b"<?xml version='1.0'?><svg/>", "not hOCR, ALTO"),
        (b"<alto>\n<Layout>", "line 2: malformed XML"),
        (b"<html>\n<div class='ocr_page'><span class='ocr_line'>cut", "line 2: .*cut short"),
        (f"{LAUGHS}<alto>&b;</alto>".encode(), "line 2: custom entities"),
        (f"{LAUGHS}<div class='ocr_page'>&b;</div>".encode(), "line 2: custom entities"),
        (b'<!DOCTYPE alto [<!ENTITY x SYSTEM "secret.txt">]><alto>&x;</alto>', "custom entities"),
        (b"<alto>" + b"<a>" * MAX_DEPTH + b"</a>" * MAX_DEPTH + b"</alto>", "nested"),
        (b"level,page_num,block_num,par_num", "line 1: .*twelve columns"),
        ((SAMPLES / "table.tsv").read_bytes().replace(b"Tbe", b"a\tb"), "line 4: .*twelve"),
        (b"<alto><Layout><Page><TextLine><TextLine/></TextLine></Page></Layout></alto>", "inside"),
        (b'{"predictions":\n[}', "line 2: malformed JSON"),
        (b'{"predictions": ' + b"[" * 100_000, "not Calamari"),
        (b"[OCR_toInput] only", r"line 2: \[OCR_aligned\] is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_file_and_the_cause(data, cause):
    with pytest.raises(ProoferError, match=f"^bad: .*{cause}"):
        formats.read(Path("bad"), data)


@pytest.mark.parametrize("before", [b"\r\n", b"\xef\xbb\xbf"])
def test_a_pdf_may_begin_late(before):
    path = SAMPLES / "layer.pdf"
    assert formats.read(path, before + path.read_bytes()).text == formats.read(path).text


@pytest.mark.parametrize("before", ["\n", " ", "Page 12\n"])
def test_an_icdar_file_may_begin_late(tmp_path, before):
    lines = "[OCR_toInput] Tbe end\n[OCR_aligned] Tbe end\n [ GS_aligned] The end\n"
    (tmp_path / "12.txt").write_text(before + lines)
    assert [pair[:2] for pair in formats.read_pairs(tmp_path)] == [("Tbe end", "The end")]


def test_an_unknown_encoding_is_refused():
    with pytest.raises(ProoferError, match="unknown encoding"):
        formats.read(Path("a"), b"text", "base64")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ProoferError, match="over 512 MB"):
        formats.read(tmp_path / "huge.txt")


def test_an_external_dtd_is_not_read(tmp_path):
    (tmp_path / "names.dtd").write_text('<!ENTITY name "secret">')
    content = (SAMPLES / "page-2010.xml").read_text("utf-8").replace("Tbe", "&name;")
    (tmp_path / "p.xml").write_text(f'<!DOCTYPE PcGts SYSTEM "{tmp_path}/names.dtd">{content}')
    assert formats.read(tmp_path / "p.xml").text == "&name; oldferry\n"


def test_the_deepest_nesting_allowed_can_be_read_and_written():
    depth = MAX_DEPTH - 2
    content = f"<p class='ocr_line'><span class='ocrx_word'>{'<b>' * depth}a</span></p>"
    document = formats.read(Path("deep"), content.encode())
    assert formats.write(document, [Edit(0, 1, "z")]) == content.replace(">a<", ">z<").encode()


def mutate(data, rng):
    """Damage that mostly leaves markup well-formed, so that it reaches the format's own code."""
    for _ in range(rng.randint(1, 3)):
        if parts := list(re.finditer(rng.choice(PARTS), data)):
            start, end = (own := rng.choice(parts)).span(1)
            new = rng.choice([b"", own[1] * 2, rng.choice(parts)[1], rng.choice(JUNK)])
            data = data[:start] + new + data[end:]
    return data


@pytest.mark.parametrize(
    "path", [*sorted(SAMPLES.iterdir()), *DIALECTS], ids=lambda path: path.name
)
def test_a_damaged_file_is_refused_or_keeps_its_edits(path):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        try:
            document = formats.read(path, mutate(path.read_bytes(), rng))
        except ProoferError:
            continue
        if words := list(re.finditer(r"\w+", document.text)):
            data = formats.write(document, [Edit(*rng.choice(words).span(), "QQ ZZ")])
            if document.format != "text":
                assert "QQ ZZ" in formats.read(Path("written"), data).text, seed
