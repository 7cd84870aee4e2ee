"""Which further readers to use. This loads nothing heavy, and holds no secret."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from proofer.errors import ProoferError

KEY_VARIABLE = "PROOFER_LLM_KEY"
_ROUTE = "/chat/completions"


@dataclass(frozen=True)
class ChatModel:
    """A language model behind a chat-completions server.

    Only the user may name one. It is never taken from a store, which may be a stranger's.
    """

    url: str
    name: str
    doubtful_only: bool = False
    timeout: float = 120  # seconds for one reply

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_web = False
        if not (is_web and self.url.isascii() and self.url.isprintable()) or " " in self.url:
            raise ProoferError("--llm needs a web address, such as http://localhost:11434/v1.")
        if "@" in parts.netloc:
            raise ProoferError(f"--llm takes no password. Put the key in {KEY_VARIABLE}.")

    def __repr__(self) -> str:
        return f"{self.name} at {urlsplit(self.url).netloc}"  # some servers take a key in the query

    @property
    def endpoint(self) -> str:
        """Servers print their address with or without `/v1` and the route."""
        parts = urlsplit(self.url)
        base = parts.path.rstrip("/").removesuffix(_ROUTE) if parts.path.strip("/") else "/v1"
        return parts._replace(path=base + _ROUTE, fragment="").geturl()


@dataclass(frozen=True)
class Readers:
    scans: bool = True
    llm: ChatModel | None = None
    images: Path | None = None  # where the scans are, if not near their files
