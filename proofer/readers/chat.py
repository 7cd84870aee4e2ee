"""A chat-completions client that is patient with a busy server and gives up on a dead one."""

import json
import os
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from proofer.errors import ProoferError
from proofer.readers.settings import KEY_VARIABLE, ChatModel

PAUSES = (1.0, 2.0, 4.0)  # seconds before each further try, unless the server names a time
_LONGEST_WAIT = 600  # seconds that `Retry-After` may ask for
_MOST_WAITS = 8  # of those, for one passage
_LARGEST_REPLY = 2**22  # bytes
_ROOM_TO_THINK = 2048  # tokens, beyond the passage's length
# The server is given up after this many passages in a row have failed. One that it does not
# answer at all counts for several, since an error may be the passage's fault.
_STRIKES, _STRIKES_FOR_SILENCE = 12, 3
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Reply(NamedTuple):
    text: str
    is_whole: bool


class _Failure(NamedTuple):
    cause: str
    status: int = 0  # none if the server did not answer
    wait: float | None = None
    is_slow: bool = False


class _NoRedirects(request.HTTPRedirectHandler):
    """A redirect would send the text and the key to a place that the user did not name."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class ChatClient:
    """Threads may share one."""

    def __init__(self, model: ChatModel) -> None:
        self.model = model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ProoferError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
        is_local = urlsplit(model.url).hostname in _LOOPBACK
        proxies = request.ProxyHandler({} if is_local else None)
        self._opener = request.build_opener(_NoRedirects, proxies)
        self._takes_limits = True
        self._not_before = 0.0
        self._strikes = 0
        self._stopped = threading.Event()
        self._cause = "it was stopped"

    def ask(self, instructions: str, passage: str) -> Reply:
        """Raises ProoferError if there is no reply, and at once after the server is given up."""
        pauses, waits = list(PAUSES), 0
        while self._wait_for_turn():
            with_limits = self._takes_limits
            answer = self._post(instructions, passage, with_limits)
            if isinstance(answer, Reply):
                self._strikes = 0
                return answer
            cause, status, wait, is_slow = answer
            if status in (400, 422) and with_limits:
                self._takes_limits = False  # some models accept no temperature or length
            elif 300 <= status < 400 or status in (401, 402, 403, 404, 405):
                self.stop(cause)
            elif wait is not None and wait > _LONGEST_WAIT:
                self.stop(f"the server asks for a pause of {wait / 60:.0f} minutes")
            elif wait is not None and waits < _MOST_WAITS:
                waits += 1
                self._not_before = max(self._not_before, time.monotonic() + wait)
            elif pauses and (status in (0, 200, 408, 429) or status >= 500):
                self._stopped.wait(pauses.pop(0))
                pauses = [] if is_slow else pauses
            else:
                self._strikes += 1 if status else _STRIKES_FOR_SILENCE
                if self._strikes >= _STRIKES:
                    self.stop(cause)
                raise ProoferError(cause)
        raise ProoferError(self._cause)

    def stop(self, cause: str = "it was stopped") -> None:
        self._cause = cause
        self._stopped.set()

    def _wait_for_turn(self) -> bool:
        """A pause that the server asked of one thread holds for all."""
        while (left := self._not_before - time.monotonic()) > 0 and not self._stopped.wait(left):
            pass
        return not self._stopped.is_set()

    def _post(self, instructions: str, passage: str, with_limits: bool) -> Reply | _Failure:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": passage},
        ]
        body: dict[str, object] = {"model": self.model.name, "messages": messages, "stream": False}
        if with_limits:
            body |= {"temperature": 0, "max_tokens": len(passage) + _ROOM_TO_THINK}
        headers = {"Content-Type": "application/json", "User-Agent": "proofer"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        message = request.Request(self.model.endpoint, json.dumps(body).encode(), headers)
        deadline = time.monotonic() + self.model.timeout
        try:
            with self._opener.open(message, timeout=self.model.timeout) as response:
                return _reply_in(_read(response, deadline))
        except HTTPError as error:
            with error:
                wait = _seconds(error.headers.get("Retry-After", ""))
                return _Failure(self._explained(error, deadline), error.code, wait)
        except (OSError, HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            if isinstance(reason, TimeoutError):
                late = f"no reply came in {self.model.timeout:g} seconds; --llm-timeout allows more"
                return _Failure(late, is_slow=True)
            detail = getattr(reason, "strerror", None) or type(reason).__name__
            return _Failure(f"the server does not answer ({detail})")

    def _explained(self, error: HTTPError, deadline: float) -> str:
        cause = f"the server answered {error.code}"
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return f"{cause}; check the key in {KEY_VARIABLE}"  # its own words may quote the key
        if error.code < HTTPStatus.BAD_REQUEST:
            return f"{cause}, a redirect; give --llm the server's own address"
        with suppress(OSError, HTTPException, ValueError, LookupError, TypeError, RecursionError):
            said = json.loads(_read(error, deadline))["error"]
            words = str(said["message"] if isinstance(said, dict) else said)
            cause += f" ({(words.replace(self._key, '...') if self._key else words)[:200]})"
        return cause + ("; check --llm and --llm-model" * (error.code == HTTPStatus.NOT_FOUND))


def _read(response: Any, deadline: float) -> bytes:
    """A socket's time limit is for each packet, so a trickle would never reach it."""
    data = bytearray()
    while len(data) < _LARGEST_REPLY and (block := response.read1(2**16)):
        if time.monotonic() > deadline:
            raise TimeoutError
        data += block
    return bytes(data)


def _reply_in(data: bytes) -> Reply | _Failure:
    try:
        choice = json.loads(data)["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = content.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair
        return Reply(text, choice.get("finish_reason") not in ("length", "content_filter"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return _Failure("the server's answer is no chat completion; check --llm", HTTPStatus.OK)


def _seconds(retry_after: str) -> float | None:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
