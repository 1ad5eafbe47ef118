"""Where the gate is, found as the `countersign` command finds it."""

import os
import sys
from ipaddress import ip_address
from pathlib import Path

import httpx2

from ._errors import GateError, Unreachable


def variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def desktop_url() -> str:
    path = Path(os.environ.get("COUNTERSIGN_HOME") or _data_folder() / "countersign", "gate.url")
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except FileNotFoundError:
        raise Unreachable(
            "no gate is known; open the Countersign app, or set COUNTERSIGN_URL to the address "
            "that `countersign serve` printed"
        ) from None
    except (OSError, ValueError) as error:
        raise GateError(f"cannot read the gate's address from {path}: {error}") from error


def _data_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"])
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    chosen = Path(os.environ.get("XDG_DATA_HOME", ""))
    return chosen if chosen.is_absolute() else Path.home() / ".local/share"


def parse(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL as error:
        raise GateError(f"{text!r} is not a gate's address: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise GateError(
            f"{text!r} is not a gate's address: expected http://HOST:PORT or https://HOST"
        )
    if url.scheme == "http" and not is_loopback(url):
        raise GateError(
            f"{text!r} is not a gate's address: plain http would expose the token beyond this "
            "machine; use https or a tunnel"
        )
    return url


def is_loopback(url: httpx2.URL) -> bool:
    try:
        return ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"
