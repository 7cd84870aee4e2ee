"""The crawler only ever meets servers that these tests start on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from proofer.engine.languages import load_language
from proofer.vocabulary import fetching
from proofer.vocabulary.crawling import Limits, crawl

LIMITS = Limits(pages=50, bytes=10**6, seconds=60, delay=0)
BIRDS = "The warbler and the redstart build their nests in the hedge, where the cuckoo finds them."
TAXES = "The treasury will levy a tariff on the revenue of every merchant and of the bank."


class Site(ThreadingHTTPServer):
    """`pages` maps a path to its HTML, or to a status, headers and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.asked, self.closing = {}, [], threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, (404, {}, ""))
        status, headers, body = (200, {}, page) if isinstance(page, str) else page
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            while body is None and not self.server.closing.wait(0.02):
                self.wfile.write(b"drip ")
            self.wfile.write(body.encode() if isinstance(body, str) else body or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    sites = []

    def serve(pages):
        sites.append(site := Site())
        site.pages.update(pages)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        return site

    yield serve
    for site in sites:
        site.closing.set()
        site.shutdown()
        site.server_close()


def links(*targets):
    return "".join(f'<nav><a href="{target}">more</a></nav>' for target in targets)


def harvest(site, like=(), **limits):
    return crawl([site.url], load_language("en"), like, LIMITS._replace(**limits))


def test_the_command_adds_prose_once_and_nothing_else(serve, dictionary):
    menu = "<p>Back to the top of the page</p><script>var zorb</script><!-- blarg -->"
    site = serve(
        {
            "/": f"<h1>The snow<b>fleck</b></h1><p>{BIRDS}</p>{menu}" + links("a#top", "/a", "/"),
            "/a": (
                200,
                {"Content-Type": "text/html; charset=cp1252"},
                f"<table><tr><td>The café</td><td>is<br>shut</td></table>{menu}".encode("cp1252"),
            ),
        }
    )
    arguments = "crawl", site.url, "--lang", "en", "--delay", 0, "--name", "web"
    assert "Pages used: 2" in dictionary(*arguments)
    paragraphs = ["The snowfleck", BIRDS, "Back to the top of the page", "The café", "is shut"]
    assert load_language("en").texts == ["\n\n".join(paragraphs)]
    assert "--replace" in dictionary(*arguments, fails=True)
    assert site.asked == ["/robots.txt", "/", "/a"]


def test_robots_txt_is_obeyed_even_through_a_redirect(serve):
    rules = (
        "User-agent: *\nDisallow: /\n\nUser-agent: proofer\nDisallow: /shut\nDisallow: /*.php$\n"
    )
    site = serve(
        {
            "/robots.txt": rules + "Allow: /shut/ajar\n",
            "/": BIRDS + links("/shut/a", "/b.php", "/shut/ajar", "/moved"),
            "/moved": (302, {"Location": "/shut/c"}, ""),
        }
    )
    harvest(site)
    assert sorted(site.asked) == ["/", "/moved", "/robots.txt", "/shut/ajar"]


def test_an_unreadable_robots_txt_closes_the_site(serve, dictionary):
    site = serve({"/robots.txt": (503, {}, ""), "/": BIRDS})
    assert "robots.txt" in dictionary("crawl", site.url, "--lang", "en", fails=True)
    assert site.asked == ["/robots.txt"]


def test_a_pages_own_wishes_are_obeyed(serve):
    site = serve(
        {
            "/": f'<meta name="ROBOTS" content="noindex">{TAXES}<a rel="nofollow" href="/no">x</a>'
            + links("/a"),
            "/a": (200, {"X-Robots-Tag": "nofollow"}, BIRDS + links("/neither")),
        }
    )
    assert list(harvest(site).paragraphs) == [BIRDS]
    assert site.asked == ["/robots.txt", "/", "/a"]


def test_it_stays_on_the_site(serve, write):
    other = serve({"/": TAXES})
    secret = write("secret.txt", TAXES).as_uri()
    site = serve(
        {
            "/": BIRDS + links(other.url, secret, "/away", "/local", "/loop", "http://["),
            "/away": (301, {"Location": other.url}, ""),
            "/local": (301, {"Location": secret}, ""),
            "/loop": (301, {"Location": "/loop"}, ""),
        }
    )
    found = harvest(site)
    assert list(found.paragraphs) == [BIRDS]
    assert len(found.skipped) == 3
    assert other.asked == []


def test_links_near_the_topic_come_first(serve):
    start = (
        '<p>Here is a list of all that we have.</p><a href="/1">tariff</a> <a href="/2">cuckoo</a>'
    )
    site = serve({"/": start, "/1": TAXES + links("/11"), "/2": BIRDS + links("/22")})
    harvest(site, like=["A cuckoo laid in the nests of a warbler."], pages=3)
    assert site.asked[2:] == ["/2", "/22"]
    site.asked.clear()
    harvest(site, like=["The treasury raised the tariff."], pages=3)
    assert site.asked[2:] == ["/1", "/11"]


def test_other_languages_and_other_files_are_left_out(serve):
    site = serve(
        {
            "/": BIRDS + links("/de", "/scan", "/empty"),
            "/de": "Der Kuckuck legt seine Eier in die Nester der anderen Vögel.",
            "/scan": (200, {"Content-Type": "image/png"}, TAXES),
            "/empty": "",
        }
    )
    assert list(harvest(site).paragraphs) == [BIRDS]


def chain(length):
    pages = {f"/{n}": f"{BIRDS} It is page {n}." + links(f"/{n + 1}") for n in range(length)}
    return pages | {"/": pages["/0"]}


def test_the_limit_on_pages(serve):
    site = serve(chain(20))
    found = harvest(site, pages=4)
    assert (len(found.pages), found.limit, len(site.asked)) == (4, "pages", 5)


def test_the_limit_on_bytes(serve):
    site = serve(chain(20))
    found = harvest(site, bytes=len(site.pages["/"]) * 3 + 10)
    assert (len(found.pages), found.limit) == (3, "bytes")


def test_one_huge_page_does_not_end_the_crawl(serve, monkeypatch):
    monkeypatch.setattr(fetching, "PAGE_BYTES", 1000)
    site = serve({"/": links("/huge", "/a"), "/huge": TAXES * 100, "/a": BIRDS})
    assert list(harvest(site).paragraphs) == [BIRDS]


def test_the_limit_on_time_holds_against_a_page_that_never_ends(serve):
    found = harvest(serve({"/": (200, {}, None)}), seconds=0.5)
    assert found.pages == []


def test_a_crawl_delay_is_obeyed(serve):
    site = serve(chain(5) | {"/robots.txt": "User-agent: *\nCrawl-delay: 600"})
    assert harvest(site).limit == "time"
    assert site.asked == ["/robots.txt"]


def test_a_site_that_asks_for_a_rest_gets_it(serve):
    site = serve({"/": BIRDS + links("/a", "/b"), "/a": (429, {}, "")})
    harvest(site)
    assert "/b" not in site.asked


def test_only_web_addresses_are_taken(dictionary, write):
    url = write("page.txt", BIRDS).as_uri()
    assert "web address" in dictionary("crawl", url, "--lang", "en", fails=True)
