"""Drives the official Python MCP client, as mcp_client.mjs does the TypeScript ones.

Usage: mcp_client.py auto|legacy URL | COMMAND...
"""

import asyncio
import json
import os
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client


def say(**message: object) -> None:
    print(json.dumps(message), flush=True)


async def on_progress(progress: float, total: float | None, message: str | None) -> None:
    say(method="progress", params={"progress": progress, "total": total, "message": message})


async def ask(client: Client, method: str, params: dict[str, Any]) -> types.Result:
    match method:
        case "tools/list":
            return await client.list_tools()
        case "tools/call":
            return await client.call_tool(**params, progress_callback=on_progress)
        case "resources/list":
            return await client.list_resources()
        case "resources/templates/list":
            return await client.list_resource_templates()
        case "resources/read":
            return await client.read_resource(**params)
        case "prompts/list":
            return await client.list_prompts()
        case "prompts/get":
            return await client.get_prompt(**params)
        case "completion/complete":
            reference = types.PromptReference(**params["ref"])
            return await client.complete(reference, params["argument"])
    raise ValueError(method)


async def answer(client: Client, request: dict[str, Any]) -> None:
    try:
        result = await ask(client, request["method"], request["params"])
        say(id=request["id"], result=result.model_dump(mode="json", by_alias=True))
    except Exception as error:
        say(id=request["id"], error=repr(error))


async def main(mode: str, target: str, *args: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['COUNTERSIGN_TOKEN']}"}
    server = (
        streamable_http_client(target, http_client=httpx2.AsyncClient(headers=headers, timeout=90))
        if target.startswith("http")
        else StdioServerParameters(command=target, args=list(args), env=dict(os.environ))
    )
    async with Client(server, mode=mode) as client, asyncio.TaskGroup() as requests:
        while line := await asyncio.to_thread(sys.stdin.readline):
            requests.create_task(answer(client, json.loads(line)))


asyncio.run(main(*sys.argv[1:]))
