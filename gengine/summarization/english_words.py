"""What the English pack knows of single words, without a parse."""

import re
from functools import cache

from gengine.lm.english.grammar import TAGS
from gengine.lm.english.printed import fold
from gengine.lm.pack.pack import Pack, load_pack

TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
"""As the pack spells words: `don't` is one."""
_CLOSING = "\"'”’)]» \t\r"


@cache
def _pack() -> Pack:
    """`load_pack` looks at the disk, which is too slow to do for each word."""
    return load_pack()


def number_of(word: str) -> int:
    """Of the commonest word with this spelling; 0 if the pack has none."""
    return _pack().commonest.get(fold(word), 0)


def tag_of(word: str) -> str:
    """The spelling's commonest tag."""
    return "CD" if word[0].isdigit() else str(TAGS[_pack().tag[number_of(word)]])


def is_a_name(word: str) -> bool:
    return tag_of(word) in ("NNP", "X")


def ends_a_sentence(text: str) -> bool:
    return text.rstrip(_CLOSING).endswith((".", "!", "?", "…"))
