"""What both adapters promise."""

import asyncio
from decimal import Decimal

import pytest

from serve import Serve
from shops import OpenAiShop, PlainOpenAiShop, PydanticShop, Shop, order

pytestmark = pytest.mark.anyio

every_shop = pytest.mark.parametrize("make", [OpenAiShop, PlainOpenAiShop, PydanticShop])
guarded_shops = pytest.mark.parametrize("make", [OpenAiShop, PydanticShop])


@every_shop
async def test_calls_wait_together_and_each_gets_its_answer(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("A-1"), order("A-2"))
    running = asyncio.create_task(shop.run())
    first, second = await serve.waiting(2)
    assert first["kind"] == "tool.refund"
    assert first["session"] == second["session"] is not None
    assert shop.ran == []
    serve.decide(second, "discard", reason="Already refunded")
    serve.approve(first)

    told = await running
    assert shop.ran == [("A-1", 40)]
    assert "refunded 40" in told
    assert "The operator (ops) discarded it: Already refunded." in told
    assert serve.states() == ["applied", "discarded"]
    assert serve.ask(f"/{first['id']}")["action"]["result"] == "refunded 40"


@every_shop
async def test_a_state_resumed_many_times_runs_the_tool_once(
    serve: Serve, make: type[Shop]
) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    assert await shop.resume(saved) is None
    (action,) = await serve.waiting()
    serve.approve(action)

    await asyncio.gather(*(shop.resume(saved) for _ in range(3)))
    again = await shop.resume(saved)
    assert shop.ran == [("A-1", 40)]
    assert again and "already ran" in again and "refunded 40" in again and "denied" not in again
    assert serve.states() == ["applied"]


@every_shop
async def test_another_run_with_the_same_call_id_is_asked_anew(
    serve: Serve, make: type[Shop]
) -> None:
    shop = make(serve.gate, order("A-1"))
    first, second = await shop.pause(), await shop.pause()
    serve.approve((await serve.waiting(2))[0])
    assert await shop.resume(second) is None
    assert shop.ran == []
    assert await shop.resume(first)
    assert serve.states() == ["applied", "staged"]


@guarded_shops
async def test_arguments_changed_in_a_saved_state_are_not_approved(
    serve: Serve, make: type[Shop]
) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve(*await serve.waiting())
    assert await shop.resume(saved.replace("A-1", "A-9")) is None
    assert shop.ran == []
    assert serve.states() == ["approved", "staged"]


@guarded_shops
async def test_an_edit_runs_once_and_the_model_is_told(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve_edit(*await serve.waiting(), order("A-1", "5.25"))
    for told in (await shop.resume(saved), await shop.resume(saved)):
        assert told and 'changed the arguments to {"order":"A-1","amount":5.25}' in told
    assert shop.ran == [("A-1", Decimal("5.25"))]
    assert serve.states() == ["superseded", "applied"]


@guarded_shops
async def test_the_operator_sees_numbers_as_written(serve: Serve, make: type[Shop]) -> None:
    await make(serve.gate, order("A-1", "0.10000000000000000001e3")).pause()
    (action,) = await serve.waiting()
    assert '"amount":0.10000000000000000001e3' in serve.ask(f"/{action['id']}")["canonical"]


@guarded_shops
async def test_a_key_given_twice_runs_nothing(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, '{"order": "free", "amount": 1, "amount": 900}')
    assert "'amount' appears twice" in await shop.run()
    assert (shop.ran, serve.states()) == ([], [])


@guarded_shops
async def test_expiry_is_no_denial(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("A-1"), ttl_seconds=1)
    told = await shop.run()
    assert "expired" in told and "nobody objected" in told and "denied" not in told
    assert shop.ran == []


@guarded_shops
async def test_policy_settles_calls_with_no_operator(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("free"), order("closed"))
    assert "That order is closed." in await shop.run()
    assert shop.ran == [("free", 40)]
    assert serve.states() == ["applied", "refused"]


@guarded_shops
async def test_a_tool_that_raises_is_reported_as_failed(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("broken"))
    saved = await shop.pause()
    (action,) = await serve.waiting()
    serve.approve(action)
    assert await shop.resume(saved)
    record = serve.ask(f"/{action['id']}")["action"]
    assert record["state"] == "failed" and "the bank is closed" in record["result"]


@every_shop
async def test_an_approved_call_does_not_run_while_the_gate_is_down(
    serve: Serve, make: type[Shop]
) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve(*await serve.waiting())
    serve.kill()
    assert await shop.resume(saved) is None
    assert shop.ran == []
    serve.start()
    assert await shop.resume(saved)
    assert shop.ran == [("A-1", 40)]


@every_shop
async def test_a_paused_gate_releases_nothing(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve(*await serve.waiting())
    serve.kill()
    serve.settings["paused"] = True
    serve.start()
    told = await shop.resume(saved)
    assert told and "did not release it" in told
    assert shop.ran == []


@guarded_shops
async def test_an_edit_to_null_does_not_run_the_original(serve: Serve, make: type[Shop]) -> None:
    shop = make(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve_edit(*await serve.waiting(), "null")
    assert "No tool can take that" in str(await shop.resume(saved))
    assert shop.ran == []
