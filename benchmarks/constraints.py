"""COLLIE's sentence tasks, CommonGen, and combinations of constraints read off real sentences."""

import argparse
import json
import math
import random
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from benchmarks.common import read_jsonl, sample, texts_for, timed
from benchmarks.grading import write_sheets
from gengine.lm.pack.pack import load_pack
from gengine.lm.syntax.conllu import read_conllu, text_of
from tests import checker

CONTRACTION_PIECES = "s t ve re ll d m nt n't ca wo don didn doesn isn wasn couldn wouldn".split()
PARTS_OF_SPEECH = {"N": "noun", "V": "verb"}


def collie(data):
    """Task, spec and human sentence."""
    for item in read_jsonl(data / "eval" / "collie_sentence.jsonl"):
        task, targets, words = item["task"], item["targets"], []
        if task == "c04":
            spec = {"characters": targets}
        elif task == "c05":
            words = targets[1]
            spec = {"words": targets[0], "positions": dict(zip((4, 8, 11), words, strict=True))}
        elif task == "c06a":
            spec = {"words": {"min": targets[0]}, "word_length": {"max": targets[1]}}
        else:
            # COLLIE ignores case, and a capital here would pin the word as a name.
            words = targets
            spec = {"include": [word if is_name(word) else word.lower() for word in words]}
        apart = any(word.lower().lstrip("'’") in CONTRACTION_PIECES or not re.search(r"\w", word) for word in words)
        yield "COLLIE, pieces of contractions" if apart else f"COLLIE {task}", spec, item["example"]


def is_name(word):
    pack = load_pack()
    known = pack.find(word)
    return not known or not pack.text[max(known, key=lambda at: pack.count[at])].islower()


def commongen(items):
    for item in items:
        kinds = item.get("pos") or [None] * len(item["concepts"])
        entries = [
            {"lemma": c} | ({"pos": PARTS_OF_SPEECH[k]} if k else {})
            for c, k in zip(item["concepts"], kinds, strict=True)
        ]
        yield "CommonGen", {"include": entries}, item["references"][0]


def combinations(treebank, count):
    """The corpus holds no sentence of this treebank."""
    generator = random.Random(0)
    texts = map(text_of, read_conllu(treebank))
    plain = [text for text in texts if re.fullmatch(r"[A-Z][A-Za-z',]*(?: [A-Za-z][A-Za-z',]*){3,19}[.!?]", text)]
    for sentence in sample(plain, count):
        yield "combinations", checker.constraints_of(sentence, generator), sentence


class Judge:
    """GPT-2, which gengine does not use."""

    def __init__(self):
        import torch
        import transformers

        self._no_gradients = torch.inference_mode
        self._tokenizer = transformers.AutoTokenizer.from_pretrained("openai-community/gpt2")
        self._model = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")

    def perplexity(self, text):
        ids = self._tokenizer(self._tokenizer.bos_token + text, return_tensors="pt").input_ids
        with self._no_gradients():
            return math.exp(self._model(ids, labels=ids).loss.item())


def repetition(texts):
    """The share of a line's words that it has already used."""
    return fmean(
        1 - len(set(words)) / len(words) for words in (checker.words_of(text.lower()) for text in texts) if words
    )


def report(task, rows, judge):
    answered = [row for row in rows if row["texts"]]
    # The checker can judge sounds only for words that the dictionary has.
    broken = sum(bool(checker.violations(text, row["spec"])) for row in answered for text in row["texts"])
    passed = sum(not checker.violations(row["texts"][0], row["spec"]) for row in answered)
    seconds = [row["seconds"] for row in rows]
    print(
        f"{task}: {len(rows)} items, {passed / len(rows):.1%} passed, {broken} invalid lines, "
        f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s"
    )
    for name, texts in (("ours", [row["texts"][0] for row in answered]), ("human", [row["human"] for row in answered])):
        perplexity = f"perplexity {median(map(judge.perplexity, texts)):.0f}, " if judge and texts else ""
        print(f"    {name}: {perplexity}repetition {repetition(texts or ['x']):.1%}")


def write_sample(rows, folder):
    """A hundred top lines of COLLIE and CommonGen for a blind grader, among some of the human sentences."""
    rows = sample([row for row in rows if row["texts"] and row["task"] != "combinations"], 125)
    about = {"heading": "plain sentence; topic: any"}
    ours = [about | {"system": "gengine", "text": row["texts"][0]} for row in rows[:100]]
    write_sheets(ours + [about | {"system": "human", "text": row["human"]} for row in rows[100:]], folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the English data folder")
    parser.add_argument("--no-judge", action="store_true", help="skip GPT-2")
    parser.add_argument("--save", type=Path, help="write every item and its lines here, as JSONL")
    parser.add_argument("--sheet", type=Path, help="write a sample here, for benchmarks.grading to tally")
    arguments = parser.parse_args()
    items = [
        *collie(arguments.data),
        *commongen(read_jsonl(arguments.data / "eval" / "commongen_dev.jsonl")),
        *combinations(arguments.data / "treebank" / "en_ewt-ud-dev.conllu.xz", 500),
    ]
    tasks = defaultdict(list)
    for task, spec, human in items:
        texts, seconds = timed(texts_for, spec | {"style": "plain"})
        tasks[task].append({"task": task, "spec": spec, "human": human, "texts": texts, "seconds": seconds})
    if arguments.save:
        arguments.save.write_text("".join(json.dumps(row) + "\n" for rows in tasks.values() for row in rows))
    if arguments.sheet:
        write_sample([row for rows in tasks.values() for row in rows], arguments.sheet)
    judge = None if arguments.no_judge else Judge()
    for task in sorted(tasks):
        report(task, tasks[task], judge)


if __name__ == "__main__":
    main()
