"""Running Tesseract, on a whole page or on lines that are cut out already."""

import io
import math
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence

from lxml import etree
from PIL import ImageOps

from proofer.errors import ProoferError
from proofer.scans.strips import Strip, Transcript

# A language that is not listed, such as a user's own, is taken to be named as its model is.
MODELS = {
    "bg": "bul",
    "ca": "cat",
    "cs": "ces",
    "da": "dan",
    "de": "deu",
    "el": "ell",
    "en": "eng",
    "es": "spa",
    "et": "est",
    "fi": "fin",
    "fr": "fra",
    "hr": "hrv",
    "hu": "hun",
    "is": "isl",
    "it": "ita",
    "la": "lat",
    "lt": "lit",
    "lv": "lav",
    "mk": "mkd",
    "nb": "nor",
    "nl": "nld",
    "no": "nor",
    "pl": "pol",
    "pt": "por",
    "ro": "ron",
    "ru": "rus",
    "sk": "slk",
    "sl": "slv",
    "sr": "srp",
    "sv": "swe",
    "tr": "tur",
    "uk": "ukr",
    "be": "bel",
    "myv": "rus",
}
# For Fraktur, and for roman type with the long s. Each goes by two names, by where it came from.
OLD_TYPE_MODELS = (("frk", "deu_latf"), ("Fraktur", "script/Fraktur"))
OLD_TYPE_ADVICE = (
    "If the scans are in Fraktur or have the long s, Tesseract has far better models for them: "
    "`apt install tesseract-ocr-frk tesseract-ocr-script-frak` or `brew install tesseract-lang`."
)
INSTALL = "`apt install tesseract-ocr`, `brew install tesseract` or `winget install tesseract-ocr`"

_BORDER = 0.15  # of a strip's height
_CERTAIN = 99.575  # `x_conf` is this plus five times the logarithm of the probability
_PATIENCE = 900  # seconds; a newspaper page takes one or two minutes


def installed_models() -> list[str]:
    """None if Tesseract itself is absent."""
    if shutil.which("tesseract") is None:
        return []
    return _run("--list-langs").decode("utf-8", "replace").split("\n", 1)[-1].split()


def models_for(language: str) -> list[str]:
    """Tesseract's names for languages such as `bg+en`."""
    return list(dict.fromkeys(MODELS.get(code, code) for code in language.split("+")))


def how_to_install(model: str) -> str:
    package = model.replace("_", "-")
    return f"`apt install tesseract-ocr-{package}` or `brew install tesseract-lang`"


def recognise(image: bytes, models: str, *options: str) -> bytes:
    """The hOCR of an image file.

    Given a path, Tesseract would take any file that is no image for a list of paths and URLs.
    """
    hocr = "-c", "tessedit_create_hocr=1"
    return _run("stdin", "stdout", "-l", models, *options, *hocr, data=image)


def read_lines(strips: Sequence[Strip], models: str) -> list[Transcript]:
    """The strips go in as the pages of one TIFF, so that the model is loaded once."""
    if not strips:
        return []
    first, *others = (ImageOps.expand(s.image, int(_BORDER * s.image.height), 255) for s in strips)
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=others)
    # Mode 7 tidies the line's ends. Mode 13, the raw line, reads stray marks into the border.
    options = "--psm", "7", "-c", "hocr_char_boxes=1", "-c", "tessedit_do_invert=0"
    hocr = recognise(tiff.getvalue(), models, *options)
    root = etree.fromstring(hocr, etree.XMLParser(recover=True, resolve_entities=False))
    pages = root.findall(".//*[@class='ocr_page']")
    if len(pages) != len(strips):
        raise ProoferError("Tesseract skipped some lines. Check its installation.")
    return [Transcript.of(_characters(page)) for page in pages]


def _characters(page: etree._Element) -> Iterator[tuple[str, float]]:
    for word in page.iterfind(".//*[@class='ocrx_word']"):
        for character in word.iterfind(".//*[@class='ocrx_cinfo']"):
            score = float(character.get("title", "").rpartition("x_conf")[2])
            yield character.text or "", math.exp((score - _CERTAIN) / 5)
        yield " ", 1


def _run(*arguments: str, data: bytes = b"") -> bytes:
    # One thread for each of several pages is faster than several threads for one.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command = [shutil.which("tesseract") or "tesseract", *arguments]
    try:
        done = subprocess.run(
            command, input=data, env=environment, capture_output=True, timeout=_PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise ProoferError("Tesseract did not finish this page. Check the image.") from None
    if done.returncode:
        cause = " ".join(done.stderr.decode("utf-8", "replace").split()[-30:])
        raise ProoferError(f"Tesseract failed: {cause} Check its installation and the image.")
    return done.stdout
