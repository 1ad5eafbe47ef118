"""One refund agent in each SDK, behind one face. Only the models are scripted."""

import dataclasses
import itertools
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import agents
import pydantic_ai
from agents.testing import ModelCall, ModelStep, ScriptedModel, assistant_message, function_call
from pydantic import TypeAdapter
from pydantic_ai import DeferredToolRequests
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from countersign import Gate, Unreachable
from countersign.openai_agents import Paused, gated, run
from countersign.pydantic_ai import Countersign

agents.set_tracing_disabled(True)

SAVED = TypeAdapter(tuple[DeferredToolRequests, list[ModelMessage]])


def order(name: str, amount: str = "40") -> str:
    return f'{{"order": "{name}", "amount": {amount}}}'


class Shop:
    """Its model makes the calls as `call_0`, `call_1`..., then ends with what it was told."""

    def __init__(self, gate: Gate, *calls: str, ttl_seconds: int | None = None) -> None:
        self.gate, self.calls, self.ttl_seconds = gate, calls, ttl_seconds
        self.ran: list[tuple[str, Decimal]] = []

    def refund(self, order: str, amount: Decimal) -> str:
        if order == "broken":
            raise pydantic_ai.ModelRetry("the bank is closed")
        self.ran.append((order, amount))
        return f"refunded {amount}"

    async def run(self) -> str:
        raise NotImplementedError

    async def pause(self) -> str:
        raise NotImplementedError

    async def resume(self, saved: str) -> str | None:
        """`None` if the run is still paused."""
        raise NotImplementedError


class OpenAiShop(Shop):
    def tool(self) -> agents.Tool:
        return gated(agents.function_tool(self.refund))

    def respond(self, call: ModelCall) -> Any:
        items: Sequence[Any] = call.input
        if told := [str(item["output"]) for item in items if "output" in item]:
            return [assistant_message("\n".join(told))]
        return [function_call("refund", a, call_id=f"call_{n}") for n, a in enumerate(self.calls)]

    def agent(self) -> agents.Agent[None]:
        model = ScriptedModel(itertools.repeat(ModelStep.respond(self.respond), 4))
        return agents.Agent(name="shop", model=model, tools=[self.tool()])

    async def go(self, agent: agents.Agent[None], input: str | Paused, wait: float | None) -> str:
        result = await run(agent, input, gate=self.gate, wait=wait, ttl_seconds=self.ttl_seconds)
        return str(result.final_output)

    async def run(self) -> str:
        return await self.go(self.agent(), "Refund", None)

    async def pause(self) -> str:
        try:
            await self.go(self.agent(), "Refund", 0)
        except Paused as paused:
            return paused.to_string()
        raise AssertionError("the run did not pause")

    async def resume(self, saved: str) -> str | None:
        agent = self.agent()
        try:
            return await self.go(agent, await Paused.from_string(agent, saved), 0)
        except Paused:
            return None


class PlainOpenAiShop(OpenAiShop):
    def tool(self) -> agents.Tool:
        return agents.function_tool(self.refund, needs_approval=True)


class PydanticShop(Shop):
    def respond(self, messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
        if len(messages) > 1:
            told = [dataclasses.asdict(part) for part in messages[-1].parts]
            lines = [f"{part.get('outcome')}: {part['content']}" for part in told]
            return ModelResponse([TextPart("\n".join(lines))])
        calls = [ToolCallPart("refund", args, f"call_{n}") for n, args in enumerate(self.calls)]
        return ModelResponse(calls)

    def countersign(self, wait: float | None) -> Countersign:
        return Countersign(self.gate, wait=wait, ttl_seconds=self.ttl_seconds)

    def agent(self, wait: float | None) -> pydantic_ai.Agent[None, Any]:
        return pydantic_ai.Agent(
            FunctionModel(self.respond),
            output_type=[str, DeferredToolRequests],
            tools=[pydantic_ai.Tool(self.refund, requires_approval=True)],
            capabilities=[self.countersign(wait)],
        )

    async def run(self) -> str:
        return str((await self.agent(None).run("Refund")).output)

    async def pause(self) -> str:
        result = await self.agent(0).run("Refund")
        assert isinstance(result.output, DeferredToolRequests)
        return SAVED.dump_json((result.output, result.all_messages())).decode()

    async def resume(self, saved: str) -> str | None:
        requests, history = SAVED.validate_json(saved)
        try:
            results = await self.countersign(0).results(requests, history)
        except Unreachable:
            return None
        return results and await self.replay(saved, results)

    async def replay(self, saved: str, results: pydantic_ai.DeferredToolResults) -> Any:
        history = SAVED.validate_json(saved)[1]
        agent = self.agent(0)
        return (await agent.run(message_history=history, deferred_tool_results=results)).output
