"""Times every feature through the API, the command and the web page, at three sizes; then builds, workers and peers.

No input is timed twice in one process, so no cache has seen it.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.request import Request, urlopen

import gengine
from benchmarks.common import HERE, best_time, corpus_lines, read_jsonl, run_cold
from gengine.generation.brief.subject import subject_of
from gengine.generation.spec import load_spec
from gengine.lm.english.text import document_sentences
from gengine.runtime.files import read_lines

PARTS = ("features", "builds", "workers", "peers")


class Feature(NamedTuple):
    lines: list
    sizes: tuple
    """In lines of input: small, usual, and ten times that."""
    api: Callable
    flags: tuple
    request: Callable | None


def is_ordinary(brief):
    """A touchy brief may get an error in place of lines."""
    subject = subject_of(load_spec(brief))
    return not (subject.is_harm or subject.all_charges)


def features_in(data):
    briefs = [json.dumps(brief) for brief in read_jsonl(HERE / "briefs.jsonl") if is_ordinary(brief)]
    news = [row["text"] for row in read_jsonl(data / "compression" / "headline-reuters.train.jsonl.xz")]
    papers = read_jsonl(data / "summaries" / "scisummnet.train.jsonl.xz")[:150]
    prose = [span.text for row in papers for span in document_sentences(row["documents"][0])]
    chinese = list(read_lines(data / "zh" / "raw-prc-law.txt.xz"))

    def generate(lines):
        return [gengine.generate(json.loads(line)) for line in lines]

    def joined(function):
        return lambda lines: function("\n".join(lines))

    return {
        "generate": Feature(
            briefs, (1, 10, 100), generate, ("--batch",), lambda ls: [{"spec": json.loads(t)} for t in ls]
        ),
        "segment": Feature(chinese, (1, 2_000, 20_000), gengine.segment, (), lambda ls: [{"text": "\n".join(ls)}]),
        "compress": Feature(news, (1, 200, 2_000), gengine.compress, (), lambda ls: _in_parts(ls, 200)),
        "headline": Feature(news[::-1], (1, 200, 2_000), gengine.headline, (), lambda ls: _in_parts(ls, 200)),
        "summarize": Feature(
            prose, (25, 250, 2_500), joined(gengine.summarize), (), lambda ls: [{"documents": ["\n".join(ls)]}]
        ),
        "parse": Feature(prose[::-1], (1, 200, 2_000), joined(gengine.parse), (), None),
    }


def _in_parts(lines, size):
    return [{"sentences": lines[at : at + size]} for at in range(0, len(lines), size)]


@contextmanager
def server():
    command = [sys.executable, "-m", "gengine", "web", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stderr.readline()).group()
        finally:
            process.terminate()


def post(address, bodies):
    for body in bodies:
        data = json.dumps(body, ensure_ascii=False).encode()
        with urlopen(Request(address, data, {"Content-Type": "application/json"})) as response:
            response.read()


def time_features(data, scratch):
    print("| Feature | Lines | API, warm | Page, warm | Command, cold |\n|---|--:|--:|--:|--:|")
    with server() as address:
        for name, feature in features_in(data).items():
            stream = cycle(feature.lines)
            for at, size in enumerate((feature.sizes[0], *feature.sizes)):
                inputs = [list(islice(stream, size)) for _ in range((5, 9, 3, 1)[at])]
                bodies = list(map(feature.request, inputs)) if feature.request else []
                fits = all(
                    len(json.dumps(body, ensure_ascii=False).encode()) < 10**6 for part in bodies for body in part
                )
                api = median(best_time(feature.api, lines, repeats=1) for lines in inputs)
                page = [best_time(post, f"{address}api/{name}", part, repeats=1) for part in bodies * fits]
                (path := scratch / "input.txt").write_text("\n".join(inputs[0]) + "\n", "utf-8")
                # The first round only warms up.
                if at:
                    cold = run_cold("gengine", name, *feature.flags, path, repeats=2)
                    page = f"{median(page) * 1000:,.1f} ms" if page else ""
                    print(f"| {name} | {size:,} | {api * 1000:,.1f} ms | {page} | {cold} |", flush=True)


def time_builds(data, scratch):
    lines = corpus_lines(data / "en", "tatoeba", "wikipedia", "standard_ebooks_fiction", "oanc")
    for count in (200, len(lines) // 10, len(lines)):
        (corpus := scratch / "corpus.txt").write_text("\n".join(lines[:: len(lines) // count]), "utf-8")
        figures = run_cold("gengine", "build", corpus, "--out", scratch / "pack", repeats=1)
        print(f"build, {count:,} lines, {corpus.stat().st_size / 1e6:.1f} MB: {figures}", flush=True)


def time_workers(_, scratch):
    from distributed import LocalCluster

    briefs = [brief | {"seed": seed} for seed in range(3) for brief in read_jsonl(HERE / "briefs.jsonl")]
    (batch := scratch / "batch.jsonl").write_text("\n".join(map(json.dumps, briefs)))
    for count in (1, 2):
        with LocalCluster(n_workers=count, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as cluster:
            figures = run_cold(
                "gengine", "generate", "--batch", batch, "--scheduler", cluster.scheduler_address, repeats=1
            )
        print(f"{len(briefs)} briefs on {count} Dask worker(s): {figures}", flush=True)


def time_peers(data, _):
    """Generation's peers need an environment of their own: see `benchmarks.generation`."""
    from benchmarks import compression, segmentation, summaries

    segmentation.speed(data / "zh")
    compression.speed(data / "compression")
    summaries.speed(data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds en/, zh/, compression/ and summaries/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    for part in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            globals()[f"time_{part}"](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
