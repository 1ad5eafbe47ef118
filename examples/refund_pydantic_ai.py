"""A Pydantic AI agent whose refunds a person approves.

The model is scripted. To use a real one, name it: python refund_pydantic_ai.py openai:gpt-5
"""

import sys

from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from countersign.pydantic_ai import Countersign


def script(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("refund", {"order": "A-1", "amount": 40})])
    told = (str(getattr(part, "content", "")) for part in messages[-1].parts)
    return ModelResponse([TextPart("\n".join(told))])


model = sys.argv[1] if len(sys.argv) > 1 else FunctionModel(script)
agent = Agent(model, capabilities=[Countersign()])


@agent.tool_plain(requires_approval=True)
def refund(order: str, amount: int) -> str:
    """Refunds an order."""
    print(f"Refunding {amount} for {order}")
    return f"Refunded {amount}"


print(agent.run_sync("Refund 40 for order A-1.").output)
