"""What hOCR says about one word: its letters, box, confidence, rival readings and font."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from proofer.document import Box
from proofer.formats import layout
from proofer.formats.layout import Cell, number, share
from proofer.formats.patching.tree import Element, Text, unescape

DETAIL = frozenset({"ocrx_cinfo", "ocr_cinfo", "ocr_symbol", "ocr_glyph", "ocr_glyphs"})
STYLES = {"b", "strong", "i", "em", "u", "sup", "sub"}
# kraken parts properties with commas, which also occur within `cuts`.
PROPERTY = re.compile(r"""[;,\s]{0,9}(\w+) *((?:"[^"]*"|[^;,]|,(?! *(?:x_\w+|image|bbox) ))*)""")

# Tesseract's boxed letters and lists of choices are nine tenths of such a file. The tree leaves
# them out, and they are read straight from the content.
_ONE_DETAIL = (
    r"span class='ocrx_cinfo' (?:id='lstm_choices[^<]*+(?:<s[^<]*+</[^<]*+)*+"
    r"|title='x_bboxes [^<]*+)</span>"
)
TESSERACT_DETAILS = rf"<{_ONE_DETAIL}(?:\s*+<{_ONE_DETAIL})*+"
_BOXED_LETTER = re.compile(r"x_bboxes [^>]*+>([^<]*+)")
_NEXT_POSITION = re.compile(r"""id=["'](?:lstm_choices|symbol)""")
_CHOICE = re.compile(r"""x_confs (?!0["'])([\d.]++(?:e-\d+)?)["'][^>]*+>([^<]++)""")
_USUAL_TITLE = re.compile(r"bbox (\d{1,8}) (\d{1,8}) (\d{1,8}) (\d{1,8}); x_wconf (\d\d?|100)")


class Spelling(NamedTuple):
    """A cell's word element, if it has one, and the nodes that spell it."""

    element: Element | None
    nodes: Sequence[Text]


def classes(element: Element) -> frozenset[str]:
    return _names_in(element.attributes.get("class", ""))


@lru_cache(maxsize=256)
def _names_in(names: str) -> frozenset[str]:
    return frozenset(names.split())


def properties(element: Element) -> dict[str, str]:
    return {name: value.strip() for name, value in PROPERTY.findall(element.get("title"))}


def box_of(element: Element) -> Box | None:
    return layout.corners(properties(element).get("bbox", "").split())


def spelling(children: Sequence[Element | Text]) -> Iterator[Text]:
    """The text nodes that are the reading, without rivals or the indentation between details."""
    elements = (child for child in children if isinstance(child, Element))
    boxed = [e for e in elements if classes(e) & DETAIL and "x_bboxes" in e.get("title") and e.text]
    for child in boxed or children:
        if isinstance(child, Text):
            yield child
        elif child.name != "del" and not _is_choices(child):
            yield from spelling(child.children)


def _is_choices(element: Element) -> bool:
    return bool(classes(element) & DETAIL) and (
        bool(element.elements) or element.get("id").startswith(("lstm", "symbol", "timestep"))
    )


def word_cell(content: str, element: Element, styled: bool) -> Cell:
    """`styled` says whether the file has any tag or attribute that could give a word its font."""
    nodes = list(spelling(element.children)) if element.elements else element.texts()
    inside = content[element.inner_start : element.inner_end]
    text = "".join([node.value for node in nodes])
    if not text.strip():
        text = unescape("".join(_BOXED_LETTER.findall(inside)))
    if usual := _USUAL_TITLE.fullmatch(element.get("title")):
        *edges, score = map(float, usual.groups())
        box, confidence, font = Box(*edges), score / 100, ""
        cell = Cell(text.strip(" \t\r\n"), box, confidence)
    else:
        found = properties(element)
        font = found.get("x_font", "").strip('"')
        cell = Cell(text, layout.corners(found.get("bbox", "").split()), _confidence(found))
    cell.node, cell.span = Spelling(element, nodes), (element.start, element.end)
    cell.lead = element.start
    if "<" in inside:
        rivals = [(100.0, rival.text) for rival in element.iter("del")] if element.elements else []
        cell.alternatives = layout.likeliest(cell.text, rivals + _choices(inside, cell.text))
    if styled or font:
        cell.font = _font(element, font)
    return cell


def _confidence(found: dict[str, str]) -> float | None:
    if whole := found.get("x_wconf") or found.get("x_conf"):
        return share(number(whole), 100)
    each = [value for value in map(number, found.get("x_confs", "").split()) if value is not None]
    return share(min(each), 1 if max(each) <= 1 else 100) if each else None


def _choices(markup: str, text: str) -> list[tuple[float, str]]:
    """The word with each choice of letter in turn, and its score.

    Tesseract lists choices by position, which are a few more or fewer than the letters.
    """
    try:
        positions = [
            [(float(score), unescape(letter) if "&" in letter else letter) for score, letter in own]
            for part in _NEXT_POSITION.split(markup)[1:]
            if (own := _CHOICE.findall(part))
        ]
    except ValueError:
        return []
    best = [max(choices, key=layout.SCORE)[1] for choices in positions]
    readings = []
    for kind, start, end, first, last in Levenshtein.opcodes(list(text), best).as_list():
        for n, choices in enumerate(positions[first:last], start):
            if len(choices) > 1 or kind != "equal":
                head, tail = (
                    (text[:start], text[end:]) if kind == "insert" else (text[:n], text[n + 1 :])
                )
                readings += [(score, head + letter + tail) for score, letter in choices]
    return readings


def _font(word: Element, name: str) -> str | None:
    around = [each for each in word.lineage() if each.name in STYLES or "style" in each.attributes]
    if not (around or name or word.elements):
        return None
    inside = (each for each in word.iter() if each.name in STYLES or "style" in each.attributes)
    marks = " ".join(f"{each.name} {each.get('style')}" for each in (*around, *inside))
    styles = set(re.findall(r"[a-z-]+", f"{marks} {name}".lower().replace("-bold", " bold")))
    font = layout.font_name(
        bold=bool(styles & {"b", "strong", "bold"}),
        italic=bool(styles & {"i", "em", "italic"}) or name.lower().endswith("italic"),
        small_caps="small-caps" in styles,
        spaced="letter-spacing" in styles,
        name=name,
    )
    return None if font == "regular" else font
