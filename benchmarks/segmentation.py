"""Segmentation beside jieba and rjieba: `accuracy` of the shipped model, the `models` of one training, and `speed`."""

import argparse
import logging
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path

import jieba
import numpy as np
import rjieba

import gengine
from benchmarks.common import best_time, run_cold, sample
from gengine.lm.chinese.examples import Examples
from gengine.lm.chinese.lattice import END, START
from gengine.lm.chinese.model import load_model
from gengine.lm.chinese.symbols import EDGE, symbols_of
from gengine.runtime.files import read_lines
from gengine.runtime.progress import silent
from gengine.segmentation.decoding import Decoder, decode
from gengine.segmentation.evaluation import evaluate_segmentation, read_segmented, unsegmented
from gengine.segmentation.perceptron import cuts_by_words
from gengine.segmentation.training import Trainer

TESTS = ("ud-gsdsimp", "ud-gsd", "ud-hk", "ud-cfl", "pku", "msr", "weibo-wtb")
TRAINING = {"ud-gsdsimp": "ud-gsdsimp", "pku": "pku-pd1998"}
jieba.setLogLevel(logging.ERROR)


def gold_of(folder, name):
    return list(read_segmented(folder / f"{name}.seg.xz"))


def f1(gold, cut):
    return evaluate_segmentation(gold, [" ".join(cut(unsegmented(words))).split() for words in gold], ())["F1"]


def accuracy(folder):
    systems = {
        "everyday": gengine.Segmenter().words,
        "ud": gengine.Segmenter(standard="ud").words,
        "ud, full decoding": gengine.Segmenter(standard="ud", certainty=np.inf).words,
        "jieba": jieba.lcut,
        "rjieba": rjieba.cut,
    }
    for name in TESTS:
        gold = gold_of(folder, f"{name}.test-a")
        print(name, ", ".join(f"{system} {f1(gold, cut):.1f}" for system, cut in systems.items()))


def models(folder, name):
    gold = gold_of(folder, f"{name}.test-a")
    raw = [line for part in ("wikipedia-simp", "commonvoice") for line in read_lines(folder / f"raw-{part}.txt.xz")]
    labelled = [words for part in ("train", "dev") for words in gold_of(folder, f"{TRAINING[name]}.{part}")]
    start, trainer = time.process_time(), Trainer(labelled, load_model().script, sample(raw, len(raw) // 2))
    for stage in (trainer.learn_labelled, trainer.co_regularise):
        stage(silent)
        model, text = trainer.model(), "\n".join(map(unsegmented, gold))
        symbols, starts, fixed = symbols_of(text, model.script.alphabet)
        cuts = {"characters": Decoder(model, certainty=0).cuts(symbols, fixed)}
        cuts["words"] = cuts_by_words(
            model.tables, Examples(symbols, fixed, fixed, model.script.lexicon), cuts["characters"]
        )
        cuts["joint"] = Decoder(model).cuts(symbols, fixed)
        cuts["joint, full decoding"] = Decoder(model, certainty=np.inf).cuts(symbols, fixed)
        figures = {}
        for system, found in cuts.items():
            bounds = starts[found].tolist()
            words = " ".join(text[first:last] for first, last in pairwise(bounds)).split()
            figures[system] = round(evaluate_segmentation(gold, [words], ())["F1"], 2)
        print(name, stage.__name__, figures, f"after {time.process_time() - start:.0f} s", flush=True)


def shares_in_doubt(text):
    """Of the symbols: those in a doubtful stretch, and those in one that the beam decodes."""
    model = load_model()
    symbols, _, fixed = symbols_of(text, model.script.alphabet)
    weights, certainty, few = Decoder(model).settings
    left = (decode(model.tables, symbols, fixed, weights, certainty, limit)[2] for limit in (-1, few))
    return [(rows[:, END] - rows[:, START]).sum() / np.count_nonzero(symbols != EDGE) for rows in left]


def speed(folder):
    lines = list(read_lines(folder / "raw-prc-law.txt.xz"))[::3] + list(
        read_lines(folder / "raw-wikipedia-trad.txt.xz")
    )
    lines += map(unsegmented, gold_of(folder, "pku-pd1998.train"))
    text, one_core, both = "\n".join(lines), gengine.Segmenter(jobs=1), gengine.Segmenter()
    print(
        f"{len(text):,} characters; in doubt {shares_in_doubt(text)[0]:.1%}, on the beam {shares_in_doubt(text)[1]:.3%}"
    )
    large = {
        "gengine, strings, one core": (one_core.words, text),
        "gengine, strings, all cores": (both.words, text),
        "gengine, offsets, one core": (one_core.offsets, text),
        "gengine, offsets, all cores": (both.offsets, text),
        "gengine, offsets, ten times the text": (both.offsets, text * 10),
        "rjieba": (rjieba.cut, text),
        "jieba": (jieba.lcut, "\n".join(lines[::8])),
    }
    for name, (cut, part) in large.items():
        print(f"{name}: {len(part) / best_time(cut, part) / 1e6:.2f}M characters/s")
    short = [unsegmented(words) for words in gold_of(folder, "msr-part.train")]
    short = list(islice((line for line in short if 8 <= len(line) <= 30), 2000))
    for name, cut in (("gengine", gengine.segment), ("rjieba", rjieba.cut), ("jieba", jieba.lcut)):
        print(f"{name}: {best_time(lambda cut=cut: list(map(cut, short))) / len(short) * 1e6:.1f} µs a short sentence")
    with tempfile.TemporaryDirectory() as scratch:
        for size, content in (("one line", short[0]), ("large", text), ("ten times", text * 10)):
            (path := Path(scratch) / "input.txt").write_text(content + "\n", "utf-8")
            print(f"gengine, cold, {size}: {run_cold('gengine', 'segment', path)}")
            if size == "one line":
                print(f"jieba, cold, {size}: {run_cold('jieba', path, '-q')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("accuracy", "models", "speed"))
    parser.add_argument("data", type=Path, help="the Chinese data folder")
    parser.add_argument("--train", choices=TRAINING, default="ud-gsdsimp")
    arguments = parser.parse_args()
    if arguments.action == "models":
        models(arguments.data, arguments.train)
    else:
        (accuracy if arguments.action == "accuracy" else speed)(arguments.data)


if __name__ == "__main__":
    main()
