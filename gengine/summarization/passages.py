"""What the models of roles see: the wording of each sentence, and its place among its neighbours."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from gengine.lm.english.grammar import FUNCTION, POS_OF, TAG, TAGS, VERB
from gengine.lm.english.printed import fold
from gengine.lm.models.extractor import hashed
from gengine.lm.pack.pack import load_pack
from gengine.runtime.arrays import Floats, Ints, expand_runs, offsets_of, unit
from gengine.summarization.documents import Sentence
from gengine.summarization.english_words import TOKEN, ends_a_sentence, number_of

LONGEST_PASSAGE = 120
"""In sentences."""
_ANNOUNCING = ("summary", "conclusion", "verdict", "decision", "outcome", "update")
_NEGATIONS = frozenset("no not never none nothing neither nor nobody cannot".split())
# log10 of a word's share of the language.
_COMMON_WORD = -3.2


class Wording:
    """Columns over the words of some texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        pack, self.size = load_pack(), len(texts)
        self.words = [TOKEN.findall(text) for text in texts]
        self.lengths = np.array(list(map(len, self.words)), dtype=int)
        self.text_of, places = expand_runs(self.lengths)
        flat = [word for words in self.words for word in words]
        self.folded = list(map(fold, flat))
        numbers = np.array(list(map(number_of, flat)), dtype=int)
        self.lexeme, self.tag = pack.lexeme[numbers], pack.tag[numbers].astype(int)
        is_capital = np.array([word[0].isupper() and word != "I" for word in flat], dtype=bool)
        self.tag[is_capital & ((places > 0) | (numbers == 0))] = TAG["NNP"]
        self.tag[[word[0].isdigit() for word in flat]] = TAG["CD"]
        frequency = pack.log_frequency[numbers]
        self.is_common = (frequency > _COMMON_WORD) & (numbers > 0) & (self.tag != TAG["NNP"])
        self.is_content = (POS_OF[self.tag] != FUNCTION) | (numbers == 0) | (self.tag == TAG["CD"])
        self.weight = np.where(numbers > 0, -frequency - 2.5, 3).clip(0, 3) * self.is_content
        has_a_lemma = pack.content[self.lexeme]
        self.lemmas = [
            pack.lemma[lexeme] if known else word
            for word, lexeme, known in zip(self.folded, self.lexeme.tolist(), has_a_lemma.tolist(), strict=True)
        ]

    def sums(self, values: Floats) -> Floats:
        """For each text, of a value or a row for each word."""
        return self._membership @ values

    @cached_property
    def _membership(self) -> Floats:
        return (self.text_of == np.arange(self.size)[:, None]).astype(np.float32)

    def count(self, *tags: str) -> Floats:
        return self.sums(np.isin(self.tag, [TAG[tag] for tag in tags]).astype(float))

    def nearness(self, words: Sequence[str]) -> Floats:
        """For each word, the cosine with the nearest of these."""
        pack = load_pack()
        return (pack.topic[self.lexeme] @ pack.topic[pack.lexeme[list(map(number_of, words))]].T).max(axis=1)

    @cached_property
    def negations(self) -> Floats:
        return self.sums(np.array([word in _NEGATIONS or word.endswith("n't") for word in self.folded], dtype=float))

    @cached_property
    def meaning(self) -> Floats:
        """A unit vector for each text."""
        return unit(self.sums(load_pack().topic[self.lexeme] * self.weight[:, None]))

    @cached_property
    def vectors(self) -> Floats:
        """Of all its words, and of its verbs, which tell a decision from a proposal."""
        pack, is_a_verb = load_pack(), (POS_OF[self.tag] == VERB)[:, None]
        is_plain = (self.tag != TAG["NNP"])[:, None]
        both = np.column_stack([pack.topic[self.lexeme], pack.role[self.lexeme]]) * is_plain
        scale = np.sqrt(self.lengths + 2)[:, None]
        return np.column_stack([self.sums(both) / scale, self.sums(both * is_a_verb) / 2])

    def cues(self) -> list[list[str]]:
        """For each text: its lemmas, and the runs of its outline, where a rare word is only a tag."""
        found = []
        outline = [w if c else TAGS[t] for w, t, c in zip(self.folded, self.tag.tolist(), self.is_common, strict=True)]
        for start, end in pairwise(offsets_of(self.lengths).tolist()):
            shape, tags = ["^", *outline[start:end], "$"], [TAGS[tag] for tag in self.tag[start:end].tolist()]
            cues = [*self.lemmas[start:end], *shape, *(f"tag {tag}" for tag in tags)]
            cues += map(" ".join, (*pairwise(shape), *pairwise(["^", *tags]), shape[:3]))
            found.append(cues)
        return found


class Passage:
    """Sentences in a row, of one document. They are few enough to compare each with each."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.wording = Wording([sentence.body for sentence in sentences])

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def cues(self) -> list[Ints]:
        found = []
        for sentence, cues in zip(self.sentences, self.wording.cues(), strict=True):
            cues += [f"mark {mark}" for mark in set(sentence.body) if not mark.isalnum()]
            heading = TOKEN.findall(sentence.subheading)
            cues += [f"under {fold(word)}" for word in (*heading[:4], *TOKEN.findall(sentence.label))]
            found.append(np.unique(hashed(cues)))
        return found

    @cached_property
    def _title(self) -> Wording:
        return Wording([self.sentences[0].title])

    @cached_property
    def _bags(self) -> Floats:
        """A row of lemmas' weights for each sentence, and a last one for the title."""
        title, numbers = self._title, dict[str, int]()
        columns = [numbers.setdefault(lemma, len(numbers)) for lemma in (*self.wording.lemmas, *title.lemmas)]
        bags = np.zeros((len(self) + 1, len(numbers)))
        rows = np.append(self.wording.text_of, title.text_of + len(self))
        bags[rows, columns] = np.append(self.wording.weight, title.weight)
        return bags

    @cached_property
    def overlap(self) -> Floats:
        """The cosine of the words of each two sentences; 0 for a sentence and itself."""
        bags = unit(self._bags[:-1])
        return bags @ bags.T * (1 - np.eye(len(self)))

    @cached_property
    def likeness(self) -> Floats:
        """As `overlap`, by meaning."""
        return self.wording.meaning @ self.wording.meaning.T * (1 - np.eye(len(self)))

    @cached_property
    def of_sentences(self) -> Floats:
        """Each sentence's place, form and ties to the rest."""
        return np.column_stack([*self._places(), *self._forms(), *self._ties()])

    def _places(self) -> list[Floats]:
        is_content = np.array([not sentence.is_aside for sentence in self.sentences])
        before, after = is_content.cumsum() - is_content, is_content.sum() - is_content.cumsum()
        breaks = np.diff([sentence.paragraph for sentence in self.sentences]) > 0
        opens, closes = np.append(True, breaks), np.append(breaks, True)
        paragraph = opens.cumsum() - 1
        new_turn = np.append(True, [one.label != other.label for one, other in pairwise(self.sentences)])
        new_heading = np.append(False, [one.heading != other.heading for one, other in pairwise(self.sentences)])
        columns = [
            before == 0, before == 1, 1 / (before + 1), before / len(self), after == 0, 1 / (after + 1),
            opens, closes, opens & closes, paragraph == 0, paragraph == 1, paragraph == paragraph[-1],
            paragraph == paragraph[-1] - 1, new_turn, new_heading, ~is_content,
        ]  # fmt: skip
        return [np.asarray(column, dtype=float) for column in columns]

    def _forms(self) -> list[Floats]:
        wording, bodies = self.wording, [sentence.body for sentence in self.sentences]
        lengths = np.log(wording.lengths + 1)
        kinds = (("NNP",), ("CD",), ("PRP", "PRP$"), ("MD",), ("VBD",), ("CC",), ("JJ", "JJS"), ("AUX",))
        columns = [
            lengths, lengths - lengths.mean(), lengths - lengths.max(), wording.lengths < 8, wording.lengths > 25,
            *(np.sqrt(wording.count(*tags)) for tags in kinds), wording.negations > 0,
            [body.endswith("?") for body in bodies], [ends_a_sentence(body) for body in bodies],
            ['"' in body or "“" in body or "”" in body for body in bodies],
            [bool(sentence.label) for sentence in self.sentences],
        ]  # fmt: skip
        return [np.asarray(column, dtype=float) for column in columns]

    def _ties(self) -> list[Floats]:
        bags, title = self._bags[:-1], self._bags[-1]
        holders = (bags > 0).sum(axis=0)
        is_new = (bags > 0).cumsum(axis=0) == 1
        weights = bags.sum(axis=1) + 1
        columns = [
            unit(bags) @ unit(title), bags @ (title > 0) / (title.sum() + 3),
            self.wording.meaning @ self._title.meaning[0],
            self.overlap.mean(axis=1), self.likeness.mean(axis=1), np.sqrt(bags @ np.log(holders.clip(1))),
            (bags * is_new).sum(axis=1) / weights, np.sqrt((bags * is_new) @ (holders > 1)), np.sqrt(weights),
            np.triu(self.overlap).max(axis=1), np.tril(self.overlap).max(axis=1), self.overlap[0], self.likeness[0],
        ]  # fmt: skip
        standings = [(column - column.mean()) / (column.std() + 0.02) for column in columns[:6]]
        return [*columns, *standings, *(column - column.max() for column in columns[:6])]

    def _frames(self) -> list[Floats]:
        """How surely the heading or the label announces the point, and whether this is the first sentence under it."""
        frames = [(one.subheading, one.label) for one in self.sentences]
        is_first = np.append(True, [one != other for one, other in pairwise(frames)])
        wording = Wording([" ".join(frame).lower() for frame in frames])
        nearness = ((wording.nearness(_ANNOUNCING) - 0.5) * 2).clip(0) * wording.is_content
        announces = np.zeros(len(self))
        np.maximum.at(announces, wording.text_of, nearness)
        return [announces, announces * is_first, announces * is_first - announces.max()]

    @cached_property
    def of_the_whole(self) -> Floats:
        """What tells one genre from another."""
        wording, words = self.wording, len(self.wording.folded) + 1
        shares = [
            sum(word in group for word in wording.folded) / words
            for group in (("i", "my"), ("we", "our"), ("you", "your"), ("said", "says", "told"))
        ]
        shares += [wording.count(*tags).sum() / words for tags in (("NNP",), ("VBD",), ("CD",), ("MD",))]
        labelled = np.mean([bool(sentence.label) for sentence in self.sentences])
        paragraphs = len({sentence.paragraph for sentence in self.sentences})
        sizes = np.log([len(self), words / len(self), paragraphs])
        return np.array([*np.sqrt(shares), labelled, bool(self.sentences[0].title), *sizes])

    def in_context(self, odds: Floats) -> Floats:
        """The features of each sentence, given each role's log odds by wording alone, for it and for the others."""
        chances, nothing = 1 / (1 + np.exp(-odds)), np.zeros((2, odds.shape[1]))
        padded = np.concatenate([nothing, chances, nothing])
        columns = [odds, odds - odds.max(axis=0), odds - odds.mean(axis=0)]
        columns += [padded[step : step + len(self)] for step in (0, 1, 3, 4)]
        for ties in (np.ones_like(self.overlap), np.sqrt(self.overlap), self.likeness.clip(0)):
            columns += [(side[:, :, None] * chances).max(axis=1) for side in (np.triu(ties, 1), np.tril(ties, -1))]
        whole = np.tile(self.of_the_whole, (len(self), 1))
        return np.column_stack([*columns, self.of_sentences, whole, *self._frames()]).astype(np.float32)
