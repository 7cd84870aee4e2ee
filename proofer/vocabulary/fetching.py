"""Polite and bounded requests."""

import time
from concurrent.futures import Future
from email.message import Message
from http.client import HTTPException
from threading import Thread
from typing import NamedTuple
from urllib import request
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from protego import Protego

AGENT = "proofer"
PAGE_BYTES = 5 * 2**20

_PATIENCE = 20.0  # seconds for one request
_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_TOO_MANY_REQUESTS = 429
_TEXT_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
_URL_MARKS = "%/:@!$&'()*+,;=?~"


class SkippedError(Exception):
    """This page cannot be had. The message says why."""


class ExhaustedError(Exception):
    """A limit of the whole crawl was reached. The message names it."""


class Response(NamedTuple):
    status: int
    headers: Message
    body: bytes


def address(link: str, base: str = "") -> str | None:
    """The one spelling of a web address, or None if it is not one."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        path, query = quote(parts.path or "/", _URL_MARKS), quote(parts.query, _URL_MARKS)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not host or parts.username is not None:
        return None
    place = f"[{host}]" if ":" in host else host
    if port not in (None, {"http": 80, "https": 443}[parts.scheme]):
        place += f":{port}"
    return urlunsplit((parts.scheme, place, path, query, ""))


def site_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


class Fetcher:
    def __init__(self, most_bytes: int, seconds: float, delay: float) -> None:
        self.bytes_left, self.deadline = most_bytes, time.monotonic() + seconds
        self._delay = delay
        self._robots: dict[str, Protego | str] = {}  # by origin: its rules, or why it is closed
        self._last_request: dict[str, float] = {}
        # Without the default handlers, a redirect is not followed and only the web is reached.
        self._opener = request.OpenerDirector()
        for handler in (request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler):
            self._opener.add_handler(handler())

    def page(self, url: str) -> tuple[str, Response]:
        """Where the page turned out to be, and the page."""
        url, response = self._follow(url, obey=True)
        if response.status == _TOO_MANY_REQUESTS:
            self._robots[urljoin(url, "/robots.txt")] = "the site asked for fewer requests"
        if response.status != 200:
            raise SkippedError(f"the site answered {response.status}")
        if response.headers.get_content_type() not in _TEXT_TYPES:
            raise SkippedError("it is not a page of text")
        return url, response

    def _follow(self, url: str, obey: bool) -> tuple[str, Response]:
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._get(url, self._permit(url) if obey else self._delay, obey)
            if response.status not in _REDIRECTS:
                return url, response
            target = address(response.headers.get("Location", ""), url)
            if target is None or site_of(target) != site_of(url):
                raise SkippedError(f"it leads off the site, to {target or 'no web address'}")
            url = target
        raise SkippedError("it redirects without end")

    def _permit(self, url: str) -> float:
        """The pause to make before this request, if robots.txt allows it at all."""
        location = urljoin(url, "/robots.txt")
        if location not in self._robots:
            self._robots[location] = self._read_robots(location)
        rules = self._robots[location]
        if isinstance(rules, str):
            raise SkippedError(rules)
        if not rules.can_fetch(url, AGENT):
            raise SkippedError("robots.txt forbids it")
        return max(self._delay, rules.crawl_delay(AGENT) or 0)

    def _read_robots(self, location: str) -> Protego | str:
        """As RFC 9309 has it: no file allows everything, and a file out of reach nothing."""
        try:
            status, _, body = self._follow(location, obey=False)[1]
        except SkippedError as error:
            return f"robots.txt could not be read, as {error}"
        if status >= 500 or status == _TOO_MANY_REQUESTS:
            return f"robots.txt could not be read, as the site answered {status}"
        return Protego.parse(body.decode("utf-8-sig", "replace") if status == 200 else "")

    def _get(self, url: str, pause: float, text_only: bool) -> Response:
        if self.bytes_left <= 0:
            raise ExhaustedError("bytes")
        now, site = time.monotonic(), site_of(url)
        start = max(now, self._last_request.get(site, -pause) + pause)
        if start >= self.deadline:
            raise ExhaustedError("time")
        time.sleep(start - now)
        patience = min(_PATIENCE, self.deadline - start)
        most = min(PAGE_BYTES, self.bytes_left)

        # A socket's timeout holds for each packet, so only a thread bounds a server that drips.
        answer: Future[Response] = Future()
        arguments = answer, url, patience, most, text_only
        Thread(target=self._download, args=arguments, daemon=True).start()
        try:
            response = answer.result(patience)
        except TimeoutError:
            raise SkippedError("the site was too slow") from None
        except (OSError, HTTPException, ValueError) as error:
            raise SkippedError(
                f"the connection failed: {getattr(error, 'reason', error)}"
            ) from None
        finally:
            self._last_request[site] = time.monotonic()
        self.bytes_left -= len(response.body)
        if len(response.body) == most:  # it was cut, perhaps inside a word or a rule
            if most < PAGE_BYTES:
                raise ExhaustedError("bytes")
            raise SkippedError(f"it is larger than {PAGE_BYTES >> 20} MB")
        return response

    def _download(
        self, answer: "Future[Response]", url: str, patience: float, most: int, text_only: bool
    ) -> None:
        try:
            asking = request.Request(url, headers={"User-Agent": AGENT})
            with self._opener.open(asking, timeout=patience) as reply:
                is_text = reply.headers.get_content_type() in _TEXT_TYPES
                wanted = reply.status == 200 and (is_text or not text_only)
                body = reply.read(most) if wanted else b""
            answer.set_result(Response(reply.status, reply.headers, body))
        except Exception as error:
            answer.set_exception(error)
