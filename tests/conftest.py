import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from gengine.cli.main import main
from gengine.generation.functions import installed

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs a command in this process."""

    def command(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return command


@pytest.fixture
def write(tmp_path):
    def file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package whose function `asks`, true of a question, is an entry point of a group."""

    def package(group):
        (tmp_path / "questions.py").write_text("def asks(text):\n    return text.endswith('?')\n")
        (about := tmp_path / "questions-1.dist-info").mkdir()
        (about / "METADATA").write_text("Name: questions\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[{group}]\nasks = questions:asks\n")
        monkeypatch.syspath_prepend(tmp_path)
        installed.cache_clear()

    yield package
    installed.cache_clear()
