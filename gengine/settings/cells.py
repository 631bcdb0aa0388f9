"""Keeps users' text as text, in a terminal and in a spreadsheet."""

import json
import re


def printable(text: str) -> str:
    """Users' text must not be able to drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def cell(value: object) -> object:
    """For CSV."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    if isinstance(value, dict | list | tuple):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run such a cell as a formula.
    return "'" + printable(value) if value.lstrip().startswith(("=", "+", "-", "@")) else printable(value)
