"""Which recogniser reads a book best, judged by the dictionary words it finds in a few lines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from PIL import Image

from proofer.document import Box
from proofer.engine.text.tokens import WORD
from proofer.engine.text.typesetting import plain
from proofer.readers.words import is_common
from proofer.scans import ppocr, tesseract
from proofer.scans.strips import Strip, Transcript, strip_of

SAMPLE_PAGES, SAMPLE_LINES = 3, 18
_POORLY_READ, WELL_READ = 0.8, 0.93  # shares of the letters that are in known words
_SHORTEST_WORD = 4  # misreadings are often shorter words by chance
# By how much Tesseract must beat PP-OCR. It is worse at punctuation, and since the OCR is often
# its own work, it repeats the same mistakes. Its slow models for old type need a little more.
_OWN_MODEL_LEAD, _OLD_TYPE_LEAD = 1.05, 1.06

_Item = TypeVar("_Item")


class Recogniser(NamedTuple):
    """Tesseract with these models, such as `bul+eng`, or with none, PP-OCR."""

    models: str = ""

    def __str__(self) -> str:
        return f"Tesseract {self.models}" if self.models else "PP-OCR"

    def read(self, strips: Sequence[Strip]) -> list[Transcript]:
        if self.models:
            return tesseract.read_lines(strips, self.models)
        return list(map(ppocr.read_line, strips))


PP_OCR = Recogniser()


class Trial(NamedTuple):
    recogniser: Recogniser
    known: int  # letters in words of the language
    letters: int
    certainty: float
    long_s: int  # words that are known only with an s for an f

    @classmethod
    def of(cls, recogniser: Recogniser, read: Sequence[Transcript], language: str) -> "Trial":
        # A word at either end of a line may be half of one.
        words = [word for line in read for word in WORD.findall(plain(line.text))[1:-1]]
        words = [word for word in words if len(word) >= _SHORTEST_WORD]
        known = sum(len(word) for word in words if is_common(word, language))
        strange = (word for word in words if not is_common(word, language))
        long_s = sum(is_common(word.replace("f", "s"), language) for word in strange)
        certainty = sum(line.certainty for line in read) / max(1, len(read))
        return cls(recogniser, known, sum(map(len, words)), certainty, long_s)

    @property
    def share(self) -> float:
        return self.known / max(1, self.letters)

    @property
    def suggests_old_type(self) -> bool:
        return self.long_s > 0 or 0 < self.share < _POORLY_READ

    @property
    def score(self) -> float:
        """Certainty counts for less than a letter, so it decides where there is no dictionary."""
        is_old = any(self.recogniser.models in names for names in tesseract.OLD_TYPE_MODELS)
        lead = 1 if self.recogniser == PP_OCR else _OLD_TYPE_LEAD if is_old else _OWN_MODEL_LEAD
        return (self.known + self.certainty) / lead


def best_trial(
    sample: Sequence[Strip], recognisers: Iterable[Recogniser], language: str, *earlier: Trial
) -> Trial:
    trials = (Trial.of(each, each.read(sample), language) for each in recognisers)
    return max([*earlier, *trials], key=lambda trial: trial.score)


def choose(
    sample: Sequence[Strip], language: str, installed: Sequence[str], is_latin: bool
) -> tuple[Recogniser | None, bool]:
    """The best reader, if any knows the script, and whether a better one could be installed.

    One is enough: a second, even on the doubtful lines alone, took a quarter more time and mended
    under one error in a hundred more.
    """
    own = own_model(language, installed)
    if not is_latin:
        return next(iter(own), None), False
    first = best_trial(sample, [PP_OCR], language)
    if first.share >= WELL_READ and not first.suggests_old_type:
        return PP_OCR, False
    # PP-OCR reads clean Fraktur well enough to hide it, so those models are tried in any case.
    old_type = old_type_models(installed)
    best = best_trial(sample, own + old_type, language, first)
    return best.recogniser, first.suggests_old_type and not old_type


def own_model(language: str, installed: Sequence[str]) -> list[Recogniser]:
    """Tesseract with the models of these languages, if it has the main one."""
    models = tesseract.models_for(language)
    if models[0] not in installed:
        return []
    return [Recogniser("+".join(model for model in models if model in installed))]


def old_type_models(installed: Sequence[str]) -> list[Recogniser]:
    found = (next(filter(installed.__contains__, names), "") for names in tesseract.OLD_TYPE_MODELS)
    return [Recogniser(model) for model in found if model]


def sample_of(page: Image.Image, boxes: Sequence[Box], count: int) -> list[Strip]:
    """Some of a page's longer lines."""
    longer = sorted(boxes, key=lambda box: box.left - box.right)[: max(count, len(boxes) // 2)]
    return [strip_of(page, box) for box in spread(sorted(longer, key=lambda b: b.top), count)]


def spread(items: Sequence[_Item], count: int) -> list[_Item]:
    """Up to `count` items at even steps, away from the ends, where a book has its title pages."""
    count = min(count, len(items))
    return [items[(2 * step + 1) * len(items) // (2 * count)] for step in range(count)]
