"""The JSON API. Each handler takes a request's body, and calls the public Python API."""

import csv
import io
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

import gengine
from gengine.generation.tuning import saved_line
from gengine.lm.pack.pack import load_pack
from gengine.lm.pack.tables import COLORS, EMOTIONS
from gengine.scorers.registry import SOUNDS
from gengine.settings.cells import cell
from gengine.settings.values import BadValue, at, flag, record, whole
from gengine.web.requests import MAX_RATED, MAX_SENTENCES, MAX_SUMMARY_WORDS, safe_spec, texts_in

Body = dict[str, Any]
_SHORTENING = ("sentences", "max_words", "max_chars", "ratio", "keep", "query")
_CSV_COLUMNS = ("text", "score", "words", "characters", "syllables")


class Api:
    """`pack` is the server's choice."""

    def __init__(self, pack: Path | None) -> None:
        self._pack = pack
        self.handlers: dict[str, tuple[Callable[[Body], Any], tuple[str, ...]]] = {
            "generate": (self._generate, ("spec",)),
            "score": (self._score, ("spec", "text")),
            "tune": (self._tune, ("spec", "liked", "disliked")),
            "csv": (_csv, ("lines",)),
            "compress": (lambda body: _shorten(gengine.compress, body), _SHORTENING),
            "headline": (lambda body: _shorten(gengine.headline, body), _SHORTENING),
            "summarize": (_summarize, ("documents", "max_words", "max_chars", "query", "extract_only")),
            "segment": (_segment, ("text", "standard", "user_words")),
        }

    def answer(self, name: str, body: object) -> Any:
        handler, keys = self.handlers[name]
        if not isinstance(body, dict):
            raise BadValue("expected a JSON object")
        return handler(record(body, keys))

    def options(self) -> Body:
        pack = load_pack(self._pack)
        styles = list(dict.fromkeys([pack.default_style, *pack.styles]))
        return {"styles": styles, "emotions": EMOTIONS, "colors": COLORS, "sounds": SOUNDS}

    def _spec(self, body: Body) -> Body:
        return safe_spec(body.get("spec", {})) | ({"pack": str(self._pack)} if self._pack else {})

    def _generate(self, body: Body) -> Body:
        given = self._spec(body)
        lines = gengine.generate(spec := gengine.load_spec(given))
        return {
            "lines": [_described(line, spec) for line in lines],
            "shortfall": lines.shortfall,
            "notes": lines.notes,
            "weights": lines.weights,
            "yaml": yaml.safe_dump(given, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000),
        }

    def _score(self, body: Body) -> Body:
        spec, (text,) = gengine.load_spec(self._spec(body)), texts_in({"text": [body.get("text")]}, "text", 1)
        if len(text) > 2_000:
            raise BadValue("the page scores up to 2,000 characters", "text")
        return _described(gengine.score(spec, text), spec)

    def _tune(self, body: Body) -> Body:
        liked, disliked = ([saved_line(row) for row in _rows(body, key)] for key in ("liked", "disliked"))
        return {"weights": gengine.tune(self._spec(body), liked, disliked)}


def _described(line: gengine.Line, spec: gengine.Spec) -> Body:
    return asdict(line) | gengine.measure(line.text, spec)._asdict()


def _rows(body: Body, key: str) -> list[Body]:
    rows = body.get(key)
    if not isinstance(rows, list) or len(rows) > MAX_RATED or not all(isinstance(row, dict) for row in rows):
        raise BadValue(f"expected up to {MAX_RATED} lines, as generate returns them", key)
    return rows


def _csv(body: Body) -> Body:
    text = io.StringIO()
    rows = ([cell(row.get(column)) for column in _CSV_COLUMNS] for row in _rows(body, "lines"))
    csv.writer(text).writerows([_CSV_COLUMNS, *rows])
    return {"csv": text.getvalue()}


def _shorten(function: Callable[..., Any], body: Body) -> Body:
    keys = {key: value for key, value in body.items() if key != "sentences"}
    return {"results": [asdict(r) | {"ok": r.ok} for r in function(texts_in(body, "sentences", MAX_SENTENCES), **keys)]}


def _summarize(body: Body) -> Body:
    for key, most in (("max_words", MAX_SUMMARY_WORDS), ("max_chars", 6 * MAX_SUMMARY_WORDS)):
        with at(key):
            body[key] = None if body.get(key) is None else whole(body[key], 1, most)
    with at("extract_only"):
        body["extract_only"] = flag(body.get("extract_only", False))
    documents = texts_in(body, "documents", 1_000)
    return asdict(gengine.summarize(documents, **{key: value for key, value in body.items() if key != "documents"}))


def _segment(body: Body) -> Body:
    words, text = texts_in({"user_words": []} | body, "user_words", 10_000), body.get("text")
    if not isinstance(text, str):
        raise BadValue("expected a text", "text")
    offsets = gengine.Segmenter(standard=body.get("standard"), user_words=words, jobs=1).offsets(text).tolist()
    return {"words": [text[start:end] for start, end in offsets], "offsets": offsets}
