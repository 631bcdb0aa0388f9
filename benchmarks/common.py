import json
import lzma
import random
import time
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


def texts_for(spec):
    """gengine's lines, or none if it fails."""
    try:
        return [line.text for line in gengine.generate(spec)]
    except gengine.GengineError:
        return []
