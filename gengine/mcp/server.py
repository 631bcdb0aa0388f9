"""Serves the calls of the web API as tools, with the same schemas and the same limits."""

import json
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from gengine import __version__
from gengine.errors import GengineError
from gengine.web.handlers import Api
from gengine.web.requests import MAX_BODY_BYTES

TOOLS = ("generate", "score", "repair", "words", "compress", "headline", "summarize", "segment")
_INSTRUCTIONS = (
    "gengine guarantees form: characters, syllables, meter, rhyme, letters and required words. You have the better "
    "taste, so write drafts yourself and pass them to generate as spec.drafts, or to score to learn exactly what is "
    "wrong. Use words to find a rhyme, or a word of a given length or stress."
)
# These serve the page's charts and its export, and would only fill an assistant's context.
_FOR_THE_PAGE = ("raw", "scores", "weights", "yaml", "offsets", "provenance", "text_score", "pattern")


def _brief(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _brief(entry) for key, entry in value.items() if key not in _FOR_THE_PAGE and entry is not None}
    if isinstance(value, list | tuple):
        return list(map(_brief, value))
    return round(value, 2) if isinstance(value, float) else value


def create_server() -> Server[Any]:
    api, workers = Api(None), anyio.CapacityLimiter(2)
    harmless = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)

    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        calls = ((name, api.calls[name]) for name in TOOLS)
        return types.ListToolsResult(
            tools=[
                types.Tool(name=name, description=call.summary, input_schema=call.schema, annotations=harmless)
                for name, call in calls
            ]
        )

    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in TOOLS:
                raise GengineError(f"there is no such tool; choose from {', '.join(TOOLS)}")
            if len(json.dumps(call.arguments, ensure_ascii=False).encode(errors="replace")) > MAX_BODY_BYTES:
                raise GengineError(f"a call may have {MAX_BODY_BYTES:,} bytes; for more, use the command line")
            answer = _brief(
                await anyio.to_thread.run_sync(api.answer, call.name, call.arguments or {}, limiter=workers)
            )
        except GengineError as error:
            return types.CallToolResult(content=[types.TextContent(type="text", text=str(error))], is_error=True)
        text = types.TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=answer)

    return Server(
        "gengine", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


async def serve() -> None:
    server = create_server()
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
