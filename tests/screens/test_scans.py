"""The scan on the screen, and the terminal's part in it."""

import base64
import io
import json
import os
import re
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np
import pytest
from PIL import Image

from proofer import demo, formats, open_project
from proofer.document import Box
from proofer.readers import DroppedLine
from proofer.scans import viewer
from proofer.scans.crops import MARK, Scans
from proofer.scans.terminal import Graphics
from proofer.screens.browser import follower


@pytest.fixture
def scanned(engine, tmp_path):
    with open_project(
        demo.copy_to(tmp_path / "demo"), language="en", engine=engine, scans=False
    ) as project:
        yield project


@pytest.fixture
def launched(monkeypatch):
    monkeypatch.setattr(follower, "_launch", (addresses := []).append)
    return addresses


async def painted(person, picture):
    while picture._is_loading:
        await person.press()
    strips = picture.render_lines(picture.size.region)
    return "\n".join("".join(segment.text for segment in strip) for strip in strips)


def sixel_size(escapes):
    return tuple(map(int, re.search(r'\x1bP0;1;0q"1;1;(\d+);(\d+)#', escapes).groups()))


async def test_without_graphics_the_line_is_drawn_in_dots(at, scanned):
    async with at(scanned) as person:
        await person.press("home")
        assert re.search("[⠁-⣿].*▔", await painted(person, person.review.scans.line), re.S)


async def test_a_book_without_scans_gives_them_one_row(at, scanned, tmp_path):
    for image in (tmp_path / "demo").glob("*.png"):
        image.unlink()
    async with at(scanned) as person:
        await person.press("home")
        await painted(person, person.review.scans.line)
        await person.press()
        assert "No scan found" in person.screen and person.review.scans.line.size.height == 1


async def test_graphics_keep_within_the_terminals_limit(at, scanned, monkeypatch):
    monkeypatch.setattr(
        "proofer.scans.terminal.detect", lambda: Graphics("sixel", limit=(300, 400))
    )
    async with at(scanned, (200, 50)) as person:
        scans = person.review.scans
        await person.press("home", "down", "down")
        assert sixel_size(await painted(person, scans.line)) == (300, 60)
        await person.press("v")
        whole = await painted(person, scans.page)
        await person.press("+", "+", "+")
        closer = await painted(person, scans.page)
        assert closer != whole and not scans.line.display
        assert all(np.less_equal(sixel_size(each), (300, 400)).all() for each in (whole, closer))
        await person.press("v")
        assert scans.line.display and not scans.page.display


@pytest.mark.parametrize("zoom", [1, 2, 8])
def test_the_marked_word_is_in_view_at_any_zoom(zoom):
    document, scans = formats.read(demo.FOLDER / "page-1.hocr"), Scans()
    for word in document.words[::40]:
        spot = viewer.Spot(document, word.start, word.end)
        page = viewer.marked_page(scans, spot)
        assert (np.asarray(viewer.view(page, 400, 500, zoom)) == MARK).all(axis=2).any()
        left, top, right, bottom = page.words[0]
        assert viewer.offset_at(scans, spot, (left + right) / 2, (top + bottom) / 2) == word.start


async def test_without_graphics_a_browser_follows_the_cursor(at, scanned, launched):
    async with at(scanned) as person:
        await person.press("home", "v")
        address = re.search(r"http://127\.0\.0\.1:\d+/\S+/", person.screen)[0]
        assert launched != [address] and urlopen(launched[0]).url == address
        first = json.load(urlopen(address + "state"))
        await person.press("g", "2", "enter", "+", "v")
        second = json.load(urlopen(f"{address}state?after={first['version']}"))
        assert (first["name"], second["name"], len(launched)) == ("page-1.hocr", "page-2.hocr", 1)
        assert second["zoom"] > first["zoom"]
        image = Image.open(urlopen(f"{address}image?page={second['page']}"))
        assert list(image.size) == second["size"]

        word = scanned.documents[1].words[20]
        x, y = map(int, word.box[:2])
        urlopen(Request(f"{address}point?page={second['page']}&x={x}&y={y + 5}", method="POST"))
        await person.press()
        assert person.session.place.start == word.start

        for status, request in [
            (404, launched[0]),
            (404, address.rsplit("/", 2)[0] + "/state"),
            (403, Request(address, headers={"Host": "other.test"})),
            (
                403,
                Request(address + "point", headers={"Origin": "http://other.test"}, method="POST"),
            ),
        ]:
            with pytest.raises(HTTPError, match=str(status)):
                urlopen(request)


async def test_a_dropped_line_shows_as_a_gap_and_is_typed_in(at, scanned, monkeypatch):
    at_line = scanned.documents[0].lines[2].start
    gap = DroppedLine(at_line, 0, Box(50, 50, 400, 70), "as the scan has it")

    def gaps(document):
        return [gap] if not (document or scanned.decisions) else []

    monkeypatch.setattr(scanned, "gaps", gaps)
    async with at(scanned, (130, 30)) as person:
        await person.press("home", "tab")
        assert "as the scan has it" in person.screen
        assert "▸… a line is missing here …" in person.screen
        assert person.review.scans.spot(person.session.place).gaps == [(at_line, gap.box)]
        await person.press("e", "!", "enter")
        assert "\nas the scan has it!\n" in person.text and "is missing" not in person.screen


def test_sixels_hold_the_image():
    image = Image.new("RGB", (5, 7), "white")
    image.putpixel((0, 1), (0, 0, 0))
    escapes = Graphics("sixel").draw(image, 2, 3, 1)
    white, black = (re.search(rf"#(\d+);2;{v};{v};{v}", escapes)[1] for v in (100, 0))
    assert escapes.startswith("\x1b7\x1b[4;3H")
    assert escapes.endswith(f"#{white}|!4~$#{black}A-#{white}!5@\x1b\\\x1b8")


def test_kitty_gets_the_image_in_chunks():
    image = Image.effect_noise((90, 90), 50)
    chunks = re.findall(r"m=([01]);([^\x1b]*)", Graphics("kitty").draw(image, 0, 0, 1))
    assert [more for more, _ in chunks] == ["1"] * (len(chunks) - 1) + ["0"] != ["0"]
    sent = Image.open(io.BytesIO(base64.b64decode("".join(data for _, data in chunks))))
    assert sent.tobytes() == image.tobytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("answer", "found"),
    [
        (b"\x1b[6;19;9t\x1b[?2;0;1000;900S\x1b[?63;1;4c", "('sixel', 9, 19, (1000, 900))"),
        (b"\x1b_Gi=1;OK\x1b\\\x1b[?62;c", "('kitty', 10, 20, (4096, 4096))"),
        (b"\x1b[?64;1;14c", "None"),
    ],
)
def test_the_terminal_is_asked(answer, found):
    terminal, device = os.openpty()
    code = "from proofer.scans.terminal import detect; exit(str((g := detect()) and tuple(g)))"
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=device,
        stdout=device,
        stderr=subprocess.PIPE,
        env={"TERM": "xterm"},
    ) as child:
        os.close(device)
        while b"\x1b[c" not in os.read(terminal, 256):
            pass
        os.write(terminal, answer)
        assert child.stderr.read().decode().strip() == found
    os.close(terminal)
