"""An OpenAI Agents SDK agent whose refunds a person approves.

The model is scripted. To use a real one, name it: python refund_openai_agents.py gpt-5
"""

import asyncio
import sys
from typing import Any

from agents import Agent, function_tool, set_tracing_disabled
from agents.testing import ModelCall, ModelStep, ScriptedModel, assistant_message, function_call

from countersign.openai_agents import gated, run


@gated
@function_tool
def refund(order: str, amount: int) -> str:
    """Refunds an order."""
    print(f"Refunding {amount} for {order}")
    return f"Refunded {amount}"


def scripted_model() -> ScriptedModel:
    def repeat_the_outcome(call: ModelCall) -> Any:
        last: Any = call.input[-1]
        return [assistant_message(last["output"])]

    set_tracing_disabled(True)
    call = function_call("refund", {"order": "A-1", "amount": 40}, call_id="call_1")
    return ScriptedModel([[call], ModelStep.respond(repeat_the_outcome)])


async def main() -> None:
    model = sys.argv[1] if len(sys.argv) > 1 else scripted_model()
    agent = Agent(name="shop", model=model, tools=[refund])
    result = await run(agent, "Refund 40 for order A-1.")
    print(result.final_output)


asyncio.run(main())
