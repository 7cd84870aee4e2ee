"""What `proofer train` learns, and its file."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from proofer.engine.archives import read_archive, write_archive
from proofer.engine.channel.confusions import Tally
from proofer.engine.findings import Confusion
from proofer.engine.lm.corpus import Corpus
from proofer.engine.lm.ngrams import Counted
from proofer.engine.ranker import Ranker
from proofer.errors import ProoferError
from proofer.files import write_atomically

FORMAT, VERSION = "proofer model", 2
_RANKER = "ranker_"


@dataclass(frozen=True, eq=False)
class Model:
    language: str
    tally: Tally = field(default_factory=Tally)
    corrections: Counter[tuple[str, str]] = field(default_factory=Counter)  # (read, printed)
    gaps: Counter[tuple[str, str]] = field(default_factory=Counter)  # the same, between words
    corpus: Corpus = field(default_factory=Corpus)
    ranker: Ranker | None = None  # in place of the shipped one
    threshold: float | None = None  # in place of the one that reaches the precision
    weights: Mapping[str, float] = field(default_factory=dict)  # of SCORES, set by hand

    def to_bytes(self) -> bytes:
        parts = {
            "format": FORMAT,
            "version": VERSION,
            "language": self.language,
            "threshold": self.threshold,
            "weights": dict(self.weights),
            "confusions": [[*pair, count] for pair, count in self.tally.confusions.items()],
            "printed": self.tally.printed,
            "corrections": [[*pair, count] for pair, count in self.corrections.items()],
            "gaps": [[*pair, count] for pair, count in self.gaps.items()],
            "words": self.corpus.words,
            "inner_forms": self.corpus.inner_forms,
            "ngram_keys": self.corpus.ngrams.keys,
            "ngram_counts": self.corpus.ngrams.counts,
            **(self.ranker.parts(_RANKER) if self.ranker else {}),
        }
        file = io.BytesIO()
        write_archive(file, parts, compress=True)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "Model":
        try:
            parts = read_archive(data)
            if parts["format"] != FORMAT:
                raise ValueError("another format")
            if parts["version"] > VERSION:
                raise ProoferError(f"{name} was made by a newer proofer. Upgrade to use it.")
            return cls._of(parts)
        except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
            raise ProoferError(
                f"{name} is not a proofer model, or is damaged. Make one with `proofer train`."
            ) from error

    @classmethod
    def _of(cls, parts: dict[str, Any]) -> "Model":
        """Every value is converted, since the kernels trust what they are given."""
        keys, counts = (
            parts["ngram_keys"].astype(np.int64),
            parts["ngram_counts"].astype(np.float32),
        )
        if keys.ndim != 1 or keys.shape != counts.shape:
            raise ValueError("uneven n-grams")
        ranker = Ranker.from_parts(parts, _RANKER)
        printed, words, inner_forms = (
            Counter({word: abs(int(count)) for word, count in parts[name].items()})
            for name in ("printed", "words", "inner_forms")
        )
        confusions, corrections, gaps = (
            {(str(read), str(printed)): abs(int(count)) for read, printed, count in parts[name]}
            for name in ("confusions", "corrections", "gaps")
        )
        return cls(
            str(parts["language"]),
            Tally(Counter({Confusion(*pair): n for pair, n in confusions.items()}), printed),
            Counter(corrections),
            Counter(gaps),
            Corpus(words, inner_forms, Counted(keys, counts)),
            ranker if ranker.parameters else None,
            None if parts["threshold"] is None else float(parts["threshold"]),
            {name: float(weight) for name, weight in parts["weights"].items()},
        )

    def save(self, path: Path) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: Path) -> "Model":
        if not path.is_file():
            raise ProoferError(f"There is no model at {path}. Make one with `proofer train`.")
        return cls.from_bytes(path.read_bytes(), str(path))
