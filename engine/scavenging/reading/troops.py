"""Troops as players type and paste them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import starmap

from rapidfuzz.distance import OSA

from engine import InputError
from engine.common import numbers
from engine.common.names import fold, quoted, unknown
from engine.scavenging.reading import rows
from engine.scavenging.reading.unit_names import NAMES, counted_units, spellings
from engine.scavenging.rules import MAX_CAPACITY, MAX_UNITS, UNITS, World, capacity_of

MAX_LENGTH = 6000
_ALL = MAX_UNITS
_CAPACITY = "capacity"
_CAPACITY_WORDS = dict.fromkeys(["capacity", "cap", "carry", "carry capacity"], _CAPACITY)
_LONGEST_NAME = 4  # in words
_TOKEN = re.compile(
    r"""
      (?P<number> (?:(?<![\w)])[-−–])?
        (?: [1-9]\d{0,2}(?:[ \u00a0\u202f]\d{3})+(?![\d.,]\d|\d) | \d+(?:[.,'’]\d+)* )
        (?:\ ?k(?![^\W\d_]))? )
    | (?P<stop> [,;+&|/\n] | \b(?:and|und)\b )
    | (?P<filler> [\s:=×*.()\[\]"“”'‘’_–—-] | x(?![^\W\d_]) )
    | (?P<word> [^\W\d_](?:['’]?(?:[^\W\d_]|[\u0300-\u036f]))* )
    | (?P<other> . )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BRACKETED = re.compile(r"\(\s*(\d[\d.,\s]{0,12})\)")


@dataclass(frozen=True, slots=True)
class Troops:
    """Units by the game's keys, or a bare carrying capacity, which can be divided at will."""

    units: Mapping[str, int] = field(default_factory=dict)
    bare_capacity: float = 0

    def __post_init__(self) -> None:
        for kind, count in self.units.items():
            if kind not in NAMES:
                raise unknown(kind, NAMES, "unit")
            if not 0 <= count <= MAX_UNITS:
                raise InputError(f"I plan for up to {MAX_UNITS:,} of a unit, not {count:,}.")
        if not 0 <= self.bare_capacity <= MAX_CAPACITY:
            raise InputError(f"I plan for a capacity of up to {MAX_CAPACITY:,}.")
        if self.bare_capacity and self.units:
            raise InputError("Give either units or a capacity, not both.")
        in_order = {kind: self.units[kind] for kind in NAMES if self.units.get(kind)}
        object.__setattr__(self, "units", in_order)

    def __bool__(self) -> bool:
        return bool(self.units or self.bare_capacity)

    def __str__(self) -> str:
        if self.bare_capacity:
            return f"{self.bare_capacity:,.0f} capacity"
        return ", ".join(starmap(counted_units, self.units.items())) or "no troops"

    def __sub__(self, other: "Troops") -> "Troops":
        """What is left of these, which is never less than none."""
        units = {kind: max(n - other.units.get(kind, 0), 0) for kind, n in self.units.items()}
        spare = self.bare_capacity - other.capacity if self.bare_capacity else 0
        return Troops(units, spare if spare > 1e-6 else 0)

    @property
    def scavengers(self) -> "Troops":
        """Without the units that cannot scavenge."""
        able = {kind: count for kind, count in self.units.items() if kind in UNITS}
        return self if len(able) == len(self.units) else Troops(able)

    @property
    def capacity(self) -> float:
        return self.bare_capacity or capacity_of(self.scavengers.units)


def parse_troops(text: str, world: World) -> Troops:
    """`40 spear, 20 lc`, `spear=40`, `capacity 5000`, or a row copied from the game."""
    return _parse(text, world, keeping=False)


def parse_keep(text: str | None, world: World) -> Troops:
    """Troops that stay home, where a unit with no number means all of them."""
    if not text or fold(text) in {"", "0", "none"}:
        return Troops()
    return _parse(text, world, keeping=True)


def describe_keep(keep: Troops) -> str:
    return ", ".join(
        f"all {NAMES[kind][1]}" if count == _ALL else counted_units(kind, count)
        for kind, count in keep.units.items()
    )


def _parse(text: str, world: World, *, keeping: bool) -> Troops:
    if len(text) > MAX_LENGTH:
        raise InputError(f"That is over {MAX_LENGTH:,} characters, the most I read as troops.")
    if cells := _pasted_row(text):
        return Troops(rows.read_row(cells, world))
    found: Counter[str] = Counter()
    for phrase in _phrases(text, keeping=keeping):
        for kind, count in _pairs(phrase, keeping=keeping):
            found[kind] += count
    if not found:
        raise InputError("Name some troops, as in “40 spear, 20 lc”.")
    capacity = found.pop(_CAPACITY, 0)
    return Troops(found, capacity)


def _pasted_row(text: str) -> list[str]:
    """The cells, if this is a row from the game: numbers, and no unit's name."""
    villages = list(rows.COORDINATES.finditer(text))
    if len({village[1] for village in villages}) > 1:
        raise InputError("That is several villages. Save it as a file for /scavenge mass.")
    text = text[villages[-1].end() :] if villages else text
    words = fold(re.sub(r"\d", " ", text)).split()
    if any(word in spellings() or word in _CAPACITY_WORDS for word in words):
        return []
    if len(cells := _BRACKETED.findall(text)) >= rows.SCREEN_COLUMNS.start:
        return cells
    cells = rows.first_numbers(text)
    if len(cells) == 1 and cells[0].count(",") >= rows.SCREEN_COLUMNS.start - 1:
        return cells[0].split(",")
    return cells if not words or villages or len(cells) >= rows.OVERVIEW_COLUMNS.start else []


def _phrases(text: str, *, keeping: bool) -> Iterator[list[int | str]]:
    """The counts and kinds between one comma and the next."""
    phrase: list[int | str] = []
    words: list[str] = []
    for token in _TOKEN.finditer(text + ";"):
        everything = keeping and token[0].lower() == "all"
        if token.lastgroup == "other":
            raise InputError(f"I don't know what {quoted(token[0])} means among troops.")
        if token.lastgroup == "word" and not everything:
            words.append(token[0])
        elif token.lastgroup != "filler":
            phrase += _kinds(words)
            words = []
            if token.lastgroup == "stop":
                yield phrase
                phrase = []
            else:
                phrase.append(_ALL if everything else numbers.whole(token[0]))


def _kinds(words: list[str]) -> Iterator[str]:
    while words:
        for length in range(min(len(words), _LONGEST_NAME), 0, -1):
            name = fold(" ".join(words[:length]))
            if kind := spellings().get(name) or _CAPACITY_WORDS.get(name):
                yield kind
                words = words[length:]
                break
        else:
            raise _unknown_unit(" ".join(words))


def _unknown_unit(word: str) -> InputError:
    known = [name for names in NAMES.values() for name in names if len(name) > 2]
    # Swapped letters are one slip: “spaer” is nearer to “spear” than to the German “Späher”.
    slips = [name for name in known if OSA.distance(fold(name), fold(word), score_cutoff=1) <= 1]
    return unknown(word, slips[:1] or [*known, _CAPACITY], "unit")


def _pairs(phrase: list[int | str], *, keeping: bool) -> Iterator[tuple[str, int]]:
    """Each kind with its count, which may stand before or after it."""
    count_came_after = False
    while phrase:
        match phrase:
            case [int(count), str(kind), *phrase]:
                count_came_after = False
            case [str(kind), int(count), *phrase]:
                count_came_after = True
            # In “paladin 100 spear”, the number could belong to either.
            case [str(kind), *phrase]:
                if count_came_after or kind == _CAPACITY or not (keeping or kind == "knight"):
                    name = NAMES[kind][1] if kind in NAMES else kind
                    raise InputError(f"I found no number for {quoted(name)}.")
                count = _ALL if keeping else 1
            case _:
                raise InputError(f"I found no unit for the number {phrase[0]:,}.")
        yield kind, count
