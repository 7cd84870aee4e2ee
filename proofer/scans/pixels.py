"""Loading one page of an image file or a PDF."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from proofer.errors import ProoferError
from proofer.formats.folders import is_pdf
from proofer.scans.images import Frame

MAX_PDF_PIXELS = 80_000_000
_FORMATS = ["PNG", "TIFF", "JPEG", "JPEG2000", "BMP", "GIF", "WEBP", "PPM"]


def count_frames(path: Path) -> int:
    with _reporting(path):
        if is_pdf(path):
            from proofer.formats import pdf

            with pdf.opened(path) as pages:
                return len(pages)
        with Image.open(path, formats=_FORMATS) as image:
            return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def load(frame: Frame) -> Image.Image:
    """The page in black and white, grey or RGB."""
    number = frame.number if count_frames(frame.path) > 1 else 0
    with _reporting(frame.path):
        if is_pdf(frame.path):
            return _render(frame.path, number)
        with Image.open(frame.path, formats=_FORMATS) as image:
            image.seek(number)
            return _plain(image)


def as_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3, dpi=image.info.get("dpi"))
    return buffer.getvalue()


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip to white
        return image.convert("I").point(lambda grey: grey / 257).convert("L")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert(image.mode if image.mode in ("1", "L") else "RGB")


def _render(path: Path, number: int) -> Image.Image:
    from proofer.formats import pdf

    with pdf.opened(path) as pages:
        width, height = pages[number].get_size()
        scale = min(pdf.DPI / 72, (MAX_PDF_PIXELS / max(1, width * height)) ** 0.5)
        bitmap = pages[number].render(scale=scale)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    image.info["dpi"] = (72 * scale, 72 * scale)
    return image


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise ProoferError(f"{path.name} cannot be read as an image ({error}).") from error
