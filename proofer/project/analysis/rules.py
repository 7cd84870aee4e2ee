"""What a project's rewrite rules do to its words."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from proofer.document import Document
from proofer.project.events import Attachment
from proofer.project.items import Span
from proofer.project.offsets import Offsets
from proofer.project.storage.sources import Sources


class RuleEdit(NamedTuple):
    """Whole words, as the rewrite rules leave them."""

    document: int
    start: int
    end: int
    text: str
    reason: str
    conclusive: bool  # nothing is left to ask about these words


def rule_edits(
    files: Sequence[Attachment],
    sources: Sources,
    documents: Sequence[Document],
    knows: Callable[[Sequence[str]], Iterable[bool]],
) -> list[RuleEdit]:
    rules = {source: text for file in files for source, text in json.loads(file.data).items()}
    if not rules:
        return []
    from proofer.engine.automata.rewriting import Rewriter

    rewriter = Rewriter(rules)
    found = []
    for position, document in enumerate(documents):
        text = document.text
        matches = [
            edit
            for edit in rewriter.edits(text)
            if text[edit.start : edit.end] != edit.text
            and not sources.in_markup(Span(position, edit.start, edit.end))
        ]
        used = 0
        for words in Offsets(text, ()).widened(matches):
            matched = []
            while used < len(matches) and matches[used].end <= words.end:
                matched.append(text[matches[used].start : matches[used].end])
                used += 1
            reason = ", ".join(f"rule {old} → {rules[old]}" for old in dict.fromkeys(matched))
            found.append(RuleEdit(position, *words, reason, text[words.start : words.end] in rules))
    # A rule that mends one letter may leave the word wrong, and then it is still worth asking.
    return [
        edit._replace(conclusive=edit.conclusive or bool(is_word))
        for edit, is_word in zip(found, knows([edit.text for edit in found]), strict=True)
    ]
