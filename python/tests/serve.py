"""A gate's process, and its operator, who signs real marks."""

import asyncio
import hashlib
import json
import secrets
import subprocess
import time
from pathlib import Path
from typing import Any

import httpx2
import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jwt.utils import base64url_encode

from countersign import Gate

PATIENCE = 90
POLICY = """
version: 1
id: tests
rules:
  - id: free
    effect: allow
    actions: [tool.refund]
    when: args != null && args.order == 'free'
  - id: closed
    effect: deny
    actions: [tool.refund]
    when: args != null && args.order == 'closed'
    reason: That order is closed.
"""


class Serve:
    def __init__(self, binary: str, folder: Path, **settings: object) -> None:
        self.binary, self.folder = binary, folder
        self.token, self.key = secrets.token_urlsafe(), Ed25519PrivateKey.generate()
        public_key = base64url_encode(self.key.public_key().public_bytes_raw()).decode()
        digest = hashlib.sha256(self.token.encode()).hexdigest()
        self.settings: dict[str, Any] = {
            "agents": [{"name": "shop", "token_sha256": digest}],
            "operators": [{"name": "ops", "public_key": public_key}],
            "policy": "policy.yaml",
            **settings,
        }
        (folder / "policy.yaml").write_text(POLICY)
        self.start()
        self.id = httpx2.get(f"{self.url}/v1/gate", trust_env=False, timeout=PATIENCE).json()["id"]

    def start(self) -> None:
        """On a new port each time, which it saves as the desktop does."""
        (self.folder / "settings.yaml").write_text(json.dumps(self.settings))
        self.process = subprocess.Popen(
            [self.binary, "serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"],
            cwd=self.folder,
            env={"HOME": str(self.folder), "COUNTERSIGN_HOME": str(self.folder / "gate")},
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1]
        (self.folder / "gate.url").write_text(self.url + "\n")

    def kill(self) -> None:
        with self.process:
            self.process.kill()
        # Another test's gate may get the port.
        (self.folder / "gate.url").unlink(missing_ok=True)

    @property
    def gate(self) -> Gate:
        return Gate(token=self.token)

    def sign(self, typ: str, **claims: object) -> str:
        claims |= {"iss": "ops", "aud": self.id, "exp": int(time.time()) + 200}
        return jwt.encode(claims, self.key, "EdDSA", {"typ": typ})

    def ask(self, path: str, body: str | None = None) -> Any:
        response = httpx2.request(
            "GET" if body is None else "POST",
            f"{self.url}/v1/operator/actions{path}",
            headers={"Authorization": f"Bearer {self.sign('operator+jwt')}"},
            content=body,
            trust_env=False,
            timeout=PATIENCE,
        )
        assert response.status_code == 200, response.text
        return response.json()

    def states(self) -> list[str]:
        return [action["state"] for action in self.ask("")["actions"]]

    async def waiting(self, count: int = 1) -> list[Any]:
        async with asyncio.timeout(PATIENCE):
            while True:
                if len(actions := self.ask("?state=staged")["actions"]) >= count:
                    return actions
                await asyncio.sleep(0.02)

    def decide(self, action: Any, decision: str, **more: str) -> None:
        claims = {"sub": action["id"], "hash": action["hash"], "decision": decision, **more}
        mark = self.sign("mark+jwt", jti=secrets.token_hex(), iat=int(time.time()), **claims)
        self.ask(f"/{action['id']}/decision", json.dumps({"mark": mark}))

    def approve(self, action: Any) -> None:
        self.decide(action, "approve")

    def approve_edit(self, action: Any, args: str) -> None:
        body = f'{{"hash": "{action["hash"]}", "args": {args}}}'
        self.approve(self.ask(f"/{action['id']}/edit", body)["action"])
