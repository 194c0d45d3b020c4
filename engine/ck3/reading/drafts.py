"""What a file says of its regiments, before the gaps are filled."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Draft:
    where: str  # the row or script, for an error to name
    given: dict[str, Any]  # fields of a `Regiment`
    guessed: dict[str, Any] = field(default_factory=dict)  # used if it is not a built-in regiment


@dataclass(frozen=True, slots=True)
class Reading:
    drafts: list[Draft]
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    patch: str | None = None
