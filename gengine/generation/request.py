"""A spec resolved against its pack: everything that the spaces share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gengine.errors import likely_mend
from gengine.generation.brief.printing import Printer
from gengine.generation.brief.requirements import RequirementReader
from gengine.generation.constraints import Rules
from gengine.generation.constraints.assembly import ALONE, Surroundings
from gengine.generation.constraints.sequences import beats_of
from gengine.generation.neural.instruction import instruction
from gengine.generation.spec import Spec
from gengine.lm.english.grammar import MARKS, NAME, POS_OF
from gengine.lm.english.printed import core, folded_words, parts
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.models.ngram import users_kenlm
from gengine.lm.models.transformer import load_causal_model
from gengine.lm.pack.lexicon import Lexicon, Reading, Speller
from gengine.lm.pack.pack import Pack, load_pack
from gengine.lm.pack.recurrent import Recurrent
from gengine.lm.pack.tables import NAME_LEXEME
from gengine.runtime.arrays import Bools, Floats, Ints, noise
from gengine.runtime.parallel import one_blas_thread
from gengine.scorers.generation.base import Goals, LineScorer
from gengine.scorers.generation.frame import SWAP_COST, likeness
from gengine.scorers.generation.neural import Neural
from gengine.scorers.generation.text_function import TextFunction
from gengine.scorers.registry import BUILT_IN, SCORERS, SLOW, TextScorer, choose_weights, installed_scorers
from gengine.search.battery import Battery
from gengine.search.protocols import Scorer
from gengine.settings.values import BadValue

# If no required word is this near the topic, other words must carry it.
_ON_TOPIC = 0.7
_LUCK = 0.7


class Request:
    @one_blas_thread
    def __init__(
        self,
        spec: Spec,
        functions: Mapping[str, TextScorer],
        also_typed: Sequence[Reading] = (),
        surroundings: Surroundings = ALONE,
    ) -> None:
        """`also_typed` are the words of a line to be scored; they take the last numbers of the lexicon."""
        if not isinstance(functions, Mapping):
            raise BadValue("expected a mapping of names to functions", "scorers")
        if spec.template and spec.template.pieces[-1].mark and spec.end == "auto":
            spec = replace(spec, end=MARKS[spec.template.pieces[-1].mark].strip())
        self.spec, self.pack = spec, load_pack(spec.pack)
        self.notes: list[str] = []
        self.scored_text = ""
        """The user's own line, exactly as written, when it is that which is being scored."""
        self.speller = Speller(self.pack, spec.pronounce, spec.placeholders)
        reader = RequirementReader(spec, self.speller)
        self.requirements = reader.requirements
        self.topic_word = reader.topic_word
        self.lexicon = Lexicon(self.speller, [*reader.typed, *also_typed])

        required, verbatim = self._required_words(len(also_typed))
        self._note_guesses()
        self.printer = Printer(spec, self.lexicon, verbatim)
        self.rules = Rules(spec, self.speller, self.lexicon, self.printer, self.requirements, surroundings)

        self.style = spec.style or self.pack.default_style
        if self.style not in self.pack.styles:
            raise spec.where(
                BadValue(f"{self.style!r} is not in the pack; {likely_mend(self.style, self.pack.styles)}", "style")
            )
        self.goals = Goals(
            self.lexicon,
            self.pack.style(self.style),
            [(users_kenlm(spec.kenlm), 1.0)] if spec.kenlm else self.pack.ngram_models,
            required,
            len(self.requirements),
            self._topic_lexemes(),
            spec.emotion,
            spec.color,
            beats_of(spec.meter) if spec.meter else 0,
        )
        self.weights, self.asked = self._weights_and_goals(functions)
        """`asked` are the soft goals that a reader should be able to see in each line."""
        self.scorers = self._scorers(functions)
        self.battery = Battery(self.scorers, self.weights)
        self.search_battery = Battery(self.scorers, self.weights | dict.fromkeys(SLOW, 0))
        """Without the scorers that are too slow to run at every step."""

    def _required_words(self, scored: int) -> tuple[Ints, set[int]]:
        """For each word, a bit for each entry that it meets; and the words that keep their typed case."""
        required, verbatim = np.zeros(len(self.lexicon), dtype=np.int64), set()
        for bit, requirement in enumerate(self.requirements):
            for word in requirement.words:
                required[word] |= 1 << bit
                typed = self.lexicon.text(word) in requirement.label and not self.lexicon.text(word).islower()
                if typed and (requirement.key == "include" or POS_OF[self.lexicon.tag[word]] == NAME):
                    verbatim.add(word)
        if scored:
            spelling, start = self.lexicon.trait("spelling"), self.lexicon.first_typed
            same = spelling[len(required) - scored :, None] == spelling[start:]
            required[-scored:] = np.bitwise_or.reduce(same * required[start:], axis=1)
        return required, verbatim

    def _weights_and_goals(self, functions: Mapping[str, TextScorer]) -> tuple[dict[str, float], list[str]]:
        spec = self.spec
        asked = [name for name in ("emotion", "color") if getattr(spec, name)] + list(spec.sounds)
        given = dict.fromkeys(functions, 1.0) | dict(spec.weights)
        weights = choose_weights(
            self.style, asked + ["stress"] * bool(spec.meter) + ["neural"] * bool(spec.neural), given
        )
        if not self.pack.layers[0].store.has(Recurrent.name):
            weights.pop("coherence", None)
        asked += ["unusual"] * ("unusual" in weights)
        if self.goals.topic and self.goals.topicality[self.goals.required_lexemes].max(initial=0) < _ON_TOPIC:
            asked.append("topic")
        return weights, asked

    def _scorers(self, functions: Mapping[str, TextScorer]) -> dict[str, Scorer[Lines]]:
        for name in functions:
            if name in BUILT_IN or not callable(functions[name]):
                raise BadValue(
                    f"{name} must be a function of the line, under a name that no built-in scorer has", "scorers"
                )
        for name in self.spec.weights:
            if name not in BUILT_IN and name not in functions and name not in installed_scorers():
                mend = likely_mend(name, [*BUILT_IN, *functions, *installed_scorers()])
                raise self.spec.where(BadValue(f"unknown scorer; {mend}", "weights", name))
        scorers: dict[str, Scorer[Lines]] = {n: kind(self.goals) for n, kind in SCORERS.items() if n in self.weights}
        for name in (name for name in self.weights if name not in BUILT_IN):
            scorers[name] = TextFunction(name, functions.get(name) or installed_scorers()[name](), self._printed)
        if self.spec.neural and "neural" in self.weights:
            model = load_causal_model(self.spec.neural)
            scorers["neural"] = Neural(model, instruction(self.spec, self.style), self.lexicon, self._printed)
        return scorers

    def _printed(self, lines: Lines) -> list[str]:
        return [self.scored_text] * len(lines) if self.scored_text else self.printer.texts(lines)

    @cached_property
    def joined(self) -> Bools:
        """The words of a required phrase but its last, after which nothing else may come."""
        joined = np.zeros(len(self.lexicon), dtype=bool)
        joined[[word for r in self.requirements for option in r.options for words in option[:-1] for word in words]] = (
            True
        )
        return joined

    @cached_property
    def appeal(self) -> Floats:
        """About what each word would add to a line's score, whatever its place."""
        appeal = np.zeros(len(self.lexicon), dtype=np.float32)
        for name, scorer in self.scorers.items():
            if isinstance(scorer, LineScorer) and (values := scorer.appeal()) is not None:
                appeal += np.float32(self.weights[name]) * values
        return appeal

    def luck(self, patterns: Ints, lap: int = 0) -> Floats:
        """How far the seed favours each pattern. Seed 0 favours none, until a second lap needs other lines."""
        return _LUCK * (bool(self.spec.seed) + 0.5 * lap) * noise(patterns, self.spec.seed % 2**63, lap)

    def swap_value(self, words: Ints, hints: Ints) -> Floats:
        """About what the battery makes of putting each word in its hint's place; never above 0."""
        by_role = self.weights.get("frame", 0) * (likeness(self.goals, self.pack.role, words, hints) - 1)
        by_topic = self.weights.get("kinship", 0) * (likeness(self.goals, self.pack.topic, words, hints) - 1)
        return SWAP_COST * (by_role + by_topic)

    def _note_guesses(self) -> None:
        spec = self.spec
        heard = (
            [reading.text for reading in self.lexicon.typed]
            if spec.syllables or spec.meter or spec.rhyme or spec.sounds
            else []
        )
        for word in dict.fromkeys(map(core, [*heard, *([spec.rhyme.word] if spec.rhyme else [])])):
            if self.speller.is_guessed(word):
                phones = " ".join(self.speller.pronunciations(word)[0])
                self.notes.append(f'guessed that {word} is said "{phones}"; set it under pronounce if that is wrong')

    def _topic_lexemes(self) -> list[int]:
        lexemes = []
        for entry in self.spec.topic:
            found = [lexeme for word in folded_words(entry) for lexeme in _lexemes_of(word, self.speller)]
            content = [lexeme for lexeme in found if self.pack.content[lexeme] or self.pack.pos[lexeme] == NAME]
            lexemes += content or found
            if not found:
                self.notes.append(f"the pack does not know the topic {entry!r}; add a commoner word for it")
        return list(dict.fromkeys(lexemes))


def _lexemes_of(word: str, speller: Speller) -> list[int]:
    """A word's own lexeme, or else those of its parts: `skincare` is skin and care."""
    pack: Pack = speller.pack
    if known := [reading.lexeme for reading in speller.readings(word) if reading.lexeme > NAME_LEXEME]:
        return known[:1]
    splits = [parts(word)] + [[word[:cut], word[cut:]] for cut in range(3, len(word) - 2)]
    found = [[max(pack.find(piece), key=lambda w: pack.count[w], default=0) for piece in split] for split in splits]
    best = max(found, key=lambda words: pack.count[words].min(initial=1e9))
    return [int(pack.lexeme[piece]) for piece in best] if all(best) and pack.count[best].min(initial=1e9) > 100 else []
