"""What a pack is built from."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from gengine.errors import InputError
from gengine.runtime.files import read_lines


@dataclass(frozen=True)
class Source:
    path: Path
    layout: str = "prose"
    """`prose` is split into sentences; `lines` has one a line; `bank` is a style bank."""
    weight: int = 1
    """How many times its counts are taken. A bank of weight 0 gives only patterns."""
    style: str = ""
    """The style that its patterns serve; none if empty."""
    patterns: int = 0
    """How many of its best lines become patterns; 0 takes all that can."""
    long_patterns: int = 0
    """Beside those, how many of each greater length, for specs that ask for long lines."""
    files: tuple[Path, ...] = ()
    """Those to read, if `path` is a folder of prose."""
    credit: str = ""
    terms: str = ""


@dataclass(frozen=True)
class Treebank:
    path: Path
    every: int = 1
    """Take one sentence in this many."""
    credit: str = ""
    terms: str = ""


@dataclass(frozen=True)
class Lexicon:
    path: Path
    credit: str = ""
    terms: str = ""
    notice: Path | None = None
    """A licence text that must travel with the pack."""


@dataclass(frozen=True)
class Recipe:
    """Without treebanks and lexicons, the parser and the word knowledge come from the English pack."""

    name: str
    sources: list[Source]
    treebanks: list[Treebank] = field(default_factory=list)
    labelled: list[Treebank] = field(default_factory=list)
    """Sentences with Penn tags and Stanford relations but no heads, as JSON rows with `pos` and `deprel`."""
    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    encoder: str = ""
    """A Hugging Face sentence encoder whose word embeddings join the counted ones."""
    recurrent_words: int = 0
    """How many words to train the recurrent model on; 0 builds none."""
    words_in_memory: int = 5_000_000
    """Patterns and vectors come from a sample of this size, and each table of counts holds this many entries."""
    gzipped: list[str] = field(default_factory=list)
    """The tables to store compressed."""
    over: str = ""
    """The pack that this one is layered over: `en`, or a path from the pack's own folder."""
    terms: str = "Those of the text that it was built from."

    @property
    def inputs(self) -> list[Source | Treebank | Lexicon]:
        return [*self.treebanks, *self.labelled, *self.lexicons.values(), *self.sources]


def load_recipe(path: Path, data: Path) -> Recipe:
    """Paths are relative to `data`, or to the recipe if they start with a dot."""

    def located(table: dict[str, object]) -> dict[str, object]:
        paths = {key: str(table[key]) for key in ("path", "notice") if key in table}
        return table | {key: (path.parent if p.startswith(".") else data) / p for key, p in paths.items()}

    try:
        values = tomllib.loads("\n".join(read_lines(path)))
        for key, kind in (("sources", Source), ("treebanks", Treebank), ("labelled", Treebank)):
            values[key] = [kind(**located(table)) for table in values.get(key, [])]  # type: ignore[arg-type]
        lexicons = values.get("lexicons", {}).items()
        values["lexicons"] = {key: Lexicon(**located(table)) for key, table in lexicons}  # type: ignore[arg-type]
        return Recipe(**values)
    except (tomllib.TOMLDecodeError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a valid recipe: {error}") from None
