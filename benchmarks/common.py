import gc
import json
import lzma
import random
import subprocess
import sys
import time
import timeit
from pathlib import Path

import gengine

HERE = Path(__file__).parent


def read_jsonl(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as stream:
        return [json.loads(line) for line in stream if line.strip()]


def corpus_lines(folder, *names):
    lines = []
    for name in names:
        with lzma.open(folder / "corpus" / f"{name}.txt.xz", "rt", encoding="utf-8") as stream:
            lines += stream.read().splitlines()
    return lines


def sample(items, count, seed=0):
    return random.Random(seed).sample(items, min(count, len(items)))


def timed(function, *arguments):
    """The result and the CPU seconds of all threads."""
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def best_time(function, *arguments, repeats=3):
    """The least of a few wall times, in seconds."""
    return min(timeit.repeat(lambda: function(*arguments), "gc.enable()", number=1, repeat=repeats, globals={"gc": gc}))


def run_cold(module, *arguments, repeats=3):
    """The least wall time of `python -m module`, and its peak memory."""
    command, runs = [sys.executable, "-m", module, *map(str, arguments)], []
    for _ in range(repeats):
        start = time.perf_counter()
        # A child's own figure starts from its parent's size, so a small process measures it.
        timed_run = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        runs.append((time.perf_counter() - start, int(timed_run.stderr.split()[-1])))
    return f"{min(runs)[0]:.2f} s, {min(runs)[1] / 1024:.0f} MB"


def lines_for(spec):
    """gengine's lines, or none if it fails."""
    try:
        return gengine.generate(spec)
    except gengine.GengineError:
        return []


def texts_for(spec):
    return [line.text for line in lines_for(spec)]
