"""How fast each format is read and written back: python -m benchmarks.reading"""

import re
from functools import partial

from benchmarks.rendered import CORPUS
from benchmarks.timing import fastest
from proofer import formats
from proofer.document import Edit

SAMPLES = {
    "ALTO": "alto/v3-docworks.xml",
    "hOCR": "hocr/tess531.hocr",
    "hOCR with choices": "abbyy/unlv-8530/tess5-charboxes.hocr",
    "PAGE": "page/larex/tess.xml",
    "ABBYY": "abbyy/fraktur-styles.xml",
    "TSV": "tsv/tess530-bw.tsv",
}


def main() -> None:
    print("| Format | Read, MB/s | Read, words/s | Written, words/s |\n|---|--:|--:|--:|")
    for name, sample in SAMPLES.items():
        path = CORPUS.parents[1] / "formats" / sample
        document = formats.read(path)
        words = list(re.finditer(r"\S+", document.text))
        edits = [Edit(*word.span(), "mended") for word in words[::20]]
        read = fastest(partial(formats.read, path), 7)
        written = fastest(partial(formats.write, document, edits), 7)
        rates = (f"{round(len(words) / seconds, -2):,.0f}" for seconds in (read, written))
        print(f"| {name} | {len(document.source) / read / 1e6:.1f} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
