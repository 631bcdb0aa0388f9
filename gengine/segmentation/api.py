"""The public functions of segmentation."""

from collections.abc import Iterable
from functools import lru_cache
from typing import overload

from gengine.segmentation.segmenter import PathName, Segmenter, several


@overload
def segment(  # type: ignore[overload-overlap]
    texts: str, *, user_words: Iterable[str] = (), standard: str | None = None, model: PathName | None = None
) -> list[str]: ...
@overload
def segment(
    texts: Iterable[str], *, user_words: Iterable[str] = (), standard: str | None = None, model: PathName | None = None
) -> list[list[str]]: ...
def segment(
    texts: str | Iterable[str],
    *,
    user_words: Iterable[str] = (),
    standard: str | None = None,
    model: PathName | None = None,
) -> list[str] | list[list[str]]:
    """The words of a Chinese text, or of each of several. `Segmenter` has offsets, readings and more settings."""
    if model is None and user_words == () and standard is None:
        segmenter = _remembered((), None)
    else:
        segmenter = _with(user_words, standard, model)
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        return segmenter.words(texts)
    return segmenter.words_of_each(texts)


def _with(user_words: Iterable[str] | None, standard: str | None, model: PathName | None) -> Segmenter:
    words = tuple(several(user_words or ()))
    # A user's model may have been trained again, and `load_model` knows whether it has.
    if model or not all(isinstance(value, str) for value in (*words, standard or "")):
        return Segmenter(user_words=words, standard=standard, model=model)
    return _remembered(words, standard)


@lru_cache(maxsize=8)
def _remembered(user_words: tuple[str, ...], standard: str | None) -> Segmenter:
    return Segmenter(user_words=user_words, standard=standard)
