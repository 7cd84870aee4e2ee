"""The app in a browser. It can read and write the user's files, so nobody else may reach it."""

import asyncio
import json
import secrets
import shlex
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import aiohttp
import textual_serve
from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from proofer.screens.browser.channel import (
    HEADERS,
    LOOPBACK,
    STATIC,
    WRONG_ADDRESS,
    is_own_page,
    listen,
)

TERMINAL = Path(textual_serve.__file__).with_name("static")
# textual-serve's script keeps its terminal and its socket to itself. `app.js` needs both.
_HOOK = b"this.socket=null,", b"this.socket=null,opened(this),"

ENDED = "You have quit, and every decision is saved. Close this tab, or open the book again."
REPLACED = "The book was opened in another tab. Go on there, or take it back."
STOPPED = "proofer serve was stopped. Every decision is saved. Start it again for a new address."
FAILED = "proofer could not go on. Put this right, and then try again."


class Connection(AppService):
    """One run of the app, for one tab. It ends with its process, which then holds no lock."""

    def __init__(self, arguments: Sequence[str], tab: web.WebSocketResponse, errors: Path) -> None:
        command = _shell([sys.executable, "-P", "-m", "proofer", *arguments])
        super().__init__(
            f"{command} 2> {_shell([str(errors)])}",
            write_bytes=self._paint,
            write_str=tab.send_str,
            close=self._ignore,
            download_manager=DownloadManager(),
        )
        self.tab, self.errors = tab, errors
        self.told: dict[str, str] = {}  # see `tell_server`
        self.farewell = ""

    async def _ignore(self) -> None:
        """The app has left the screen, but the project is not closed yet."""

    async def _paint(self, data: bytes) -> None:
        with suppress(ConnectionError):  # the app must still be heard out, or it could not quit
            await self.tab.send_bytes(data)

    async def _tell(self, kind: str, **details: object) -> None:
        with suppress(ConnectionError):
            await self.tab.send_json([kind, details])

    async def on_meta(self, data: bytes) -> None:
        message = json.loads(data)
        if message["type"] in ("page", "picked"):
            self.told[message["type"]] = message["value"]
            await self._tell(message["type"])

    async def run(self) -> None:
        await super().run()
        assert self._process
        status = await self._process.wait()
        cause = self.errors.read_text("utf-8", "replace")[-2000:] if status else ""
        words = self.farewell or (FAILED if status else ENDED)
        await self._tell("ended", words=words, cause=cause, again=words != STOPPED)
        await self.tab.close()

    async def converse(self) -> None:
        """Pass on what the tab sends, until it closes."""
        async for message in self.tab:
            match message.json() if message.type is web.WSMsgType.TEXT else None:
                case ["stdin", str(keys)]:
                    await self.send_bytes(keys.encode(errors="replace"))
                case ["resize", {"width": int(width), "height": int(height)}]:
                    await self.set_terminal_size(width, height)


class PrivateServer:
    """Answers only below a secret path, under a loopback name, and to its own pages."""

    def __init__(self, arguments: Sequence[str], folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.secret = secrets.token_urlsafe(16)
        self._picked: list[str] = []  # on the start screen; a reload comes back to it
        self._connection: Connection | None = None
        self._turn = asyncio.Lock()

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        root = f"/{self.secret}/"
        application.add_routes(
            [
                web.get(root, self._index),
                web.get(root + "ws", self._connect),
                web.get(root + "terminal.js", self._script),
                web.route("*", root + "page/{name:state|image|point}", self._page),
                web.static(root + "terminal", TERMINAL),
                web.static(root + "static", STATIC),
            ]
        )
        application.on_shutdown.append(lambda _: self._end(STOPPED))
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_own_page(request.host, request.headers.get("Origin")):
            raise web.HTTPForbidden(text=WRONG_ADDRESS)
        if request.match_info.http_exception:
            raise web.HTTPNotFound(text=WRONG_ADDRESS)
        return await handler(request)

    async def _index(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(STATIC / "app.html", headers=HEADERS)

    async def _script(self, request: web.Request) -> web.Response:
        script = (TERMINAL / "js/textual.js").read_bytes().replace(*_HOOK, 1)
        return web.Response(body=script, content_type="text/javascript")

    async def _page(self, request: web.Request) -> web.Response:
        """The app's own follower answers, through here so that one forwarded port is enough."""
        if self._connection and (follower := self._connection.told.get("page")):
            address = follower + request.match_info["name"]
            with suppress(aiohttp.ClientError):
                async with aiohttp.request(request.method, address, params=request.query) as reply:
                    body, kind = await reply.read(), reply.content_type
                    return web.Response(body=body, status=reply.status, content_type=kind)
        raise web.HTTPServiceUnavailable

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        """A store is open in one place at a time, so a reload or a new tab takes over."""
        tab = web.WebSocketResponse(heartbeat=15)
        await tab.prepare(request)
        given = request.query.get("width", ""), request.query.get("height", "")
        width, height = map(int, given) if all(map(str.isdecimal, given)) else (80, 24)
        async with self._turn:
            await self._end(REPLACED)
            connection = Connection([*self.arguments, *self._picked], tab, self.folder / "errors")
            self._connection = connection
            await connection.start(width, height)
        try:
            await connection.converse()
        finally:
            async with self._turn:
                if self._connection is connection:
                    await self._end("")
        return tab

    async def _end(self, farewell: str) -> None:
        if connection := self._connection:
            had_ended = connection._process and connection._process.returncode is not None
            self._connection, connection.farewell = None, farewell
            await connection.stop()
            if picked := connection.told.get("picked"):
                self._picked = [picked]
            elif had_ended:  # by quitting or failing, after which another book may be picked
                self._picked = []


def serve(arguments: Sequence[str], port: int, announce: Callable[[str], None]) -> None:
    """Run `proofer` with these arguments for whoever opens the address, until interrupted."""
    with listen(port, "--port") as listener, tempfile.TemporaryDirectory() as folder:
        server = PrivateServer(arguments, Path(folder))
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{server.secret}/"
        web.run_app(server.application(), sock=listener, print=lambda _: announce(address))


def _shell(words: Sequence[str]) -> str:
    if sys.platform == "win32":
        return " ".join('"' + word.rstrip("\\") + '"' for word in words)
    return shlex.join(words)
