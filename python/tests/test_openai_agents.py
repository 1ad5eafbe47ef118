"""What is particular to the OpenAI Agents SDK."""

import asyncio
from typing import Any

import agents
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call

from countersign import Unreachable
from countersign.openai_agents import Paused, run
from serve import Serve
from shops import OpenAiShop, PlainOpenAiShop, order

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("make", [OpenAiShop, PlainOpenAiShop])
async def test_a_state_saved_after_approval_runs_once(serve: Serve, make: type[OpenAiShop]) -> None:
    shop = make(serve.gate, order("A-1"))
    paused = await Paused.from_string(shop.agent(), await shop.pause())
    serve.approve(*await serve.waiting())
    paused.state.approve(*paused.state.get_interruptions())
    saved = paused.to_string()
    assert await shop.resume(saved) == "refunded 40"
    assert "already ran" in str(await shop.resume(saved))
    assert shop.ran == [("A-1", 40)]


async def test_the_sdk_alone_cannot_approve_a_gated_tool(serve: Serve) -> None:
    shop = OpenAiShop(serve.gate, order("A-1"))
    agent = shop.agent()
    state = (await agents.Runner.run(agent, "Refund")).to_state()
    state.approve(*state.get_interruptions(), always_approve=True)
    with pytest.raises(agents.UserError):
        await agents.Runner.run(agent, state)
    assert shop.ran == []


async def test_an_edit_of_a_plain_tool_is_asked_of_the_model(serve: Serve) -> None:
    shop = PlainOpenAiShop(serve.gate, order("A-1"))
    saved = await shop.pause()
    serve.approve_edit(*await serve.waiting(), order("A-1", "5"))
    told = await shop.resume(saved)
    assert told and '{"order":"A-1","amount":5}. Nothing ran. Call the tool again' in told
    assert shop.ran == []
    assert serve.states() == ["superseded", "failed"]


async def test_an_unreachable_gate_keeps_the_run(serve: Serve) -> None:
    shop = OpenAiShop(serve.gate, order("free"))
    serve.kill()
    with pytest.raises(Paused, match="waiting for the gate") as caught:
        await shop.run()
    assert isinstance(caught.value.__cause__, Unreachable)
    assert shop.ran == []
    serve.start()
    assert await shop.resume(caught.value.to_string()) == "refunded 40"


async def test_a_streamed_run_is_gated(serve: Serve) -> None:
    async def stream(agent: agents.Agent[Any], input: Any) -> agents.RunResultStreaming:
        result = agents.Runner.run_streamed(agent, input)
        async for _ in result.stream_events():
            pass
        return result

    shop = OpenAiShop(serve.gate, order("A-1"))
    running = asyncio.create_task(run(shop.agent(), "Refund", gate=shop.gate, runner=stream))
    serve.approve(*await serve.waiting())
    assert (await running).final_output == "refunded 40"
    assert serve.states() == ["applied"]


async def test_a_call_inside_an_agent_used_as_a_tool_is_gated(serve: Serve) -> None:
    shop = OpenAiShop(serve.gate, order("A-1"))
    ask = function_call("shop", {"input": "Refund"}, call_id="outer")
    model = ScriptedModel([[ask], [assistant_message("Done")]])
    desk = agents.Agent(name="desk", model=model, tools=[shop.agent().as_tool("shop", "Refunds")])
    running = asyncio.create_task(run(desk, "Help", gate=shop.gate))
    serve.approve(*await serve.waiting())
    assert (await running).final_output == "Done"
    assert (shop.ran, serve.states()) == ([("A-1", 40)], ["applied"])


async def test_a_shell_call_shows_its_commands(serve: Serve) -> None:
    ran: list[str] = []

    def execute(request: agents.ShellCommandRequest) -> str:
        ran.extend(request.data.action.commands)
        return "ok"

    call: Any = {"type": "shell_call", "id": "1", "call_id": "call_0", "status": "completed"}
    call["action"] = {"commands": ["make deploy"]}
    model = ScriptedModel([[call], [assistant_message("Done")]])
    tool = agents.ShellTool(executor=execute, needs_approval=True)
    agent = agents.Agent(name="builder", model=model, tools=[tool])
    running = asyncio.create_task(run(agent, "Deploy", gate=serve.gate))
    (action,) = await serve.waiting()
    assert "make deploy" in serve.ask(f"/{action['id']}")["preview"]["text"]
    serve.approve(action)
    await running
    assert (ran, serve.states()) == (["make deploy"], ["applied"])


async def test_a_namespaced_tool_is_gated_after_a_handoff(serve: Serve) -> None:
    shop = OpenAiShop(serve.gate)
    tool: Any = shop.tool()
    tools: Any = agents.tool_namespace(name="bank", description="The bank", tools=[tool])
    call = function_call("refund", order("A-1"), call_id="call_1", namespace="bank")
    model = ScriptedModel([[call], [assistant_message("Done")]])
    clerk = agents.Agent(name="clerk", model=model, tools=tools)
    transfer = ScriptedModel([[function_call("transfer_to_clerk", {}, call_id="call_0")]])
    desk = agents.Agent(name="desk", model=transfer, handoffs=[clerk])
    running = asyncio.create_task(run(desk, "Help", gate=shop.gate))
    (action,) = await serve.waiting()
    assert action["kind"] == "tool.bank.refund"
    serve.approve_edit(action, order("A-1", "5"))
    await running
    assert shop.ran == [("A-1", 5)]


@pytest.mark.parametrize("make", [OpenAiShop, PlainOpenAiShop])
async def test_a_call_id_used_again_in_one_run_does_not_ride_on_its_approval(
    serve: Serve, make: type[OpenAiShop]
) -> None:
    shop = make(serve.gate)
    call = function_call("refund", order("A-1"), call_id="call_0")
    model = ScriptedModel([[call], [call], [assistant_message("Done")]])
    agent = agents.Agent(name="shop", model=model, tools=[shop.tool()])
    running = asyncio.create_task(run(agent, "Refund", gate=shop.gate))
    serve.approve(*await serve.waiting())
    assert (await running).final_output == "Done"
    assert (shop.ran, serve.states()) == ([("A-1", 40)], ["applied"])
