"""The app in a browser. It can read and write the user's files, so nobody else may reach it."""

import asyncio
import re
import secrets
import shlex
import socket
import sys
from collections.abc import Callable, Sequence
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import Server

from proofer.errors import ProoferError

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}
_WEB_FONT = re.compile(r"<link[^>]*fonts\.googleapis[^>]*>")
_OWN_FONT = """<style>@font-face { font-family: "Roboto Mono";
src: url("static/fonts/RobotoMono-VariableFont_wght.ttf"); font-weight: 100 700; }</style>"""


class PrivateServer(Server):
    """Answers only below a secret path, under its own host name, and to its own pages."""

    def __init__(self, arguments: Sequence[str], port: int) -> None:
        command = _shell([sys.executable, "-P", "-m", "proofer", *arguments])
        super().__init__(command, LOOPBACK, port, title="proofer")
        self.secret = secrets.token_urlsafe(16)
        self.address = f"{self.public_url}/{self.secret}/"
        self._sitting: asyncio.Task[Any] | None = None

    async def application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            # Browsers let any page open a WebSocket, and DNS can point any name at loopback.
            origin = request.headers.get("Origin", self.public_url)
            if {origin, f"http://{request.host}"} != {self.public_url}:
                raise web.HTTPForbidden(text="Open the address that `proofer serve` printed.")
            response = await handler(request)
            if isinstance(response, web.Response) and response.content_type == "text/html":
                response.text = _WEB_FONT.sub(_OWN_FONT, response.text or "")
                response.headers.update(_HEADERS)
            return response

        application = web.Application(middlewares=[guard])
        application.add_subapp(f"/{self.secret}/", await self._make_app())
        return application

    async def on_startup(self, app: web.Application) -> None:
        """Prints no banner."""

    async def on_shutdown(self, app: web.Application) -> None:
        await self._end_sitting()

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        """A store is open in one place at a time, so a reload or a new tab takes over."""
        await self._end_sitting()
        self._sitting = asyncio.create_task(super().handle_websocket(request))
        response: web.WebSocketResponse = await self._sitting
        return response

    async def _end_sitting(self) -> None:
        while (sitting := self._sitting) and not sitting.done():
            if not sitting.cancelling():
                sitting.cancel()
            await asyncio.wait([sitting])


def serve(arguments: Sequence[str], port: int, announce: Callable[[str], None]) -> None:
    """Run `proofer` with these arguments for whoever opens the address, until interrupted."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ProoferError(f"port {port}: {error.strerror}. Choose another --port.") from None
    server = PrivateServer(arguments, listener.getsockname()[1])
    web.run_app(server.application(), sock=listener, print=lambda _: announce(server.address))


def _shell(words: Sequence[str]) -> str:
    if sys.platform == "win32":
        return " ".join('"' + word.rstrip("\\") + '"' for word in words)
    return shlex.join(words)
