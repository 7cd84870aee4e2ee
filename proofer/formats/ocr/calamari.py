"""Calamari's extended predictions: one JSON file for each line."""

from typing import NamedTuple

from proofer.document import Document
from proofer.formats import layout
from proofer.formats.json_files import parsed
from proofer.formats.layout import WORD, Cell, Rival, Row, Sheet


class Position(NamedTuple):
    """Where in the line's image the network saw a character: a narrow range of x, not a box."""

    left: float
    right: float
    readings: tuple[tuple[str, float], ...]  # with probabilities, best first; "" is the blank


class _Prediction(NamedTuple):
    sentence: str
    positions: list[Position]
    image: str


def read(document: Document) -> Document:
    sentence, positions, image = _voted(document)
    # The sentence has been through Calamari's own clean-up, so it may not match the positions.
    best = [(position, position.readings[0][0]) for position in positions if position.readings]
    owners = [position for position, letters in best for _ in letters]
    spelled = dict(enumerate(WORD.finditer("".join(letters for _, letters in best))))
    cells = [Cell(word) for word in WORD.findall(sentence)]
    for n, cell in enumerate(cells):
        if n in spelled and spelled[n][0] == cell.text:
            own = owners[slice(*spelled[n].span())]
            cell.confidence = layout.share(min(position.readings[0][1] for position in own))
            rivals = (Rival(n, n + 1, *each) for n, p in enumerate(own) for each in p.readings[1:])
            cell.alternatives = layout.alternatives(cell.text, rivals)
    return layout.assemble(document, [Sheet([Row(cells)], image=image)])


def voted_positions(document: Document) -> list[Position]:
    """The characters of the prediction that the models voted for."""
    return _voted(document).positions


def _voted(document: Document) -> _Prediction:
    with parsed(document, "Calamari's predictions") as content:
        predictions = content["predictions"]
        voted = next((each for each in predictions if each.get("id") == "voted"), predictions[0])
        positions = [
            Position(
                float(each.get("global_start", 0)),
                float(each.get("global_end", 0)),
                tuple((c.get("char", "") + "", float(c["probability"])) for c in each["chars"]),
            )
            for each in voted.get("positions", ())
        ]
        sentence = voted.get("sentence", "").encode().decode()
        return _Prediction(sentence, positions, str(content.get("line_path") or ""))
