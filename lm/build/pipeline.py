"""Builds a pack in stages. Each finished stage is kept in a work folder, so a stopped build resumes."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from gengine.errors import InputError
from gengine.lm.build.associations import spread_associations
from gengine.lm.build.automaton import build_automaton
from gengine.lm.build.card import write_card
from gengine.lm.build.corpus import Corpus, join_shards
from gengine.lm.build.counting import ORDER, CorpusCounts, count_corpus
from gengine.lm.build.knowledge import FromEnglishPack, FromLexicons
from gengine.lm.build.language_model import write_language_model
from gengine.lm.build.lexemes import describe_lexemes
from gengine.lm.build.operators import build_operators
from gengine.lm.build.patterns import MAX_WORDS, choose_patterns, with_known_patterns
from gengine.lm.build.recipe import Recipe
from gengine.lm.build.recurrent import train_recurrent
from gengine.lm.build.shards import Shard, parse_sources, sample_of
from gengine.lm.build.successors import build_successors
from gengine.lm.build.vectors import build_vectors
from gengine.lm.build.vocabulary import Vocabulary, choose_vocabulary
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.phonetics import Pronouncer
from gengine.lm.pack.store import (
    ENGLISH,
    MANIFEST,
    Store,
    Table,
    check_replaceable,
    checksum,
    gzip_arrays,
    new_store,
    save_table,
)
from gengine.lm.pack.tables import KnownLines, Lexemes, Patterns, Vectors
from gengine.lm.parser.attributes import WordClasses
from gengine.runtime.parallel import Jobs
from gengine.runtime.progress import Progress, silent


def build_pack(
    recipe: Recipe, out: Path, work: Path | None = None, jobs: Jobs = None, progress: Progress = silent
) -> Store:
    """Without `work`, stages are kept beside `out` and removed once the pack is whole."""
    check_replaceable(out)
    scratch = work or out.resolve().with_name(f".{out.resolve().name}-stages")
    build = _Build(recipe, scratch, jobs, progress)
    try:
        stages = build.run()
    except InputError:
        # Mended input would not use these stages.
        if work is None:
            shutil.rmtree(scratch, ignore_errors=True)
        raise
    about = {"name": recipe.name, "over": recipe.over, **Store(build.folder("words")).about}
    with new_store(out, about) as folder:
        for stage in stages:
            shutil.copytree(stage, folder, ignore=shutil.ignore_patterns(MANIFEST), dirs_exist_ok=True)
        finish_pack(recipe, about, folder)
    if work is None:
        shutil.rmtree(scratch, ignore_errors=True)
    return Store(out)


def finish_pack(recipe: Recipe, about: dict[str, object], folder: Path) -> None:
    for table in recipe.gzipped:
        gzip_arrays(folder / table)
    write_card(recipe, about, folder)


class _Build:
    def __init__(self, recipe: Recipe, work: Path, jobs: Jobs, progress: Progress) -> None:
        self._recipe, self._work, self._jobs, self._progress = recipe, work, jobs, progress
        self._knowledge: FromEnglishPack | FromLexicons = FromEnglishPack()
        self._parser = self._pronouncer = ENGLISH
        self._kept: list[Path] = []
        self._key = ""

    def folder(self, stage: str) -> Path:
        return self._work / f"{stage}-{self._key}"

    def run(self) -> list[Path]:
        """The folders whose files make up the pack."""
        if self._recipe.lexicons:
            self._learn_english()
        parser, limit = None if self._parser == ENGLISH else self._parser, self._recipe.words_in_memory
        sources, morphology = self._recipe.sources, Store(self._parser).load(Morphology)
        shards = parse_sources(sources, parser, self._work / "shards", self._jobs, self._progress)
        self._shards: list[Shard] = [shard for shard in shards if sources[shard.source].weight]
        self._sample = sample_of(self._shards, limit)
        self._key = _digest([repr(self._recipe), *(shard.folder.name for shard in shards)])
        self._stage("words", lambda _: self._choose_words(morphology), self._sizes)
        offered = [shard for shard in shards if shard in self._sample or shard not in self._shards]
        patterns = self._stage("patterns", lambda _: [choose_patterns(offered, self._vocabulary, sources)]).load(
            Patterns
        )
        if not len(patterns.style):
            raise InputError(f"no line of the corpus can be a pattern: it needs plain lines of 2 to {MAX_WORDS} words")
        words, size = self._vocabulary.words, self._sizes()["words"]
        counts = self._stage(
            "counts", lambda _: [count_corpus(self._shards, sources, words, limit, self._jobs, self._progress)]
        ).load(CorpusCounts)
        self._kept.pop()
        self._stage("known lines", lambda _: [with_known_patterns(KnownLines(counts.known_bits), patterns, words)])
        self._stage("n-grams", lambda folder: write_language_model(counts, words, size, folder))
        self._stage(
            "open text", lambda _: [build_automaton(self._corpus, self._vocabulary), build_successors(self._corpus)]
        )
        definitions, encoder = self._knowledge.definitions, self._recipe.encoder
        vectors = self._stage(
            "vectors", lambda _: [build_vectors(self._corpus, self._vocabulary, morphology, definitions(), encoder)]
        ).load(Vectors)
        self._stage("operators", lambda _: [build_operators(counts.part(ORDER), self._vocabulary, vectors)])
        lexemes, seeds = Store(self.folder("words")).load(Lexemes), self._knowledge.seeds
        self._stage("associations", lambda _: [spread_associations(lexemes, vectors, *seeds(morphology))])
        if seen := self._recipe.recurrent_words:
            self._stage("recurrent", lambda _: [train_recurrent(self._corpus, vectors, sources, seen, self._progress)])
        return self._kept

    def _learn_english(self) -> None:
        knowledge = self._knowledge = FromLexicons(self._recipe)
        inputs = self._recipe.inputs
        files = [file for item in inputs for file in [item.path, *sorted(item.path.glob("*"))] if file.is_file()]
        self._key = _digest([repr(self._recipe.treebanks + self._recipe.labelled), *(checksum(file) for file in files)])
        classes = self._stage("word classes", lambda _: [knowledge.word_classes()]).load(WordClasses)
        self._parser = self._stage("parser", lambda _: knowledge.parser(classes, self._progress).tables()).folder
        self._pronouncer = self._stage("pronunciations", lambda _: [knowledge.pronouncer()]).folder

    def _stage(
        self, name: str, make: Callable[[Path], Iterable[Table] | None], about: Callable[[], dict[str, int]] = dict
    ) -> Store:
        if not self.folder(name).exists():
            for _ in self._progress([name], f"Building {name}", 1):
                with new_store(self.folder(name), about()) as folder:
                    for table in make(folder) or ():
                        save_table(table, folder)
        self._kept.append(self.folder(name))
        return Store(self.folder(name))

    def _sizes(self) -> dict[str, int]:
        return {name: sum(getattr(shard, name) for shard in self._shards) for name in ("lines", "words")}

    def _choose_words(self, morphology: Morphology) -> list[Table]:
        sources, pronouncer = self._recipe.sources, Store(self._pronouncer).load(Pronouncer)
        vocabulary = choose_vocabulary(self._shards, sources, morphology, pronouncer, self._knowledge.offensive())
        return [vocabulary.words, describe_lexemes(join_shards(self._sample, sources, vocabulary.words), vocabulary)]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(Store(self.folder("words")))

    @cached_property
    def _corpus(self) -> Corpus:
        return join_shards(self._sample, self._recipe.sources, self._vocabulary.words)


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]
