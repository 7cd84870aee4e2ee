"""From the files that a user names to dictionaries that the engine can use."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.engine.languages import Source
from proofer.engine.languages.analysers import added_analyser, hunspell_forms
from proofer.engine.languages.entries import words_in
from proofer.engine.languages.sources import LIST_KINDS
from proofer.errors import ProoferError
from proofer.files import read_at_most
from proofer.vocabulary.wordlists import is_word_list, parse_word_list

MAX_BYTES = 100 * 2**20

_NAME = re.compile(r"\w[\w.+-]{0,63}")
_DEVICE = re.compile(r"(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")  # no file name on Windows


class Imported(NamedTuple):
    source: Source
    skipped: int = 0  # lines of a list that gave no word


def import_dictionary(
    path: Path, kind: str | None = None, name: str | None = None, encoding: str | None = None
) -> Imported:
    """The kind is told from the file unless it is given. A folder is running text."""
    name = checked_name(name) if name else name_from(path.resolve().stem)
    if not path.exists():
        raise ProoferError(f"{path}: no such file or folder. Check the path.")
    if path.is_dir():
        if kind not in (None, "text"):
            raise ProoferError(f"{path} is a folder, which can only be text. Name its files.")
        return Imported(text_source(name, read_texts([path], encoding), str(path)))
    suffix = path.suffix.lower()
    if kind == "hfstol" or (not kind and suffix in (".hfstol", ".hfst")):
        return Imported(_hfstol(path, name))
    if kind == "hunspell" or (not kind and suffix in (".aff", ".dic") and _is_hunspell(path)):
        return Imported(_hunspell(path, name))

    if not (data := _read(path)):
        raise _wordless(str(path))
    document = formats.read(path, data, encoding, may_be_data=True)
    if kind in LIST_KINDS or (
        not kind and document.format == "text" and is_word_list(document.text)
    ):
        data, skipped = parse_word_list(document.text)
        if not data:
            raise _wordless(str(path))
        return Imported(Source(kind or "words", name, data), skipped)
    return Imported(text_source(name, [document.text], str(path)))


def read_texts(inputs: Iterable[Path], encoding: str | None = None) -> list[str]:
    """Where OCR has its ground truth beside it, the truth: errors must not become words."""
    texts, size = [], 0
    for path in formats.find_files(inputs):
        if pair := formats.read_pair(path, encoding):
            texts.append(pair.truth)
        else:
            texts.append(formats.read(path, _read(path), encoding, may_be_blank=True).text)
        if (size := size + len(texts[-1])) > MAX_BYTES:
            raise ProoferError(
                f"{path}: a dictionary holds {MAX_BYTES >> 20} MB at most. Add fewer files."
            )
    return texts


def text_source(name: str, texts: Iterable[str], origin: str) -> Source:
    text = "\n\n".join(texts)
    if not any(words_in(line) for line in text.splitlines()):
        raise _wordless(origin)
    return Source("text", name, text.encode(errors="replace"))


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name) or _DEVICE.match(name):
        raise ProoferError(
            f"{name!r} cannot name a dictionary. Give --name up to 64 letters, digits and hyphens."
        )
    return name


def name_from(text: str) -> str:
    return checked_name(re.sub(r"[^\w.+-]+", "-", text).strip(".+-")[:64] or "dictionary")


def _is_hunspell(path: Path) -> bool:
    """Word processors also keep plain lists as .dic, but those do not begin with a count."""
    first_line = _read(path).partition(b"\n")[0].removeprefix(b"\xef\xbb\xbf").strip()
    return _beside(path, ".aff").is_file() or first_line.isdigit()


def _beside(path: Path, suffix: str) -> Path:
    capitals = path.with_suffix(suffix.upper())
    return capitals if capitals.is_file() else path.with_suffix(suffix)


def _hunspell(path: Path, name: str) -> Source:
    files = _beside(path, ".aff"), _beside(path, ".dic")
    for file in files:
        if not file.is_file():
            raise ProoferError(f"{file} is missing. A hunspell dictionary needs .aff and .dic.")
    affixes, stems = map(_read, files)
    if b"\0" in affixes + stems:
        raise ProoferError(
            f"{path} is not hunspell's text. Save it in the encoding that SET names."
        )
    source = Source("hunspell", name, affixes + b"\0" + stems)
    if not any(words_in(form) for form in hunspell_forms(source)):
        raise _wordless(str(files[1]))
    return source


def _hfstol(path: Path, name: str) -> Source:
    data = _read(path)
    if not data.startswith(b"HFST\0") or b"\0HFST_OL" not in data[:4096]:
        raise ProoferError(
            f"{path} is not in HFST's optimised lookup format. Convert it with `hfst-fst2fst -O`."
        )
    source = Source("hfstol", name, data)
    added_analyser(source)
    return source


def _read(path: Path) -> bytes:
    return read_at_most(path, MAX_BYTES)


def _wordless(origin: str) -> ProoferError:
    return ProoferError(f"{origin}: there are no words in it. Give a word list or running text.")
