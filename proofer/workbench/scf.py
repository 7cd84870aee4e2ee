"""Records as SCF XML, read and written one at a time. `scf.dtd` describes the attributes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lxml import etree

from proofer.errors import ProoferError
from proofer.workbench.records import Option, Record

DTD = Path(__file__).with_name("scf.dtd")

PROBABILITY, MERIT = "probability", "merit"
# The first two keep the numbers that they have in the OCoRrect report.
OWN_SCORES = ("frequency", "similarity", "confusion", "context", "second", PROBABILITY, MERIT)
_NAMES = {f"score{number}": name for number, name in enumerate(OWN_SCORES)}
_ATTRIBUTES = {name: attribute for attribute, name in _NAMES.items()}

# XML cannot hold most controls, such as the form feed between pages, so their pictures stand in.
_CONTROLS = [code for code in range(1, 0x20) if chr(code) not in "\t\n\r"]
_TO_PICTURES = {code: 0x2400 + code for code in _CONTROLS} | {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}
_FROM_PICTURES = {0x2400 + code: code for code in _CONTROLS}
_UNFIT_FOR_TERMINALS = re.compile("[\x7f-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Stream(NamedTuple):
    header: dict[str, str]  # the root's attributes
    records: Iterator[Record]


def score_name(attribute: str) -> str:
    return _NAMES.get(attribute, attribute)


def write(file: BinaryIO, header: Mapping[str, str], records: Iterable[Record]) -> None:
    """Nothing is written until there is a first record, so a refusal leaves no half of a file."""
    lines = map(_line, records)
    first = next(lines)
    root = etree.tostring(etree.Element("SCF", dict(header)), encoding="unicode")
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n{root.removesuffix("/>")}>\n'
    for line in chain([opening, first], lines, ["</SCF>\n"]):
        file.write(line.encode())
    file.flush()


def _line(record: Record) -> str:
    attributes = {
        "wOrig": record.truth,
        "wOCR": record.ocr,
        "addr": record.address,
        "inLex": record.in_lexicon,
        "origInLex": record.truth_in_lexicon,
        "doubt": record.doubt,
        "guarded": record.guarded or None,
        "gap": None if record.gap == " " else record.gap,
        "doc": record.document or None,
        "page": None if record.page == 1 else record.page,
        "font": record.font,
        "markup": " ".join(f"{start}-{end}" for start, end in record.markup) or None,
    }
    present = {name: _written(value) for name, value in attributes.items() if value is not None}
    element = etree.Element("record", present | record.foreign)
    for other in record.others:
        etree.SubElement(element, "alt", wOCR=_written(other))
    if record.options is not None:
        options = etree.SubElement(element, "cands")
        for text, scores, _ in record.options:
            numbered = sorted((_ATTRIBUTES.get(name, name), repr(scores[name])) for name in scores)
            etree.SubElement(options, "cand", {"vCand": _written(text), **dict(numbered)})
    line = etree.tostring(element, encoding="unicode", pretty_print=bool(record.options))
    return _UNFIT_FOR_TERMINALS.sub(lambda char: f"&#{ord(char[0])};", line).rstrip("\n") + "\n"


def _written(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if text.isprintable() else _SURROGATE.sub("\ufffd", text.translate(_TO_PICTURES))


def read(file: BinaryIO, name: str) -> Stream:
    elements = _record_elements(file, name)
    first = next(elements, None)
    if first is None or (root := first.getroottree().getroot()).tag != "SCF":
        raise ProoferError(f"{name} has no SCF records. Make them with `proofer align OCR TRUTH`.")
    header = {str(key): str(value) for key, value in root.attrib.items()}
    try:
        for setting in "threshold", "precision":
            _share(header.get(setting, "1"), setting)
    except ValueError as error:
        raise _invalid(name, root, str(error)) from None
    return Stream(header, (_record(element, name) for element in chain([first], elements)))


def _record_elements(file: BinaryIO, name: str) -> Iterator[etree._Element]:
    try:
        for _, element in etree.iterparse(
            file, tag="record", resolve_entities=False, no_network=True
        ):
            yield element
            while (parent := element.getparent()) is not None and parent[0] is not element:
                del parent[0]
    except etree.XMLSyntaxError as error:
        raise ProoferError(
            f"{name} is not whole SCF XML ({error.msg}). Make it with `proofer align OCR TRUTH`."
        ) from None


def _record(element: etree._Element, name: str) -> Record:
    given = dict(element.attrib)
    try:
        markup = _spans(given.pop("markup", ""), len(given.get("gap", " ") + given["wOCR"]))
        return Record(
            _text(given.pop("wOCR")),
            _text(given.pop("wOrig")),
            _count(given.pop("addr"), "addr"),
            _text(given.pop("gap", " ")),
            given.pop("doc", ""),
            _count(given.pop("page", "1"), "page"),
            given.pop("font", None),
            tuple(_text(other.attrib["wOCR"]) for other in element.iterchildren("alt")),
            _flag(given, "inLex"),
            _flag(given, "origInLex"),
            _share(given.pop("doubt"), "doubt") if "doubt" in given else None,
            bool(_flag(given, "guarded")),
            None if element.find("cands") is None else list(map(_option, element.iter("cand"))),
            given,
            markup,
        )
    except KeyError as error:
        raise _invalid(name, element, f"{error.args[0]} is missing") from None
    except ValueError as error:
        raise _invalid(name, element, str(error)) from None


def _option(element: etree._Element) -> Option:
    given = dict(element.attrib)
    text = _text(given.pop("vCand"))
    return Option(text, {score_name(name): _share(value, name) for name, value in given.items()})


def _text(value: str) -> str:
    return value if value.isascii() else value.translate(_FROM_PICTURES)


def _flag(given: dict[str, str], name: str) -> bool | None:
    value = given.pop(name, None)
    if value not in (None, "true", "false"):
        raise ValueError(f'{name}="{value}" is neither true nor false')
    return None if value is None else value == "true"


def _count(value: str, name: str) -> int:
    if not value.isdecimal():
        raise ValueError(f'{name}="{value}" is not a whole number')
    return int(value)


def _spans(value: str, length: int) -> tuple[tuple[int, int], ...]:
    spans = (span.partition("-") for span in value.split())
    bounds = [_count(bound, "markup") for start, _, end in spans for bound in (start, end)]
    if sorted([*bounds, length]) != [*bounds, length]:
        raise ValueError(f'markup="{value}" is out of order, or longer than the record')
    return tuple(zip(bounds[::2], bounds[1::2], strict=True))


def _share(value: str, name: str) -> float:
    try:
        if 0 <= (share := float(value)) <= 1:
            return share
    except ValueError:
        pass
    raise ValueError(f'{name}="{value}" is not a number from 0 to 1')


def _invalid(name: str, element: etree._Element, cause: str) -> ProoferError:
    return ProoferError(
        f"{name}, line {element.sourceline}: {cause}. `proofer align --dtd` prints the format."
    )
