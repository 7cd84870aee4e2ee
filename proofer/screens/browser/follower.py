"""The page in a browser tab that follows the cursor, for terminals that have no graphics."""

import io
import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from proofer.errors import ProoferError
from proofer.scans import viewer
from proofer.scans.crops import Scans
from proofer.scans.viewer import Spot
from proofer.screens.browser.channel import (
    HEADERS,
    LOOPBACK,
    STATIC,
    WRONG_ADDRESS,
    is_own_page,
    listen,
)

PORT_VARIABLE = "PROOFER_PAGE_PORT"
LONGEST_SIDE = 4000  # pixels, of the image that is sent
PATIENCE = 20.0  # seconds that a request for the next state is held
_FILES = {"": "text/html", "page.js": "text/javascript", "page.css": "text/css"}


class _Shown(NamedTuple):
    spot: Spot
    zoom: float
    is_wanted: bool


class Reply(NamedTuple):
    body: bytes = b""
    kind: str = "text/plain"
    status: HTTPStatus = HTTPStatus.OK


class Follower:
    """It opens no port until it is asked to. Requests are answered in threads of their own."""

    def __init__(self, scans: Scans) -> None:
        self._scans = scans
        self._secret = secrets.token_urlsafe(16)
        self._ticket = ""  # stands for the secret, once
        self._port = 0
        self._shown: _Shown | None = None
        self._pointed: Callable[[int], None] | None = None
        self._version = 0
        self._moved = threading.Condition()
        self._heard = -float("inf")

    @property
    def is_listening(self) -> bool:
        return bool(self._port)

    def show(
        self, spot: Spot, zoom: float, is_wanted: bool, pointed: Callable[[int], None]
    ) -> None:
        self._pointed = pointed
        if (shown := _Shown(spot, zoom, is_wanted)) != self._shown:
            with self._moved:
                self._shown, self._version = shown, self._version + 1
                self._moved.notify_all()

    def listen(self) -> str:
        """The page's address."""
        if not self._port:
            port = os.environ.get(PORT_VARIABLE, "0")
            if not (port.isdecimal() and int(port) < 1 << 16):
                raise ProoferError(f"{PORT_VARIABLE} is not a port's number. Correct it.")
            self._port = _serve(self, int(port))
        return f"http://{LOOPBACK}:{self._port}/{self._secret}/"

    def open(self) -> str:
        """Start a browser, if this desktop has one and no tab is following yet."""
        address = self.listen()
        if time.monotonic() - self._heard > PATIENCE + 2:
            # Other users of this machine can read a command line, so the secret is not in it.
            self._ticket = secrets.token_urlsafe(16)
            _launch(address.replace(self._secret, self._ticket))
        return address

    def reply(self, method: str, target: str) -> Reply:
        address = urlsplit(target)
        key, slash, name = address.path[1:].partition("/")
        if self._ticket and secrets.compare_digest(key.encode(), self._ticket.encode()):
            self._ticket = ""
            return Reply(f"/{self._secret}/".encode(), status=HTTPStatus.SEE_OTHER)
        if not (slash and secrets.compare_digest(key.encode(), self._secret.encode())):
            return Reply(WRONG_ADDRESS.encode(), status=HTTPStatus.NOT_FOUND)
        query = dict(parse_qsl(address.query))
        try:
            match method, name:
                case "GET", _ if name in _FILES:
                    return Reply((STATIC / (name or "page.html")).read_bytes(), _FILES[name])
                case "GET", "state":
                    return Reply(json.dumps(self._state(query.get("after"))).encode(), "text/json")
                case "GET", "image" if spot := self._spot_on(query.get("page")):
                    return self._image(spot)
                case "POST", "point" if (
                    spot := self._spot_on(query.get("page"))
                ) and self._pointed:
                    at = viewer.offset_at(self._scans, spot, int(query["x"]), int(query["y"]))
                    if at is not None:
                        self._pointed(at)
                    return Reply()
        except (ProoferError, KeyError, ValueError):
            return Reply(status=HTTPStatus.BAD_REQUEST)
        return Reply(status=HTTPStatus.NOT_FOUND)

    def _state(self, after: str | None) -> dict[str, object]:
        """What is shown, as soon as that is not the version that the tab has."""
        self._heard = time.monotonic()
        with self._moved:
            self._moved.wait_for(lambda: str(self._version) != after, PATIENCE)
            state: dict[str, object] = {"version": self._version}
            shown = self._shown
        if not shown:
            return {**state, "problem": "The cursor is on no word yet.", "wanted": True}
        state |= {"zoom": shown.zoom, "wanted": shown.is_wanted}
        try:
            image, text, lines, words, gaps = viewer.marked_page(self._scans, shown.spot)
        except ProoferError as error:
            return {**state, "problem": str(error)}
        page = {"page": _key(shown.spot), "name": shown.spot.document.path.name, "size": image.size}
        return {**state, **page, "text": text, "lines": lines, "words": words, "gaps": gaps}

    def _spot_on(self, page: str | None) -> Spot | None:
        """The cursor, unless it has left the page that the tab asks about."""
        shown = self._shown
        return shown.spot if shown and _key(shown.spot) == page else None

    def _image(self, spot: Spot) -> Reply:
        image = self._scans.page(spot.document, spot.page)
        if (factor := -(-max(image.size) // LONGEST_SIDE)) > 1:
            image = image.convert("L" if image.mode == "1" else image.mode).reduce(factor)
        kind = "png" if image.mode == "1" else "jpeg"
        image.save(file := io.BytesIO(), kind, quality=90, compress_level=1)
        return Reply(file.getvalue(), f"image/{kind}")


def _key(spot: Spot) -> str:
    return f"{hash(spot.document.path):x}-{spot.page}"


def _serve(follower: Follower, port: int) -> int:
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            reply = Reply(WRONG_ADDRESS.encode(), status=HTTPStatus.FORBIDDEN)
            if is_own_page(self.headers.get("Host", ""), self.headers.get("Origin")):
                reply = follower.reply(self.command, self.path)
            self.send_response(reply.status)
            if reply.status is HTTPStatus.SEE_OTHER:
                self.send_header("Location", reply.body.decode())
            for header in {
                **HEADERS,
                "Content-Type": reply.kind,
                "Cache-Control": "no-store",
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body)

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, format: str, *args: object) -> None:
            """The terminal is the app's."""

    class Server(ThreadingHTTPServer):
        def handle_error(self, *_: object) -> None:
            """Nor may a tab that closes in mid-reply write over the screen."""

    server = Server((LOOPBACK, port), Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listen(port, PORT_VARIABLE)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return int(server.socket.getsockname()[1])


def _launch(address: str) -> None:
    """Not by `webbrowser`, which may start one in this terminal, or let it write there."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(address)
        elif sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            command = ["open" if sys.platform == "darwin" else "xdg-open", address]
            null = subprocess.DEVNULL
            subprocess.Popen(command, stdin=null, stdout=null, stderr=null, start_new_session=True)
