"""A client for Countersign's agent API. The adapters are `openai_agents` and `pydantic_ai`."""

from ._client import Gate
from ._errors import GateError, Refused, Unreachable
from ._replies import Action, Reply

__all__ = ["Action", "Gate", "GateError", "Refused", "Reply", "Unreachable"]
