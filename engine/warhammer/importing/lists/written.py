"""An army list as its text has it, before any name is looked up."""

import re
from dataclasses import dataclass, field
from typing import Literal

from engine.common.folding import fold
from engine.warhammer.importing.factions import FACTION_NAMES, FACTIONS


@dataclass(slots=True)
class Line:
    text: str
    children: list["Line"] = field(default_factory=list)


@dataclass(slots=True)
class WrittenUnit:
    name: str
    points: int
    models: int | None = None
    lines: list[Line] = field(default_factory=list)
    group: int | None = None  # the attached unit that it is part of
    bodyguard: bool = False
    leads: str = ""


@dataclass(slots=True)
class WrittenList:
    units: list[WrittenUnit] = field(default_factory=list)
    title: str = ""
    header: list[str] = field(default_factory=list)  # where the faction and detachments are
    warlord: str = ""
    points: int | None = None
    battle_size: int | None = None
    edition: Literal[10, 11] | None = None
    unread: list[str] = field(default_factory=list)

    @property
    def faction(self) -> str | None:
        """A name alone counts before one among other words, and a chapter before its parent."""
        parts = [
            fold(part) for line in (*self.header, self.title) for part in re.split(" - |:", line)
        ]
        alone = [FACTION_NAMES[part] for part in parts if part in FACTION_NAMES]
        names = sorted(FACTION_NAMES, key=len, reverse=True)
        within = [
            FACTION_NAMES[name] for part in parts for name in names if f" {name} " in f" {part} "
        ]
        found = alone or within
        if found[:1] == ["Space Marines"]:
            return next((name for name in found if FACTIONS[name].is_chapter), found[0])
        return next(iter(found), None)
