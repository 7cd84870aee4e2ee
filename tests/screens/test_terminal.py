"""The real command with the real engine, in a real terminal."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

from proofer.cli import main

PAGE = """The keeper of the lighthouse came down to the harbour every morning.
He bought bread and milk, and asked whether any letters had come.
One day the postman gave him a parcel from the depqrtmxnt of works.
It held a new lamp, which he carried home along the shore.
"""


class Terminal:
    def __init__(self, folder):
        self.folder = folder

    def tmux(self, *arguments):
        # A relative name, since a socket's path must be short.
        command = ["tmux", "-u", "-f", os.devnull, "-S", "socket", *arguments]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8"
        ).stdout

    def start(self, *arguments):
        command = shlex.join([sys.executable, "-m", "proofer", *arguments])
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", f"{command}; echo status $?; cat")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def until(self, text):
        wait(
            lambda: text in self.tmux("capture-pane", "-p"), lambda: self.tmux("capture-pane", "-p")
        )

    def processes(self):
        shell = psutil.Process(int(self.tmux("display-message", "-p", "#{pane_pid}")))
        return shell.children(recursive=True)


def wait(condition, explain):
    """Long enough for a first run, which compiles the dictionary and the engine."""
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def terminal(tmp_path):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.tmux("kill-server")


def test_a_sitting_survives_a_killed_worker_a_closed_terminal_and_kill_9(terminal, tmp_path):
    (tmp_path / "page.txt").write_text(PAGE)
    terminal.start("page.txt", "--lang", "en", "--no-scans")
    terminal.until("lighthouse")
    terminal.press("e", "C-u", "department", "Enter")  # typed before the engine is ready
    terminal.until("1 decided")
    terminal.press("Home", "e", "oops", "Escape", "Space")  # cancels, and then keeps the word
    terminal.until("Kept The")

    _, worker = terminal.processes()
    worker.kill()
    terminal.press("e", "C-u", "warden", "Enter")
    terminal.until("3 decided")

    running = terminal.processes()
    terminal.tmux("kill-server")
    wait(lambda: all(map(ended, running)), lambda: running)
    terminal.start("page.txt")
    terminal.until("3 decided")
    running = terminal.processes()
    running[0].send_signal(signal.SIGKILL)
    wait(lambda: all(map(ended, running)), lambda: running)
    terminal.tmux(
        "new-window", shlex.join([sys.executable, "-m", "proofer"]) + "; echo status $?; cat"
    )
    terminal.until("Recent projects")
    terminal.press("Enter")
    terminal.until("3 decided")
    terminal.press("г", "x", "q")  # u on a Russian keyboard
    terminal.until("status 0")

    exported = (tmp_path / "page.txt.corrected/page.txt").read_text()
    assert exported == PAGE.replace("depqrtmxnt", "department")
    assert (tmp_path / "page.txt").read_text() == PAGE
    stats = CliRunner().invoke(main, ["stats", "--store", f"{tmp_path}/page.txt.proofer", "--json"])
    assert json.loads(stats.output)["decisions"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "absent.txt"),
        (["empty.txt"], "empty"),
        (["page.txt", "--lang", "xx"], "xx"),
        (["page.txt", "--store", "empty.txt", "--rules", "absent.tsv"], "absent.tsv"),
        (["page.txt", "--store", "page.txt"], "page.txt"),
        (["page.txt"], "needs a terminal"),
        ([], "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.txt").write_text(PAGE)
    (tmp_path / "empty.txt").touch()
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 1 and isinstance(result.exception, SystemExit)
    assert cause in result.output and result.output.count("\n") == 1
    assert (tmp_path / "page.txt").read_text() == PAGE
