"""Graphs that pause for a person. Each effect is a line in the file named after its thread."""

import json
import operator
import os
import time
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt
from langgraph_sdk import Auth


def thread_file(suffix: str = "") -> Path:
    return Path(os.environ["EFFECTS"], get_config()["configurable"]["thread_id"] + suffix)


def record(effect: object) -> None:
    with thread_file().open("a") as file:
        file.write(json.dumps(effect) + "\n")
    # A test holds a run open for as long as this file exists.
    while thread_file(".hold").exists():
        time.sleep(0.02)


class Scripted(BaseChatModel):
    """Makes the tool calls that the first message lists, then stops."""

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: Any, **__: Any) -> "Scripted":
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        script = json.loads(messages[0].text) if len(messages) == 1 else []
        calls = [{**call, "id": f"call_{number}"} for number, call in enumerate(script)]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


@tool
def refund(order: str, amount: int) -> str:
    """Refund an order."""
    record({"order": order, "amount": amount})
    if order == "broken":
        raise RuntimeError("the till jammed")
    return "refunded"


@tool
def ship(order: str) -> str:
    """Ship an order."""
    record({"shipped": order})
    return "shipped"


@tool
def ask(question: str) -> str:
    """Ask a person."""
    record({"asked": question})
    return "nobody answered"


def agent(mode: Literal["batched", "per_call"]) -> object:
    review = HumanInTheLoopMiddleware(
        {
            "refund": True,
            "ship": {"allowed_decisions": ["approve", "reject"]},
            "ask": {"allowed_decisions": ["respond"]},
        },
        interrupt_mode=mode,
    )
    return create_agent(Scripted(), [refund, ship, ask], middleware=[review])


class Asks(TypedDict):
    asks: list[Any]
    answered: Annotated[list[int], operator.add]


def ask_each(state: Asks) -> dict[str, list[int]]:
    """Interrupts with each value in turn, or with what a test has put in their place."""
    changed = thread_file(".asks")
    asks = json.loads(changed.read_text()) if changed.exists() else state["asks"]
    record([interrupt(value) for value in asks])
    return {"answered": [len(asks)]}


def branches(state: Asks) -> list[Send]:
    return [Send("ask", {"asks": [value]}) for value in state["asks"]]


batched = agent("batched")
per_call = agent("per_call")
one_node = StateGraph(Asks).add_node("ask", ask_each).add_edge(START, "ask").compile()
nested = StateGraph(Asks).add_node("inner", one_node).add_edge(START, "inner").compile()
parallel = (
    StateGraph(Asks).add_node("ask", ask_each).add_conditional_edges(START, branches).compile()
)

# Each API key sees only its own threads, so tests can share the server.
auth = Auth()


@auth.authenticate
async def authenticate(headers: dict[bytes, bytes]) -> str:
    key = headers.get(b"x-api-key", b"").decode()
    if not key.startswith("key-"):
        raise Auth.exceptions.HTTPException(status_code=401, detail="unknown API key")
    return key


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: dict[str, Any]) -> dict[str, str]:
    owner = {"owner": ctx.user.identity}
    value.setdefault("metadata", {}).update(owner)
    return owner
