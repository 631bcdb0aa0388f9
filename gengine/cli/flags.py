"""Spec keys from flags."""

import re
from argparse import Namespace
from typing import Any

from gengine.cli.spec_flags import LIST_FLAGS, VALUE_FLAGS
from gengine.settings.values import listed
from gengine.settings.yaml_reader import Document

_YAML = re.compile(r"\{.*:.*\}|\[.*\]", re.DOTALL)


def spec_keys(arguments: Namespace) -> dict[str, Any]:
    def read(key: str, value: str) -> Any:
        return (
            Document(value, f"--{key}").value
            if _YAML.fullmatch(value) and key not in ("template", "id", "about")
            else value
        )

    given = vars(arguments)
    keys = {key: read(key, given[key]) for key in VALUE_FLAGS if given[key] is not None}
    keys |= {key: {"file": keys[key]} for key in ("unlike", "drafts") if isinstance(keys.get(key), str)}
    for key in (key for key in LIST_FLAGS if given[key]):
        values = [read(key, value) for value in given[key]]
        if key == "include":
            keys[key] = [entry for value in values for entry in _entries(value)]
        else:
            keys[key] = values[0] if len(values) == 1 else values
    return keys


def _entries(value: Any) -> list[Any]:
    """`coffee,morning` and `coffee, morning` are two entries; `Acme, Inc.` is one."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    return list(listed(value, str.strip, 1000)) if value.islower() or ", " not in value else [value]
