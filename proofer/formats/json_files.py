"""Reading a format that is JSON, with one message for whatever is wrong with it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from proofer.document import Document
from proofer.formats.decoding import content_of
from proofer.formats.patching.tree import malformed
from proofer.formats.recognition import JSON_COMMENTS


@contextmanager
def parsed(document: Document, expected: str) -> Iterator[Any]:
    """The file's value. A missing or mistyped part of it, once used, is the file's fault."""
    content = content_of(document)
    comments = re.match(JSON_COMMENTS, content, re.DOTALL)
    assert comments
    try:
        yield json.loads("\n" * comments[0].count("\n") + content[comments.end() :])
    except json.JSONDecodeError as error:
        raise malformed(error.lineno, f"malformed JSON, {error.msg.lower()}") from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise malformed(1, f"these are not {expected}") from None
