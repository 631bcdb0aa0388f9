"""Compression and headlines: `accuracy`, `speed` and `headlines`."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean, median

import gengine
from benchmarks.common import best_time, sample
from gengine.compression.evaluation import token_f1
from gengine.lm.compressor.pairs import read_pairs
from tests import checker, compression_checker

TESTS = ("google", "broadcast", "written")
BUDGETS = ({}, {"max_words": 8}, {"max_words": 12}, {"max_chars": 60}, {"ratio": 0.7})


def pairs_of(folder, name):
    return list(read_pairs(folder / f"{name}.jsonl.xz"))


def published_f1(pairs, **keys):
    """As published systems are scored: from the file's own tokens, against its `keep` marks, punctuation too."""
    scores = []
    for pair, result in zip(pairs, gengine.compress([pair.more["tokens"] for pair in pairs], **keys), strict=True):
        tokens, starts = list(re.finditer(r"\S+", result.source)), {start for start, _ in result.offsets}
        kept = {at for at, token in enumerate(tokens) if starts.intersection(range(*token.span()))}
        # Marks have no offsets, so each is looked for between the words that it is printed between.
        printed, at = result.text.split(), 0
        for word in printed:
            places = (
                n for n in range(at, len(tokens)) if (n in kept if checker.words_of(word) else tokens[n][0] == word)
            )
            kept.add(at := next(places, min(at, len(tokens) - 1)))
            at += 1
        wanted = {at for at, mark in enumerate(pair.more["keep"]) if mark == "1"}
        scores.append(2 * len(kept & wanted) / (len(kept) + len(wanted)))
    return fmean(scores)


def accuracy(folder):
    google = pairs_of(folder, "google.test-a")
    for guards in (True, False):
        results = gengine.compress([pair.text for pair in google], guards=guards)
        words = fmean(token_f1(pair, result.offsets) for pair, result in zip(google, results, strict=True))
        print(f"google, guards {guards}: F1 {published_f1(google, guards=guards):.3f}; words of raw text {words:.3f}")
    dev = [pair for pair in pairs_of(folder, "google.dev") if "keep" in pair.more]
    print(f"google dev: F1 {published_f1(dev):.3f}; without guards {published_f1(dev, guards=False):.3f}")
    for name in TESTS:
        texts = [pair.text for pair in pairs_of(folder, f"{name}.test-a")]
        for budget in BUDGETS:
            results = [result for result in gengine.compress(texts, **budget) if result.ok]
            faults = Counter(fault for result in results for fault in compression_checker.faults(result, **budget))
            print(f"{name} {budget}: {len(results) / len(texts):.1%} fit; faults {dict(faults)}")


def speed(folder):
    texts = [pair.text for pair in pairs_of(folder, "headline-ag.train")]
    gengine.compress(texts[-9:], max_words=9)
    for at, budget in enumerate(BUDGETS):
        fresh, alone = texts[at * 1200 : at * 1200 + 1000], texts[at * 1200 + 1000 : at * 1200 + 1200]
        rate = len(fresh) / best_time(lambda: gengine.compress(fresh, **budget), repeats=1)  # noqa: B023
        one = median(best_time(lambda: gengine.compress([t], **budget), repeats=1) for t in alone)  # noqa: B023
        print(f"{budget}: {rate:.0f} sentences/s; one alone {one * 1000:.1f} ms")


def headlines(folder):
    from rouge_score.rouge_scorer import RougeScorer

    from gengine.compression.abstractive import BONUSES
    from gengine.compression.headline_training import train_headliner, tune_bonuses
    from gengine.lm.english.printed import folded_words
    from gengine.lm.models.headliner import ENCODERS, Headliner, read_sources
    from gengine.lm.pack.store import save_model
    from gengine.lm.syntax.trees import parse_lines

    pairs = [pair for name in ("reuters", "ag", "bbc") for pair in pairs_of(folder, f"headline-{name}.train")]
    held, rest = pairs[::10], [pair for at, pair in enumerate(pairs) if at % 10]
    texts, scorer = [pair.text for pair in held], RougeScorer(["rouge1", "rouge2"], use_stemmer=True)

    def report(name, written):
        scores = [scorer.score(pair.targets[0], str(text)) for pair, text in zip(held, written, strict=True)]
        figures = (f"{key} {100 * fmean(score[key].fmeasure for score in scores):.1f}" for key in scores[0])
        print(f"{name}:", *figures, f"words {fmean(len(str(text).split()) for text in written):.1f}", flush=True)

    for count in (6, 8, 10):
        report(f"first {count} words", [" ".join(text.split()[:count]) for text in texts])
    report("default", gengine.headline(texts))
    for encoder in ENCODERS:
        with tempfile.TemporaryDirectory() as model:
            save_model(Path(model), {}, [weights := train_headliner(rest, encoder)])
            tuning = sample(rest, 300)
            sources = read_sources(parse_lines([pair.text for pair in tuning]), weights.rows)
            plain = tune_bonuses(Headliner(weights), sources, [folded_words(p.targets[0]) for p in tuning], BONUSES[:1])
            report(encoder, gengine.headline(texts, model=model, weights=plain))
            for mode in ("abstractive", "extractive", "deletion") if encoder == "attention" else ():
                report(f"ABS+, {mode}", gengine.headline(texts, model=model, mode=mode))


def main():
    actions = {action.__name__: action for action in (accuracy, speed, headlines)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("data", type=Path, help="the compression data folder")
    arguments = parser.parse_args()
    actions[arguments.action](arguments.data)


if __name__ == "__main__":
    main()
