"""Reads what the extractor learns from."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gengine.errors import InputError
from gengine.lm.compressor.pairs import json_rows


class Example(NamedTuple):
    documents: list[str]
    references: list[str]
    query: str
    main: list[str] | None = None
    """The opening words of the sentences that hold the main point."""
    overturned: list[str] | None = None
    """Likewise, of those that the document takes back."""
    corrections: list[str] | None = None
    """Likewise, of those that take them back."""
    boilerplate: list[str] | None = None
    """Whole sentences, from anywhere. A row may have these and nothing else."""


_LABELS = ("main", "overturned", "corrections", "boilerplate")


def read_examples(path: Path, lang: str = "en") -> Iterator[Example]:
    """JSON rows of `documents`, `references` and perhaps a `query`; or an article, a tab and its summary."""
    for number, (place, row) in enumerate(json_rows(path)):
        if isinstance(row, str):
            fields = row.replace(" ", "" if lang == "ja" else " ").split("\t")[-2:]
            if number == 0 and fields[-1].strip().lower() in ("headline", "summary"):
                continue
            row = {"documents": fields[:-1], "references": fields[-1:]}
        documents, references = _texts(row, "documents"), _texts(row, "references")
        labels = {key: _texts(row, key) for key in _LABELS}
        if not (documents and references) and ("documents" in row or not labels["boilerplate"]):
            raise InputError(f"{place}: expected JSON with documents and references, or two texts with a tab between")
        yield Example(documents or [], references or [], str(row.get("query") or ""), **labels)


def _texts(row: Mapping[str, Any], key: str) -> list[str] | None:
    texts = [row[key]] if isinstance(row.get(key), str) else row.get(key)
    return texts if isinstance(texts, list) and all(isinstance(text, str) for text in texts) else None
