"""Words as a reader counts them: runs between spaces that hold a letter or a digit."""

import re
import unicodedata

PLACEHOLDER = re.compile(r"\{\w+\}")
_CORE = re.compile(r"(?:\{\w+\}|[^\W_])(?:\S*(?:[^\W_]|(?<=\w)\}))?")
_SYMBOL = r"[$€£¥₹₩¢%‰#@&+°™®©=×]"
_SIGNED = re.compile(rf"{_SYMBOL}*{_CORE.pattern}{_SYMBOL}*|^{_SYMBOL}+$")


def core(run: str) -> str:
    """A run without the punctuation at its edges; empty if it is no word. A placeholder keeps its braces."""
    found = _CORE.search(run)
    return found.group() if found else ""


def signed(run: str) -> str:
    """`core`, with the symbols that belong to it, as in `$5`, `5%` and `C++`. A lone `&` is kept too."""
    found = _SIGNED.search(run)
    return found.group() if found else ""


def fold(word: str) -> str:
    """The form in which words are compared."""
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


def folded_words(text: str) -> list[str]:
    return [word for word in map(core, fold(text).split()) if word]


def characters_in(text: str) -> int:
    return len(unicodedata.normalize("NFC", text))


def parts(word: str) -> list[str]:
    """`low-cost` is `low` and `cost`; `city's` is `city`."""
    return [part for part in re.split(r"'s$|[-‐‑–—/]", word) if part]


def base_letters(word: str) -> str:
    """The letters of a word in lower case, without accents."""
    return "".join(c for c in unicodedata.normalize("NFD", word.lower()) if c.isalpha())
