"""A neural model, asked to reword a draft: the words that it would put in, and what it thinks of a repair."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from gengine.generation.drafts.draft import Draft, Edit
from gengine.generation.drafts.edits import open_words
from gengine.lm.english.grammar import TAG
from gengine.lm.english.meanings import HUMAN, charges, sorts
from gengine.lm.neural import load_causal_model
from gengine.lm.neural.tree import TokenTree
from gengine.lm.pack.meanings import meanings_of
from gengine.lm.pack.pack import Pack
from gengine.runtime.arrays import Floats, Ints, top

if TYPE_CHECKING:
    from gengine.lm.neural.model import CausalModel

_REQUEST = "Reword each line slightly, and keep its meaning exactly."
_SHOWN = """Line: We fix old bikes quickly.
Reworded: We repair old bikes fast.
Line: The moon is very bright over the bay.
Reworded: The moon's so bright above the bay.
Line: """
_SUBSTITUTES, _LEAST_LOG_PROBABILITY = 3, -7.0
# The model would also put in a word's opposite, or another of its kind. These keep most of those out.
_LEAST_KINSHIP, _MOST_CHANGE_OF_FEELING = 0.5, 0.3
_PRIOR = 0.6
# `benchmarks.repair fit --neural` gives these: the bias, and the weights of the offline log odds and of `gains`.
JUDGE = (0.77, 0.95, 0.12)


class Rewording:
    def __init__(self, draft: Draft, model: str) -> None:
        self._draft, self._model, self._text = draft, load_causal_model(model), "".join(draft.pieces)
        self._answers = TokenTree(self._model, self._model.prompt(_REQUEST, f"{_SHOWN}{self._text}\nReworded:"))

    def edits(self) -> Iterator[Edit]:
        """Near words that the model finds likely in an open word's place."""
        draft, pack = self._draft, self._draft.brief.lexicon.pack
        places = [at for at, lemma, _ in open_words(draft) if not sorts().get(lemma, 0) & HUMAN]
        before = self._model.pieces([f" {''.join(draft.pieces[: 2 * at + 1])}".rstrip() for at in places])
        nodes = np.array([self._answers.path(tokens)[-1] for tokens in before], dtype=int)
        self._answers.read(nodes.tolist())
        words, tokens = _whole_words(self._model, pack)
        lexemes, valence = pack.lexeme[words], meanings_of(pack).valence
        for at, node in zip(places, nodes, strict=True):
            old = draft.brief.lexicon.speller.reading(draft.folded[at], TAG[draft.tags[at]])
            is_near = (pack.tag[words] == old.tag) & (pack.topic[lexemes] @ pack.topic[old.lexeme] >= _LEAST_KINSHIP)
            is_near &= (np.abs(valence[lexemes] - valence[old.lexeme]) <= _MOST_CHANGE_OF_FEELING) & (
                lexemes != old.lexeme
            )
            odds = self._answers.following(node, tokens)
            for word in words[top(np.where(is_near & (odds > _LEAST_LOG_PROBABILITY), odds, -np.inf), _SUBSTITUTES)]:
                if (new := pack.text[word]) not in draft.folded and new not in charges():
                    yield Edit(*draft.rewritten(at, at + 1, [new]), "synonym", _PRIOR, (at, new))

    def gains(self, texts: Sequence[str]) -> Floats:
        """The natural log of how much likelier the model finds each text than the draft itself."""
        tokens = self._model.pieces([f" {text}\n" for text in (self._text, *texts)])
        own, *others = (values.sum() for values in self._answers.log_probabilities(tokens))
        return np.array(others) - own

    def judged(self, texts: Sequence[str], costs: Floats, edits: Ints) -> Floats:
        """The costs of repairs, each of that many edits, once the model has read them."""
        bias, of_the_odds, of_the_gain = JUDGE
        log_odds = -np.log(np.expm1(costs / edits + 1e-6))
        return np.logaddexp(0, -(bias + of_the_odds * log_odds + of_the_gain * self.gains(texts) / edits)) * edits


@lru_cache(maxsize=4)
def _whole_words(model: "CausalModel", pack: Pack) -> tuple[Ints, Ints]:
    """The words that are one token, which one pass over the draft can judge, and those tokens."""
    words = np.flatnonzero(pack.proposable & pack.content[pack.lexeme])
    pieces = model.pieces([f" {pack.text[word]}" for word in words.tolist()])
    return words[[len(tokens) == 1 for tokens in pieces]], np.array([t[0] for t in pieces if len(t) == 1], dtype=int)
