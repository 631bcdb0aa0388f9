"""Rows of results, as a table, plain lines, JSONL or CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gengine.scorers.registry import PROVENANCE
from gengine.settings.cells import cell, printable

Row = dict[str, Any]
_SMALLEST_SHARE_SHOWN = 0.005


class Output:
    """`columns` are those of CSV. With `explain`, a table and plain lines show the scores too."""

    def __init__(self, name: str | None, columns: Sequence[str], explain: bool, in_a_pipe: str = "plain") -> None:
        self._name = name or ("table" if sys.stdout.isatty() else in_a_pipe)
        self._columns, self._explain = columns, explain
        self._csv = csv.writer(sys.stdout, lineterminator="\n")
        self._started = False

    @property
    def shows_errors(self) -> bool:
        return self._name in ("jsonl", "csv")

    @property
    def is_plain(self) -> bool:
        return self._name == "plain"

    def write(self, rows: Sequence[Row]) -> None:
        if rows:
            getattr(self, f"_write_{self._name}")(rows)
            self._started = True
            sys.stdout.flush()

    def _write_jsonl(self, rows: Sequence[Row]) -> None:
        for row in rows:
            print(printable(json.dumps(row, ensure_ascii=False)))

    def _write_csv(self, rows: Sequence[Row]) -> None:
        self._csv.writerows([] if self._started else [self._columns])
        cells = (row | row.get("parts", {}) for row in rows)
        self._csv.writerows([cell(row.get(column)) for column in self._columns] for row in cells)

    def _write_plain(self, rows: Sequence[Row]) -> None:
        for row in rows:
            lines = [row["text"], *(f"    {detail}" for detail in self._details(row))]
            print(printable("\n".join(lines)), end="\n\n" if "\n" in row["text"] else "\n")

    def _write_table(self, rows: Sequence[Row]) -> None:
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        title = Text(printable(str(rows[0]["id"]))) if rows[0].get("id") is not None else None
        spaced = self._explain or "\n" in rows[0]["text"]
        score = [Column("score", justify="right", style="cyan")] if "score" in rows[0] else []
        columns = Column("#", justify="right", style="dim"), *score, Column("line")
        table = Table(*columns, box=None, title=title, title_justify="left", leading=0, padding=(0, 1, int(spaced), 1))
        for number, row in enumerate(rows, 1):
            labelled = "\n".join(f"{label}: {part}" for label, part in row.get("parts", {}).items())
            text = Text(printable(labelled or row["text"])).append("  weak" if row.get("weak") else "", "dim italic")
            if "offsets" in row and row.get("source", row["text"]) != row["text"]:
                text.append("\n").append(_struck_through(row["source"], row["offsets"]))
            if row.get("changes"):
                text.append(f"\nmended: {printable(changes_in_words(c.values() for c in row['changes']))}", "yellow")
            if "draft" in row and row.get("reason"):
                text.append(f"\n{printable(row['reason'])}", "red")
            for detail in self._details(row):
                text.append(f"\n{printable(detail)}", "red" if detail.startswith("breaks") else "dim")
            table.add_row(_label(row, number), *([f"{row['score']:.2f}"] if "score" in row else []), text)
        Console().print(table)

    def _details(self, row: Row) -> list[str]:
        details = [f"breaks {violation}" for violation in row.get("violations", ())]
        if self._explain and row["scores"]:
            details += _explanation(row)
        return details


def changes_in_words(changes: Iterable[Iterable[str]]) -> str:
    return "; ".join(f"{old} → {new}" if old and new else f"+ {new}" if new else f"− {old}" for old, new in changes)


def _explanation(row: Row) -> Iterator[str]:
    """A line that was only scored shows every share, with its raw value."""
    text: list[str] = []
    provenance: list[str] = []
    for name, share in sorted(row["scores"].items(), key=lambda entry: -entry[1]):
        part = provenance if row.get("provenance") and name in PROVENANCE else text
        if "violations" in row:
            part.append(f"{name} {share:+.2f} (raw {row['raw'][name]:.2f})")
        elif abs(share) >= _SMALLEST_SHARE_SHOWN:
            part.append(f"{name} {share:+.2f}")
    if not provenance:
        yield f"{row['score']:.2f} = {', '.join(text)}"
        return
    yield f"{row['score']:.2f} = text {row['score'] - row['provenance']:+.2f}, provenance {row['provenance']:+.2f}"
    yield f"text: {', '.join(text)}"
    yield f"provenance: {', '.join(provenance)}"
    yield f"pattern: {row['pattern']}" if row.get("pattern") else f"source: {row['source']}"


def _label(row: Row, number: int) -> str:
    rank = row.get("rank", number)
    return str(rank) if "line" not in row else str(row["line"]) + f".{rank}" * (rank > 1)


def _struck_through(source: str, kept: list[tuple[int, int]]) -> Any:
    from rich.text import Text

    text, ends = Text(printable(source), "dim"), [0, *(at for span in kept for at in span), len(source)]
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        if any(map(str.isalnum, gap := source[start:end])):
            text.stylize("strike", end - len(gap.lstrip()), start + len(gap.rstrip()))
    return text
