"""What an import read, and what it did not."""

from dataclasses import dataclass

from engine.warhammer.units.library import Library


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Import:
    library: Library
    name: str = ""  # what the file calls itself
    skipped: tuple[Skipped, ...] = ()
    uncounted: tuple[str, ...] = ()  # weapon abilities that the attack engine does not know
    notes: tuple[str, ...] = ()
    near: tuple[tuple[str, str], ...] = ()  # a list's word, and the name that it was taken for
    unread: tuple[str, ...] = ()  # a list's lines and items that were not understood
