"""`gengine web`."""

import socket
from argparse import Namespace
from threading import Thread

import uvicorn

import gengine
from gengine.cli.terminal import note
from gengine.errors import InputError
from gengine.web.app import create_app


def web(arguments: Namespace) -> int:
    gengine.generate(pack=arguments.pack, count=1)
    try:
        listener = socket.create_server(("127.0.0.1", arguments.port))
    except OSError:
        raise InputError(f"port {arguments.port} cannot be opened; choose another with --port") from None
    Thread(target=_warm_up, daemon=True).start()
    note(f"open http://127.0.0.1:{listener.getsockname()[1]}/ in a browser; Ctrl-C stops the server")
    config = uvicorn.Config(create_app(arguments.pack), log_level="error", lifespan="off", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])
    return 0


def _warm_up() -> None:
    """Load the other tabs' models, and compile their kernels if this is the first run."""
    text = "The dam held through the flood. Rain fell all night on the hills."
    gengine.compress([text], max_words=6)
    gengine.summarize(text)
    gengine.segment("我们明天去图书馆")
