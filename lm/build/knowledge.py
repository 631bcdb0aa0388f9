"""What a build knows of English beyond its corpus: from the recipe's lexicons, or else from the English pack."""

from collections.abc import Iterable
from itertools import chain, islice

from gengine.errors import InputError
from gengine.lm.build.associations import Seeds, color_seeds, emotion_seeds
from gengine.lm.build.pronunciations import read_cmudict, train_pronouncer
from gengine.lm.build.recipe import Recipe
from gengine.lm.build.silver import silver_trees
from gengine.lm.build.sources import read_bank, read_source, tagged_sentences
from gengine.lm.build.word_classes import induce_word_classes
from gengine.lm.build.wordnet import WordNet
from gengine.lm.compressor.pairs import read_pairs
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.phonetics import Pronouncer
from gengine.lm.pack.store import ENGLISH, Store
from gengine.lm.pack.tables import Associations, Lexemes, Words
from gengine.lm.parser.attributes import Attributes, WordClasses
from gengine.lm.parser.model import TransitionParser
from gengine.lm.parser.training import train_parser
from gengine.lm.syntax.conllu import read_conllu
from gengine.runtime.files import read_lines
from gengine.runtime.progress import Progress

_LEXICONS = (
    "cmudict", "wordnet_entries", "wordnet_synsets", "goemotions", "vader", "afinn", "coda", "xkcd", "offensive",
    "blocked", "associations",
)  # fmt: skip


class FromLexicons:
    def __init__(self, recipe: Recipe) -> None:
        missing = [name for name in _LEXICONS if name not in recipe.lexicons]
        if not recipe.treebanks:
            missing.append("a treebank")
        if missing:
            raise InputError(f"a recipe with lexicons needs them all; it lacks {', '.join(missing)}")
        self._recipe = recipe
        self._paths = {name: lexicon.path for name, lexicon in recipe.lexicons.items()}
        self._wordnet = WordNet(self._paths["wordnet_entries"], self._paths["wordnet_synsets"])

    def word_classes(self) -> WordClasses:
        counted = (source for source in self._recipe.sources if source.weight)
        return induce_word_classes(line.text for source in counted for line in read_source(source))

    def parser(self, classes: WordClasses, progress: Progress) -> TransitionParser:
        treebanks = [list(read_conllu(bank.path))[:: bank.every] for bank in self._recipe.treebanks]
        # The first treebank is the one whose lemmas are trusted.
        morphology = self._wordnet.morphology(chain.from_iterable(treebanks[0]))
        banks = (read_bank(source.path) for source in self._recipe.sources if source.layout == "bank" and source.weight)
        tagged = list(tagged_sentences(chain.from_iterable(banks)))
        trees = list(chain.from_iterable(treebanks))
        news = [pair for bank in self._recipe.labelled for pair in islice(read_pairs(bank.path), 0, None, bank.every)]
        silver = silver_trees(news, trees, Attributes(classes, morphology)) if news else []
        return train_parser(trees, classes, morphology, tagged, progress=progress, silver=silver)

    def pronouncer(self) -> Pronouncer:
        return train_pronouncer(read_cmudict(self._paths["cmudict"]))

    def offensive(self) -> set[str]:
        """In the lists, `#` opens a comment and `!word` clears a word that another source flags."""
        lines = chain(read_lines(self._paths["offensive"]), read_lines(self._paths["blocked"]))
        listed = {line.strip().lower() for line in lines if line.strip() and not line.startswith("#")}
        cleared = {word[1:] for word in listed if word.startswith("!")}
        return {word for word in listed | self._wordnet.offensive_words() if word[0] != "!"} - cleared

    def definitions(self) -> Iterable[str]:
        return self._wordnet.definitions()

    def seeds(self, morphology: Morphology) -> tuple[Seeds, Seeds]:
        """For emotions, and for colours."""
        return emotion_seeds(self._paths, morphology), color_seeds(self._paths)


class FromEnglishPack:
    def offensive(self) -> set[str]:
        return set(Store(ENGLISH).load(Words).blocked)

    def definitions(self) -> Iterable[str]:
        return ()

    def seeds(self, morphology: Morphology) -> tuple[Seeds, Seeds]:
        lemmas, known = Store(ENGLISH).load(Lexemes).lemma, Store(ENGLISH).load(Associations)
        return dict(zip(lemmas, known.emotion / 255, strict=True)), dict(zip(lemmas, known.color / 255, strict=True))
