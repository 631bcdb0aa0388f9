"""`python -m gengine.lm.parser.distillation.build RECIPE DATA OUT WORK`. Finished stages stay in WORK."""

import sys
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from gengine.lm.build.recipe import Source, Treebank
from gengine.lm.build.sources import read_source
from gengine.lm.compressor.pairs import json_rows, read_pairs, restored_tokens
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.text import document_sentences, token_texts
from gengine.lm.pack.store import ENGLISH, Store, save_model
from gengine.lm.parser.attributes import Attributes, WordClasses
from gengine.lm.parser.augment import derived_sentences, join_hyphens, telegraphic, title_cased, uncased
from gengine.lm.parser.distillation import student, teacher
from gengine.lm.parser.distillation.biaffine import Biaffine, Inventory, fit
from gengine.lm.parser.training import tags_and_relations
from gengine.lm.syntax.conllu import Sentence, format_conllu, read_conllu
from gengine.runtime.parallel import chunked
from gengine.runtime.progress import Progress, T, silent

_TOKENS = range(3, 70)


@dataclass(frozen=True)
class RawText:
    path: Path
    layout: str
    """`lines`, `bank`, `pairs` or `documents`."""
    tokens: int
    """How many the teacher labels."""
    credit: str
    terms: str

    def sample(self) -> list[list[str]]:
        sentences = [tokens for tokens in self._sentences() if len(tokens) in _TOKENS]
        drawn = np.random.default_rng(0).permutation(len(sentences))
        fitting = np.cumsum([len(sentences[at]) for at in drawn]) <= self.tokens
        return [sentences[at] for at in drawn[fitting]]

    def _sentences(self) -> Iterator[list[str]]:
        if self.layout == "pairs":
            texts = (" ".join(restored_tokens(pair)) for pair in read_pairs(self.path))
        elif self.layout == "documents":
            documents = (text for _, row in json_rows(self.path) for text in row["documents"])
            texts = (sentence.text for text in documents for sentence in document_sentences(text))
        else:
            texts = (line.text for line in read_source(Source(self.path, self.layout)))
        return map(token_texts, texts)


class Distillation:
    def __init__(self, recipe: Path, data: Path, work: Path, progress: Progress = silent) -> None:
        """Paths in the recipe are relative to `data`, or to the recipe if they start with a dot."""
        self._recipe, self._work, self._progress = tomllib.loads(recipe.read_text(encoding="utf-8")), work, progress
        for row in (*self._recipe["treebanks"], *self._recipe["raw"]):
            row["path"] = (recipe.parent if row["path"].startswith(".") else data) / row["path"]
        self._treebanks = [Treebank(**row) for row in self._recipe["treebanks"]]
        self._raw = [RawText(**row) for row in self._recipe["raw"]]
        self._gold = [tree for bank in self._treebanks for tree in read_conllu(bank.path)]
        self._inventory = Inventory(*tags_and_relations(self._gold))
        self._encoder = teacher.Encoder(self._recipe["encoder"])
        work.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        torch.set_flush_denormal(True)

    @cached_property
    def _teacher(self) -> Biaffine:
        path = self._work / "teacher.npz"
        if not path.exists():
            trees = list(map(join_hyphens, self._gold))
            vectors = self._encoder.vectors([[token.form for token in tree] for tree in trees])
            network = teacher.new_teacher(torch.cat(vectors[::20]), self._inventory)
            fit(network, vectors, self._inventory.answers(trees), teacher.SCHEDULE, self._progress)
            np.savez(unfinished := self._work / "unfinished.npz", **network.state_dict())
            unfinished.rename(path)
        network = teacher.new_teacher(torch.zeros(2, self._encoder.width), self._inventory)
        network.load_state_dict({name: torch.tensor(array) for name, array in np.load(path).items()})
        return network.eval()

    def silver(self) -> Iterator[Sentence]:
        for raw in self._progress(self._raw, "Labelling", len(self._raw)):
            path = self._work / f"{raw.path.name}-{raw.tokens}.conllu"
            if not path.exists():
                with (unfinished := self._work / "unfinished.conllu").open("w", encoding="utf-8") as stream:
                    for part in chunked(raw.sample(), 2_000):
                        trees = teacher.label(self._teacher, self._inventory, part, self._encoder.vectors(part))
                        stream.writelines(map(format_conllu, trees))
                unfinished.rename(path)
            yield from read_conllu(path)

    def _lessons(self) -> list[Sentence]:
        """The gold trees twice, with hyphenated words split and whole, and the silver; then other kinds of sentence."""
        trees = [*self._gold, *map(join_hyphens, self._gold), *self.silver()]
        terse = [short for tree in trees[::3] if (short := telegraphic(tree))]
        derived = list(chain.from_iterable(map(derived_sentences, trees[::6])))
        return [*trees, *derived, *terse, *map(title_cased, terse[::4]), *map(uncased, trees[::25])]

    def build(self, out: Path) -> None:
        classes, morphology = Store(ENGLISH).load(WordClasses), Store(ENGLISH).load(Morphology)
        trees = self._lessons()
        pupil = student.Student(trees, classes.words, Attributes(classes, morphology), self._encoder, self._inventory)

        def save() -> None:
            save_model(out, {"name": "parser"}, [pupil.weights()], self._card())

        fit(pupil.network, pupil.inputs(trees), self._inventory.answers(trees), student.SCHEDULE, self._progress, save)

    def _card(self) -> str:
        sources: list[Treebank | RawText] = [*self._treebanks, *self._raw]
        rows = "".join(f"| {source.path.name} | {source.credit} | {source.terms} |\n" for source in sources)
        return f"{self._recipe['card']}\n| Source | Made by | Terms |\n|---|---|---|\n{rows}"


def _logged(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    for number, step in enumerate(steps, 1):
        print(f"{description}: {number} of {total}", file=sys.stderr)
        yield step


if __name__ == "__main__":
    recipe, data, out, work = map(Path, sys.argv[1:])
    Distillation(recipe, data, work, _logged).build(out)
