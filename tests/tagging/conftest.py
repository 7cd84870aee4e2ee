import json
import re

import pytest
from lxml import etree

from proofer.tagging.entries import Token, find_blocks
from proofer.tagging.lex0 import write_lex0

FONTS = {"b": "bold", "i": "italic", "k": "small-caps", "s": "spaced"}


@pytest.fixture(scope="session")
def schema(shared):
    return etree.RelaxNG(file=str(shared / "formats/schemas/TEILex0.rng"))


@pytest.fixture(scope="session")
def tag():
    """Tags text in which `b|word` gives a word its class, and returns the TEI's body."""

    def tag(text, profile, plain="regular"):
        tokens = []
        for gap, font, word in re.findall(r"(\s*)(?:(\w)\|)?(\S+)", "\n\n" + text):
            begins = ["word", "line", "paragraph"][min(gap.count("\n"), 2)]
            tokens.append(Token(word, FONTS.get(font, font or plain), begins))
        root = etree.fromstring(write_lex0(find_blocks(tokens, profile), profile, "Title"))
        body = root.find(".//{*}body")
        assert "".join(body.itertext()).split() == [token.text for token in tokens]
        return body

    return tag


@pytest.fixture(scope="session")
def prediction():
    """Writes Calamari's JSON. A letter is a character, or a mapping of rivals to probabilities."""

    def prediction(path, letters, pitch=10):
        positions = []
        for number, letter in enumerate(letters):
            rivals = letter if isinstance(letter, dict) else {letter: 0.98, "": 0.3}
            x = round((number + 0.5) * pitch)
            chars = [{"char": char, "label": 1, "probability": p} for char, p in rivals.items()]
            positions.append({"chars": chars, "global_start": x - 1, "global_end": x + 1})
        sentence = "".join(position["chars"][0]["char"] for position in positions)
        voted = {"id": "voted", "sentence": sentence, "positions": positions}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"predictions": [voted], "line_path": f"{path.stem}.png"}))
        return path

    return prediction
