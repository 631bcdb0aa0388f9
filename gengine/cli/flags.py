"""Spec keys from flags."""

import re
from argparse import Namespace
from typing import Any

from gengine.cli.arguments import LIST_FLAGS, VALUE_FLAGS
from gengine.generation.spec.yaml_reader import Document

_YAML = re.compile(r"\{.*:.*\}|\[.*\]", re.DOTALL)
_MAPPINGS = ("weights", "positions", "pronounce", "placeholders")


def spec_keys(arguments: Namespace) -> dict[str, Any]:
    def read(key: str, value: str) -> Any:
        return Document(value, f"--{key}").value if _YAML.fullmatch(value) and key not in ("template", "id") else value

    given = vars(arguments)
    keys = {key: read(key, given[key]) for key in VALUE_FLAGS if given[key] is not None}
    if isinstance(keys.get("unlike"), str):
        keys["unlike"] = {"file": keys["unlike"]}
    for key in (key for key in LIST_FLAGS if given[key]):
        values = [read(key, value) for value in given[key]]
        # `--include coffee, morning` and `--include coffee,morning` mean two words.
        whole = len(values) == 1 and (key in _MAPPINGS or not isinstance(values[0], dict))
        keys[key] = values[0] if whole else [value.rstrip(",") if isinstance(value, str) else value for value in values]
    return keys
