"""A spec from a file, a mapping or another spec, with keys that replace its own."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from gengine.errors import SpecError
from gengine.generation.spec.keys import is_file_name
from gengine.generation.spec.model import ALIASES, KEYS, Spec
from gengine.settings.documents import read_settings
from gengine.settings.values import Size, at, size, whole

SpecLike = Spec | Mapping[str, Any] | str | PathLike[str] | None
_CEILINGS = {"max_words": "words", "max_chars": "characters"}


def load_spec(spec: SpecLike = None, /, **overrides: Any) -> Spec:
    """`max_words` and `max_chars` set a ceiling and keep the spec's floor if it fits under it."""
    keys = spec.given() if isinstance(spec, Spec) else spec
    try:
        with read_settings(keys, overrides, KEYS, ALIASES, more=_CEILINGS) as settings:
            given = relative_to(settings.given, settings.folder) if settings.folder else settings.given
            given |= {key: value for key, value in settings.overrides.items() if key in KEYS}
            for flag, key in _CEILINGS.items():
                if settings.overrides.get(flag) is not None:
                    with at(flag):
                        ceiling = whole(settings.overrides[flag], 1, Size.max)
                    with at(key):
                        floor = size(given[key]).min if given.get(key) else 0
                    given[key] = Size(floor if floor <= ceiling else 0, ceiling)
            return Spec(**given, locate=spec.locate if isinstance(spec, Spec) else settings.locate)
    except RecursionError:
        raise SpecError("the spec is nested too deeply") from None


def relative_to(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The same keys, with each path taken from `folder`."""
    moved = dict(given)
    for key, value in given.items():
        name = str(key).lower()
        if (
            name in ("pack", "kenlm", "file", "vocabulary")
            and value != "-"
            and isinstance(value, str)
            and value
            and not value.isdigit()
        ):
            path = folder / Path(value).expanduser()
            moved[key] = {"file": path} if name == "vocabulary" else path
        elif (name in ("unlike", "drafts") and is_file_name(value)) or (
            name == "neural" and isinstance(value, str) and value and (folder / value).is_dir()
        ):
            moved[key] = folder / value
        elif name in ("unlike", "drafts", "vocabulary") and isinstance(value, Mapping):
            moved[key] = relative_to(value, folder)
        elif name == "lines" and isinstance(value, list):
            moved[key] = [relative_to(line, folder) if isinstance(line, Mapping) else line for line in value]
    return moved
