"""Drafts from a chat model: a function, a stand-in server for each failure, and a real server."""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import gengine
from gengine.generation.chat.connection import Reply
from gengine.generation.chat.session import drafts_in
from tests import checker

SPEC = {"include": ["tea"], "characters": {"max": 25}, "count": 2}
KEY = "sk-test-not-a-real-key-123456"
TWO = ["Tea for two.", "It's tea time!"]


@pytest.mark.parametrize(
    "reply",
    [
        "Tea for two.\nIt's tea time!",
        'Sure! Here are two slogans:\n\n1. "Tea for two."\n2. “It\'s tea time!”\n\nEach is short. Want more?',
        "<think>\nTea is 3 letters.\n1. Tea?\n</think>\n- **Tea for two.** (12 characters)\n- *It's tea time!* ✓",
        "Tea has three letters.</think>Tea for two.\nIt's tea time!\nLet me know if you want more.",
        '```json\n["Tea for two.", "It\'s tea time!"]\n```',
        '1. "Tea for two." - a cosy line\n2. "It is time for tea!" → "It\'s tea time!"\n3. "Tea is the',
        "### Slogans\nTea for two.\nIt's tea time!\nPour the tea and",
    ],
)
def test_replies_as_models_write_them(reply):
    assert drafts_in(Reply(reply), 0) == TWO


def test_poems_and_a_reply_that_ran_out_of_tokens():
    reply = "Here are the poems:\n\n**Dawn**\nOne is here\nTwo is near\n\n2.\nRed sky\nGeese fly\n\n3. A cold / B old"
    assert drafts_in(Reply(reply), 2) == ["One is here\nTwo is near", "Red sky\nGeese fly", "A cold\nB old"]
    assert drafts_in(Reply("Tea for two\nTea for", was_cut=True), 0) == ["Tea for two"]
    assert drafts_in(Reply("<think>So, tea", was_cut=True), 0) == []


def test_a_function_is_told_the_rules_and_then_exactly_what_was_wrong():
    heard, replies = [], iter(["Tea for two.\nA really lovely pot of tea for you.\nCoffee!", "It's tea time!"])
    lines = gengine.generate(SPEC, chat=lambda messages: heard.append(messages) or next(replies))
    assert {(line.text, line.source) for line in lines} == {(text, "draft") for text in TWO}
    assert '"tea"' in heard[0][-1]["content"]
    assert "at most 25 characters" in heard[0][-1]["content"]
    assert "10 characters too long" in heard[1][-1]["content"]
    assert "lacks tea" in heard[1][-1]["content"]
    assert lines.chat["rounds"] == 2


def test_rounds_are_bounded_and_what_is_left_is_mended():
    lines = gengine.generate(SPEC, chat=lambda messages: "We do not rush a good tea.\nFuck yes, tea.")
    assert (lines.chat["rounds"], [line.source for line in lines]) == (3, ["repair", "pattern"])


def test_nothing_is_sent_unless_asked_for_or_if_the_spec_cannot_be_met(server, run):
    assert run("generate", "--count", 1).status == 0
    assert run("generate", "--chat", "m", "--include", "tea", "--avoid-letters", "e").status == 2
    with pytest.raises(gengine.SpecError):
        gengine.generate({"chat": "m"})
    assert server.requests == []


@pytest.fixture
def server(monkeypatch):
    """Gives the next of its `answers`: a reply, a status, or seconds to stay silent."""
    pytest.importorskip("openai")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            served.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            answer = served.answers.pop(0) if served.answers[1:] else served.answers[0]
            if isinstance(answer, float):
                return time.sleep(answer)
            body = {"error": {"message": f"No, {self.headers['Authorization']}"}}
            if isinstance(answer, str):
                choice = {"message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
                body = {"choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}
            self.send_response(200 if isinstance(answer, str) else answer)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.requests, served.answers = [], ["\n".join(TWO)]
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{served.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    yield served
    served.shutdown()
    served.server_close()


def test_the_command_says_where_the_brief_goes_and_what_it_cost(server, run, monkeypatch):
    monkeypatch.setenv("GENGINE_CHAT", "house-model")
    status, out, err = run("generate", "--include", "tea", "--count", 2)
    assert (status, set(out.splitlines())) == (0, set(TWO))
    assert f"Sending the brief to house-model at 127.0.0.1:{server.server_port}" in err
    assert "1 round, 79 tokens" in err
    assert (server.requests[0]["model"], server.requests[0]["max_tokens"] < 1000) == ("house-model", True)


FAILURES = [(401, "refused the key"), (429, "rate limit"), (404, "has no model"), (500, "refused the request")]
FAILURES += [(200, "did not answer as a chat server"), (3.0, "no answer in 0.5 s")]


@pytest.mark.parametrize(("answer", "message"), FAILURES)
def test_a_failure_is_clear_hides_the_key_and_keeps_what_was_won(server, run, monkeypatch, answer, message):
    if isinstance(answer, float):
        monkeypatch.setenv("GENGINE_CHAT_TIMEOUT", "0.5")
    server.answers = [answer]
    status, out, err = run("generate", "--chat", "m")
    assert (status, out, message in err, KEY in err) == (2, "", True, False)
    server.answers = ["Tea for two.", answer]
    lines = gengine.generate(SPEC, chat="m")
    assert [line.text for line in lines] == ["Tea for two."]
    assert message in lines.shortfall


def test_a_dead_server_and_none_at_all(server, monkeypatch):
    server.shutdown()
    server.server_close()
    with pytest.raises(gengine.ChatError, match=r"cannot reach 127\.0\.0\.1"):
        gengine.generate(chat="m")
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(gengine.ChatError, match="set OPENAI_BASE_URL"):
        gengine.generate(chat="m")


def test_a_real_server_with_a_small_model(monkeypatch):
    for module in ("openai", "transformers", "accelerate", "fastapi"):
        pytest.importorskip(module)
    from huggingface_hub import snapshot_download

    try:
        model = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "*.safetensors"])
    except OSError:
        pytest.skip("the model cannot be downloaded")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "transformers.cli.transformers",
        "serve",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen([*command, "--dtype", "float32"], stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("GENGINE_CHAT_TIMEOUT", "600")
            spec = {"topic": ["tea"], "style": "plain", "words": {"max": 30}, "count": 1}
            lines = gengine.generate(spec, chat=model)
        finally:
            process.kill()
    assert lines.chat["completion_tokens"] > 0
    assert lines[0].source in ("draft", "repair")
    assert not checker.violations(lines[0].text, spec)
