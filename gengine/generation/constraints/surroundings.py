"""What the other lines of a poem ask of this one."""

from dataclasses import dataclass

from gengine.generation.spec.keys import Rhyme


@dataclass(frozen=True)
class Surroundings:
    rhymes: tuple[Rhyme, ...] = ()
    needs_rhymes: bool = False
    """A later line must rhyme with this one."""
    spent: tuple[str, ...] = ()
    """Words not to use again, in any inflection, unless required."""
    rival_endings: tuple[str, ...] = ()
    """Words not to rhyme with."""
    is_in_a_poem: bool = False
    """Then the whole poem has to show the topic, and not each line."""
    earlier: tuple[str, ...] = ()
    """The lines before this one."""
    runs_on: bool = False
    """Whether the next line can finish this one's sentence."""
    may_quote: bool = False
    """Whether it may be a bank's line as it stands, since the poem is new in other ways."""
    model: int | None = None
    """The one pattern to grow it from: its counterpart in a whole poem of the bank."""


ALONE = Surroundings()
