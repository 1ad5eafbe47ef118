"""Has the gate decide the calls of an OpenAI Agents SDK run that need approval."""

import copy
import json
import uuid
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self

from agents import (
    Agent,
    FunctionTool,
    Runner,
    RunState,
    ToolApprovalItem,
    ToolCallOutputItem,
    ToolOutputFileContent,
    ToolOutputImage,
    ToolOutputText,
    TResponseInputItem,
    UserError,
)
from agents.result import RunResult, RunResultStreaming
from agents.tool import (
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext
from pydantic_core import to_jsonable_python

from . import _calls, _json
from ._calls import Call, NotRun
from ._client import Gate
from ._errors import Unreachable
from ._replies import Action

__all__ = ["Paused", "gated", "run"]

_Result = RunResult | RunResultStreaming
# By call id, tool and arguments.
_Approved = dict[tuple[str, str, str], Action]
_approved: ContextVar[tuple[Gate, _Approved]] = ContextVar("approved")


@dataclass(eq=False)
class Paused(Exception):
    """A run whose calls are undecided. None of them has run. Pass it to `run` to go on."""

    state: RunState[Any]
    turn: str
    """Ties these calls to their actions, in every copy of the saved run."""
    label: str

    def __str__(self) -> str:
        return f"the run is waiting for {'the gate' if self.__cause__ else 'the operator'}"

    def to_string(self, **options: Any) -> str:
        """`options` go to `RunState.to_string`."""
        state = self.state.to_string(**options)
        return json.dumps({"turn": self.turn, "label": self.label, "state": state})

    @classmethod
    async def from_string(cls, agent: Agent[Any], text: str, **options: Any) -> Self:
        """`options` go to `RunState.from_string`."""
        match json.loads(text):
            case {"turn": str(turn), "label": str(label), "state": str(state)}:
                return cls(await RunState.from_string(agent, state, **options), turn, label)
        raise ValueError("this text was not made by Paused.to_string")


def gated(tool: FunctionTool) -> FunctionTool:
    """A copy of the tool that always needs approval, and spends it just before it runs."""
    guarded = copy.copy(tool)
    guarded.needs_approval = True
    guarded.on_invoke_tool = _Guard(tool)
    return guarded


async def run(
    agent: Agent[Any],
    input: str | list[TResponseInputItem] | Paused,
    *,
    gate: Gate | None = None,
    wait: float | None = None,
    ttl_seconds: int | None = None,
    label: str | None = None,
    runner: Callable[[Agent[Any], Any], Awaitable[_Result]] = Runner.run,
) -> _Result:
    """Runs the agent to its end, and asks the operator at each interruption.

    Raises `Paused` if calls are undecided after `wait` seconds, or the gate cannot be reached.
    `label` is the session on the run's cards. `runner` stands in for `Runner.run`, to give it
    options or to stream.
    """
    gate = gate or Gate()
    if isinstance(input, Paused):
        label = input.label
        result = await _resume(agent, input, gate, wait, ttl_seconds, runner)
    else:
        label = label or uuid.uuid4().hex[:8]
        result = await runner(agent, input)
    while result.interruptions:
        paused = Paused(result.to_state(), uuid.uuid4().hex, label)
        result = await _resume(agent, paused, gate, wait, ttl_seconds, runner)
    return result


async def _resume(
    agent: Agent[Any],
    paused: Paused,
    gate: Gate,
    wait: float | None,
    ttl_seconds: int | None,
    runner: Callable[[Agent[Any], Any], Awaitable[_Result]],
) -> _Result:
    items = paused.state.get_interruptions()
    calls = [_call(item, paused) for item in items]
    try:
        answers = await _calls.decide(gate, calls, wait, ttl_seconds)
    except Unreachable as error:
        raise paused from error
    if answers is None:
        raise paused from None

    guarded: _Approved = {}
    released: dict[str, Action] = {}
    for item, call, answer in zip(items, calls, answers, strict=True):
        guard = _guard_of(item)
        if isinstance(answer, NotRun):
            stopped: NotRun | None = answer
        elif answer.args is not None and not (guard and guard.takes_edits):
            stopped = await _ask_for_edit(gate, answer)
        elif guard:
            stopped, guarded[call.id, call.tool, item.arguments or ""] = None, answer
        elif not (stopped := await _calls.release(gate, answer)):
            released[call.id] = answer
        if stopped:
            paused.state.reject(item, rejection_message=stopped.message)
        else:
            paused.state.approve(item)

    token = _approved.set((gate, guarded))
    try:
        result = await runner(agent, paused.state)
    finally:
        _approved.reset(token)
    outputs = {i.call_id: i.output for i in result.new_items if isinstance(i, ToolCallOutputItem)}
    for call_id, action in released.items():
        if call_id in outputs:
            await _calls.report(gate, action, "applied", outputs[call_id])
    return result


def _call(item: ToolApprovalItem, paused: Paused) -> Call:
    raw = to_jsonable_python(item.raw_item)
    # Shell, patch and custom tools have no `arguments`, so the whole call is shown.
    args = raw.get("arguments", raw)
    return Call(paused.turn, item.call_id or "", item.qualified_name or "", args, paused.label)


async def _ask_for_edit(gate: Gate, action: Action) -> NotRun:
    """The SDK can run only the original, which was not approved."""
    wanted = f"{_calls.edit_notice(action)} Nothing ran. Call the tool again with exactly those."
    if stopped := await _calls.release(gate, action):
        return stopped
    await _calls.report(gate, action, "failed", f"This tool cannot take an edit. {wanted}")
    return NotRun(wanted)


class _Guard:
    """Stands between the SDK and a tool's own `on_invoke_tool`."""

    def __init__(self, tool: FunctionTool) -> None:
        self.tool = tool
        # The SDK turns an error into text, which would be reported as a success.
        self.raising = set_function_tool_failure_error_function(copy.copy(tool), None)
        # An output with a schema has no room to tell the model of the edit.
        self.takes_edits = tool.output_json_schema is None

    async def __call__(self, context: ToolContext[Any], arguments: str) -> Any:
        gate, approved = _approved.get((None, dict[tuple[str, str, str], Action]()))
        action = approved.get((context.tool_call_id, context.qualified_tool_name, arguments))
        if gate is None or action is None:
            raise UserError(
                f"the gate has not approved this call of {self.tool.name}; run and resume the "
                "agent with countersign.openai_agents.run"
            )
        if stopped := await _calls.release(gate, action):
            return stopped.message
        if action.args is not None:
            arguments = context.tool_arguments = _json.dumps(action.args)
        try:
            output = await self.raising.on_invoke_tool(context, arguments)
        except Exception as error:
            await _calls.report(gate, action, "failed", error)
            output = await maybe_invoke_function_tool_failure_error_function(
                function_tool=self.tool, context=context, error=error
            )
            if output is None:
                raise
        else:
            await _calls.report(gate, action, "applied", output)
        return output if action.args is None else _with_notice(output, _calls.edit_notice(action))


def _guard_of(item: ToolApprovalItem) -> _Guard | None:
    for tool in item.agent.tools:
        if isinstance(tool, FunctionTool) and tool.qualified_name == item.qualified_name:
            return tool.on_invoke_tool if isinstance(tool.on_invoke_tool, _Guard) else None
    return None


def _with_notice(output: Any, notice: str) -> Any:
    parts = output if isinstance(output, list) else [output]
    rich = ToolOutputText | ToolOutputImage | ToolOutputFileContent
    if parts and all(isinstance(part, rich) for part in parts):
        return [ToolOutputText(text=notice), *parts]
    return f"{notice} Result: {output}"
