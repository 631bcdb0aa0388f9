"""Runs the pack's recurrent model along the beam. It reads the whole line so far, where n-grams see four words."""

import numpy as np

from gengine.generation.open_text.hypotheses import Prefixes
from gengine.lm.pack.recurrent import word_features
from gengine.lm.pack.tables import FIRST_RARE, RESERVED
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.base import PER_DECADE
from gengine.scorers.generation.goals import Goals
from gengine.search import StepScorer

# A word that its context all but dictates is no better than one that it favours.
_LIKELY_ENOUGH = 1.5
_RARITY_CHARGED = 0.6


class CoherenceSteps(StepScorer[Prefixes]):
    """`coherence`: how much likelier each word and its mark are here than anywhere. The memory is a row of states."""

    splits_futures = False

    def __init__(self, goals: Goals) -> None:
        self._lexicon, self._model = goals.lexicon, goals.lexicon.pack.layers[0].recurrent
        self._first_state, self._voice = self._model.start(goals.style.name)
        self._row_of_word = np.zeros(len(goals.lexicon), dtype=np.intp)
        self._embeddings = np.zeros((1, len(self._voice)), dtype=np.float32)
        self._biases = np.zeros(1, dtype=np.float32)

    def begin(self, batch: Prefixes) -> int:
        self._states = self._first_state
        return 0

    def survive(self, batch: Prefixes, memory: Ints) -> Ints:
        if batch.column:
            # Rows that differ only in their syntax share a state.
            keys, memory = np.unique(memory << 32 | batch.last_words << 8 | batch.last_marks, return_inverse=True)
            inputs = self._embeddings[self._row_of_word[keys >> 8 & 0xFFFFFF]] + self._model.of_mark[keys & 0xFF]
            self._states = self._model.step(self._states[keys >> 32], inputs + self._voice)
        return memory

    def advance(self, batch: Prefixes, memory: Ints) -> tuple[Floats, Ints]:
        words = batch.last_words
        pairs, inverse = np.unique(memory << 32 | self._embedded(words), return_inverse=True)
        reads, rows = self._model.read(self._states)[pairs >> 32], pairs & 0xFFFFFFFF
        lift, marks = self._model.expect(reads, self._embeddings[rows], self._biases[rows])
        rarity = self._lexicon.log_frequency[words] * (words < self._lexicon.first_typed)
        gain = np.minimum(lift[inverse], _LIKELY_ENOUGH) + marks[inverse, batch.last_marks] + _RARITY_CHARGED * rarity
        return PER_DECADE * gain, memory

    def _embedded(self, words: Ints) -> Ints:
        """Each word's row of embeddings, which is made on first sight."""
        lexicon, pack = self._lexicon, self._lexicon.pack
        if len(new := np.unique(words[self._row_of_word[words] == 0])):
            token = lexicon.token[new]
            # Names and unseen words were trained as their class.
            like = np.where(token < len(RESERVED), token, lexicon.like[new])
            lexemes = np.where(token < FIRST_RARE, pack.lexeme[like], lexicon.lexeme[new])
            features = word_features(lexicon.tag[new], pack.topic[lexemes], pack.role[lexemes])
            embeddings, biases = self._model.embed(like * (like < len(self._model.own_row)), lexicon.tag[new], features)
            self._row_of_word[new] = len(self._biases) + np.arange(len(new))
            self._embeddings, self._biases = np.vstack([self._embeddings, embeddings]), np.append(self._biases, biases)
        return self._row_of_word[words]
