"""The client and the callback check, with no SDK."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest

from countersign import Gate, GateError, Refused, Unreachable
from countersign.callbacks import BadCallback, verify
from serve import PATIENCE, Serve

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def listener(answer: bytes) -> AsyncIterator[tuple[str, asyncio.Queue[tuple[str, bytes]]]]:
    """Keeps the head and body of each request, and sends `answer` before it hangs up."""
    requests: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()

    async def take(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        body = await reader.readexactly(int(header(head, "content-length") or 0))
        requests.put_nowait((head, body))
        writer.write(answer)
        writer.close()

    async with await asyncio.start_server(take, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", requests


def header(head: str, name: str) -> str:
    found = re.search(rf"^{name}: (\S+)", head, re.IGNORECASE | re.MULTILINE)
    return found[1] if found else ""


async def test_an_approval_is_redeemed_once_with_exact_numbers(serve: Serve) -> None:
    gate, exact = serve.gate, {"id": 2**70 + 1, "rate": Decimal("0.10000000000000000001")}
    staged = await gate.stage("tool.pay", exact)
    assert (staged.status, staged.reason) == ("blocked", "approval")
    (action,) = await serve.waiting()
    canonical = serve.ask(f"/{action['id']}")["canonical"]
    assert '{"id":1180591620717411303425,"rate":0.10000000000000000001}' in canonical
    serve.approve(action)

    approved = (await gate.wait(staged.action.id)).action
    await gate.redeem(approved)
    with pytest.raises(Refused) as refusal:
        await gate.redeem(approved)
    assert (refusal.value.status, refusal.value.code) == (409, "already_redeemed")
    assert (await gate.report(approved.id, "applied", exact)).action.result == exact


async def test_a_wait_outlasts_a_restart_on_another_port(serve: Serve) -> None:
    gate = serve.gate
    waiting = asyncio.create_task(gate.wait((await gate.stage("tool.pay", {})).action.id))
    await gate.info()
    serve.kill()
    with pytest.raises(Unreachable):
        await gate.info()
    serve.start()
    serve.approve(*await serve.waiting())
    assert (await waiting).action.state == "approved"


async def test_listing_pages_and_withdrawing(serve: Serve) -> None:
    gate = serve.gate
    ids = [(await gate.stage("tool.pay", {})).action.id for _ in range(102)]
    await gate.withdraw(ids.pop(0))
    assert [action.id async for action in gate.actions(["staged"])] == ids
    assert (await gate.explain("tool.refund", {"order": "closed"}))["effect"] == "deny"


async def test_a_redeem_that_gets_no_answer_is_sent_once(serve: Serve) -> None:
    action = (await serve.gate.stage("tool.pay", {})).action
    async with listener(b"") as (url, requests):
        with pytest.raises(Unreachable):
            await Gate(url, "token").redeem(action)
        assert requests.qsize() == 1


async def test_a_200_from_something_else_releases_nothing(serve: Serve) -> None:
    action = (await serve.gate.stage("tool.pay", {})).action
    async with listener(b"HTTP/1.1 200 OK\r\n\r\n{}") as (url, _):
        with pytest.raises(GateError, match="does not speak like"):
            await Gate(url, "token").redeem(action)


async def test_the_environment_names_the_gate_and_no_proxy_sees_it(
    serve: Serve, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    async with listener(b"") as (url, requests):
        (tmp_path / "gate.url").write_text(url)
        monkeypatch.setenv("http_proxy", url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("COUNTERSIGN_URL", serve.url)
        monkeypatch.setenv("COUNTERSIGN_TOKEN", serve.token)
        assert (await Gate().stage("tool.pay", {})).action.pending
        assert requests.empty()


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("http://a.test", "token", "plain http"),
        ("http://localhost.a.test", "token", "plain http"),
        ("127.0.0.1:1", "token", "not a gate's address"),
        ("http://[::1]:1", "", "no agent token"),
        ("https://a.test", "to ken", "holds a space"),
    ],
)
def test_bad_settings_are_refused_before_any_request(url: str, token: str, cause: str) -> None:
    with pytest.raises(GateError, match=cause):
        Gate(url, token)


async def test_only_the_gates_own_callback_verifies(serve: Serve) -> None:
    async with listener(b"HTTP/1.1 204 No Content\r\n\r\n") as (url, requests):
        serve.kill()
        serve.settings["endpoints"] = [{"name": "back", "url": url}]
        serve.settings["agents"][0]["callback"] = "back"
        serve.start()
        await serve.gate.stage("tool.pay", {})
        serve.decide(*await serve.waiting(), "discard", reason="Not now")
        head, body = await asyncio.wait_for(requests.get(), PATIENCE)

    info = await serve.gate.info()
    good: dict[str, Any] = {
        "body": body,
        "signature": header(head, "countersign-signature"),
        "gate_id": info["id"],
        "public_key": info["public_key"],
        "agent": "shop",
    }
    assert verify(**good).action.reason == "Not now"
    for change in (
        {"body": body.replace(b"discarded", b"approved")},
        {"signature": ""},
        {"gate_id": "another"},
        {"public_key": serve.settings["operators"][0]["public_key"]},
        {"agent": "another"},
    ):
        with pytest.raises(BadCallback):
            verify(**good | change)


async def test_a_repeat_need_not_know_the_time_to_wait(serve: Serve) -> None:
    first = await serve.gate.stage("tool.pay", {}, key="a", ttl_seconds=600)
    assert (await serve.gate.stage("tool.pay", {}, key="a")).action.id == first.action.id


async def test_a_result_is_stored_without_the_token(serve: Serve) -> None:
    gate = serve.gate
    staged = await gate.stage("tool.env", {})
    serve.approve(*await serve.waiting())
    await gate.redeem((await gate.wait(staged.action.id)).action)
    reply = await gate.report(staged.action.id, "applied", {"env": f"TOKEN={serve.token}"})
    assert reply.action.result == {"env": "TOKEN=[secret]"}


async def test_a_read_lets_its_session_stage_a_change(serve: Serve, tmp_path: Path) -> None:
    example = Path(__file__).parents[2] / "examples/price_list_backend.py"
    command = [sys.executable, str(example), str(tmp_path / "prices.db"), "0"]
    shop = await asyncio.create_subprocess_exec(
        *command, env={"SHOP_TOKEN": str(tmp_path)}, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert shop.stdout
        url = (await shop.stdout.readline()).split()[-1].decode()
        # The gate has no other variable that could stand for a token.
        serve.settings["backends"] = [{"name": "shop", "url": url, "bearer": {"env": "HOME"}}]
        serve.kill()
        serve.start()
        gate, change = serve.gate, {"items": [{"id": "mug", "price": "11.00"}]}
        assert [backend["name"] for backend in await gate.backends()] == ["shop"]
        read = await gate.read("shop", "list_products", session="s1")
        assert read["facts"]["prices"]["mug"] == "12.00"
        assert (await gate.stage("shop.price_update", change)).reason == "provenance"
        assert (await gate.stage("shop.price_update", change, session="s1")).reason == "approval"
    finally:
        shop.kill()
        await shop.wait()
