"""Files that are no prose are refused by name, and compressed ones are read as what they hold."""

import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from proofer import ProoferError, formats
from proofer.document import Edit
from proofer.formats import compression
from proofer.formats.registry import identify

SAMPLES = Path(__file__).with_name("samples")
SCRIPT = "import os\n\ndef main(path):\n    names = os.listdir(path)\n    print(names)\n"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.txt", '{"title": "Tbe mill"}', "JSON"),
        ("a.txt", '// made today\n[{"a": 1}]', "JSON"),
        ("a.txt", '["one", "two"]', "JSON"),
        ("a.txt", '{"responses": [{"textAnnotations": []}]}', "Google.*ocr-fileformat"),
        ("a.txt", "<record>\n<name>Tbe mill</name></record>\n", "XML"),
        ("a.xml", "<p>Tbe mill</p>", "XML"),
        ("a.txt", SCRIPT, "source code"),
        ("a.txt", "int main(void) {\n  int a = 1;\n  puts(a);\n}\n", "source code"),
        (
            "a",
            "/* All rights\nare kept\nby the\nauthor. */\n#include <a.h>\nint a();\nint b();",
            "source",
        ),
        ("a.txt", "a(function(b){c=b;});" * 9, "source code"),
        ("run", "#!/bin/sh\necho tbe", "source code"),
        ("a.PY", "tbe", "source code"),
        ("a.txt", "2024-01-02 10:11:12 INFO started\n2024-01-02 10:11:13 done\n", "a log"),
        ("a.txt", "d41d8cd98f00b204e9800998ecf8427e  p1.txt\n", "checksums"),
        ("a.txt", 'page,title\n1,"Tbe mill, shut"\n2,Ferry\n', "a table"),
        ("a.tar", "p1.txt".ljust(257, "\0") + "ustar\0", "an archive.*Unpack"),
        ("a.csv", "Tbe mill", "a table"),
        ("a.txt", "[scan]\ndpi = 300\nmode = grey\n", "settings"),
        ("a.txt", "{\\rtf1\\ansi Tbe mill}", "office document.*plain text"),
    ],
)
def test_what_is_no_prose_is_named(tmp_path, name, content, kind):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(ProoferError, match=f"this is .*{kind}") as refusal:
        formats.read(path)
    assert identify(path).name in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        '["The Times" says so]\nand more',
        "[1] A note\n[2] Another\n[3] A third\n",
        "Wheat, 12s.\nBarley, 9s.\nOats, 7s.\n",
        "Name\tPrice\nWheat\t12\nOats\t7\n",
        "Jan 12 10:30 Wind fresh\nJan 13 11:00 Calm\nJan 14 9:15 Rain\n",
        "for the wind was high;\nwhile the ship lay to:\nreturn we could not,\n",
        "x = a + b\ny = 2x - 1\nf(x) = 3\n",
        "haus: house\nbaum: tree\nweg: way\n",
        ",,Who is it\nthey said ,,the\nferry\n",
        "<sc>Chapter</sc> <i>One</i>",
        f"Run this:\n```\n{SCRIPT}```\n",
    ],
)
def test_prose_that_resembles_data_is_text(text):
    assert formats.read(Path("page.txt"), text.encode()).format == "text"


def test_a_word_list_may_be_a_table():
    assert formats.read(Path("a.csv"), b"mill,3\n", may_be_data=True).text == "mill,3\n"


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "cp1251"])
def test_identifying_needs_no_encoding(tmp_path, codec):
    (tmp_path / "a").write_bytes("<alto>Паром уходит</alto>".encode(codec))
    (tmp_path / "b").write_bytes(bytes(range(256)))
    assert (identify(tmp_path / "a"), identify(tmp_path / "b").name) == ("alto", "a binary file")


@pytest.mark.parametrize("method", [gzip, bz2, lzma])
@pytest.mark.parametrize("name", ["alto.xml", "calamari.json", "layer.pdf"])
def test_a_compressed_file_is_read_and_written_as_it_came(tmp_path, method, name):
    plain = formats.read(SAMPLES / name)
    (path := tmp_path / f"{name}.gz").write_bytes(method.compress(plain.source))
    document, edits = formats.read(path), [Edit(1, 2, "h")]
    assert (identify(path), document.text) == (plain.format, plain.text)
    if name == "alto.xml":
        assert formats.write(document, []) == path.read_bytes()
        assert method.decompress(formats.write(document, edits)) == formats.write(plain, edits)
    else:
        assert formats.write(document, edits) == formats.write(plain, edits)


@pytest.mark.parametrize("method", [gzip, bz2, lzma])
def test_unpacking_is_bounded_and_damage_is_named(monkeypatch, method):
    monkeypatch.setattr(compression, "MAX_BYTES", 2**20)
    with pytest.raises(ProoferError, match="unpacks to over 1 MB"):
        formats.read(Path("a.gz"), method.compress(b"a" * (2**20 + 1)))
    with pytest.raises(ProoferError, match="damaged or cut short"):
        formats.read(Path("a.gz"), method.compress(b"Tbe mill" * 9)[:-6])


def test_json_may_follow_a_comment():
    path = SAMPLES / "calamari.json"
    assert formats.read(path, b"// line 3\n" + path.read_bytes()).text == formats.read(path).text


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (
            "Le général était déjà arrivé à la maison de son frère, où il préférait dîner. ",
            "mac-roman",
        ),
        ("Die Fähre läuft später aus, denn der Kapitän hört nicht gern die Möwen. ", "mac-roman"),
        ("Die Fähre läuft später aus, denn der Kapitän hört nicht gern die Möwen. ", "cp850"),
        ("Prom wypłynął z portu, gdy słońce już wschodziło nad małą wyspą. ", "cp1250"),
    ],
)
def test_a_rarer_encoding_does_not_pass_for_cp1252(text, codec):
    with pytest.raises(ProoferError, match="encoding is unclear"):
        formats.read(Path("page.txt"), (text * 9).encode(codec))
