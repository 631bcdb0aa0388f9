"""Accuracy and speed of the parser on a treebank with gold tokens, beside spaCy's small model."""

import argparse
import json
import subprocess
from pathlib import Path

from benchmarks.common import timed
from gengine.lm.parser.model import load_parser
from gengine.lm.parser.training import evaluate_parser
from gengine.lm.syntax.conllu import read_conllu

# Tagger, parser and lemmatizer, as ours has; no entity recogniser.
SPACY = """
import json, sys, time, spacy
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
sentences = json.load(sys.stdin)
nlp("Warm up.")
start = time.process_time()
list(nlp.pipe(spacy.tokens.Doc(nlp.vocab, words) for words in sentences))
print(time.process_time() - start)
"""


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", type=Path)
    options.add_argument("--model", type=Path, help="such as lm/packs/en, for the transition parser")
    options.add_argument("--spacy-python", help="a Python that has spaCy and en_core_web_sm")
    arguments = options.parse_args()
    trees, warm = list(read_conllu(arguments.treebank)), load_parser(arguments.model)
    print({name: round(value, 2) for name, value in evaluate_parser(warm, trees).items()})
    sentences = [[token.form for token in tree] for tree in trees]
    tokens = sum(map(len, sentences))
    # A new parser has seen none of these words, so its caches start empty.
    ours = timed(type(warm)(*warm.tables()).parse_tokens, sentences)[1]
    again = timed(warm.parse_tokens, sentences)[1]
    print(f"gengine {tokens / ours:,.0f} tokens/CPU s on first sight, {tokens / again:,.0f} warm")
    if arguments.spacy_python:
        done = subprocess.run(
            [arguments.spacy_python, "-c", SPACY],
            input=json.dumps(sentences),
            capture_output=True,
            text=True,
            check=True,
        )
        theirs = float(done.stdout)
        print(f"spaCy {tokens / theirs:,.0f} tokens/CPU s; gengine is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
