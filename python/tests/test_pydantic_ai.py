"""What is particular to Pydantic AI."""

import asyncio
from decimal import Decimal

import pytest
from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolApproved
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo

from countersign import Unreachable
from serve import Serve
from shops import SAVED, PydanticShop, order

pytestmark = pytest.mark.anyio


async def test_results_kept_after_approval_run_the_tool_once(serve: Serve) -> None:
    shop = PydanticShop(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve(*await serve.waiting())
    results = await shop.countersign(0).results(*SAVED.validate_json(saved))
    assert results
    assert "refunded 40" in await shop.replay(saved, results)
    assert "already ran" in await shop.replay(saved, results)
    assert shop.ran == [("A-1", 40)]


async def test_the_application_alone_cannot_approve(serve: Serve) -> None:
    shop = PydanticShop(serve.gate, order("A-1"))
    results = DeferredToolResults(approvals={"call_0": True})
    assert isinstance(await shop.replay(await shop.pause(), results), DeferredToolRequests)
    assert shop.ran == []


@pytest.mark.parametrize("override", [None, {"order": "A-1", "amount": 900}])
async def test_only_the_operators_arguments_run(
    serve: Serve, override: dict[str, object] | None
) -> None:
    shop = PydanticShop(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve_edit(*await serve.waiting(), order("A-1", "0.10000000000000000001"))
    results = DeferredToolResults(approvals={"call_0": ToolApproved(override_args=override)})
    await shop.replay(saved, results)
    assert shop.ran == [("A-1", Decimal("0.10000000000000000001"))]


async def test_a_call_id_used_again_in_one_run_is_asked_anew(serve: Serve) -> None:
    class Twice(PydanticShop):
        def respond(self, messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
            call = ToolCallPart("refund", order("A-1"), "call_0")
            return ModelResponse([call if len(messages) < 5 else TextPart("Done")])

    shop = Twice(serve.gate)
    running = asyncio.create_task(shop.run())
    serve.approve(*await serve.waiting())
    serve.decide(*await serve.waiting(), "discard")
    assert await running == "Done"
    assert (shop.ran, serve.states()) == ([("A-1", 40)], ["applied", "discarded"])


async def test_an_unreachable_gate_ends_the_run(serve: Serve) -> None:
    shop = PydanticShop(serve.gate, order("free"))
    serve.kill()
    with pytest.raises(Unreachable):
        await shop.run()
    assert shop.ran == []
