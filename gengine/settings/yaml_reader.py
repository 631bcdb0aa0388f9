"""YAML to strings, lists and mappings, with the line of each. No tag is acted on, so `no` and `007` stay words."""

import re
from typing import Any

import yaml

from gengine.errors import SpecError

MAX_DEPTH = 12
MAX_NODES = 250_000

# The keys whose values are running text, in which `#1` is more likely a word than a comment.
_PROSE_KEYS = {"template", "text", "about", "drafts"}

Location = tuple[str | int, ...]


class Document:
    def __init__(self, source: str, name: str) -> None:
        self.lines: dict[Location, int] = {}
        # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
        source = source.replace("\xa0", " ")
        self._source, self.name = source, name
        try:
            root = yaml.compose(source, Loader=yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark or error.problem_mark
            mend = (
                "indent with spaces" if "\\t" in str(error.problem) else "put quotes round text that has { } : ? or #"
            )
            raise SpecError(
                f"{name}:{mark.line + 1 if mark else 1}: not valid YAML ({error.problem}); {mend}"
            ) from None
        except yaml.YAMLError as error:
            raise SpecError(f"{name}: not valid YAML ({str(error).splitlines()[0]})") from None
        except (OverflowError, ValueError):
            raise SpecError(f"{name}: not valid YAML (an escape after a backslash is no character)") from None
        except RecursionError:
            raise SpecError(f"{name}: nested over {MAX_DEPTH} deep") from None
        self._nodes = 0
        self.value: Any = {} if root is None else self._read(root, ())

    def _read(self, node: yaml.Node, path: Location) -> Any:
        line = self.lines.setdefault(path, node.start_mark.line + 1)
        self._nodes += 1
        # Aliases let a small file stand for an enormous or endless one.
        if len(path) > MAX_DEPTH or self._nodes > MAX_NODES:
            raise SpecError(f"{self.name}:{line}: over the limit of {MAX_NODES:,} values, nested {MAX_DEPTH} deep")
        if isinstance(node, yaml.ScalarNode):
            is_prose = not node.style and not _PROSE_KEYS.isdisjoint(path)
            after = self._source[node.end_mark.index : node.end_mark.index + 9]
            if (is_prose or not node.value) and re.match(r" +#\w", after):
                raise SpecError(f"{self.name}:{line}: YAML takes # for a comment; put quotes round the text")
            # YAML takes a bare ! for a tag, but `end: !` means the mark.
            bare_mark = self._source[node.start_mark.index : node.end_mark.index] == "!"
            return "!" if bare_mark else node.value
        if isinstance(node, yaml.SequenceNode):
            for item in node.value[1:]:
                if re.match(r"\d,\d{3}\b", self._source[item.start_mark.index - 2 : item.start_mark.index + 4]):
                    raise SpecError(f"{self.name}:{line}: a comma splits a number in two; put quotes round the text")
            return [self._read(item, (*path, index)) for index, item in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if key.value == "<<":
                merged = self._read(item, (*path, "<<"))
                for other in merged if isinstance(merged, list) else [merged]:
                    if not isinstance(other, dict):
                        raise SpecError(f"{self.name}:{line}: << takes a mapping, or a list of them")
                    mapping = other | mapping
                continue
            if not isinstance(key, yaml.ScalarNode):
                raise SpecError(f"{self.name}:{line}: a key must be a word; put quotes round text that has {{ }}")
            if first := self.lines.get(place := (*path, key.value.lower())):
                raise SpecError(
                    f"{self.name}:{line}: {key.value} is given twice, on lines {first} and {line}; merge them"
                )
            self.lines[place] = line
            # As the whole value of a spec's key, a bare `null` means none. Anywhere else it is a word.
            is_key_of_a_spec = not path or (path[0] == "lines" and len(path) == 2)
            is_null = is_key_of_a_spec and item.value in ("null", "Null", "NULL", "~") and not item.style
            mapping[key.value] = "" if is_null else self._read(item, place)
        return mapping

    def line_of(self, path: Location) -> int | None:
        """The line of the deepest part of `path` that the file has."""
        path = tuple(step.lower() if isinstance(step, str) else step for step in path)
        return next((self.lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in self.lines), None)
