"""Whether a line holds together as a whole, by the pack's recurrent model."""

import numpy as np

from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.recurrent import word_features
from gengine.lm.pack.tables import FIRST_RARE, RESERVED
from gengine.runtime.arrays import Array, Floats, Ints
from gengine.scorers.generation.base import Goals, LineScorer, row_max

# A word that its context all but dictates is no better than one that it favours.
_LIKELY_ENOUGH = 1.5


class Coherence(LineScorer):
    """About -1 to 1: how much likelier the words are in this line than anywhere, with the worst counted again.

    It is too slow for the beam, so it sees only the best whole lines.
    """

    costly = True

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self.model = model = self.lexicon.pack.layers[0].recurrent
        self.first_state, self._voice = model.start(goals.style.name)
        self._slot = np.zeros(len(self.lexicon), dtype=np.intp)
        self._embeddings = np.zeros((1, len(self._voice)), dtype=np.float32)
        self._biases = np.zeros(1, dtype=np.float32)

    def _slots(self, words: Ints) -> Ints:
        """Embeds each word once."""
        lexicon, pack = self.lexicon, self.lexicon.pack
        if len(new := np.unique(words[self._slot[words] == 0])):
            token = lexicon.token[new]
            # Names and unseen words were trained as their class.
            like = np.where(token < len(RESERVED), token, lexicon.like[new])
            lexemes = np.where(token < FIRST_RARE, pack.lexeme[like], lexicon.lexeme[new])
            features = word_features(lexicon.tag[new], pack.topic[lexemes], pack.role[lexemes])
            embeddings, biases = self.model.embed(like * (like < len(self.model.own_row)), lexicon.tag[new], features)
            self._slot[new] = len(self._biases) + np.arange(len(new))
            self._embeddings, self._biases = np.vstack([self._embeddings, embeddings]), np.append(self._biases, biases)
        return self._slot[words]

    def after(self, states: Floats, words: Ints, marks: Array) -> Floats:
        slots = self._slots(words)
        return self.model.step(states, self._embeddings[slots] + self.model.of_mark[marks] + self._voice)

    def gains(self, reads: Floats, rows: Ints, words: Ints) -> tuple[Floats, Floats]:
        """For each word after that row's read: its lift, and log10 of each mark's probability after it."""
        slots = self._slots(words)
        lift, marks = self.model.expect(reads[rows], self._embeddings[slots], self._biases[slots])
        return np.minimum(lift, _LIKELY_ENOUGH), marks

    def score(self, batch: Lines) -> Floats:
        gains = np.zeros(batch.words.shape)
        self._slots(batch.words.ravel())
        rows, states = np.arange(len(batch)), np.repeat(self.first_state, len(batch), axis=0)
        for column in range(batch.length.max(initial=0)):
            words, marks = batch.words[rows, column], batch.marks[rows, column]
            lift, mark_odds = self.gains(self.model.read(states), np.arange(len(rows)), words)
            gains[rows, column] = lift + mark_odds[np.arange(len(rows)), marks]
            going = batch.length[rows] > column + 1
            rows, states = rows[going], self.after(states[going], words[going], marks[going])
        return count_rows(gains) / batch.length - 0.2 * row_max(-gains) - 0.2
