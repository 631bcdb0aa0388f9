"""Validity, delivery and speed on briefs of required words and a topic, beside the peers."""

import argparse
from pathlib import Path
from statistics import median, quantiles

from benchmarks.common import HERE, read_jsonl, run_cold, texts_for, timed
from benchmarks.peers import LINES, ConstrainedBeam, Markovify
from tests import checker


def measure(name, write, briefs):
    """Prints a row, and returns distinct valid lines per CPU second."""
    runs = [timed(write, brief) for brief in briefs]
    lines = sum(len(texts) for texts, _ in runs)
    valid = sum(
        len({t for t in texts if not checker.violations(t, brief)})
        for (texts, _), brief in zip(runs, briefs, strict=True)
    )
    seconds = [spent for _, spent in runs]
    print(
        f"{name:17} {len(briefs):3} briefs  delivered {lines / (LINES * len(briefs)):6.1%}  "
        f"valid {valid / max(lines, 1):6.1%}  "
        f"{valid / sum(seconds):6.1f} valid lines/CPU s  "
        f"median {median(seconds) * 1000:.0f} ms, 95th percentile {quantiles(seconds, n=20)[-1] * 1000:.0f} ms"
    )
    return valid / sum(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--briefs", type=Path, default=HERE / "briefs.jsonl")
    parser.add_argument("--data", type=Path, help="the English data folder; without it the peers are skipped")
    arguments = parser.parse_args()
    briefs = read_jsonl(arguments.briefs)
    for count in (500, 5000):
        print(f"count {count}:", run_cold("gengine", "generate", "--include", "coffee", "--count", count, repeats=1))
    for style in ("slogan", "proverb", "verse"):
        texts_for({"style": style, "include": ["warm", "up", "each", "table"]})
    ours = measure("gengine", texts_for, briefs)
    if arguments.data:
        peers = {"markovify": Markovify(arguments.data), "constrained beam": ConstrainedBeam()}
        best = max(measure(name, peer, briefs[::4]) for name, peer in peers.items())
        print(f"gengine gives {ours / best:.0f} times the valid lines per CPU second of the best peer")


if __name__ == "__main__":
    main()
