"""`gengine mcp`."""

from argparse import Namespace
from importlib.util import find_spec

import anyio

from gengine.errors import GengineError


def mcp(arguments: Namespace) -> int:
    if not find_spec("mcp_types"):
        raise GengineError('gengine mcp needs the mcp package, version 2: pip install ".[mcp]"')
    from gengine.mcp.server import serve

    anyio.run(serve)
    return 0
