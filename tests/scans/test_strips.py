import random

import pytest
from PIL import Image

from proofer.document import Box
from proofer.scans import coordinates, ppocr
from proofer.scans.strips import strip_of
from tests.printing import MILL, printed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
def test_any_box_on_the_page_gives_a_strip(mode):
    lot, page = random.Random(1), printed(MILL).convert(mode)
    for _ in range(200):
        left, top = lot.uniform(-20, 700), lot.uniform(-20, 210)
        width, height = (lot.choice([3, 6, 30, 900]) * lot.uniform(1, 2) for _ in range(2))
        if box := coordinates.clipped(Box(left, top, left + width, top + height), page):
            assert min(strip_of(page, box).image.size) > 0


def test_a_line_that_curves_is_read_without_its_neighbours():
    page, curved = printed(MILL), Image.new("L", (700, 212), 255)
    for x in range(700):
        curved.paste(page.crop((x, 0, x + 1, 212)), (x, round((x / 120) ** 2)))
    assert ppocr.read_line(strip_of(curved, Box(40, 86, 520, 135), MILL[1])).text == MILL[1]


def test_the_lines_of_two_columns_are_found_apart():
    page = Image.new("L", (1300, 212), 255)
    for left in (0, 600):
        page.paste(printed(MILL).crop((0, 0, 600, 212)), (left, 0))
    assert sorted(box.left > 600 for box in ppocr.find_lines(page)) == [False] * 3 + [True] * 3
