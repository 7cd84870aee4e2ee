"""`proofer serve`, against a server of the test's own on loopback."""

import asyncio
import signal
import subprocess
import sys

import aiohttp
import pytest
from click.testing import CliRunner
from yarl import URL

from proofer.cli import main


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    page = folder / "it's; a $page.txt"
    page.write_text("The ferry left the harbour.\n")
    command = [sys.executable, "-m", "proofer", "serve", str(page), "--lang", "en"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROOFER_HOME", str(folder / "home"))
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    with server:
        yield URL(server.stdout.readline().split()[1])
        server.send_signal(signal.SIGTERM)


async def test_only_its_own_page_at_the_secret_address_gets_in(address):
    assert address.host == "127.0.0.1"
    async with aiohttp.ClientSession() as browser:

        async def status(url, **headers):
            async with browser.get(url, headers=headers) as response:
                return response.status

        assert await status(address.with_path("/")) == 404
        assert await status(address.with_path("/ws")) == 404
        assert await status(address, Host=f"other.test:{address.port}") == 403
        for origin in ("http://other.test", "null", "http://127.0.0.1"):
            assert await status(address / "ws", Origin=origin) == 403
        async with browser.get(address) as response:
            assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
            assert "https://" not in await response.text()


async def test_a_second_tab_takes_over_the_project(address):
    async def shows_the_text(tab):
        async for message in tab:
            if message.type is aiohttp.WSMsgType.BINARY and b"harbour" in message.data:
                return True
        return False

    async with asyncio.timeout(120), aiohttp.ClientSession() as browser:
        first = await browser.ws_connect(address / "ws", origin=str(address.origin()))
        assert await shows_the_text(first)
        second = await browser.ws_connect(address / "ws", origin=str(address.origin()))
        assert await shows_the_text(second)


def test_bad_input_is_refused_before_serving(tmp_path):
    result = CliRunner().invoke(main, ["serve", str(tmp_path / "absent.txt")])
    assert (result.exit_code, "no such file" in result.stderr) == (1, True)
