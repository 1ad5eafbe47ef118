"""What the MCP conformance suite asks a server to offer, on the official Python SDK.

It speaks both generations over HTTP, and prints its port. No tool claims to be read-only, so a
gate stages them all.
"""

import asyncio
import base64
import json
import socket

import uvicorn
from mcp import types
from mcp.server.mcpserver import Audio, Context, Image, MCPServer, UserMessage

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)
PICTURE = Image(data=PNG, format="png").to_image_content()
server = MCPServer("conformance", log_level="CRITICAL")
tool = server.tool(description="For the conformance suite.", structured_output=False)
prompt = server.prompt(description="For the conformance suite.")


def embedded(uri: str) -> types.EmbeddedResource:
    text = types.TextResourceContents(uri=uri, mime_type="text/plain", text="Embedded text.")
    return types.EmbeddedResource(type="resource", resource=text)


@tool
def test_simple_text() -> str:
    return "This is a simple text response for testing."


@tool
def test_image_content() -> types.ImageContent:
    return PICTURE


@tool
def test_audio_content() -> Audio:
    return Audio(data=b"RIFF\0\0\0\0WAVE", format="wav")


@tool
def test_embedded_resource() -> types.EmbeddedResource:
    return embedded("test://embedded-resource")


@tool
def test_multiple_content_types() -> list[object]:
    return ["Several kinds:", PICTURE, embedded("test://mixed-content-resource")]


@tool
def test_error_handling() -> str:
    raise ValueError("This tool fails on purpose.")


@tool
async def test_tool_with_logging(ctx: Context) -> str:
    for step in ["started", "working", "done"]:
        await ctx.info(step)
        await asyncio.sleep(0.1)
    return "Logged."


@tool
async def test_tool_with_progress(ctx: Context) -> str:
    for step in [0, 50, 100]:
        await ctx.report_progress(step, 100)
        await asyncio.sleep(0.1)
    return "Done."


@server.resource("test://static-text", mime_type="text/plain", description="Text.")
def static_text() -> str:
    return "This is the content of the static text resource."


@server.resource("test://static-binary", mime_type="image/png", description="A picture.")
def static_binary() -> bytes:
    return PNG


@server.resource("test://template/{id}/data", mime_type="application/json", description="Data.")
def template(id: str) -> str:
    return json.dumps({"id": id, "templateTest": True, "data": f"Data for ID: {id}"})


@prompt
def test_simple_prompt() -> str:
    return "This is a simple prompt for testing."


@prompt
def test_prompt_with_arguments(arg1: str, arg2: str) -> str:
    return f"Prompt with arguments: arg1='{arg1}', arg2='{arg2}'"


@prompt
def test_prompt_with_embedded_resource(resourceUri: str) -> list[UserMessage]:
    return [UserMessage(embedded(resourceUri)), UserMessage("Process the resource above.")]


@prompt
def test_prompt_with_image() -> list[UserMessage]:
    return [UserMessage(PICTURE), UserMessage("Describe the picture above.")]


@server.completion()
async def complete(*_: object) -> types.Completion:
    return types.Completion(values=["paris", "park"])


async def acknowledge(*_: object) -> types.EmptyResult:
    return types.EmptyResult()


for method in ["logging/setLevel", "resources/subscribe", "resources/unsubscribe"]:
    server._lowlevel_server.add_request_handler(method, types.RequestParams, acknowledge)

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical")).run([listener])
