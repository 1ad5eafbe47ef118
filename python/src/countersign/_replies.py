"""What the gate says about an action."""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Action:
    id: str
    kind: str
    state: str
    hash: str
    performer: Literal["gate", "agent"]
    session: str | None
    decided_by: str | None
    reason: str | None
    result: Any
    edited_by: str | None
    args: Any = None
    """The operator's version, once an edit is approved. It is the one to perform."""

    @property
    def pending(self) -> bool:
        """Whether a decision, or the end of its effect, is still to come."""
        return self.state in ("staged", "applying")

    @classmethod
    def read(cls, body: dict[str, Any]) -> Self:
        return cls(**{field.name: body[field.name] for field in fields(cls) if field.name in body})


@dataclass(frozen=True)
class Reply:
    status: Literal["ok", "blocked", "error"]
    reason: str | None
    message: str
    """Written to be passed to a model."""
    action: Action

    @classmethod
    def read(cls, body: dict[str, Any]) -> Self:
        return cls(body["status"], body.get("reason"), body["message"], Action.read(body["action"]))
