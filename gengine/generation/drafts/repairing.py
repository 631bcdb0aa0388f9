"""`gengine.repair`: mends lines and poems."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, overload

from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import ALONE, Surroundings, rules_for
from gengine.generation.drafts.mending import Mender, Repair
from gengine.generation.functions import Functions, with_functions
from gengine.generation.scoring import LINES_AT_ONCE, checked_texts, demands_on, lines_of_poem
from gengine.generation.spec import Spec, SpecLike
from gengine.generation.spec.wording import holds
from gengine.runtime.parallel import chunked, one_blas_thread


@overload
def repair(spec: SpecLike, texts: str, **keys: Any) -> Repair: ...
@overload
def repair(spec: SpecLike, texts: Iterable[str], **keys: Any) -> list[Repair]: ...
def repair(spec: SpecLike, texts: str | Iterable[str], **keys: Any) -> Repair | list[Repair]:
    """Each text with the fewest and mildest edits that meet the spec and keep the meaning. One text gives one result.

    A text that no such edits mend comes back as it was, with `ok` false and a `reason`.
    """
    loaded, functions = with_functions(spec, None, keys)
    checked = checked_texts(texts, "repair")
    if loaded.lines:
        results = [mend_poem(loaded, text, functions) for text in checked]
    else:
        results = [result for some in chunked(checked, LINES_AT_ONCE) for result in _mend(loaded, some, functions)]
    return results[0] if isinstance(texts, str) else results


@one_blas_thread
def _mend(spec: Spec, texts: Sequence[str], functions: Functions, surroundings: Surroundings = ALONE) -> list[Repair]:
    brief = brief_for(replace(spec, drafts=()), texts)
    printer = Printer.of(brief)
    return list(map(Mender(brief, rules_for(brief, printer, functions, surroundings), printer).mend, texts))


def mend_poem(spec: Spec, draft: str, functions: Functions) -> Repair:
    """Line by line, so that each rhymes with the earlier ones as they now stand."""
    texts, cost = lines_of_poem(draft), 0.0
    if len(texts) != len(spec.lines):
        return Repair.refused(draft, [f"lines: has {len(texts)}, not {len(spec.lines)}"])
    owed = [entry for entry in spec.include if not holds(draft, entry)]
    for at, own in enumerate(spec.lines):
        texts[at] = own.get("text", texts[at])
        for wanted in _with_what_is_owed(demands_on(spec, texts, at)[0], [] if "text" in own else owed):
            if (result := _mend(wanted, [texts[at]], functions, demands_on(spec, texts, at)[1])[0]).ok:
                break
        if not result.ok or own.get("text", result.text) != result.text:
            return Repair(draft, draft, reason=f"{result.reason or 'the given line does not rhyme'} (line {at + 1})")
        texts[at], cost = result.text, cost + result.cost
        owed = [entry for entry in owed if not holds(result.text, entry)]
    if owed:
        return Repair.refused(draft, [f"include: lacks {entry}" for entry in owed])
    return Repair.of(draft, draft if texts == lines_of_poem(draft) else "\n".join(texts), cost)


def _with_what_is_owed(line: Spec, owed: list[Any]) -> Iterator[Spec]:
    """The line's spec with each of the poem's missing entries in turn, and at last with none."""
    yield from (replace(line, include=(*line.include, entry)) for entry in owed)
    yield line
