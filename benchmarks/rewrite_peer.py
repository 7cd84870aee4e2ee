"""The same rewrite with ahocorasick-rs: `rewrite_peer.py RULES.tsv INPUT OUTPUT`."""

import sys
from pathlib import Path

from ahocorasick_rs import AhoCorasick, MatchKind


def rewrite(rules: dict[str, str], text: str) -> str:
    matcher = AhoCorasick(list(rules), matchkind=MatchKind.LeftmostLongest)
    replacements, pieces, done = list(rules.values()), [], 0
    for rule, start, end in matcher.find_matches_as_indexes(text):
        pieces += (text[done:start], replacements[rule])
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


if __name__ == "__main__":
    table, source, target = map(Path, sys.argv[1:])
    rules = dict(line.split("\t") for line in table.read_text("utf-8").splitlines())
    target.write_bytes(rewrite(rules, source.read_bytes().decode()).encode())
