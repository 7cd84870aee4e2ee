"""Rebuild the models of older print: `python -m benchmarks.print_models [--texts DIR]`.

DIR holds `<language>.txt.bz2`, with a form feed between works. Every twentieth work is kept out,
so that the ranker can be fitted on text that these models have not seen.
"""

import argparse
import bz2
from pathlib import Path

import numpy as np

from proofer.engine.languages import data_folder
from proofer.engine.lm.print_model import FILE, build_table

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "text"


def works_of(language: str, folder: Path = FOLDER, kept_out: bool = False) -> list[str]:
    works = bz2.decompress((folder / f"{language}.txt.bz2").read_bytes()).decode().split("\f")
    return [work for number, work in enumerate(works) if (number % 20 == 7) == kept_out]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, default=FOLDER, metavar="DIR")
    texts = parser.parse_args().texts
    for path in sorted(texts.glob("*.txt.bz2")):
        code = path.name.partition(".")[0]
        table = build_table(works_of(code, texts))
        np.save(data_folder() / code / FILE, table)
        print(f"{code}: {np.count_nonzero(table):,} entries, {table.nbytes / 1e6:.1f} MB")
