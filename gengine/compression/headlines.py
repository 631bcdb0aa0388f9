"""Headlines: compressions with a headline's habits, or the output of a trained model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import overload

from gengine.compression.api import one_or_each
from gengine.compression.compressor import Compression, Compressor
from gengine.compression.headlinese import headlinese
from gengine.compression.lines import Shortener
from gengine.compression.spec import load_compression_spec
from gengine.errors import SpecError
from gengine.lm.syntax.trees import Tree

USUAL_WORDS = 10
_FILLING = 2.5
PathName = str | PathLike[str]


@overload
def headline(  # type: ignore[overload-overlap]
    sentences: str, *, model: PathName | None = None, mode: str | None = None, **keys: object
) -> Compression: ...
@overload
def headline(
    sentences: Iterable[str], *, model: PathName | None = None, mode: str | None = None, **keys: object
) -> list[Compression]: ...
def headline(
    sentences: str | Iterable[str], *, model: PathName | None = None, mode: str | None = None, **keys: object
) -> Compression | list[Compression]:
    """A headline for a sentence, or for each of several. The keys, and what happens if none fits, are `compress`'s.

    `model` is a folder from `gengine train headline`, and `mode` is then abstractive, extractive or deletion.
    """
    return one_or_each(sentences, headline_writer(model, mode, **keys))


def headline_writer(model: PathName | None = None, mode: str | None = None, **keys: object) -> Shortener:
    if model:
        from gengine.compression.abstractive import Abstractor

        return Abstractor(Path(model), mode, keys).write
    if mode:
        raise SpecError("mode needs a model from gengine train headline")
    spec = load_compression_spec(**keys)
    if spec.has_budget:
        return Compressor(spec, headlinese, _FILLING).compress
    usual, free = Compressor(replace(spec, max_words=USUAL_WORDS), headlinese, _FILLING), Compressor(spec, headlinese)

    def write(trees: Sequence[Tree]) -> list[Compression]:
        """Nobody asked for the usual length, so a longer headline is better than none."""
        results = usual.compress(trees)
        longer = iter(free.compress([tree for tree, result in zip(trees, results, strict=True) if not result.ok]))
        return [result if result.ok else next(longer) for result in results]

    return write
