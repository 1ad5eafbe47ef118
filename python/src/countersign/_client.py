"""The agent's side of a gate: stage an action, then learn what became of it."""

import asyncio
import functools
import re
import ssl
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, Literal, TypeVar
from urllib.parse import quote

import httpx2

from . import _address, _json
from ._errors import GateError, Refused, Unreachable
from ._replies import Action, Reply

T = TypeVar("T")

# No action waits longer than a day.
LONGEST_WAIT_SECONDS = 25 * 60 * 60
# One request waits no longer, so that proxies keep it open and a dead link is noticed.
_LONGEST_POLL_SECONDS = 50
_PAUSE_SECONDS = 0.2
_TIMEOUT = httpx2.Timeout(120, connect=10)


class Gate:
    """One agent's client. It keeps no connection, so any task or event loop may use it.

    `url` defaults to `COUNTERSIGN_URL`, else to wherever the desktop app listens at the time of
    each request. `token` defaults to `COUNTERSIGN_TOKEN`. Fractions are read as `Decimal`.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        url = url or _address.variable("COUNTERSIGN_URL")
        self._url = _address.parse(url) if url else None
        self._token = (token or _address.variable("COUNTERSIGN_TOKEN") or "").strip()
        if not self._token:
            raise GateError(
                "no agent token is set; add an agent in the Countersign app (or with "
                "`countersign token NAME` for `serve`), and put its token in COUNTERSIGN_TOKEN"
            )
        if not re.fullmatch("[!-~]+", self._token):
            raise GateError("the token holds a space or another character that no token has")

    async def info(self) -> dict[str, str]:
        """The gate's `id`, `public_key` and `version`."""
        return await self._send(dict, "GET", ["gate"])

    async def stage(
        self,
        kind: str,
        args: object,
        *,
        key: str | None = None,
        session: str | None = None,
        note: str | None = None,
        ttl_seconds: int | None = None,
        performer: Literal["gate", "agent"] | None = None,
    ) -> Reply:
        """With a `key` it is safe to repeat, and returns the first action in its present state."""
        extras = dict(session=session, note=note, ttl_seconds=ttl_seconds, performer=performer)
        body = {"kind": kind, "args": args} | {k: v for k, v in extras.items() if v is not None}
        return await self._send(Reply.read, "POST", ["actions"], body=body, key=key)

    async def explain(self, kind: str, args: object) -> dict[str, Any]:
        """What policy would say. Nothing is staged."""
        return await self._send(dict, "POST", ["explain"], body={"kind": kind, "args": args})

    async def backends(self) -> list[dict[str, Any]]:
        """Each backend in this agent's scope, with its `name` and `operations`."""
        return await self._send(lambda body: list(body["backends"]), "GET", ["backends"])

    async def read(
        self, backend: str, operation: str, input: object = None, *, session: str | None = None
    ) -> dict[str, Any]:
        """Its `facts`, and fenced prose as `untrusted`. Stage changes in the same `session`."""
        body = {"operation": operation, "input": input or {}, "session": session}
        return await self._send(dict, "POST", ["backends", backend, "read"], body=body)

    async def wait(self, id: str, seconds: float = LONGEST_WAIT_SECONDS) -> Reply:
        """The action, or the edit that replaced it, once it is decided or `seconds` have passed.

        A gate that restarts meanwhile is asked again.
        """
        deadline = time.time() + seconds
        while True:
            query = {"wait": f"{min(max(deadline - time.time(), 0), _LONGEST_POLL_SECONDS):.3f}"}
            try:
                reply = await self._send(Reply.read, "GET", ["actions", id], query=query)
                if not reply.action.pending or time.time() >= deadline:
                    return reply
            except Unreachable:
                if time.time() >= deadline:
                    raise
            await asyncio.sleep(_PAUSE_SECONDS)

    async def actions(self, states: Iterable[str] = ()) -> AsyncIterator[Action]:
        """This agent's actions, oldest first."""
        query = {"state": ",".join(states)}
        while True:
            page: dict[str, Any] = await self._send(dict, "GET", ["actions"], query=query)
            for action in page["actions"]:
                yield Action.read(action)
            if "next" not in page:
                return
            query["after"] = page["next"]

    async def withdraw(self, id: str) -> Reply:
        return await self._send(Reply.read, "DELETE", ["actions", id])

    async def redeem(self, action: Action) -> Reply:
        """Perform the action only if this returns. It returns once, and is never retried."""
        path = ["actions", action.id, "redeem"]
        return await self._send(Reply.read, "POST", path, body={"hash": action.hash})

    async def report(
        self, id: str, outcome: Literal["applied", "failed"], result: object = None
    ) -> Reply:
        """The agent's own token is taken out of `result`."""
        without_token = _json.dumps(result).replace(self._token, "[secret]")
        body = {"outcome": outcome, "result": _json.loads(without_token)}
        return await self._send(Reply.read, "POST", ["actions", id, "report"], body=body)

    async def _send(
        self,
        read: Callable[[Any], T],
        method: str,
        path: list[str],
        *,
        body: object = None,
        query: dict[str, str] | None = None,
        key: str | None = None,
    ) -> T:
        base = self._url or _address.parse(_address.desktop_url())
        url = "/".join([str(base).rstrip("/"), "v1", *(quote(part, safe="") for part in path)])
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        if key is not None:
            headers["Idempotency-Key"] = key
        content = None if body is None else _json.dumps(body).encode()
        # A proxy named in the environment must not see a token that is meant for loopback.
        use_proxy = not _address.is_loopback(base)
        try:
            async with httpx2.AsyncClient(
                timeout=_TIMEOUT, trust_env=use_proxy, verify=_tls(use_proxy)
            ) as http:
                response = await http.request(
                    method, url, params=query, headers=headers, content=content
                )
        except httpx2.TransportError as error:
            raise Unreachable(
                f"no answer from the gate at {base} ({error!r}); open the "
                "Countersign app, or start `countersign serve`"
            ) from error
        return _answer(read, response, base)


@functools.cache
def _tls(trust_env: bool) -> ssl.SSLContext:
    """Reading the certificates takes far longer than a request does."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def _answer(read: Callable[[Any], T], response: httpx2.Response, base: httpx2.URL) -> T:
    status = response.status_code
    if 502 <= status <= 504:
        raise Unreachable(
            f"the gate at {base} is unavailable (HTTP {status}): {response.text:.300}"
        )
    try:
        body = _json.loads(response.content)
        if status == 200:
            return read(body)
        raise Refused(status, body["code"], body["message"])
    except (ValueError, LookupError, TypeError) as error:
        raise GateError(
            f"what answers at {base} does not speak like a Countersign gate (HTTP {status})"
        ) from error
