"""A web dictionary: the text of pages that the user names, and of those they link to.

The crawl is best first. A link is as promising as its page and its own words are near the topic.
"""

import heapq
import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from proofer.engine.automata.automaton import look_up
from proofer.engine.languages import Language, detect_language
from proofer.engine.languages.entries import words_in
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched
from proofer.vocabulary.fetching import ExhaustedError, Fetcher, SkippedError, address, site_of
from proofer.vocabulary.webpages import WebPage, parse_page

_COMMON_COST = 8.0  # words more frequent than this say nothing of a topic
_RAREST_COST = 15.0
_ANCHOR_WEIGHT = 2.0
_DEPTH_COST = 0.01
_MOST_LINKS = 2000  # from one page


class Limits(NamedTuple):
    pages: int
    bytes: int
    seconds: float
    delay: float  # between two requests to a site, unless robots.txt asks for more


@dataclass
class Harvest:
    paragraphs: dict[str, None] = field(default_factory=dict)  # each once: menus repeat
    pages: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by address
    limit: str = ""  # that ended the crawl, if one did


class Topic:
    """A text as the weights of its rarer words."""

    def __init__(self, language: Language, texts: Iterable[str]) -> None:
        self._language = language
        self._weights = self._weigh(" ".join(texts))

    def nearness(self, text: str) -> float:
        """The cosine between the two, from 0 to 1."""
        return sum(
            weight * self._weights.get(word, 0) for word, weight in self._weigh(text).items()
        )

    def _weigh(self, text: str) -> dict[str, float]:
        counts = Counter(words_in(text.lower().replace("-", " ").replace("_", " ")))
        costs = look_up(self._language.words, list(counts))[0].clip(_COMMON_COST, _RAREST_COST)
        weights = {
            word: (1 + math.log(times)) * (cost - _COMMON_COST)
            for (word, times), cost in zip(counts.items(), costs.tolist(), strict=True)
        }
        length = math.hypot(*weights.values()) or 1
        return {word: weight / length for word, weight in weights.items()}


def web_addresses(urls: Sequence[str]) -> list[str]:
    starts = []
    for url in urls:
        if (start := address(url)) is None:
            raise ProoferError(
                f"{url} is not a public web address. Begin it with https://, and give no password."
            )
        starts.append(start)
    return list(dict.fromkeys(starts))


def crawl(
    urls: Sequence[str],
    language: Language,
    like: Sequence[str],
    limits: Limits,
    progress: Progress = unwatched,
) -> Harvest:
    """With no text to be `like`, the topic is that of the first page."""
    starts = web_addresses(urls)
    topic = Topic(language, like) if like else None
    fetcher, harvest = Fetcher(limits.bytes, limits.seconds, limits.delay), Harvest()
    order, done = count(), set[str]()
    frontier = [(-math.inf, next(order), 0, url) for url in starts]
    for tried in count():
        while frontier and frontier[0][-1] in done:
            heapq.heappop(frontier)
        if not frontier:
            break
        if tried == limits.pages:
            harvest.limit = "pages"
            break
        *_, depth, url = heapq.heappop(frontier)
        done.add(url)
        time_used = 1 - (fetcher.deadline - time.monotonic()) / limits.seconds
        progress("Crawling", max(tried / limits.pages, time_used))
        try:
            url, response = fetcher.page(url)
            page = parse_page(url, response)
        except SkippedError as error:
            harvest.skipped[url] = str(error)
            continue
        except ExhaustedError as error:
            harvest.limit = str(error)
            break
        done.add(url)
        topic = topic or Topic(language, page.paragraphs)
        nearness = topic.nearness(" ".join(page.paragraphs)) - _DEPTH_COST * depth
        _keep(harvest, url, page, language)
        for link, anchor in page.links[:_MOST_LINKS]:
            if link not in done and site_of(link) == site_of(url):
                hint = topic.nearness(f"{anchor} {unquote(urlsplit(link).path)}")
                promise = nearness + _ANCHOR_WEIGHT * hint
                heapq.heappush(frontier, (-promise, next(order), depth + 1, link))
    return harvest


def _keep(harvest: Harvest, url: str, page: WebPage, language: Language) -> None:
    fresh = [paragraph for paragraph in page.paragraphs if paragraph not in harvest.paragraphs]
    if not fresh:
        harvest.skipped[url] = "it has no new text that may be used"
    elif language.code not in detect_language(" ".join(fresh)).split("+"):
        harvest.skipped[url] = f"it is not in {language.name}"
    else:
        harvest.paragraphs.update(dict.fromkeys(fresh))
        harvest.pages.append(url)
