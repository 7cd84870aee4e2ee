"""Print, wear out and read again the short texts that the tests of each language use.

python -m benchmarks.languages [CODE...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.render import FACES, Wear, degrade, paginate, print_page, recognise
from proofer import formats

FOLDER = Path(__file__).parents[1] / "tests" / "languages" / "rendered"
WEAR = Wear(size=22, blur=1.1, noise=8, ink=170, blotch=7)


def read_again(code: str) -> None:
    (lines,) = paginate((FOLDER / f"{code}.gt.txt").read_text("utf-8"))
    with TemporaryDirectory() as folder:
        scan = Path(folder, "page.png")
        degrade(print_page(lines, FACES[1], WEAR.size), WEAR, seed=0).save(scan)
        page = formats.read(scan.with_suffix(".hocr"), recognise(scan, code, choices=False))
    (FOLDER / f"{code}.ocr.txt").write_text(page.text.strip() + "\n", "utf-8")


if __name__ == "__main__":
    for wanted in sys.argv[1:] or [path.name.split(".")[0] for path in FOLDER.glob("*.gt.txt")]:
        read_again(wanted)
