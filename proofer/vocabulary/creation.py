"""A new language from running text alone."""

import json
from collections import Counter
from contextlib import suppress

from proofer.engine.languages import Source, data_folder, known_codes
from proofer.engine.languages.description import CODE, NO_DICTIONARY, UNKNOWN_LANGUAGE, user_folder
from proofer.engine.languages.entries import words_in
from proofer.engine.languages.scripts import main_script
from proofer.engine.languages.sources import user_path
from proofer.errors import ProoferError
from proofer.files import write_atomically

FEWEST_WORDS = 100
_STRAY_SHARE = 1e-4  # letters rarer than this are taken for foreign


def create_language(code: str, name: str, text: Source) -> str:
    """Write the language's folder, and return its alphabet."""
    if not CODE.fullmatch(code) or code in (NO_DICTIONARY, UNKNOWN_LANGUAGE):
        raise ProoferError(f"{code!r} cannot be a language code. Use small letters, such as hu.")
    if code in known_codes():
        raise ProoferError(
            f"there is a language {code} already. Use `proofer dictionary add`, or another code."
        )
    words = words_in(text.data.decode())
    if len(words) < FEWEST_WORDS:
        raise ProoferError(
            f"{len(words)} words are too few for a language. Give {FEWEST_WORDS} at the very least."
        )
    letters = Counter(filter(str.isalpha, "".join(words).lower()))
    alphabet = "".join(sorted(c for c, n in letters.items() if n > _STRAY_SHARE * letters.total()))
    script = main_script(alphabet).lower()
    fields = {
        "name": name,
        "script": script if (data_folder() / f"{script}.toml").is_file() else "",
        "alphabet": alphabet,
        "special_characters": "".join(letter for letter in alphabet if not letter.isascii()),
    }
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    # The description comes last, since it is what makes the folder a language.
    write_atomically(user_path(code, text.kind, text.name), text.data)
    write_atomically(user_folder() / code / "language.toml", "".join(lines).encode())
    return alphabet


def delete_language(code: str) -> bool:
    """Forget the user's description of a language, if there is one."""
    path = user_folder() / code / "language.toml"
    if not path.is_file():
        return False
    path.unlink()
    with suppress(OSError):  # the user may keep other files there
        path.parent.rmdir()
    return True
