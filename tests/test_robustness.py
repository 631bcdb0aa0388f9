"""Whatever a command is given, it ends with a result or a message."""

import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine.runtime.jit import kernel
from tests.conftest import ROOT

ROW = "1\tRain\train\tNOUN\tNN\t_\t0\troot\t_\t_\n"
PIECES = [
    *"\t \n\r{}[]:,\"'#-_*`0\ufeff\x1b\u0301😀", "\n\n", ROW, "1-2\t", "1e9", "-1", "null",
    "Rain fell.", "我们", "```", " --> ",
    '{"text": ', '"compressions": ', '{"include": ', "max_words: ", "keep: ", "weights: ", "ratio: ", '["rain"]',
]  # fmt: skip
READERS = {
    "spec": ("generate", "{}", "--count", "1"),
    "batch": ("generate", "--batch", "{}", "--count", "1", "--jobs", "1"),
    "compression spec": ("compress", "--spec", "{}"),
    "sentences": ("compress", "{}", "--max-words", "3"),
    "document": ("summarize", "{}", "--max-words", "5"),
    "dictionary": ("segment", "--dict", "{}"),
    "segmented": ("evaluate", "segmenter", "{}"),
    "treebank": ("evaluate", "parser", "{}"),
    "pairs": ("evaluate", "compressor", "{}"),
}


@pytest.mark.parametrize("reader", READERS)
@given(content=st.lists(st.sampled_from(PIECES), max_size=10).map(lambda parts: "".join(parts).encode()) | st.binary())
def test_any_file_gives_a_result_or_a_message(run, write, reader, content):
    path = write("input.txt", content)
    status, _, err = run(*(path if part == "{}" else part for part in READERS[reader]), stdin="Rain fell.")
    assert status == 0 or (status in (1, 2) and err.startswith("gengine: "))


@pytest.mark.parametrize("reader", READERS)
def test_an_endless_line_is_refused(run, write, reader):
    path = write("input.txt", "rain " * 4_100_000)
    status, _, err = run(*(path if part == "{}" else part for part in READERS[reader]))
    assert status == 2
    assert "000 characters" in err


@pytest.mark.parametrize("reader", ["spec", "compression spec"])
def test_an_alias_bomb_is_refused(run, write, reader):
    levels = [f"{name}: &{name} [{f'*{last},' * 9}]" for last, name in zip("abcdefghi", "bcdefghij", strict=True)]
    path = write("bomb.yaml", "\n".join(["a: &a [x]", *levels]))
    assert "over the limit" in run(*(path if part == "{}" else part for part in READERS[reader])).err


def test_ten_thousand_sentences_are_summarised_within_the_budget():
    text = " ".join(f"The crew of boat {at} landed {at % 97} crates of fish on day {at % 7}." for at in range(10_000))
    assert 30 <= len(gengine.summarize(text, max_words=100).text.split()) <= 100


def test_kernels_run_where_nothing_can_be_cached():
    assert kernel(eval("lambda number: number + 1"))(1) == 2


def test_a_command_needs_no_home_and_prints_only_its_result(tmp_path):
    environment = os.environ | {"HOME": str(tmp_path / "none"), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "gengine", "segment"]
    done = subprocess.run(command, input="我们明天去".encode(), capture_output=True, cwd=tmp_path, env=environment)
    assert (done.stdout.decode().strip(), done.stderr, list(tmp_path.iterdir())) == ("我们 明天 去", b"", [])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("command", ["segment", "compress"])
def test_ctrl_c_ends_quietly(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "gengine", command],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        bufsize=0,
        **pipes,
    ) as process:
        process.stdin.write(b"Rain fell.\n")
        assert b"Rain" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
