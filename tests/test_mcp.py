"""`gengine mcp`, driven by the SDK's own client."""

import os
import sys

import anyio
import pytest

from gengine.generation.spec.model import KEYS
from gengine.generation.spec.schema import LOCAL_KEYS
from tests import checker

mcp = pytest.importorskip("mcp")
SPEC = {"include": ["tea"], "words": 5}
REPORT = "The regional council approved the new bridge on Monday, after a long debate."
CALLS = {
    "generate": {"spec": SPEC | {"drafts": ["Tea is worth the wait."], "count": 3}},
    "score": {"spec": {"characters": {"max": 10}, "meter": "x/x/"}, "texts": ["A fine morning", "It is to be"]},
    "repair": {"spec": SPEC, "text": "We do not rush our tea."},
    "words": {"rhyme": "night", "syllables": 2, "count": 5},
    "compress": {"sentences": [REPORT]},
    "headline": {"sentences": [REPORT]},
    "summarize": {"documents": [f"{REPORT} Work starts in May."], "max_words": 14},
    "segment": {"text": "我们明天去图书馆"},
}
REFUSED = [
    {"pack": "."},
    {"neural": "true"},
    {"drafts": {"file": "a.txt"}},
    {"drafts": "a.txt"},
    {"count": 10**4},
    {"chat": "m"},
]


@pytest.fixture(scope="module")
def session():
    async def talk():
        command = mcp.StdioServerParameters(command=sys.executable, args=["-m", "gengine", "mcp"], env=dict(os.environ))
        async with mcp.Client(command) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            refusals = [await client.call_tool("generate", {"spec": spec}) for spec in REFUSED]
            return tools, {name: await client.call_tool(name, body) for name, body in CALLS.items()}, refusals

    return anyio.run(talk)


def test_the_schemas_are_the_specs_own(session):
    import jsonschema

    tools = session[0]
    assert tools.keys() == CALLS.keys()
    assert set(tools["generate"].input_schema["properties"]["spec"]["properties"]) == set(KEYS) - set(LOCAL_KEYS)
    for name, body in CALLS.items():
        jsonschema.validate(body, tools[name].input_schema)


def test_each_tool_answers(session):
    answers = {name: result.structured_content for name, result in session[1].items()}
    texts = [line["text"] for line in answers["generate"]["lines"]]
    assert (texts[0], len(texts)) == ("Tea is worth the wait.", 3)
    assert not any(checker.violations(text, SPEC) for text in texts)
    too_long, off_the_beat = answers["score"]["results"][0]["violations"]
    assert too_long.endswith("4 characters too long")
    assert "syllable 3 should be unstressed" in off_the_beat
    assert answers["repair"]["changes"] == [{"old": "do not", "new": "don't"}]
    assert [word["syllables"] for word in answers["words"]["words"]] == [2] * 5
    assert all("bridge" in answers[name]["results"][0]["text"] for name in ("compress", "headline"))
    assert "bridge" in answers["summarize"]["text"]
    assert answers["segment"]["words"] == ["我们", "明天", "去", "图书馆"]


def test_no_call_names_a_file_or_a_model(session):
    assert [result.is_error for result in session[2]] == [True] * len(REFUSED)
