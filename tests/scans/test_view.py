"""The scan on the screen, and the terminal's part in it."""

import base64
import io
import os
import re
import subprocess
import sys

import pytest
from PIL import Image
from textual.app import App

from proofer import demo, formats
from proofer.scans import viewer
from proofer.scans.crops import Scans
from proofer.scans.terminal import Graphics
from proofer.screens.scan import ScanView


class Panel(App):
    CSS = "ScanView { height: 6; }"

    def compose(self):
        self.view = ScanView(Scans())
        yield self.view


async def shown(pilot, *place, **more):
    await pilot.pause()
    pilot.app.view.show(*place, **more)
    await pilot.app.workers.wait_for_complete()
    await pilot.pause()
    strips = pilot.app.view.render_lines(pilot.app.view.size.region)
    return "\n".join("".join(segment.text for segment in strip) for strip in strips)


async def test_the_word_is_drawn_and_the_next_is_fetched_ahead(tmp_path):
    first, second = formats.read_book([demo.copy_to(tmp_path)]).documents[:2]
    async with Panel().run_test() as pilot:
        assert re.search("⣿.*▔", await shown(pilot, first, 4, 9, ahead=[(second, 0, 3)]), re.S)
        (tmp_path / "page-2.png").unlink()
        assert "▔" in await shown(pilot, second, 0, 3)
        assert "No scan found for page-2.hocr" in await shown(pilot, second, 4, 11)


async def test_graphics_are_used_where_the_terminal_has_them(monkeypatch):
    monkeypatch.setattr(ScanView, "graphics", Graphics("sixel"))
    async with Panel().run_test() as pilot:
        screen = await shown(pilot, formats.read(demo.FOLDER / "page-1.hocr"), 4, 9)
    assert re.search(r'\x1bP0;1;0q"1;1;\d+;60#', screen)


async def test_one_key_opens_the_crop_at_full_resolution(monkeypatch):
    opened = []
    monkeypatch.setattr(
        viewer, "_launch", lambda path: opened.append(Image.open(path).size) or True
    )
    document = formats.read(demo.FOLDER / "page-1.hocr")
    async with Panel().run_test() as pilot:
        await shown(pilot, document, 4, 9)
        pilot.app.view.open_outside()
        await pilot.app.workers.wait_for_complete()
    assert opened == [Scans().crop(document, 4, 9).image.size]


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
        (b"\x1b[6;19;9t\x1b[?63;1;4c", "('sixel', 9, 19)"),
        (b"\x1b_Gi=1;OK\x1b\\\x1b[?62;c", "('kitty', 10, 20)"),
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
