import csv
import io
import json
import os
import subprocess
import sys

import pytest

import gengine
from tests.conftest import ROOT

COFFEE = ROOT / "specs" / "coffee.yaml"


def rows(out):
    return [json.loads(line) for line in out.splitlines()]


def in_a_new_process(*arguments, **environment):
    command = [sys.executable, "-m", "gengine", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, env=os.environ | environment).stdout


def test_a_pipe_gets_the_plain_lines_of_the_api(run):
    assert run("generate", COFFEE) == (0, "".join(f"{line.text}\n" for line in gengine.generate(COFFEE)), "")


def test_jsonl(run):
    found = rows(
        run("generate", COFFEE, "--format", "jsonl", "--count", 3, "--include", "tea", "hot milk", "--max-words", 7).out
    )
    assert [(row["id"], row["rank"]) for row in found] == [("coffee", 1), ("coffee", 2), ("coffee", 3)]
    for row in found:
        assert "hot milk" in row["text"].lower()
        assert len(row["text"].split()) <= 7
        assert sum(row["scores"].values()) == pytest.approx(row["score"])


def test_flags_take_mappings(run):
    flags = [
        "--include",
        "{lemma: shine, pos: verb}",
        "--positions=-1=night",
        "--weights",
        "topic=2",
        "--words",
        "{min: 5}",
    ]
    assert all(line.rstrip(".!?").endswith("night") for line in run("generate", *flags).out.splitlines())


@pytest.mark.parametrize("style", ["table", "plain"])
def test_explain_shows_shares_and_keeps_markup_as_text(run, style):
    out = run("generate", "--template", "[b]old _ ...", "--explain", "--format", style, "--count", 1).out
    assert "[b]old" in out.lower()
    assert "fluency" in out


def test_csv_cells_are_never_formulas(run):
    table = list(
        csv.DictReader(io.StringIO(run("generate", "--template", "=sum ...", "--id", "@me", "--format", "csv").out))
    )
    assert len(table) == 10
    assert all(row["text"].startswith("'=") and row["id"] == "'@me" for row in table)


def test_a_batch_goes_on_past_failures(run, write):
    specs = [
        '{"id": "a", "include": ["tea"]}',
        "",
        "{oops",
        '{"id": "c", "words": 2, "initials": "abc"}',
        '{"topic": "sea"}',
    ]
    status, out, err = run("generate", "--batch", write("batch.jsonl", "\ufeff" + "\r\n".join(specs)), "--count", 1)
    assert status == 2
    assert [(row["id"], row.get("code")) for row in rows(out)] == [
        ("a", None),
        (3, "bad_spec"),
        ("c", "unsatisfiable"),
        (5, None),
    ]
    assert "batch.jsonl:3: not valid JSON" in err


def test_a_seed_gives_the_same_bytes_in_any_process_alone_or_in_a_batch(write):
    spec = {"id": "x", "include": [{"lemma": "shine"}, "moon"], "exclude": ["sun"], "sounds": ["rhyme"], "seed": 7}
    alone = in_a_new_process("generate", write("spec.yaml", json.dumps(spec)), "--format", "jsonl", PYTHONHASHSEED="1")
    others = [{"id": number, "topic": "sea", "count": 1} for number in range(16)]
    batch = write("batch.jsonl", "\n".join(map(json.dumps, [*others, spec])))
    together = in_a_new_process("generate", "--batch", batch, "--jobs", 2, PYTHONHASHSEED="2")
    assert together.endswith(alone)
    assert [row["id"] for row in rows(together)[:16]] == list(range(16))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["generate", "missing.yaml"], 2, "cannot read missing.yaml"),
        (["generate", "--include", "extraordinary", "--max-chars", 10], 2, "include and characters cannot be met"),
        (["generate", "--template", "Hello there", "--unlike", "[Hello there]"], 1, "no line was found"),
        (["generate", "--template", "Hello there"], 0, "found 1 of 10 lines"),
        (["generate", "--pack", "missing"], 2, "not a gengine pack"),
        (["generate", "--topic", "xqzzyv"], 0, "does not know the topic"),
        (["score", COFFEE], 2, "no line to score"),
    ],
)
def test_exit_status_and_message(run, arguments, status, message):
    outcome = run(*arguments)
    assert outcome.status == status
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


def test_a_file_that_is_not_utf8_is_named(run, write):
    assert "save it as UTF-8" in run("generate", write("spec.yaml", "include: [café]".encode("utf-16"))).err


def test_score(run):
    assert run("score", COFFEE, "Wake up to fresh coffee.").status == 0
    status, out, _ = run("score", COFFEE, "--format", "jsonl", stdin="Wake up to fresh coffee.\n\nTea!\n")
    good, bad = rows(out)
    assert status == 1
    assert (good["violations"], bad["violations"]) == (
        [],
        ["include: lacks coffee", "words: has 1 word, needs 4 to 8, so is 3 words too short"],
    )
    assert good["raw"].keys() == good["scores"].keys()
    assert "\x1b" not in run("score", COFFEE, "Hot \x1b[2J coffee for you").out


def test_generation_does_not_pay_for_numba_or_scipy():
    script = "import sys, gengine; gengine.generate(include='Zyntra', syllables=9)"
    script += "; print({'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "gengine", "generate", "--count", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_commas_in_flags(run):
    assert "Acme, Inc." in run("generate", "--include", "Acme, Inc.", "--count", 1).out
    line = run("generate", "--include", "tea,morning", "--count", 1).out.lower()
    assert ("tea" in line, "morning" in line, "tea,morning" in line) == (True, True, False)
