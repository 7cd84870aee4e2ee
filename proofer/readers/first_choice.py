"""Which of Tesseract's models reads a book that has no OCR yet, and perhaps no known language."""

from collections.abc import Sequence
from contextlib import suppress

from proofer.engine.languages import detect_language
from proofer.engine.languages.description import describe_all, known_languages
from proofer.errors import ProoferError
from proofer.readers.results import Notify
from proofer.readers.scan import choice
from proofer.readers.scan.choice import PP_OCR, Recogniser, Trial
from proofer.scans import pixels, ppocr, tesseract
from proofer.scans.strips import Strip

# A sample with a smaller share of known words, read with less certainty, is in an unknown script.
_LEGIBLE, _CERTAIN = 0.5, 0.9


def choose_models(frames: Sequence[pixels.Frame], language: str | None, notify: Notify) -> str:
    """The result is kept for good, so a missing model is refused and not replaced by another."""
    installed = tesseract.installed_models()
    if language and describe_all(language):
        _require(tesseract.models_for(language), installed)
    sample = _sample(frames)
    language = language or _detect(sample, installed)
    languages = describe_all(language)
    if not languages:
        return _most_certain(sample, installed, language, notify)
    _require(tesseract.models_for(language)[:1], installed)
    old_type = choice.old_type_models(installed)
    is_latin = ppocr.knows_letters_of(languages[0].alphabet)
    best = choice.best_trial(sample, choice.own_model(language, installed), language)
    if is_latin and old_type and (best.share < choice.WELL_READ or best.suggests_old_type):
        best = choice.best_trial(sample, old_type, language, best)
    elif is_latin and best.suggests_old_type:
        notify(tesseract.OLD_TYPE_ADVICE)
    return best.recogniser.models


def _require(models: Sequence[str], installed: Sequence[str]) -> None:
    if missing := next((model for model in models if model not in installed), None):
        raise ProoferError(
            f"Tesseract has no model {missing!r}. Run {tesseract.how_to_install(missing)}, "
            "or name another language with --lang."
        )


def _sample(frames: Sequence[pixels.Frame]) -> list[Strip]:
    """Blank pages and plates give no lines, so further pages stand by."""
    sample: list[Strip] = []
    share = choice.SAMPLE_LINES // min(len(frames), choice.SAMPLE_PAGES)
    wanted = choice.spread(frames, choice.SAMPLE_PAGES) + choice.spread(frames, 10)
    for frame in dict.fromkeys(wanted):
        if len(sample) < choice.SAMPLE_LINES:
            with suppress(ProoferError):  # it is reported when its turn comes
                image = pixels.load(frame).convert("L")
                sample += choice.sample_of(image, ppocr.find_lines(image), share)
    return sample


def _detect(sample: Sequence[Strip], installed: Sequence[str]) -> str:
    """Each kind of type is tried, and the reading that makes most sense names the language."""
    trials = []
    for recogniser in (PP_OCR, *_other_scripts(installed), *choice.old_type_models(installed)[:1]):
        read = recogniser.read(sample)
        language = detect_language("\n".join(line.text for line in read))
        trials.append((Trial.of(recogniser, read, language), language))
        if trials[-1][0].share >= choice.WELL_READ:
            break
    best, language = max(trials, key=lambda each: each[0].score)
    if sample and best.share < _LEGIBLE and best.certainty < _CERTAIN:
        raise ProoferError(
            "The language of these scans could not be told. Name it with --lang, "
            "and install Tesseract's model for it."
        )
    return language


def _other_scripts(installed: Sequence[str]) -> list[Recogniser]:
    """One recogniser for all the languages whose letters PP-OCR lacks."""
    codes = [
        c for c, each in known_languages().items() if not ppocr.knows_letters_of(each.alphabet)
    ]
    models = [model for model in tesseract.models_for("+".join(codes)) if model in installed]
    return [Recogniser("+".join(models))] if models else []


def _most_certain(
    sample: Sequence[Strip], installed: Sequence[str], language: str, notify: Notify
) -> str:
    """With no dictionary to judge by, every model is tried on a few lines."""
    models = [Recogniser(model) for model in installed if model not in ("osd", "equ")]
    _require([] if models else ["eng"], installed)
    best = choice.best_trial(choice.spread(sample, 6), choice.spread(models, 40), language)
    notify(
        "The language is none of proofer's, so Tesseract's most confident model was chosen. "
        "If that is not the language's own, install it, and delete the hOCR files to read again."
    )
    return best.recogniser.models
