"""A spec in words, for a model that has to meet it unaided."""

from collections.abc import Iterator, Sequence

from gengine.generation.spec import Spec
from gengine.generation.spec.keys import FEET, Required
from gengine.generation.spec.poems import line_spec
from gengine.lm.english.grammar import MARKS

SYSTEM = (
    "You are a gifted writer who counts with care. You answer with the writing that is asked for, and nothing else."
)
_KINDS = {"slogan": "advertising slogans", "proverb": "new proverbs", "verse": "lines of verse", "plain": "sentences"}
_MOST_LISTED, _MOST_VOCABULARY = 40, 1_000
_CASES = {"title": "Use Title Case", "lower": "Use only lower case", "upper": "Use only capitals"}


def request(spec: Spec, count: int, taken: Sequence[str]) -> str:
    kind = (
        f"{spec.form or 'poem'}s of {len(spec.lines)} lines"
        if spec.lines
        else _KINDS.get(spec.style or "slogan", "short lines")
    )
    text = f"Write {count} different {kind}" + (f" about {', '.join(spec.topic)}." if spec.topic else ".")
    text += f"\nThe brief: {spec.about}\n" if spec.about else ""
    text += f" Each is a mnemonic for: {', '.join(spec.of)}." if spec.of and not spec.lines else ""
    text += f" The feeling is {spec.emotion}." if spec.emotion else ""
    text += f" They should call the colour {spec.color} to mind." if spec.color else ""
    text += f" Use {' and '.join(spec.sounds)} within a line." if spec.sounds else ""
    text += " Each must be original, make sense, and promise nothing that this brief does not say."
    rules = list(_poem_rules(spec) if spec.lines else rules_in_words(spec))
    if rules:
        text += "\n\nEach must follow every one of these rules:\n" + "\n".join(f"- {rule}" for rule in rules)
    if taken:
        text += "\n\nThese are done, so write nothing like them:\n" + "\n\n".join(taken[-_MOST_LISTED:])
    layout = "Put a blank line between poems, with no titles" if spec.lines else "Put each on a line of its own"
    return f"{text}\n\n{layout}. Give no numbers, quotes, counts or remarks."


def feedback(faults: Sequence[tuple[str, Sequence[str]]], count: int) -> str:
    listed = "\n".join(f"{text}\n  Wrong: {'; '.join(violations)}" for text, violations in faults)
    opening = f"These break the rules:\n{listed}\n\nMend them, and add new ones" if faults else "Write new ones"
    return f"{opening}, {count} in all. Follow the same rules and the same layout."


def _entry(entry: Required) -> str:
    return " or ".join(
        f'"{wording.text}"'
        + (" in any form" if wording.inflects else "")
        + (f" as a {wording.pos or wording.kind}" if wording.pos or wording.kind else "")
        for wording in entry.any
    )


def rules_in_words(spec: Spec) -> Iterator[str]:
    yield from (f"Contain {_entry(entry)}, spelt exactly so" for entry in spec.include)
    if spec.exclude:
        yield f"Never use, in any form: {', '.join(spec.exclude[: 5 * _MOST_LISTED])}"
    sizes = {
        "words": spec.words,
        "characters, with spaces and punctuation": spec.characters,
        "syllables": spec.syllables,
    }
    yield from (f"Have {size} {unit}" for unit, size in sizes.items() if size)
    if spec.word_length:
        yield f"Use only words of {spec.word_length} letters"
    if spec.meter:
        beats = " ".join({"/": "DUM", "x": "da"}.get(beat, beat) for beat in FEET.get(spec.meter, spec.meter))
        yield f"Be in strict {spec.meter} meter ({beats})" if spec.meter in FEET else f"Scan exactly as: {beats}"
    if spec.rhyme:
        yield f'End on a {spec.rhyme.kind} rhyme for "{spec.rhyme.word}", and not on that word'
    if spec.initials:
        yield f"Have one word for each of these first letters, in order: {', '.join(spec.initials.upper())}"
    if spec.first_letter:
        yield f"Start with the letter {spec.first_letter.upper()}"
    if spec.avoid_letters:
        yield f"Never use the letter {' or '.join(spec.avoid_letters)}"
    for position, word in spec.positions.items():
        yield f'Have "{word}" as word {abs(position)}' + (", counting from the end" if position < 0 else "")
    if spec.template:
        shown = " ".join(piece.text + MARKS[piece.mark] for piece in spec.template.pieces)
        yield f"Fit this template, where _ is one word and ... is one or more: {shown}"
    if spec.vocabulary and spec.vocabulary.top:
        yield f"Use only the {spec.vocabulary.top:,} commonest words of English"
    elif spec.vocabulary:
        yield f"Use only these words: {' '.join(spec.vocabulary.words[:_MOST_VOCABULARY])}"
    if spec.unlike:
        yield f"Be unlike these: {' | '.join(spec.unlike[-_MOST_LISTED:])}"
    yield from (f'Keep {name} as it is, and count it as "{sample}"' for name, sample in spec.placeholders.items())
    if spec.case in _CASES:
        yield _CASES[spec.case]
    if spec.end != "auto":
        yield "End with no punctuation" if spec.end == "none" else f"End with {spec.end}"


def _poem_rules(spec: Spec) -> Iterator[str]:
    yield from (f"Contain {_entry(entry)} in some line, spelt exactly so" for entry in spec.include)
    if spec.rhyme_scheme:
        yield f"Rhyme {spec.rhyme_scheme}, with perfect rhymes on different words (- is a line that need not rhyme)"
    by_line = [
        f'Be exactly "{own["text"]}"' if "text" in own else "; ".join(rules_in_words(line_spec(spec, own)))
        for own in spec.lines
    ]
    if len(set(by_line)) == 1:
        yield from (f"Every line: {rules}" for rules in set(by_line) if rules)
    else:
        yield from (f"Line {number}: {rules}" for number, rules in enumerate(by_line, 1) if rules)
