"""A class for each word, from Calamari's text and typography predictions for the same line."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.ocr.calamari import Position, voted_positions
from proofer.project.offsets import counterpart
from proofer.tagging.classes import TOKEN

CLOSE = 0.75  # a winner with a smaller share of its word's confidence is flagged


class Vote(NamedTuple):
    start: int
    end: int
    shares: tuple[tuple[str, float], ...]  # classes, best first; none if the model saw no letter

    @property
    def font(self) -> str | None:
        return self.shares[0][0] if self.shares else None

    @property
    def is_close(self) -> bool:
        return not self.shares or self.shares[0][1] < CLOSE

    @property
    def reason(self) -> str:
        rivals = ", ".join(f"{font} {share:.0%}" for font, share in self.shares[:2])
        return f"typeface unsure: {rivals or 'none recognised'}"


def vote(text: Document, typography: Document, names: Mapping[str, str]) -> list[Vote]:
    """Cuts the line at the text's spaces, and sums each class's confidence between the cuts.

    `names` gives the class that a letter stands for, where that is not the letter itself.
    """
    for document in (text, typography):
        if document.format != "calamari":
            raise ProoferError(
                f"{document.path}: --typography needs Calamari's JSON from both models. "
                "Run calamari-predict with --extended_prediction_data."
            )
    positions = voted_positions(text)
    cuts = sorted(_middle(position) for position in positions if _is_space(position))
    sums: defaultdict[int, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for position in voted_positions(typography):
        if not _is_space(position):
            for letter, probability in position.readings:
                if letter.strip() and probability > 0:
                    sums[bisect(cuts, _middle(position))][names.get(letter, letter)] += probability
    return [
        Vote(start, end, () if x is None else _shares(sums[bisect(cuts, x)]))
        for start, end, x in _place_words(text.text.rstrip(), positions)
    ]


def read_votes(
    documents: Sequence[Document], folder: Path, names: Mapping[str, str]
) -> list[list[Vote]]:
    """Each line's votes. `folder` holds the typography model's files under the same names."""
    files = formats.find_files([folder])
    by_name = defaultdict(list)
    for path in files:
        by_name[path.name].append(path)
    votes = []
    for document in documents:
        found = files if len(documents) == 1 and folder.is_file() else by_name[document.path.name]
        if len(found) > 1:  # line numbers start again on each page
            found = [path for path in found if path.parent.name == document.path.parent.name]
        if len(found) != 1:
            raise ProoferError(
                f"{folder} has no {document.path.name}. Run the typography model on every line, "
                "with --extended_prediction_data."
            )
        typography = formats.read(found[0])
        if typography.source == document.source:
            raise ProoferError(
                f"{found[0]} is the text model's prediction. Give --typography the other model's."
            )
        votes.append(vote(document, typography, names))
    return votes


def _middle(position: Position) -> float:
    return (position.left + position.right) / 2


def _is_space(position: Position) -> bool:
    return bool(position.readings) and position.readings[0][0].isspace()


def _place_words(
    line: str, positions: Sequence[Position]
) -> Iterator[tuple[int, int, float | None]]:
    """Each word with an x inside it. Calamari tidies its sentence, so the two can differ."""
    owners = [each for each in positions if each.readings for _ in each.readings[0][0]]
    spelled = "".join(each.readings[0][0] for each in positions if each.readings)
    for word in TOKEN.finditer(line):
        start, end = word.span() if line == spelled else counterpart(line, spelled, *word.span())
        letters = [each for each in owners[start:end] if not _is_space(each)]
        yield *word.span(), _middle(letters[len(letters) // 2]) if letters else None


def _shares(sums: Mapping[str, float]) -> tuple[tuple[str, float], ...]:
    total = sum(sums.values())
    return tuple((font, sums[font] / total) for font in sorted(sums, key=lambda font: -sums[font]))
