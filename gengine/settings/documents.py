"""Settings from a YAML file or a mapping, with errors that name the line."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from gengine.errors import SpecError
from gengine.runtime.files import name_of, read_lines
from gengine.settings.values import BadValue, record, shown
from gengine.settings.yaml_reader import Document

MAX_SPEC_CHARACTERS = 1_000_000


def _read_document(path: Path) -> Document:
    lines, characters = [], 0
    for line in read_lines(path):
        lines.append(line)
        if (characters := characters + len(line) + 1) > MAX_SPEC_CHARACTERS:
            raise SpecError(f"{name_of(path)}: a spec may have at most {MAX_SPEC_CHARACTERS:,} characters")
    return Document("\n".join(lines), name_of(path))


@dataclass(frozen=True)
class Settings:
    given: dict[str, Any]
    """The keys of the spec itself."""
    overrides: dict[str, Any]
    folder: Path | None
    """That of the spec's file, from which its paths start."""
    locate: Callable[[BadValue], SpecError]
    """Adds the file and the line to a fault in one of the file's own values."""

    @property
    def with_a_value(self) -> dict[str, Any]:
        """For keys that None leaves as they were. An override wins."""
        overrides = {key: value for key, value in self.overrides.items() if value is not None}
        return {key: value for key, value in (self.given | overrides).items() if value not in (None, "")}


@contextmanager
def read_settings(
    spec: object,
    overrides: Mapping[str, Any],
    keys: Iterable[str],
    aliases: Mapping[str, str],
    more: Iterable[str] = (),
) -> Iterator[Settings]:
    """A `BadValue` raised inside is located. `more` are keys that only `overrides` may have."""
    overrides = record(overrides, [*keys, *more], aliases)
    path = Path(spec) if isinstance(spec, str | PathLike) else None
    document = _read_document(path) if path else None

    def locate(error: BadValue) -> SpecError:
        if document is None or (error.path and overrides.get(str(error.path[0])) is not None):
            return error
        spellings = [(alias, *error.path[1:]) for alias, key in aliases.items() if error.path[:1] == (key,)]
        line = next(filter(None, map(document.line_of, [error.path, *spellings])), 1)
        return SpecError(f"{document.name}:{line}: {error}")

    try:
        value = document.value if document else {} if spec is None else spec
        if not isinstance(value, Mapping):
            raise BadValue(f"a spec is a mapping of keys, such as `include: [coffee]`, not {shown(value)}")
        yield Settings(record(value, keys, aliases), overrides, path.parent if path else None, locate)
    except BadValue as error:
        raise locate(error) from None
