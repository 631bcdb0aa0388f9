"""The JSON API. Each handler takes a request's body, and calls the public Python API."""

import csv
import io
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml

import gengine
from gengine.generation.spec.schema import RHYME, SIZE, TEXT, WHOLE, Schema, described, list_of, object_of, spec_schema
from gengine.generation.tuning import saved_line
from gengine.lm.pack.pack import load_pack
from gengine.lm.pack.tables import COLORS, EMOTIONS
from gengine.scorers.registry import SOUNDS
from gengine.settings.cells import cell
from gengine.settings.values import BadValue, at, flag, record, whole
from gengine.web.requests import MAX_DRAFTS, MAX_RATED, MAX_SENTENCES, MAX_SUMMARY_WORDS, safe_spec, texts_in

Body = dict[str, Any]
_CSV_COLUMNS = ("text", "score", "words", "characters", "syllables")
_MAX_SCORED_CHARACTERS = 2_000

_TEXTS, _ROWS = list_of(TEXT), list_of({"type": "object"})
_BUDGET = {"max_words": WHOLE, "max_chars": WHOLE, "query": described(TEXT, "Prefer what bears on this")}
_SHORTENING = object_of(
    "sentences",
    sentences=_TEXTS,
    ratio=described({"type": "number"}, "A ceiling on the share of words kept"),
    keep=described(_TEXTS, "Words or phrases that must stay"),
    **_BUDGET,
)
_WORDS = object_of(
    rhyme=RHYME,
    syllables=SIZE,
    stress=described(TEXT, "A / or an x for each syllable, such as x/"),
    length=described(SIZE, "In letters"),
    starts_with=TEXT,
    avoid_letters=TEXT,
    topic=_TEXTS,
    count=WHOLE,
)


class Call(NamedTuple):
    handler: Callable[[Body], Any]
    summary: str
    schema: Schema


class Api:
    """`pack` is the server's choice."""

    def __init__(self, pack: Path | None) -> None:
        self._pack, spec = pack, spec_schema()
        own_lines = object_of(
            spec=spec, text=described(TEXT, "One line or poem"), texts=described(_TEXTS, "Or several")
        )
        self.calls = {
            "generate": Call(
                self._generate,
                "Ranked lines or poems that are sure to meet a spec. For the best, give your own as spec.drafts.",
                object_of(spec=spec),
            ),
            "score": Call(
                self._score, "Counts a text, and says which constraints it breaks and by how much.", own_lines
            ),
            "repair": Call(self._repair, "Makes a text meet a spec with mild edits that keep its meaning.", own_lines),
            "words": Call(_words, "Finds English words by rhyme, syllables, stress and length.", _WORDS),
            "tune": Call(self._tune, "Fits weights to liked lines.", object_of(spec=spec, liked=_ROWS, disliked=_ROWS)),
            "csv": Call(_csv, "Lines as a spreadsheet.", object_of("lines", lines=_ROWS)),
            "compress": Call(
                partial(_shorten, "compress"), "Shortens sentences without changing the claim.", _SHORTENING
            ),
            "headline": Call(partial(_shorten, "headline"), "Writes a headline for each sentence.", _SHORTENING),
            "summarize": Call(
                _summarize,
                "Summarises documents in their own words, within a budget.",
                object_of("documents", documents=_TEXTS, extract_only={"type": "boolean"}, **_BUDGET),
            ),
            "segment": Call(
                _segment,
                "Cuts Chinese text into words.",
                object_of("text", text=TEXT, standard=TEXT | {"enum": ["everyday", "ud"]}, user_words=_TEXTS),
            ),
        }

    def answer(self, name: str, body: object) -> Any:
        if not isinstance(body, dict):
            raise BadValue("expected a JSON object")
        return self.calls[name].handler(record(body, self.calls[name].schema["properties"]))

    def schemas(self) -> Body:
        return {name: described(call.schema, call.summary) for name, call in self.calls.items()}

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
            "seed": lines.seed,
            "version": lines.version,
            "yaml": yaml.safe_dump(given, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000),
        }

    def _score(self, body: Body) -> Body:
        spec = gengine.load_spec(self._spec(body))
        return _one_or_all(body, [_described(line, spec) for line in gengine.score(spec, _own_lines(body))])

    def _repair(self, body: Body) -> Body:
        return _one_or_all(body, [result.to_dict() for result in gengine.repair(self._spec(body), _own_lines(body))])

    def _tune(self, body: Body) -> Body:
        liked, disliked = ([saved_line(row) for row in _rows(body, key)] for key in ("liked", "disliked"))
        return {"weights": gengine.tune(self._spec(body), liked, disliked)}


def _described(line: gengine.Line, spec: gengine.Spec) -> Body:
    return line.to_dict() | gengine.measure(line.text, spec)._asdict()


def _own_lines(body: Body) -> list[str]:
    key = "texts" if "texts" in body else "text"
    texts = texts_in(body if key == "texts" else {key: [body.get(key)]}, key, MAX_DRAFTS)
    if max(map(len, texts), default=0) > _MAX_SCORED_CHARACTERS or sum(text.count("\n") for text in texts) > MAX_DRAFTS:
        raise BadValue(f"a text may have {_MAX_SCORED_CHARACTERS:,} characters, and all {MAX_DRAFTS} lines", key)
    return texts


def _one_or_all(body: Body, results: list[Body]) -> Body:
    return {"results": results} if "texts" in body else results[0]


def _words(body: Body) -> Body:
    return {"words": [word._asdict() for word in gengine.find_words(**body)]}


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


def _shorten(name: str, body: Body) -> Body:
    function = getattr(gengine, name)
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
