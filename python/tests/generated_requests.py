"""Runs schemathesis against a throwaway gate: generated_requests.py COUNTERSIGN ST [ST's OPTIONS]

The gate has one temporary workspace, and no endpoint, mail server or right to run commands, so
nothing that is generated can reach anything else.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from countersign import Gate
from serve import Serve

# For each group of routes. It must end while the operator's token holds.
SECONDS = 75
CONFIG = """
request-timeout = 30

[dictionaries]
ids.values = {ids}
hashes.values = {hashes}
kinds.values = ["tool.refund", "file.write", "file.patch", "command.run", "email.send"]

[parameters]
"query.wait" = 0.01
"path.id" = {{dictionary = "ids", probability = 0.8}}
"body.hash" = {{dictionary = "hashes", probability = 0.5}}
"body.kind" = {{dictionary = "kinds", probability = 0.5}}

# A schema cannot say which kinds a gate has, or which marks and states are valid.
[checks.positive_data_acceptance]
expected-statuses = ["2xx", 400, 401, 403, 404, 409, 422]

# A withdrawn action stays readable.
[checks.use_after_free]
enabled = false

# It holds a request for 20 seconds while the action waits.
[[operations]]
include-name = "GET /v1/calls/{{id}}"
parameters = {{"path.id" = "{decided}"}}

# A stream is read until its time is up.
[[operations]]
include-path-regex = "/(events|sync)$"
request-timeout = 2
max-stream-events = 3
generation.max-examples = 5
"""


async def stage_each_state(serve: Serve, workspace: Path) -> None:
    """Actions that wait, are approved, applied, discarded and refused."""
    gate = Gate(serve.url, serve.token)
    for number in range(6):
        await gate.stage("file.write", {"path": f"{workspace}/{number}", "content": "a\n"})
        await gate.stage("tool.refund", {"order": number})
    await gate.stage("tool.refund", {"order": "closed"})
    waiting = await serve.waiting(12)
    for action, decision in zip(waiting, ["approve"] * 6 + ["discard"] * 2, strict=False):
        serve.decide(action, decision)


def main(countersign: str, schemathesis: str, *options: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        workspace = folder / "workspace"
        workspace.mkdir()
        serve = Serve(countersign, folder, workspaces=[str(workspace)])
        try:
            asyncio.run(stage_each_state(serve, workspace))
            actions = serve.ask("")["actions"]
            ids, hashes = (json.dumps([it[key] for it in actions]) for key in ["id", "hash"])
            config = CONFIG.format(ids=ids, hashes=hashes, decided=actions[0]["id"])
            (folder / "schemathesis.toml").write_text(config)

            def holds(selection: str, token: str) -> bool:
                command = [schemathesis, "run", f"{serve.url}/v1/openapi.json", selection]
                command += [f"--header=Authorization: Bearer {token}"]
                command += [f"--max-time={SECONDS}", "--max-redirects=0", *options]
                return subprocess.run(command, cwd=folder, env={"HOME": name}).returncode == 0

            operator = holds("--include-tag=operator", serve.sign("operator+jwt"))
            return holds("--exclude-tag=operator", serve.token) and operator
        finally:
            serve.kill()


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
