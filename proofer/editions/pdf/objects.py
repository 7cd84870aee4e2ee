"""PDF objects from Python's own values."""

import zlib
from collections.abc import Sequence
from typing import Any

from pypdf import PageObject, PdfWriter, generic

FONT = "/ProoferText"


def pdf_object(value: Any) -> Any:
    """A string that begins with a slash is a name."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            items = ((generic.NameObject(key), pdf_object(each)) for key, each in value.items())
            return generic.DictionaryObject(items)
        case list() | tuple():
            return generic.ArrayObject(map(pdf_object, value))
        case str():
            return generic.NameObject(value) if value[0] == "/" else generic.TextStringObject(value)
        case bytes():
            return generic.ByteStringObject(value)
        case bool():
            return generic.BooleanObject(value)
    return generic.NumberObject(value)


def encoded_stream(data: bytes, entries: dict[str, Any]) -> generic.StreamObject:
    """A stream of `data` as it is, which `entries` describe."""
    return generic.StreamObject.initialize_from_dictionary(
        {**pdf_object(entries), "__streamdata__": data}
    )


def stream(data: bytes, entries: dict[str, Any] | None = None) -> generic.StreamObject:
    return encoded_stream(zlib.compress(data), {**(entries or {}), "/Filter": "/FlateDecode"})


def add(writer: PdfWriter, value: Any) -> generic.IndirectObject:
    return writer._add_object(pdf_object(value))  # pypdf has no public way to number an object


def entry(owner: Any, key: str) -> Any:
    """A copy of the dictionary that `owner` has at `key`, which other pages may share."""
    value = owner.get(key)
    value = value and value.get_object()
    return generic.DictionaryObject(value if isinstance(value, dict) else {})


def set_contents(writer: PdfWriter, page: PageObject, streams: Sequence[Any], font: Any) -> None:
    """Give a page new contents, and the font of the text layer."""
    resources = entry(page, "/Resources")
    resources.update(pdf_object({"/Font": {**entry(resources, "/Font"), FONT: font}}))
    contents = [add(writer, each.get_object()) for each in streams]
    page.update(pdf_object({"/Resources": resources, "/Contents": contents}))
