"""`proofer serve`, in Chromium, against servers of the tests' own on loopback."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from click.testing import CliRunner

from proofer import demo, open_project
from proofer.cli import main

PATIENCE = 300_000  # milliseconds; a first run compiles the dictionary and the engine
ROWS = """[...Array(terminal.rows).keys()].map(
    (row) => terminal.buffer.active.getLine(row).translateToString(false, 0, terminal.cols))"""
MARK_DOWN = "() => state?.words[0][1] / state?.size[1]"  # the marked word's place on the page
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@contextmanager
def served(folder, *arguments):
    command = [sys.executable, "-m", "proofer", "serve", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        try:
            yield server.stdout.readline().split()[1], server
        finally:
            server.terminate()


class Tab:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address)
        self.press, self.type = self.page.keyboard.press, self.page.keyboard.type

    def until(self, text):
        """Waits for the terminal to show it."""
        shows = f"(text) => window.terminal?.buffer && {ROWS}.join().includes(text)"
        self.page.wait_for_function(shows, arg=text, polling=50)

    def until_notice(self, text):
        self.page.locator("#notice", has_text=text).wait_for()

    def click(self, text):
        rows = self.page.evaluate(ROWS)
        row = next(number for number, each in enumerate(rows) if text in each)
        box = self.page.locator(".xterm-screen").bounding_box()
        across, down = box["width"] / len(rows[0]), box["height"] / len(rows)
        self.page.mouse.click((rows[row].index(text) + 0.5) * across, (row + 0.5) * down)


@pytest.fixture
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        context = driver.chromium.launch(executable_path=chromium, args=QUIET).new_context(
            viewport={"width": 1400, "height": 700},
            permissions=["clipboard-read", "clipboard-write"],
        )
        context.set_default_timeout(PATIENCE)
        yield context


def test_a_whole_sitting_in_chromium(browser, tmp_path):
    book = tmp_path / "it's; a $book"
    book.mkdir()
    for name in "page-1.hocr", "page-1.png":
        shutil.copy(demo.FOLDER / name, book)
    with served(tmp_path, "--lang", "en", "--no-scans") as (address, server):
        tab = Tab(browser, address)
        tab.until("Try the demo")
        tab.type(f"/{book.name}\n")  # with no click before it
        tab.until("to go")

        tab.press("Home")
        tab.until("Not flagged")
        tab.click("type another")
        tab.until("Edit")
        tab.page.evaluate("navigator.clipboard.writeText('Pasted')")
        for key in "Control+u", "Control+v":
            tab.press(key)
        tab.until("│ Pasted")
        tab.click("done")
        tab.until("✓Pasted")

        tab.press("u")
        tab.press("Control+r")  # the browser's key, which a browser without a window ignores
        tab.press("U")
        tab.until("Redone")

        tab.press("End")
        tab.until("Not flagged")
        tab.page.wait_for_function(f"{MARK_DOWN} > 0.5")
        tab.page.click("#scan .page", position={"x": 1, "y": 1})
        tab.until("Corrected, by")  # the word nearest to the page's corner is the first
        tab.page.wait_for_function(f"{MARK_DOWN} < 0.5")
        assert tab.page.request.get(address + tab.page.get_attribute("image", "href")).ok

        other = Tab(browser, address)
        tab.until_notice("another tab")
        other.until("Corrected, by")  # the place is kept
        other.type("xq")
        other.until_notice("You have quit")
        assert "Pasted" in (tmp_path / f"{book.name}.corrected/page-1.hocr").read_text()
        assert not psutil.Process(server.pid).children(recursive=True)

        with open_project(book):
            other.page.click("#notice button")
            other.until("Recent projects")
            other.press("Enter")
            other.until_notice("could not go on")
            assert f"{book.name}.proofer" in other.page.inner_text("#notice pre")
        other.page.click("#notice button")
        other.until("Recent projects")
        server.terminate()
        other.until_notice("was stopped")


def test_only_its_own_page_at_the_secret_address_gets_in(tmp_path):
    with served(tmp_path) as (address, _):
        root = address.rsplit("/", 2)[0]
        assert root.startswith("http://127.0.0.1:")
        refused = [(404, f"{root}/"), (404, f"{root}/ws"), (404, f"{root}/old-secret/")]
        refused += [(403, Request(address, headers={"Host": "other.test"}))]
        for origin in "http://other.test", "null", "http://127.0.0.1":
            refused += [(403, Request(f"{address}ws", headers={"Origin": origin}))]
        for status, request in refused:
            with pytest.raises(HTTPError, match=str(status)) as refusal:
                urlopen(request)
            assert b"changes whenever proofer starts" in refusal.value.read()
        with urlopen(address) as response:
            assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
            assert b"https://" not in response.read()


def test_bad_input_is_refused_before_serving(tmp_path):
    result = CliRunner().invoke(main, ["serve", str(tmp_path / "absent.txt")])
    assert (result.exit_code, "no such file" in result.stderr) == (1, True)
