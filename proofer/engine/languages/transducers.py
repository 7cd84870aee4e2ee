"""HFST analysers in optimised lookup format, asked only whether they take a word.

This builds on pyhfst's Python classes: its compiled ones crash on a transducer with a loop.
"""

import io
from collections.abc import Callable

from pyhfst.analyzer import Analyzer
from pyhfst.common import NO_SYMBOL_NUMBER
from pyhfst.transducer import Transducer
from pyhfst.transducer_alphabet import TransducerAlphabet
from pyhfst.transducer_header import TransducerHeader


def acceptor(data: bytes) -> Callable[[str], bool]:
    stream = io.BytesIO(data)
    header = TransducerHeader(stream)
    alphabet = TransducerAlphabet(stream, header.get_symbol_count())
    entry_size = 12 if header.is_weighted() else 8
    tables = 6 * header.get_index_table_size() + entry_size * header.get_target_table_size()
    if not 0 < tables <= len(data) - stream.tell():  # pyhfst would fill in the rest with zeros
        raise ValueError("it is cut short")
    transducer = Transducer(stream, header, alphabet, header.is_weighted())

    def accepts(word: str) -> bool:
        search = _Search(transducer, word)
        # pyhfst stops at a letter that it does not know, and would accept the part before it.
        symbols = search.state.input_string[:-1]
        if NO_SYMBOL_NUMBER in symbols or "".join(alphabet.keyTable[s] for s in symbols) != word:
            return False
        try:
            return bool(search.analyze())
        except (IndexError, RecursionError):
            return False

    return accepts


class _Search(Analyzer):  # type: ignore[misc]
    """Ends at the first analysis, and enters no configuration twice."""

    def __init__(self, transducer: Transducer, word: str) -> None:
        super().__init__(transducer, word)
        self._visited: set[tuple[int, ...]] = set()

    def get_analyses(self, idx: int) -> None:
        configuration = (idx, self.state.input_pointer, *self.state.state_stack[-1])
        if not self.state.display_vector and configuration not in self._visited:
            self._visited.add(configuration)
            super().get_analyses(idx)
