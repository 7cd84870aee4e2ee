"""Rebuilds the demo's scans and hOCR from demo.txt: python -m benchmarks.make_demo"""

from pathlib import Path

from benchmarks.render import Flaw, Wear, degrade, print_page, recognise
from proofer import demo

FACE = "C059-Roman.otf"
WEAR = Wear(size=28, blur=1.1, noise=9, ink=165, blotch=8)
FLAWS = (
    Flaw("e", 0.07, (0.14, -0.31, 0.48, -0.17), 255),  # no crossbar: reads as c
    Flaw("h", 0.14, (0.10, -0.05, 0.50, 0.0), 0),  # feet joined: reads as b
    Flaw("m", 0.30, (0.29, -0.50, 0.37, -0.30), 255),  # first arch broken: reads as in or rn
    Flaw("5", 1.0, (0.06, -0.34, 0.10, -0.24), 0),  # a clot: only the scan can tell the year
)
PARAGRAPHS_A_PAGE = 3


def main() -> None:
    title, *paragraphs = Path(__file__).with_name("demo.txt").read_text("utf-8").split("\n\n")
    for number, first in enumerate(range(0, len(paragraphs), PARAGRAPHS_A_PAGE), 1):
        lines = [title.center(88), ""] if number == 1 else []
        for paragraph in paragraphs[first : first + PARAGRAPHS_A_PAGE]:
            lines += f"     {paragraph}".splitlines()
        scan = demo.FOLDER / f"page-{number}.png"
        degrade(print_page(lines, FACE, WEAR.size, FLAWS, number), WEAR, number).save(scan)
        scan.with_suffix(".hocr").write_bytes(recognise(scan, "en", choices=False))


if __name__ == "__main__":
    main()
