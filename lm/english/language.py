"""Refuses text that the English models cannot read."""

import re

import pycld2

from gengine.errors import InputError

# Short English is often taken for Scots, which the models read well enough.
_ENGLISH = ("en", "sco")
_UNKNOWN = "un"
_LEAST_ENGLISH_PERCENT = 33
# A symbol or two, as in `α = 5`, is in no language. Two Chinese characters are.
_FEWEST_BYTES = 8
_SAMPLE_CHARACTERS = 20_000
_WORD = re.compile(r"[^\W\d_]+")


def check_english(text: str) -> None:
    """Raises `InputError` if the text is plainly in another language. Text that is too short to tell passes."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not sample.isprintable():
        # The detector raises on control characters and lone surrogates.
        sample = "".join(character if character.isprintable() else " " for character in sample)
    language = _other_language(sample)
    # Names say nothing of the sentence around them: `Iga Świątek beat Karolína Muchová.`
    if language and _other_language(_WORD.sub(lambda word: "" if word[0].istitle() else word[0], sample)):
        raise InputError(f"this works on English only, and the text seems to be in {language}")


def _other_language(text: str) -> str | None:
    _, size, found = pycld2.detect(text, isPlainText=True, bestEffort=True, hintLanguage="en")
    english_percent = sum(percent for _, code, percent, _ in found if code in _ENGLISH)
    name, code, _, _ = found[0]
    if size < _FEWEST_BYTES or code in (*_ENGLISH, _UNKNOWN) or english_percent >= _LEAST_ENGLISH_PERCENT:
        return None
    return "Chinese" if code.startswith("zh") else name.replace("_", " ").title()
