"""The server. It answers only this machine's own browser, on the page's own origin."""

import json
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gengine.errors import GengineError
from gengine.web.handlers import Api
from gengine.web.requests import MAX_BODY_BYTES

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_AT_ONCE = 2


def _json(content: Any, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def _refusal(status: int, message: str, code: str = "bad_request", keys: Any = ()) -> Response:
    return _json({"error": message, "code": code, "keys": list(keys)}, status)


async def _same_origin(request: Request, proceed: RequestResponseEndpoint) -> Response:
    own = f"http://{request.headers['host']}"
    foreign = request.headers.get("origin", own) != own
    response = _refusal(403, "requests from other sites are refused") if foreign else await proceed(request)
    response.headers.update(_HEADERS)
    return response


def create_app(pack: Path | None = None) -> Starlette:
    api, workers = Api(pack), CapacityLimiter(_AT_ONCE)

    async def call(request: Request) -> Response:
        if (name := request.path_params["name"]) not in api.calls:
            return _refusal(404, f"there is no such call; choose from {', '.join(api.calls)}")
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _refusal(415, "send JSON, as application/json")
        body = bytearray()
        try:
            async for part in request.stream():
                if len(body := body + part) > MAX_BODY_BYTES:
                    return _refusal(413, f"a request may have {MAX_BODY_BYTES:,} bytes; for more, use the command line")
            value = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _refusal(400, "the request is not valid JSON")
        async with workers:
            # The page drops a request as soon as the user types on.
            if await request.is_disconnected():
                return _refusal(400, "the request was dropped")
            try:
                return _json(await to_thread.run_sync(api.answer, name, value))
            except GengineError as error:
                return _refusal(422, str(error), error.code, getattr(error, "keys", getattr(error, "path", ())[:1]))

    routes = [
        Route("/api/options", lambda _: _json(api.options())),
        Route("/api/schemas", lambda _: _json(api.schemas())),
        Route("/api/{name}", call, methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return Starlette(routes=routes, middleware=[hosts, Middleware(BaseHTTPMiddleware, dispatch=_same_origin)])
