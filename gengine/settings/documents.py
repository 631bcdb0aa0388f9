"""Settings from a YAML file or a mapping, with errors that name the line."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from gengine.errors import SpecError
from gengine.runtime.files import name_of, read_lines
from gengine.settings.values import BadValue, record, shown
from gengine.settings.yaml_reader import Document

MAX_SPEC_CHARACTERS = 1_000_000


def read_document(path: Path) -> Document:
    lines, characters = [], 0
    for line in read_lines(path):
        lines.append(line)
        if (characters := characters + len(line) + 1) > MAX_SPEC_CHARACTERS:
            raise SpecError(f"{name_of(path)}: a spec may have at most {MAX_SPEC_CHARACTERS:,} characters")
    return Document("\n".join(lines), name_of(path))


def keys_of(value: object, keys: Iterable[str], aliases: Mapping[str, str]) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise BadValue(f"a spec is a mapping of keys, such as `include: [coffee]`, not {shown(value)}")
    return record(value, keys, aliases)


def located(error: BadValue, document: Document, aliases: Mapping[str, str]) -> SpecError:
    spellings = [(alias, *error.path[1:]) for alias, key in aliases.items() if error.path[:1] == (key,)]
    return SpecError(
        f"{document.name}:{next(filter(None, map(document.line_of, [error.path, *spellings])), 1)}: {error}"
    )


@contextmanager
def read_settings(
    spec: object, overrides: Mapping[str, Any], keys: Iterable[str], aliases: Mapping[str, str]
) -> Iterator[tuple[dict[str, Any], Path]]:
    """Yields the keys that have a value, `overrides` winning, and the folder that the spec's paths start from."""
    replacing = {key: value for key, value in record(overrides, keys, aliases).items() if value is not None}
    path = Path(spec) if isinstance(spec, str | PathLike) else None
    document = read_document(path) if path else None
    try:
        given = keys_of(document.value if document else {} if spec is None else spec, keys, aliases) | replacing
        yield {key: value for key, value in given.items() if value not in (None, "")}, path.parent if path else Path()
    except BadValue as error:
        from_file = document and not (error.path and error.path[0] in replacing)
        raise (located(error, document, aliases) if document and from_file else error) from None
