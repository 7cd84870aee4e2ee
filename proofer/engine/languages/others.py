"""The languages of `others.toml`, which proofer can recognise but has no dictionary for."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

import numpy as np

from proofer.engine.languages.build.published import common_words
from proofer.engine.languages.description import data_folder
from proofer.engine.languages.entries import COUNTED, Entries

_COMMONEST_SHARE = 0.08  # Zipf's law gives the word of rank n this share of a text, over n + 2
_KIN_SHARE = 0.3


class Other(NamedTuple):
    code: str
    name: str
    script: str
    frequencies: str = ""  # a language of wordfreq
    transliteration: str = ""
    common: str = ""
    kin: str = ""  # languages of wordfreq that share many of its other words

    def entries(self, most: int) -> Entries:
        if not self.frequencies:
            words, kin = self.common.split(), self.kin.split()
            lists = [(words, np.log((np.arange(len(words)) + 3) / _COMMONEST_SHARE))]
            for words, costs in (common_words(code, most // 2) for code in kin):
                lists.append((words, costs - np.log(_KIN_SHARE / len(kin))))
            return Entries.joined([Entries.of(*each, COUNTED) for each in lists])
        words, costs = common_words(self.frequencies, most)
        if letters := {pair[:-1]: pair[-1] for pair in self.transliteration.split()}:
            words = re.sub("|".join(letters), lambda m: letters[m[0]], " ".join(words)).split()
        return Entries.of(words, costs, COUNTED)


@cache
def other_languages() -> dict[str, Other]:
    tables = tomllib.loads((data_folder() / "others.toml").read_text("utf-8"))
    return {code: Other(code, **table) for code, table in tables.items()}
