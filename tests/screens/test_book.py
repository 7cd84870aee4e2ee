import random

import pytest
from rich.cells import cell_len

from proofer.project import Mark, State
from proofer.screens.review.wrapping import BLOCK_SIZE, SIGNS, Block, split_into_blocks
from proofer.screens.text import cells, safe

PIECES = [
    "word",
    "Straße",
    "бѣше",
    "漢字",
    "e\u0301",
    "x" * 45,
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\x1b",
]


@pytest.mark.parametrize("seed", range(40))
def test_wrapping_loses_nothing_and_keeps_offsets(seed):
    lot = random.Random(seed)
    text = "".join(lot.choices(PIECES, k=200))
    width = lot.randrange(10, 120)
    start = lot.randrange(len(text) - 5)
    block = Block(text, 0, len(text), [Mark(start, start + 5, "new", State.CORRECTED)], width)
    rows = [block.shown[left:right] for left, right in block.rows]
    expected = text[:start] + SIGNS[State.CORRECTED] + "new" + text[start + 5 :]
    assert "".join("".join(rows).split()) == safe("".join(expected.split()))
    assert max(map(cell_len, rows)) <= width
    for offset in [*range(start + 1), *range(start + 5, len(text))]:
        assert block.offset_of(block.place_of(offset)) == offset


def test_an_endless_line_is_cut_into_blocks():
    blocks = split_into_blocks("x" * 10_000, 0, 10_000)
    assert [start for start, _ in blocks[1:]] == [end for _, end in blocks[:-1]]
    assert max(end - start for start, end in blocks) <= BLOCK_SIZE


async def test_escapes_and_markup_stay_text(at, project_of):
    page = "A \x1b[2J rnill [bold]x[/] [@click=app.quit]y \u202e\x9b z\n"
    async with at(project_of({"[red]a\x1b.txt": page, "b.txt": page}), (140, 24)) as person:
        for keys in [], ["l"], ["escape", "c"], ["q", "P", "enter"]:
            await person.press(*keys)
            assert "␛[2J" in person.screen and "[bold]x[/]" in person.screen
            assert not {"\x1b", "\u202e", "\x9b"} & set(person.screen)


async def test_the_cursor_stays_in_view_through_a_long_book(at, project_of):
    page = "".join(f"w{number} of a long page.\n" + "\n" * (number % 3) for number in range(400))
    lot = random.Random(1)
    keys = ["down", "up", "pagedown", "pagedown", "pageup", "left", "end", "home"]
    async with at(project_of({"1.txt": page, "2.txt": page.replace("w", "v")})) as person:
        for _ in range(15):
            await person.press(*lot.choices(keys, k=4))
            item = person.session.item
            line = person.review.project.text(*person.review.project.line(*item.span[:2]))
            assert f"▸{line}" in person.screen


async def test_states_are_told_apart_without_colour(at, project):
    async with at(project) as person:
        await person.press("enter", "home")
        rows = person.review.book.render_lines(person.review.book.size.region)
        looks = {
            segment.text: (segment.style.bold, segment.style.italic, segment.style.underline)
            for row in rows
            for segment in row
        }
        assert len({looks[word] for word in (" saw ", "rnill", "≈the", "✓with")}) == 4


async def test_a_wider_terminal_shows_the_printed_lines(at, project_of):
    line = "A line of print that is too long for the narrow view to show whole, com-"
    async with at(project_of({"1.txt": f"{line}\npared with a wide one.\n"})) as person:
        assert "com-↵pared" in person.screen
        await person.pilot.resize_terminal(140, 40)
        await person.press()
        assert f"{line} " in person.screen and "↵" not in person.screen


async def test_a_click_moves_the_cursor(at, project):
    async with at(project) as person:
        await person.pilot.click(person.review.book, offset=(6, 1))
        assert person.session.item.text == "saw"


def test_the_quick_measure_of_width_agrees_with_rich():
    assert [code for code in range(0x3100) if cells(chr(code)) != cell_len(chr(code))] == []


async def test_no_color_is_respected(at, project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with at(project) as person:
        book = person.review.book
        colours = {part.style.color for row in book.render_lines(book.size.region) for part in row}
        assert all(each.is_default or len(set(each.get_truecolor())) == 1 for each in colours)


async def test_another_theme_repaints_the_book(at, project):
    async with at(project) as person:
        book = person.review.book
        dark = book.render_lines(book.size.region)
        await person.press("ctrl+p", *"theme", "enter")
        light = book.render_lines(book.size.region)
        assert [row.text for row in light] == [row.text for row in dark] and light[0] != dark[0]


async def test_paging_stops_with_the_last_screenful(at, project_of):
    page = "".join(f"line{number}\n" for number in range(30))
    async with at(project_of({"1.txt": page})) as person:
        await person.press("home", "pagedown", "pagedown", "pagedown")
        assert "▸line29" in person.screen and "line13" in person.screen
