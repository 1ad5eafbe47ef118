"""A model's tool call at the gate, as both adapters handle it.

A call's idempotency key is all that ties it to its action, so every copy of a saved run finds the
same action, and the gate releases that action once.
"""

import asyncio
import hashlib
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _json
from ._client import LONGEST_WAIT_SECONDS, Gate
from ._errors import GateError, Refused, Unreachable
from ._replies import Action, Reply

# At six bytes for an escaped character, this stays below the gate's 1 MiB.
_MAX_RESULT_CHARS = 150_000
_REPORT_TRIES = 10

_log = logging.getLogger("countersign")


@dataclass(frozen=True)
class Call:
    turn: str
    """Names the model response that made the call. Call ids alone repeat: `call_0`, `call_1`."""
    id: str
    tool: str
    args: str | dict[str, Any]
    session: str | None

    def read_args(self) -> Any:
        return _json.loads(self.args.strip() or "{}") if isinstance(self.args, str) else self.args


@dataclass(frozen=True)
class NotRun:
    """A call that does not run now, with the words for the model."""

    message: str
    denied: bool = False
    """A person or a rule said no."""


async def stage(gate: Gate, call: Call, ttl_seconds: int | None) -> Action | NotRun:
    """The call's action if it waits or is approved. Safe to repeat."""
    try:
        args = call.read_args()
        identity = _json.dumps([call.turn, call.id, call.tool, args], sort_keys=True)
        key = hashlib.sha256(identity.encode()).hexdigest()
    except (ValueError, RecursionError) as error:
        return NotRun(f"The arguments cannot be reviewed: {error}. Nothing ran.")
    try:
        reply = await gate.stage(
            f"tool.{call.tool}", args, key=key, session=call.session, ttl_seconds=ttl_seconds
        )
    except Refused as error:
        if error.code not in ("bad_request", "too_large", "out_of_scope", "too_many_waiting"):
            raise
        return NotRun(f"The gate did not take this call: {error}. Nothing ran.")
    if reply.action.state == "superseded":
        reply = await gate.wait(reply.action.id, 0)
    return _standing(reply)


async def decide(
    gate: Gate, calls: Sequence[Call], wait: float | None, ttl_seconds: int | None
) -> list[Action | NotRun] | None:
    """Stages every call, then waits for them all. `None` if one is undecided after `wait`."""
    deadline = time.time() + (LONGEST_WAIT_SECONDS if wait is None else wait)
    answers = [await stage(gate, call, ttl_seconds) for call in calls]
    for index, answer in enumerate(answers):
        if isinstance(answer, Action) and answer.pending:
            reply = await gate.wait(answer.id, deadline - time.time())
            if reply.action.pending:
                return None
            answers[index] = _standing(reply)
    return answers


def _standing(reply: Reply) -> Action | NotRun:
    action = reply.action
    if action.state == "approved" and action.edited_by and not isinstance(action.args, dict):
        return NotRun(f"{edit_notice(action)} No tool can take that. Nothing ran.")
    if action.pending or action.state == "approved":
        return action
    if action.state in ("applied", "failed"):
        what = "ran" if action.state == "applied" else "failed"
        edit = f" {edit_notice(action)}" if action.args is not None else ""
        return NotRun(
            f"This call already {what} in an earlier attempt, and was not run again.{edit} "
            f"Its result was: {_json.dumps(action.result)}"
        )
    if action.state in ("released", "unknown"):
        return NotRun(
            "This call was already started in another attempt, and was not run again. Its "
            "outcome is not known yet. Do not retry it."
        )
    by_operator = action.state == "discarded" and action.decided_by is not None
    return NotRun(reply.message, denied=by_operator or action.state == "refused")


def edit_notice(action: Action) -> str:
    return f"The operator ({action.edited_by}) changed the arguments to {_json.dumps(action.args)}."


async def release(gate: Gate, action: Action) -> NotRun | None:
    """Spends the approval. The tool may run only if this returns `None`."""
    try:
        try:
            await gate.redeem(action)
            return None
        except Refused:
            standing = _standing(await gate.wait(action.id, 0))
            if isinstance(standing, NotRun):
                return standing
            raise
    except GateError as error:
        return NotRun(f"It was approved, but the gate did not release it: {error}. Nothing ran.")


async def report(
    gate: Gate, action: Action, outcome: Literal["applied", "failed"], result: object
) -> None:
    """Never raises: the tool has run, and its result must still reach the model."""
    for tries_left in reversed(range(_REPORT_TRIES)):
        try:
            await gate.report(action.id, outcome, _reportable(result))
            return
        except GateError as error:
            if not (isinstance(error, Unreachable) and tries_left):
                _log.warning("the outcome of action %s was not recorded: %s", action.id, error)
                return
        await asyncio.sleep(0.5)


def _reportable(result: object) -> object:
    if isinstance(result, Exception):
        result = f"{type(result).__name__}: {result}"
    try:
        if len(_json.dumps(result).encode()) <= _MAX_RESULT_CHARS:
            return result
    except (TypeError, ValueError, RecursionError):
        pass
    text = str(result).encode(errors="replace").decode()
    return text if len(text) <= _MAX_RESULT_CHARS else text[:_MAX_RESULT_CHARS] + "…"
