"""Taking the old OCR out of a PDF's page, and nothing that a reader sees.

OCR is hidden in one of three ways: by a mode that draws nothing, by ink that is wholly
transparent, or under the scan.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pypdf import PageObject, PdfWriter, Transformation
from pypdf.generic import ContentStream, StreamObject

from proofer.editions.pdf.layer import Point
from proofer.editions.pdf.objects import add, entry, pdf_object, stream

_SHOWS = (b"Tj", b"TJ", b"'", b'"')
_INVISIBLE = 3
_DEEPEST_FORM = 12
_WHOLE_PAGE = 0.8  # the share of a page that a scan covers, at least


class _State(NamedTuple):
    matrix: Transformation
    mode: int = 0
    opacity: float = 1
    leading: float = 0


@dataclass(eq=False)
class _Stream:
    """A page's contents, or one use of a form in them."""

    content: ContentStream
    resources: Any
    hidden: set[int] = field(default_factory=set)  # places of operations
    forms: dict[int, tuple[StreamObject, "_Stream"]] = field(default_factory=dict)


class HiddenTextRemover:
    """Forms and contents may be shared with other pages, so those that change are copied."""

    def __init__(self, writer: PdfWriter, page: PageObject) -> None:
        self._writer = writer
        self._area = abs(float(page.cropbox.width * page.cropbox.height))
        self._shown: list[tuple[_Stream, int, Point]] = []
        own = _Stream(
            ContentStream(page.get("/Contents"), writer, "bytes"), entry(page, "/Resources")
        )
        self._read(own, _State(Transformation()), 0)
        self.visible = [point for *_, point in self._shown]  # where each stretch of text begins
        self.removed = self._remove(own)
        page.update(pdf_object({"/Resources": own.resources}))
        self.contents = [stream(own.content.get_data())]

    def _read(self, own: _Stream, state: _State, depth: int) -> None:
        saved: list[_State] = []
        line = Transformation()
        for place, (operands, operator) in enumerate(own.content.operations):
            match operator, operands:
                case b"q", _:
                    saved.append(state)
                case b"Q", _ if saved:
                    state = saved.pop()
                case b"cm", [_, _, _, _, _, _]:
                    state = state._replace(matrix=_matrix(operands).transform(state.matrix))
                case b"Tr", [mode]:
                    state = state._replace(mode=mode)
                case b"TL", [leading]:
                    state = state._replace(leading=float(leading))
                case b"gs", [name]:
                    settings = entry(entry(own.resources, "/ExtGState"), name)
                    if "/ca" in settings:
                        state = state._replace(opacity=float(settings["/ca"]))
                case b"BT", _:
                    line = Transformation()
                case b"Tm", [_, _, _, _, _, _]:
                    line = _matrix(operands)
                case b"Td" | b"TD", [x, y]:
                    line = _matrix([1, 0, 0, 1, x, y]).transform(line)
                    state = state._replace(leading=-float(y)) if operator == b"TD" else state
                case b"T*" | b"'" | b'"', _:
                    line = _matrix([1, 0, 0, 1, 0, -state.leading]).transform(line)
                case b"Do", [name]:
                    self._draw(own, place, name, state, depth)
            if operator not in _SHOWS:
                continue
            if state.mode == _INVISIBLE or (state.mode == 0 and state.opacity == 0):
                own.hidden.add(place)
            else:
                x, y = line.transform(state.matrix).ctm[4:]
                self._shown.append((own, place, (x, y)))
        own.content.operations += [([], b"Q")] * len(saved)

    def _draw(self, own: _Stream, place: int, name: str, state: _State, depth: int) -> None:
        drawn = entry(own.resources, "/XObject").get(name)
        if not isinstance(drawn := drawn and drawn.get_object(), StreamObject):
            return
        if drawn.get("/Subtype") == "/Form" and depth < _DEEPEST_FORM:
            resources = entry(drawn, "/Resources") or entry({"": own.resources}, "")
            form = _Stream(ContentStream(drawn, self._writer, "bytes"), resources)
            own.forms[place] = drawn, form
            matrix = _matrix(drawn["/Matrix"]) if "/Matrix" in drawn else Transformation()
            self._read(form, state._replace(matrix=matrix.transform(state.matrix)), depth + 1)
        elif drawn.get("/Subtype") == "/Image" and state.opacity == 1:
            a, b, c, d = state.matrix.ctm[:4]
            is_opaque = not ({"/SMask", "/Mask"} & drawn.keys() or drawn.get("/ImageMask") == True)  # noqa: E712
            if is_opaque and abs(a * d - b * c) >= _WHOLE_PAGE * self._area:
                self._cover(state.matrix)

    def _cover(self, matrix: Transformation) -> None:
        xs, ys = zip(*(matrix.apply_on((x, y)) for x in (0, 1) for y in (0, 1)), strict=True)
        shown, self._shown = self._shown, []
        for own, place, (x, y) in shown:
            if min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys):
                own.hidden.add(place)
            else:
                self._shown.append((own, place, (x, y)))

    def _remove(self, own: _Stream) -> bool:
        """Whether there was anything to remove."""
        operations, objects = list(own.content.operations), entry(own.resources, "/XObject")
        replaced = set()
        for place, (form, inner) in own.forms.items():
            if self._remove(inner):
                entries = {k: v for k, v in form.items() if k not in ("/Length", "/DecodeParms")}
                copy = stream(inner.content.get_data(), {**entries, "/Resources": inner.resources})
                reference = add(self._writer, copy)
                name = f"/Proofer{reference.idnum}"
                objects.update(pdf_object({name: reference}))
                replaced.add(operations[place][0][0])
                operations[place] = [pdf_object(name)], b"Do"
        for name in replaced - {operands[0] for operands, kind in operations if kind == b"Do"}:
            del objects[name]
        own.resources.update(pdf_object({"/XObject": objects}))
        own.content.operations = [
            ([], b"T*") if place in own.hidden else operation
            for place, operation in enumerate(operations)
            if place not in own.hidden or operation[1] in (b"'", b'"')  # which also begin a line
        ]
        return bool(own.hidden or replaced)


def _matrix(numbers: Any) -> Transformation:
    a, b, c, d, x, y = map(float, numbers)
    return Transformation((a, b, c, d, x, y))
