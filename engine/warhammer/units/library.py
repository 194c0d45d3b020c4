"""A library of units, as it is stored: datasheet text and plain numbers, and nothing derived."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from engine import InputError
from engine.common.names import fold, quoted
from engine.common.numbers import check_range
from engine.warhammer.profiles import Phase

Attachment = Literal["leader", "support"]
PHASES: tuple[Phase, ...] = ("shooting", "melee")

MAX_LOADOUTS = 5_000
MAX_POINTS = 100_000
MAX_SCORE = 1e9
MAX_MODELS = 100
MAX_PRICES = 8
MAX_BUFFS = 300
MAX_NAME = 100
MAX_TEXT = 2_000


@dataclass(frozen=True, slots=True)
class Profile:
    """One row of a datasheet's weapon table, as it is printed."""

    name: str
    range: str
    attacks: str
    skill: str
    strength: str
    ap: str
    damage: str
    abilities: str = ""

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_text(self.range, self.attacks, self.skill, self.strength, self.ap, self.damage)
        _check_text(self.abilities)

    @property
    def phase(self) -> Phase:
        return "melee" if self.range.lower() == "melee" else "shooting"


@dataclass(frozen=True, slots=True)
class Wargear:
    """A weapon that each model carries `count` of. It is used in one of its `modes` at a time."""

    count: int
    modes: tuple[Profile, ...]

    def __post_init__(self) -> None:
        check_range("A weapon's count", self.count, 1, MAX_MODELS)
        check_range("A weapon's number of profiles", len(self.modes), 1, 20)


@dataclass(frozen=True, slots=True)
class Defence:
    toughness: int
    save: int  # 7 is none
    wounds: int
    invulnerable: int | None = None
    invulnerable_against: Phase | None = None  # None is both
    feel_no_pain: int | None = None
    stealth: bool = False

    def __post_init__(self) -> None:
        check_range("Toughness", self.toughness, 1, 99)
        check_range("Wounds", self.wounds, 1, 999)
        for roll in (self.save, self.invulnerable, self.feel_no_pain):
            check_range("A save", roll, 2, 7)


@dataclass(frozen=True, slots=True)
class Models:
    """Models of one unit that are alike in defence and weapons."""

    name: str
    count: int
    defence: Defence | None = None
    wargear: tuple[Wargear, ...] = ()

    def __post_init__(self) -> None:
        _check_name(self.name)
        check_range("A number of models", self.count, 1, MAX_MODELS)
        check_range("A model's number of weapons", len(self.wargear), 0, 50)


@dataclass(frozen=True, slots=True)
class Loadout:
    """One way to field a unit. A datasheet fills `models`; a table gives lines and figures."""

    points: tuple[int, ...]  # for the first copy of the unit, the second…; the last price repeats
    label: str = ""  # tells it from the unit's other loadouts
    models: tuple[Models, ...] = ()
    weapons: str = ""  # as `/40k attack` takes them
    defence: str = ""  # likewise, as a target
    score: float | None = None
    damage: float | None = None

    def __post_init__(self) -> None:
        check_range("A unit's number of prices", len(self.points), 1, MAX_PRICES)
        for price in self.points:
            check_range("A unit's points", price, 0, MAX_POINTS)
        if list(self.points) != sorted(self.points):
            raise InputError("A later copy of a unit cannot cost less than an earlier one.")
        check_range("A unit's number of models", self.size, 0, MAX_MODELS)
        check_range("The length of a loadout's name", len(self.label), 0, MAX_NAME)
        _check_text(self.weapons, self.defence)
        for figure in (self.score, self.damage):
            check_range("A score", figure, -MAX_SCORE, MAX_SCORE)

    @property
    def size(self) -> int:
        return sum(models.count for models in self.models)

    @property
    def armed(self) -> bool:
        return bool(self.weapons) or any(models.wargear for models in self.models)

    def price(self, copy: int) -> int:
        """What this loadout costs as the unit's `copy`th copy, counting from 1."""
        return self.points[min(copy, len(self.points)) - 1]


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    loadouts: tuple[Loadout, ...]
    role: str = ""
    keywords: tuple[str, ...] = ()
    owned: int | None = None  # copies, of all loadouts together
    attaches_as: Attachment | None = None
    bodyguards: tuple[str, ...] = ()  # the units that it may join
    abilities: tuple[str, ...] = ()  # names only: they are prose, and not counted
    other_weapons: tuple[Profile, ...] = ()  # wargear options that no loadout carries

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_text(self.role, *self.keywords, *self.bodyguards, *self.abilities)
        check_range(f"The loadouts of {quoted(self.name)}", len(self.loadouts), 1, 50)
        check_range("Copies owned", self.owned, 0, 1_000_000)
        _check_distinct(self.title(loadout) for loadout in self.loadouts)

    def title(self, loadout: Loadout) -> str:
        """The name that picks out one loadout, such as `Plague Marines (10 models)`."""
        return f"{self.name} ({loadout.label})" if loadout.label else self.name

    def has(self, keyword: str) -> bool:
        """Whether `keyword` is the unit's role or one of its keywords."""
        return fold(keyword) in map(fold, (self.role, *self.keywords))


@dataclass(frozen=True, slots=True, eq=False)
class Pick:
    """A unit in one of its loadouts. Picks compare by identity: a datasheet is slow to hash."""

    unit: Unit
    loadout: Loadout

    @property
    def title(self) -> str:
        return self.unit.title(self.loadout)


@dataclass(frozen=True, slots=True)
class Buff:
    """Modifiers that `source` gives to the one of `units` that it joins or, as an aura, to all."""

    source: str
    units: tuple[str, ...]
    modifiers: str  # as `/40k attack` takes them
    aura: bool = False

    def __post_init__(self) -> None:
        _check_text(self.modifiers)


@dataclass(frozen=True, slots=True)
class Library:
    """Units to choose from. `roster` is the army as it was fielded, if it came from one."""

    units: tuple[Unit, ...]
    source: Literal["table", "roster", "catalogue"] = "table"
    edition: Literal[10, 11] | None = None
    buffs: tuple[Buff, ...] = ()
    roster: tuple[tuple[str, ...], ...] = ()  # titles: each unit's, then its attached characters'

    def __post_init__(self) -> None:
        titles = [pick.title for pick in self.picks()]
        check_range("A library's number of loadouts", len(titles), 1, MAX_LOADOUTS)
        check_range("A library's number of buffs", len(self.buffs), 0, MAX_BUFFS)
        _check_distinct(unit.name for unit in self.units)
        _check_distinct(titles)
        named = {name for buff in self.buffs for name in (buff.source, *buff.units)}
        named.update(name for unit in self.units for name in unit.bodyguards)
        strangers = named - {unit.name for unit in self.units}
        strangers |= {title for squad in self.roster for title in squad} - set(titles)
        if strangers:
            raise InputError(f"The library has no unit {quoted(min(strangers))}.")
        for squad in self.roster:
            check_range("A squad's number of units", len(squad), 1, 10)

    def picks(self) -> list[Pick]:
        return [Pick(unit, loadout) for unit in self.units for loadout in unit.loadouts]

    def fielded(self) -> list[tuple[Pick, ...]]:
        """The roster's units, each followed by its attached characters."""
        by_title = {pick.title: pick for pick in self.picks()}
        return [tuple(by_title[title] for title in squad) for squad in self.roster]

    def squad_points(self) -> list[int]:
        """What each of the roster's squads costs."""
        copies: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        return [
            sum(pick.loadout.price(next(copies[pick.unit.name])) for pick in squad)
            for squad in self.fielded()
        ]

    def roster_points(self) -> int:
        return sum(self.squad_points())


def _check_name(name: str) -> None:
    if not fold(name) or len(name) > MAX_NAME:
        raise InputError(
            f"The name {quoted(name)} needs a letter or digit, and {MAX_NAME} characters at most."
        )


def _check_text(*texts: str) -> None:
    for text in texts:
        if len(text) > MAX_TEXT:
            raise InputError(f"{quoted(text)} is longer than {MAX_TEXT:,} characters.")


def _check_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(f"Two units or loadouts are called {quoted(name)}.")
        seen.add(fold(name))
