"""The command line: what a first word means, what the shell is offered, and what is reported."""

import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from proofer import ProoferError, open_project
from proofer.cli import main
from proofer.cli.output import print_json
from proofer.project.storage.store import Store


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_the_version_is_the_installed_one():
    assert version("ocr-proofer") in run("--version").output


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("co", [("plain", "correct")]),
        ("bo", [("file", "bo")]),
        ("../bo", [("file", "../bo")]),
        ("--st", [("plain", "--store")]),
        ("--v", [("plain", "--version")]),
        ("--h", [("plain", "--help")]),
        ("book --st", [("plain", "--store")]),
        ("corect --st", [("plain", "--store")]),
        ("correct bo", [("file", "bo")]),
    ],
)
def test_the_shell_completes_commands_options_and_files(typed, offered):
    *before, incomplete = typed.split()
    items = ShellComplete(main, {}, "proofer", "").get_completions(before, incomplete)
    assert [(item.type, item.value) for item in items] == offered


def test_a_mistyped_command_is_named_unless_it_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("corect", "book", "--out", "corrected")
    assert "Did you mean `proofer correct`?" in result.output
    assert result.exit_code == 1
    assert "no such file or folder" in run("book").output
    (tmp_path / "corect").touch()
    assert "the file is empty" in run("corect").output


def test_help_is_a_word_for_the_option():
    assert run("help").output == run("--help").output
    assert run("help", "align").output == run("align", "--help").output


@pytest.mark.parametrize("option", ["evaluate --threshold", "dictionary crawl --megabytes"])
def test_nan_is_in_no_range(option):
    assert "nan is not a number" in run(*option.split(), "nan").stderr


def test_json_is_readable_and_holds_no_controls(capsysbinary):
    report = {"ять": "\x1b[2J\x9b\udcff"}
    print_json(report)
    printed = capsysbinary.readouterr().out.decode()
    assert json.loads(printed) == report
    assert "ять" in printed and printed.replace("\n", "").isprintable()


def test_letters_that_the_output_lacks_are_escaped(tmp_path):
    for name in "a.ocr.txt", "a.gt.txt":
        (tmp_path / name).write_text("ять", "utf-8")
    command = [sys.executable, "-m", "proofer", "errors", tmp_path]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "ять".encode("ascii", "backslashreplace") in printed


def test_label_makes_no_project_where_it_has_no_terminal(tmp_path):
    (tmp_path / "page.txt").write_text("The keeper walked down to the harbour.\n")
    assert "needs a terminal" in run("label", str(tmp_path / "page.txt")).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["page.txt"]


def test_work_is_exported_from_a_full_disk(tmp_path, monkeypatch):
    (tmp_path / "page.txt").write_text("The keeper walked down to the harbour.\n")
    store = tmp_path / "book.db"
    open_project([tmp_path / "page.txt"], store, "en").close()
    before = store.read_bytes()

    def insert(*_):
        raise ProoferError("the disk is full")

    monkeypatch.setattr(Store, "insert", insert)
    assert "Wrote 1 file" in run("export", f"--store={store}", f"--out={tmp_path / 'out'}").stdout
    assert store.read_bytes() == before


def test_train_says_how_many_documents_had_no_partner(tmp_path):
    for name in "a.ocr.txt", "a.gt.txt", "b.ocr.txt", "c.gt.txt":
        (tmp_path / name).write_text("The keeper walked down to the harbour.\n")
    (tmp_path / "b.gt.txt").write_text("\ufeff\n", "utf-8")  # not yet transcribed
    out = f"--out={tmp_path / 'book.model'}"
    assert "Left out 2 of 3 documents" in run("train", str(tmp_path), out).stderr
    named = run("train", *map(str, tmp_path.glob("a.*")), out)
    assert (named.exit_code, named.stderr) == (0, "")
