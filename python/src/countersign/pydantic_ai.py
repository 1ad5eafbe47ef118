"""Has the gate decide the calls of a Pydantic AI agent that require approval."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from pydantic_ai import (
    ApprovalRequired,
    CallDeferred,
    DeferredToolRequests,
    DeferredToolResults,
    RunContext,
    ToolApproved,
    ToolDefinition,
    ToolDenied,
    ToolFailed,
    ToolReturn,
)
from pydantic_ai.capabilities import AbstractCapability, WrapToolExecuteHandler
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart

from . import _calls, _json
from ._calls import Call, NotRun
from ._client import Gate
from ._errors import GateError

__all__ = ["Countersign"]


@dataclass
class Countersign(AbstractCapability[Any]):
    """Give it to `Agent(capabilities=[...])`, and mark tools with `requires_approval=True`.

    An approval is spent just before its tool runs, so no replayed history runs the tool again.
    """

    gate: Gate = field(default_factory=Gate)
    _: KW_ONLY
    wait: float | None = None
    """Seconds after which an undecided run ends with `DeferredToolRequests`. See `results`."""
    ttl_seconds: int | None = None
    """How long a call may wait in the inbox."""

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def results(
        self, requests: DeferredToolRequests, messages: Sequence[ModelMessage]
    ) -> DeferredToolResults | None:
        """The `deferred_tool_results` that resume a run, or `None` while a call is undecided."""
        calls = [_recorded(part, messages) for part in requests.approvals]
        answers = await _calls.decide(self.gate, calls, self.wait, self.ttl_seconds)
        if answers is None:
            return None
        results = DeferredToolResults()
        for call, answer in zip(calls, answers, strict=True):
            if not isinstance(answer, NotRun):
                edit = _json.with_floats(answer.args)
                results.approvals[call.id] = ToolApproved(override_args=edit)
            elif answer.denied:
                results.approvals[call.id] = ToolDenied(answer.message)
            else:
                # `ToolDenied` would put an expiry or a repeat in the history as a denial.
                results.calls[call.id] = ToolFailed(answer.message)
        return results

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        results = await self.results(requests, ctx.messages) if requests.approvals else None
        if results is None:
            return None
        # Within a run the SDK takes only yes or no. `wrap_tool_execute` stops these, and says why.
        failures = {call_id: ToolApproved() for call_id in results.calls}
        return DeferredToolResults(approvals=results.approvals | failures)

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: WrapToolExecuteHandler,
    ) -> Any:
        if not ctx.tool_call_approved:
            return await handler(args)
        recorded = _recorded(call, ctx.messages)
        action = await _calls.stage(self.gate, recorded, self.ttl_seconds)
        if isinstance(action, NotRun):
            raise ToolFailed(action.message)
        approved = recorded.read_args() if action.args is None else action.args
        running = replace(recorded, args=call.args or {}).read_args()
        if action.pending or _comparable(approved) != _comparable(running):
            # The application approved it, or these arguments, and the operator has not.
            raise ApprovalRequired
        if stopped := await _calls.release(self.gate, action):
            raise ToolFailed(stopped.message)

        try:
            result = await handler(args)
        except CallDeferred:
            # It goes on elsewhere, so its outcome is not known here.
            raise
        except Exception as error:
            await _calls.report(self.gate, action, "failed", error)
            raise
        value = result.return_value if isinstance(result, ToolReturn) else result
        await _calls.report(self.gate, action, "applied", value)
        return result if action.args is None else _with_notice(result, _calls.edit_notice(action))


def _recorded(part: ToolCallPart, messages: Sequence[ModelMessage]) -> Call:
    """The call as the model made it. Its response's run and time survive in a saved history."""
    for message in reversed(messages):
        if isinstance(message, ModelResponse):
            for made in message.tool_calls:
                if (made.tool_call_id, made.tool_name) == (part.tool_call_id, part.tool_name):
                    turn = f"{message.run_id} {message.timestamp.timestamp()}"
                    args, session = made.args or {}, message.conversation_id
                    return Call(turn, made.tool_call_id, made.tool_name, args, session)
    raise GateError(f"the call {part.tool_call_id!r} is not in the history, so it cannot be gated")


def _comparable(args: Any) -> str:
    return _json.dumps(_json.with_floats(args), sort_keys=True)


def _with_notice(result: Any, notice: str) -> ToolReturn[Any]:
    whole = result if isinstance(result, ToolReturn) else ToolReturn(result)
    content = [whole.content] if isinstance(whole.content, str) else whole.content or []
    return replace(whole, content=[notice, *content])
