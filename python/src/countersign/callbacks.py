"""Checks an outcome that the gate has posted to the agent's callback endpoint."""

import hashlib

import jwt

from . import _json
from ._errors import GateError
from ._replies import Reply

__all__ = ["BadCallback", "verify"]

_CLOCK_SKEW_SECONDS = 30


class BadCallback(GateError):
    """The post is not this gate's word to this agent."""


def verify(body: bytes, signature: str, *, gate_id: str, public_key: str, agent: str) -> Reply:
    """`body` is the bytes as they came, and `signature` the `Countersign-Signature` header.

    `gate_id` and `public_key` are in `Gate.info()`. A post can come twice, and is no leave to act.
    """
    key = jwt.PyJWK({"kty": "OKP", "crv": "Ed25519", "x": public_key})
    try:
        token = jwt.decode_complete(
            signature,
            key,
            algorithms=["EdDSA"],
            issuer=gate_id,
            audience=agent,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "sub", "body_sha256"]},
        )
    except jwt.InvalidTokenError as error:
        raise BadCallback(f"the callback's signature is refused: {error}") from error
    if token["header"].get("typ") != "outcome+jwt":
        raise BadCallback("the signature was not made for a callback")
    if token["payload"]["body_sha256"] != hashlib.sha256(body).hexdigest():
        raise BadCallback("the body is not the one that was signed")
    reply = Reply.read(_json.loads(body))
    if reply.action.id != token["payload"]["sub"]:
        raise BadCallback("the signature was made for another action")
    return reply
