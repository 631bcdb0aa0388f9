"""The public functions of compression."""

from collections.abc import Iterable
from typing import Any, overload

from gengine.compression.compressor import Compression, Compressor
from gengine.compression.lines import MAX_CHARACTERS, Shortener, shortened
from gengine.compression.spec import SpecLike, load_compression_spec
from gengine.errors import Unsatisfiable
from gengine.lm.english.language import check_english
from gengine.lm.english.markup import plain
from gengine.runtime.parallel import chunked

BATCH = 400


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
        # Another language is bad input, and no fault of the budget.
        check_english(plain(result.source[:MAX_CHARACTERS]).text)
        raise Unsatisfiable(result.reason)
    return result
