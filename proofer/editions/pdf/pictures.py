"""Scans as a PDF's images. JPEG, JPEG 2000, PNG and fax TIFF go in as they are compressed.

Any other is compressed anew, with no loss.
"""

import struct
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO, Any

from PIL import ExifTags, Image
from PIL.TiffImagePlugin import TiffImageFile
from pypdf.generic import PdfObject

from proofer.editions.pdf.objects import encoded_stream
from proofer.scans import pixels
from proofer.scans.pixels import Frame

Encoded = tuple[bytes, dict[str, Any]]  # the data, and the entries that say how to decode it

_USUAL_DPI = 300
_LARGEST_SIDE = 14_400  # points
_SPACES = {"1": "/DeviceGray", "L": "/DeviceGray", "RGB": "/DeviceRGB", "CMYK": "/DeviceCMYK"}
# For each EXIF orientation, the matrix that turns the unit square upright.
_UPRIGHT = {
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}
_TAG = ExifTags.Base


class Picture(PdfObject):
    """An image that is read only while it is written, so that a book is never in memory whole."""

    def __init__(
        self, frame: Frame, shape: tuple[float, float] | None, written: Callable[[], None]
    ) -> None:
        """As in `pixels.load`, a photograph is turned upright unless its OCR's `shape` is not."""
        self._frame, self._written = frame, written
        with pixels.opened(frame) as image:
            width, height = image.size
            dpi = [float(side) for side in image.info.get("dpi", ())]
            # A TIFF is turned as it is decoded. To ask a PNG would be to decode it.
            is_tagged = image.format != "TIFF" and (image.format != "PNG" or "exif" in image.info)
            self._orientation = image.getexif().get(_TAG.Orientation, 1) if is_tagged else 1
        if not (dpi and all(100 <= side <= 10_000 for side in dpi)):
            dpi = [_USUAL_DPI] * 2
        size = width * 72 / dpi[0], height * 72 / dpi[1]
        if self._orientation in (5, 6, 7, 8):
            if shape and (shape[0] > shape[1]) == (width > height):
                self._orientation = 1
            else:
                size = size[::-1]
        shrink = min(1, _LARGEST_SIDE / max(size))
        self.size = size[0] * shrink, size[1] * shrink  # in points

    def drawing(self, name: str) -> bytes:
        turn = " ".join(map(str, _UPRIGHT.get(self._orientation, (1, 0, 0, 1, 0, 0))))
        return (
            f"q {self.size[0]:.4f} 0 0 {self.size[1]:.4f} 0 0 cm {turn} cm {name} Do Q\n".encode()
        )

    def hash_value_data(self) -> bytes:
        return repr(self._frame).encode()

    def write_to_stream(self, stream: IO[Any], encryption_key: str | bytes | None = None) -> None:
        with pixels.opened(self._frame) as image:
            data, entries = _as_it_is(image) or _anew(image)
            size = {"/Width": image.width, "/Height": image.height}
        entries = {"/Type": "/XObject", "/Subtype": "/Image", **size, **entries}
        encoded_stream(data, entries).write_to_stream(stream)
        self._written()


def _as_it_is(image: Any) -> Encoded | None:
    if image.has_transparency_data:
        return None
    if isinstance(image, TiffImageFile):
        return _fax(image)
    if image.format == "PNG" and not image.info.get("interlace"):
        return _png(_bytes(image))
    if image.format == "JPEG2000":
        return _bytes(image), {"/Filter": "/JPXDecode"}
    if image.format in ("JPEG", "MPO"):
        entries = {
            "/Filter": "/DCTDecode",
            "/ColorSpace": _SPACES[image.mode],
            "/BitsPerComponent": 8,
        }
        is_inverted = image.mode == "CMYK" and "adobe" in image.info
        return _bytes(image), entries | ({"/Decode": [1, 0] * 4} if is_inverted else {})
    return None


def _anew(image: Image.Image) -> Encoded:
    buffer = BytesIO()
    if image.mode == "1":
        plain = image.copy()  # without the file's own tags
        plain.save(buffer, "TIFF", compression="group4", strip_size=image.width * image.height)
    else:
        pixels.plain(image).save(buffer, "PNG", compress_level=1)
    encoded = _as_it_is(Image.open(buffer))
    assert encoded
    return encoded


def _bytes(image: Any, start: int = 0, count: int = -1) -> bytes:
    image.fp.seek(start)
    return bytes(image.fp.read(count))


def _fax(image: TiffImageFile) -> Encoded | None:
    """Group 4 in one strip. Each further strip would begin its coding afresh."""
    tags = image.tag_v2
    starts, counts = tags.get(_TAG.StripOffsets, ()), tags.get(_TAG.StripByteCounts, ())
    is_usual = tags.get(_TAG.FillOrder, 1) == tags.get(_TAG.Orientation, 1) == 1
    if image.info.get("compression") != "group4" or len(starts) != 1 or not (counts and is_usual):
        return None
    black_is_1 = tags.get(_TAG.PhotometricInterpretation) == 1
    how = {"/K": -1, "/Columns": image.width, "/Rows": image.height, "/BlackIs1": black_is_1}
    entries: dict[str, Any] = {"/Filter": "/CCITTFaxDecode", "/DecodeParms": how}
    entries |= {"/ColorSpace": "/DeviceGray", "/BitsPerComponent": 1}
    return _bytes(image, starts[0], counts[0]), entries


def _png(data: bytes) -> Encoded:
    """PDF's Flate filter undoes PNG's predictors, so the image data needs no decoding."""
    chunks = list(_chunks(data))
    width, _, bits, colour_type = struct.unpack_from(">IIBB", chunks[0][1])
    colours = 3 if colour_type == 2 else 1
    space: Any = "/DeviceRGB" if colour_type == 2 else "/DeviceGray"
    if colour_type == 3:
        palette = dict(chunks)[b"PLTE"]
        space = ["/Indexed", "/DeviceRGB", len(palette) // 3 - 1, palette]
    how = {"/Predictor": 15, "/Colors": colours, "/BitsPerComponent": bits, "/Columns": width}
    entries = {"/Filter": "/FlateDecode", "/DecodeParms": how}
    entries |= {"/ColorSpace": space, "/BitsPerComponent": bits}
    return b"".join(body for kind, body in chunks if kind == b"IDAT"), entries


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = 8
    while start + 8 <= len(png):
        size, kind = struct.unpack_from(">I4s", png, start)
        yield kind, png[start + 8 : start + 8 + size]
        start += size + 12
