"""A user's own scorers and constraints: plain functions of a line, given in Python or installed by a package."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from gengine.errors import SpecError, likely_mend
from gengine.generation.spec import Spec, SpecLike, load_spec
from gengine.generation.spec.model import KEYS
from gengine.scorers.generation.text_function import TextScorer
from gengine.scorers.registry import HEURISTICS, SCORERS
from gengine.settings.values import BadValue

Scorers = Mapping[str, TextScorer] | None
Constraints = Mapping[str, Callable[[str], object]] | None


@dataclass(frozen=True)
class Functions:
    scorers: Mapping[str, TextScorer] = field(default_factory=dict)
    constraints: Mapping[str, Callable[[str], object]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for kind, taken in (("scorers", {*SCORERS, *HEURISTICS}), ("constraints", set(KEYS))):
            if not isinstance(functions := getattr(self, kind), Mapping):
                raise BadValue("expected a mapping of names to functions", kind)
            for name, function in functions.items():
                if name in taken or not callable(function):
                    raise BadValue(
                        f"{name} must be a function of the line, under a name that no built-in one has", kind
                    )

    def constraints_of(self, spec: Spec) -> dict[str, Callable[[str], object]]:
        """Those given, and the installed ones that the spec names."""
        found, loaders = dict(self.constraints), installed("constraints") if spec.constraints else {}
        for name in spec.constraints:
            if name not in found and name not in loaders:
                mend = likely_mend(name, loaders) if loaders else "no package registers any"
                raise spec.locate(BadValue(f"{name} is not installed; {mend}", "constraints"))
            found[name] = found.get(name) or loaders[name]()
        return found


def with_functions(spec: SpecLike, scorers: Scorers, keys: dict[str, Any]) -> tuple[Spec, Functions]:
    """The keyword `constraints` is either functions by name or, as in a spec, the names of installed ones."""
    constraints = keys.pop("constraints") if isinstance(keys.get("constraints"), Mapping) else {}
    return load_spec(spec, **keys), Functions(scorers or {}, constraints)


@cache
def installed(kind: str) -> dict[str, Callable[[], Any]]:
    """Loaders of what other packages register. One is imported only when a spec names it."""
    from importlib.metadata import entry_points

    def loader(name: str, load: Callable[[], Any]) -> Callable[[], Any]:
        def checked() -> Any:
            try:
                return load()
            except (ImportError, AttributeError) as error:
                raise SpecError(f"the installed {kind.removesuffix('s')} {name} cannot be loaded: {error}") from error

        return checked

    return {point.name: loader(point.name, point.load) for point in entry_points(group=f"gengine.{kind}")}
