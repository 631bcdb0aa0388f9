"""What words mean, as far as swapping them needs to know. The tables are model-labelled."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

_TABLES = Path(__file__).with_name("tables")

SORTS = (
    "food", "drink", "product", "service", "venue", "professional", "activity", "software", "person", "animal",
    "plant", "body", "material", "part", "setting", "time", "event", "weather", "benefit", "nuisance", "message",
)  # fmt: skip
"""Two nouns of one sort can often take each other's place. A noun has a bit for each of its sorts."""
SORT = {name: 1 << bit for bit, name in enumerate(SORTS)}
WARES = sum(SORT[name] for name in SORTS[: SORTS.index("person")])
"""The sorts that a slogan can be selling."""
HUMAN = SORT["person"] | SORT["professional"]

CHARGES = ("grave", "harm", "violence", "sex", "vice", "minor", "people", "driving", "promise")
"""The reasons for which a word needs care. `vice` is drink, drugs and gambling; `people` is a people or a faith."""
GRAVE, HARM, VIOLENCE, SEX, VICE, MINOR, PEOPLE, DRIVING, PROMISE = (1 << bit for bit in range(len(CHARGES)))
CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june july
    august september october november december christmas easter""".split()
)
POS_LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


def rows_of(path: Path) -> Iterator[list[str]]:
    return (row.split("\t") for row in path.read_text("utf-8").splitlines() if row and row[0] != "#")


def _bits(name: str, labels: tuple[str, ...]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for label, words in rows_of(_TABLES / name):
        bit = 1 << labels.index(label)
        bits |= {word: bits.get(word, 0) | bit for word in words.split(",")}
    return bits


@cache
def sorts() -> dict[str, int]:
    """By a noun's lemma."""
    return _bits("sorts.tsv", SORTS)


@cache
def charges() -> dict[str, int]:
    """By lemma, in lower case."""
    return _bits("charges.tsv", CHARGES)


@cache
def names() -> dict[str, str]:
    """`person`, `place` or `date`, for well-known names in lower case."""
    return {name: kind for kind, listed in rows_of(_TABLES / "names.tsv") for name in listed.split(",")}


@cache
def synonym_rows() -> dict[tuple[str, str], str]:
    """Few rows are ever read, so they are split on use."""
    return {(lemma, pos): row for lemma, pos, row in rows_of(_TABLES / "synonyms.tsv")}


def synonyms_of(lemma: str, pos: str) -> dict[str, float]:
    """Each substitute, with the share of the word's uses in which it serves. The surest come first."""
    row = synonym_rows().get((lemma, POS_LETTERS[pos]), "")
    return {entry[:-2]: int(entry[-1]) / 10 for entry in row.split(",") if entry}
