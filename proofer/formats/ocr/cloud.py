"""The JSON of Amazon Textract and of Azure's Read and Document Intelligence. Only read."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from proofer.document import Box, Document
from proofer.formats import layout
from proofer.formats.json_files import parsed
from proofer.formats.layout import Cell, Row, Sheet, share

_SCALE = 10_000  # Textract's boxes are shares of the page
_PER_INCH = 300  # Azure measures a PDF in inches


def read(document: Document) -> Document:
    with parsed(document, f"{document.format.title()}'s results") as content:
        sheets = _textract if document.format == "textract" else _azure
        return layout.assemble(document, list(sheets(content)))


def _textract(content: Any) -> Iterator[Sheet]:
    """A long job comes as a list of responses."""
    responses = content if isinstance(content, list) else [content]
    blocks = [block for response in responses for block in response["Blocks"]]
    words = {block.get("Id"): block for block in blocks if block["BlockType"] == "WORD"}
    has_lines = any(block["BlockType"] == "LINE" for block in blocks)
    pages: dict[int, list[Row]] = {}
    for block in blocks:
        rows = pages.setdefault(block.get("Page", 1), [])
        if block["BlockType"] == "LINE":
            links = block.get("Relationships") or ()
            own = [words[n] for link in links for n in link["Ids"] if n in words]
            rows.append(_row(_textract_cell(block), list(map(_textract_cell, own))))
        elif block["BlockType"] == "WORD" and not has_lines:
            rows.append(Row([_textract_cell(block)]))
    for rows in pages.values():
        if not has_lines:
            rows = [Row([cell for row in rows for cell in row.cells])]
        yield Sheet(layout.in_paragraphs(rows), (_SCALE, _SCALE))


def _textract_cell(block: Any) -> Cell:
    place = block.get("Geometry", {}).get("BoundingBox", {})
    box = layout.sized(map(place.get, ("Left", "Top", "Width", "Height")))
    return Cell(
        _text(block["Text"]), layout.scaled(box, _SCALE), share(block.get("Confidence"), 100)
    )


def _azure(content: Any) -> Iterator[Sheet]:
    result = content.get("analyzeResult", content)
    for page in result["readResults"] if "readResults" in result else result["pages"]:
        scale = _PER_INCH if page.get("unit") == "inch" else 1
        # Newer versions list the words beside the lines, and place both in one long string.
        words = sorted(page.get("words", ()), key=lambda word: word["span"]["offset"])
        offsets = [word["span"]["offset"] for word in words]
        rows = []
        for line in page.get("lines", ()):
            own = list(line.get("words", ()))
            for span in line.get("spans", ()):
                ends = span["offset"], span["offset"] + span["length"]
                own += words[slice(*(bisect_left(offsets, end) for end in ends))]
            rows.append(_row(_azure_cell(line, scale), [_azure_cell(word, scale) for word in own]))
        size = layout.size_of(page.get("width"), page.get("height"))
        yield Sheet(layout.in_paragraphs(rows), size and (size[0] * scale, size[1] * scale))


def _azure_cell(part: Any, scale: float) -> Cell:
    text = _text(part["text"] if "text" in part else part["content"])
    return Cell(
        text,
        _around(part.get("polygon") or part.get("boundingBox"), scale),
        share(part.get("confidence")),
    )


def _around(points: Sequence[Any] | None, scale: float) -> Box | None:
    if points and isinstance(points[0], dict):
        points = [point[axis] for point in points for axis in "xy"]
    pairs = zip((points or ())[::2], (points or ())[1::2], strict=True)
    box = layout.unite(layout.corners([x, y, x, y]) for x, y in pairs)
    return layout.scaled(box, scale)


def _row(line: Cell, words: list[Cell]) -> Row:
    return Row(words if " ".join(word.text for word in words) == line.text else [line], line.box)


def _text(value: str) -> str:
    return value.encode().decode()  # JSON can spell half a surrogate pair, which raises here
