"""The public functions of compression."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

from gengine.compression.compressor import Compression, Compressor
from gengine.compression.spec import SpecLike, load_compression_spec
from gengine.errors import InputError, Unsatisfiable
from gengine.lm.trees import Tree, parse_lines
from gengine.search.parallel import chunked

MAX_CHARACTERS = 5_000
BATCH = 400
Shortener = Callable[[Sequence[Tree]], list[Compression]]


@overload
def compress(sentences: str, spec: SpecLike = None, **keys: Any) -> Compression: ...
@overload
def compress(sentences: Iterable[str], spec: SpecLike = None, **keys: Any) -> list[Compression]: ...
def compress(sentences: str | Iterable[str], spec: SpecLike = None, **keys: Any) -> Compression | list[Compression]:
    """Shorten a sentence, or each of several, by leaving words out.

    The keys are `max_words`, `max_chars`, `ratio`, `keep`, `query`, `count`, `guards`, `weights` and `model`; they
    replace those of `spec`, a YAML file or a mapping. One sentence that cannot fit raises `Unsatisfiable`. In a list,
    it comes back unchanged, with `ok` false and a `reason`.
    """
    return one_or_each(sentences, Compressor(load_compression_spec(spec, **keys)).compress)


def one_or_each(sentences: str | Iterable[str], shorten: Shortener) -> Compression | list[Compression]:
    if isinstance(sentences, Iterable) and not isinstance(sentences, str | bytes):
        return [result for batch in chunked(sentences, BATCH) for result in shortened(batch, shorten)]
    (result,) = shortened([sentences], shorten)
    if result.reason:
        raise Unsatisfiable(result.reason)
    return result


def shortened(texts: Sequence[object], shorten: Shortener) -> list[Compression]:
    checked = [text for text in texts if isinstance(text, str)]
    if len(checked) < len(texts):
        odd = next(text for text in texts if not isinstance(text, str))
        raise InputError(f"expected a sentence as a string, not {type(odd).__name__}")
    results = iter(shorten(parse_lines([text for text in checked if len(text) <= MAX_CHARACTERS])))
    too_long = f"a sentence may have {MAX_CHARACTERS:,} characters; for a document, use summarize"
    return [next(results) if len(t) <= MAX_CHARACTERS else Compression(t, t, [], reason=too_long) for t in checked]
