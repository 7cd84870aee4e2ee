"""What the two servers share: who may connect, and how a served app speaks to its server."""

import json
import os
import socket
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from proofer.errors import ProoferError

LOOPBACK = "127.0.0.1"
STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
WRONG_ADDRESS = (
    "This address is not proofer's, or no longer: it changes whenever proofer starts. "
    "Open the one that proofer shows now."
)


def listen(port: int, option: str) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ProoferError(f"port {port}: {error.strerror}. Choose another {option}.") from None


def is_own_page(host: str, origin: str | None) -> bool:
    """Browsers let any page open a WebSocket or post a form, and DNS can point any name here."""
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        return False
    return name in (LOOPBACK, "localhost") and origin in (None, f"http://{host}")


def is_served() -> bool:
    """Whether this process is the app behind `proofer serve`."""
    return "web_driver" in os.environ.get("TEXTUAL_DRIVER", "")


def tell_server(kind: Literal["page", "picked"], value: str) -> None:
    """In a packet like those of Textual's web driver, which may have stopped by now."""
    message = json.dumps({"type": kind, "value": value}).encode()
    os.write(1, b"M" + len(message).to_bytes(4, "big") + message)
