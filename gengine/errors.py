"""Every error that a user can cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class GengineError(Exception):
    """Base class. `code` names the kind in batch output; `status` is the command's exit status."""

    code = "error"
    status = 2


class InputError(GengineError):
    """A file or a text cannot be read or written."""

    code = "bad_input"


class SpecError(GengineError):
    """A spec is malformed."""

    code = "bad_spec"


class PackError(GengineError):
    """A pack or a model is missing, damaged or of a newer format."""

    code = "bad_pack"


class ClusterError(GengineError):
    """A cluster cannot be reached, or cannot do the work."""

    code = "cluster"


class ChatError(GengineError):
    """A chat model cannot be reached, or refuses."""

    code = "chat"


class Unsatisfiable(GengineError):
    """No line can meet the spec. `keys` are the ones that clash."""

    code = "unsatisfiable"

    def __init__(self, message: str, keys: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.keys = tuple(keys)


class SensitiveSubject(GengineError):
    """The brief is on a subject that swapping words cannot be trusted with."""

    code = "sensitive"


class NotFound(GengineError):
    """The search found nothing, though a solution may exist."""

    code = "not_found"
    status = 1


def likely_mend(given: str, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest valid name, or else all of them."""
    choices = list(choices)
    if near := get_close_matches(given.lower(), choices, n=1):
        return f"did you mean {near[0]}?"
    return "choose from " + ", ".join(choices)
