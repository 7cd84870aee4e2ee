"""`proofer rewrite`, and with it the care for files that it shares with `correct`."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from proofer import ProoferError, demo, formats
from proofer.collection import rewriting
from proofer.collection.run import Run
from proofer.engine.automata.rewriting import Rewriter
from proofer.rules import parse_rules


@pytest.fixture
def rewrite(proofer, tmp_path):
    (tmp_path / "rules.tsv").write_text("tbe\tthe\n. which\t, which\n3а\tза\nять\tѣ\n", "utf-8")
    return lambda *args: proofer("rewrite", tmp_path / "rules.tsv", *args)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("block", [5, 2**20], ids=["streamed", "whole"])
def test_plain_text_keeps_its_encoding_and_line_ends(
    rewrite, plant, tmp_path, monkeypatch, encoding, block
):
    monkeypatch.setattr(rewriting, "_BLOCK", block)
    text = "{} hill{} which\r\nГоворихме дълго {} това\rи онова\n\f{} end"
    plant(tmp_path, {"a.txt": text.format("tbe", ".", "3а", "tbe").encode(encoding)})
    result = rewrite(tmp_path / "a.txt", "--out", tmp_path / "out", "--encoding", encoding)
    assert "1 file" in result.output and "4 replacements" in result.output
    expected = text.format("the", ",", "за", "the").encode(encoding)
    assert (tmp_path / "out/a.txt").read_bytes() == expected


def test_a_stream_may_turn_out_not_to_be_utf_8(rewrite, plant, contents, tmp_path, monkeypatch):
    monkeypatch.setattr(rewriting, "_BLOCK", 5)
    text = "tbe first line\nВчера говорихме дълго 3а това, което стана в нашия град.\n"
    text += "Никой не знаеше откъде е дошла водата и кога ще се оттегли от улиците.\n"
    tree = plant(tmp_path / "in", {"a.txt": text.encode("cp1251"), "b.txt": b"tbe first\n\0\1\xff"})
    result = rewrite(tree, "--out", tmp_path / "out")
    assert "b.txt" in result.stderr and "2 replacements" in result.output
    expected = text.replace("tbe", "the").replace("3а", "за").encode("cp1251")
    assert contents(tmp_path / "out") == {"a.txt": expected}


def test_a_replacement_that_the_encoding_lacks_is_announced(rewrite, plant, tmp_path):
    plant(tmp_path, {"a.txt": "буква ять".encode("cp1251")})
    result = rewrite(tmp_path / "a.txt", "--out", tmp_path / "out", "--encoding", "cp1251")
    assert "written as UTF-8" in result.stderr
    assert (tmp_path / "out/a.txt").read_text("utf-8") == "буква ѣ"


def test_cells_that_a_spreadsheet_may_have_quoted_are_pointed_out(proofer, plant, tmp_path):
    plant(tmp_path, {"rules.tsv": '. which\t", which"', "a.txt": "text"})
    result = proofer("rewrite", tmp_path / "rules.tsv", tmp_path / "a.txt", "--out", tmp_path / "o")
    assert '", which" count as text' in result.stderr


def test_markup_has_only_its_text_rewritten(proofer, plant, tmp_path):
    plant(tmp_path, {"rules.tsv": "bbox\tx\nspan\tx\nthe\t<&>\n"})
    source = demo.FOLDER / "page-1.hocr"
    assert proofer("rewrite", tmp_path / "rules.tsv", source, "--out", tmp_path).exit_code == 0
    before, after = formats.read(source), formats.read(tmp_path / source.name)
    assert after.text == Rewriter({"the": "<&>"}).rewrite(before.text) != before.text
    assert [word.box for word in after.words] == [word.box for word in before.words]


def test_tags_and_formulas_in_plain_text_are_not_rewritten(rewrite, plant, tmp_path):
    plant(tmp_path, {"a.md": "tbe `tbe` and $tbe^2$, tbe end"})
    assert "2 replacements" in rewrite(tmp_path / "a.md", "--out", tmp_path / "out").stdout
    assert (tmp_path / "out/a.md").read_text() == "the `tbe` and $tbe^2$, the end"


def test_the_tree_is_kept_and_bad_files_are_listed(rewrite, plant, contents, tmp_path):
    bad = {"a/0.txt": b"\x89\0\1\xff" * 99, "cut.xml": b"<alto><Layout>"}
    tree = plant(tmp_path / "in", {"a/1.txt": "tbe", "a/b/1.txt": "tbe end", "0.txt": "", **bad})
    result = rewrite(tree, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert [name for name in bad if str(tree / name) in result.stderr] == list(bad)
    assert contents(tmp_path / "out") == {"0.txt": b"", "a/1.txt": b"the", "a/b/1.txt": b"the end"}


@pytest.mark.parametrize(
    ("given", "out"),
    [("in", "in"), ("in/1.txt", "in"), ("in", "in/in"), ("in", "."), ("in", "in/1.txt")],
)
def test_no_input_is_ever_overwritten(rewrite, plant, contents, tmp_path, given, out):
    files = {"1.txt": b"tbe first", "in/1.txt": b"tbe second"}
    tree = plant(tmp_path / "in", files)
    result = rewrite(tmp_path / given, "--out", tmp_path / out)
    assert result.exit_code == 1 and "--out" in result.stderr
    assert contents(tree) == files


def test_a_new_folder_inside_the_input_is_not_read_back(rewrite, plant, contents, tmp_path):
    tree = plant(tmp_path / "in", {"1.txt": "tbe", "a/1.txt": "tbe"})
    assert rewrite(tree, "--out", tree / "a/fixed").exit_code == 0
    assert rewrite(tree, "--out", tree / "a/fixed").exit_code == 0
    assert contents(tree / "a/fixed") == {"1.txt": b"the", "a/1.txt": b"the"}
    assert "a/fixed: proofer's own output" in rewrite(tree, "--out", tmp_path / "out").stderr
    assert contents(tmp_path / "out") == contents(tree / "a/fixed")
    assert formats.read_book([tree / "a/fixed"]).names == ["1.txt", "a/1.txt"]


def test_two_runs_cannot_share_an_output_folder(rewrite, plant, tmp_path):
    tree = plant(tmp_path / "in", {"1.txt": "tbe"})
    with Run([tree], tmp_path / "out").started():
        assert "another proofer" in rewrite(tree, "--out", tmp_path / "out").stderr


def test_a_full_disk_ends_the_run_and_leaves_no_half_file(
    rewrite, plant, contents, tmp_path, monkeypatch
):
    tree = plant(tmp_path / "in", {"1.txt": "tbe", "2.txt": "tbe " * 99, "3.txt": "tbe"})
    out = plant(tmp_path / "out", {"2.txt": "earlier"})

    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 100:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = rewrite(tree, "--out", out, "--force")
    assert result.exit_code == 1 and "2.txt: No space left" in result.stderr
    written = {name: data for name, data in contents(out).items() if data}
    assert written == {"1.txt": b"the", "2.txt": b"earlier"}
    assert rewrite(tree, "--out", out, "--force").exit_code == 0
    assert contents(out) == {"1.txt": b"the", "2.txt": b"the " * 99, "3.txt": b"the"}


# Permissions do not bind root, so this becomes nobody once it has loaded all that it needs.
UNPRIVILEGED = """
import os
from proofer.cli import main
main("rewrite rules.tsv in/a --out warm".split(), standalone_mode=False)
if os.geteuid() == 0:
    os.setuid(65534)
for out in ("locked", "open"):
    try:
        main(["rewrite", "rules.tsv", "in", "--out", out])
    except SystemExit as end:
        print(out, end.code)
"""


@pytest.fixture
def public():
    """Unlike `tmp_path`, a folder that another user can reach."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX users")
def test_folders_that_cannot_be_written_or_read(plant, contents, public):
    plant(public, {"rules.tsv": "tbe\tthe"})
    plant(public / "in", {f"{book}/1.txt": "tbe" for book in "abcd"})
    modes = {".": 0o755, "locked": 0o555, "open": 0o777, "open/a": 0o555, "in/b": 0}
    for name, mode in modes.items():
        (public / name).mkdir(exist_ok=True)
        (public / name).chmod(mode)
    (public / "in/c/1.txt").chmod(0)
    done = subprocess.run(
        [sys.executable, "-c", UNPRIVILEGED], cwd=public, capture_output=True, text=True
    )
    (public / "in/b").chmod(0o755)
    assert "locked 1" in done.stdout and "open 1" in done.stdout, done.stderr
    causes = [line.partition(": Permission denied")[0] for line in done.stderr.splitlines()]
    assert causes == [
        "Error: locked",
        "Error: in/b",
        "Error: in/c/1.txt",
        "Error: open/a/1.txt",
    ]
    assert contents(public / "locked") == {}
    assert contents(public / "open") == {"d/1.txt": b"the"}


def test_no_title_or_heading_becomes_a_rule():
    assert parse_rules("# My rules\t\nSource\tReplacement\ntbe\tthe\n#\t") == {
        "tbe": "the",
        "#": "",
    }
    assert parse_rules("Digitized by Google\t\ntbe\tthe")["Digitized by Google"] == ""
    with pytest.raises(ProoferError, match="line 1 looks like a title"):
        parse_rules("Values\t\ntbe\tthe")
    for below in "\t", "Wrong\tRight":
        with pytest.raises(ProoferError, match="line 1 looks like a title"):
            parse_rules(f"My rules\t\n{below}\ntbe\tthe")
