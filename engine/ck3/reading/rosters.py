"""Whole rosters. What a file leaves out is filled from the built-in regiment of the same name."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from functools import cache
from importlib.resources import files as package_files

from engine import InputError
from engine.ck3.names import Names
from engine.ck3.reading import game_files
from engine.ck3.reading.drafts import Draft, Reading
from engine.ck3.reading.spreadsheet import read_spreadsheet
from engine.ck3.regiments import MAX_NAME, MAX_REGIMENTS, Regiment, Roster, version
from engine.ck3.rules import LEVY, TYPES, spoken, stem
from engine.common import files
from engine.common.errors import blaming
from engine.common.names import unknown
from engine.common.words import series

PATCHES = ("1.21", "1.14")  # newest first
_BENEFIT_OF_DOUBT = 5  # figures: a few that agree by chance do not date a file


@dataclass(frozen=True, slots=True)
class Imported:
    roster: Roster
    read: int  # regiments in the file
    notes: tuple[str, ...]  # what was filled in or assumed
    skipped: tuple[str, ...]


def built_in(patch: str = PATCHES[0]) -> Roster:
    """The regiments of patch `1.21` or `1.14`."""
    if patch not in PATCHES:
        raise unknown(patch, PATCHES, "patch")
    return _shipped(patch)


@cache
def _shipped(patch: str) -> Roster:
    table = package_files("engine.ck3").joinpath("data", f"regiments-{patch}.csv").read_bytes()
    return Roster(patch, tuple(Regiment(**draft.given) for draft in read_spreadsheet(table).drafts))


def warm_up() -> None:
    for patch in PATCHES:
        built_in(patch)


def import_roster(data: bytes, *, patch: str | None = None, extend: bool = False) -> Imported:
    """Read a CSV, TSV or xlsx table, or a zip of game scripts.

    `patch` is the game version that it is for: by default the one it states, or else the built-in
    patch that it is most like. With `extend`, that patch's other regiments are kept too.
    """
    reading = _read(data)
    if len(reading.drafts) > MAX_REGIMENTS + 1:
        raise InputError(f"That file has more than {MAX_REGIMENTS} regiments, the most I store.")
    notes = list(reading.notes)
    stated = (patch or reading.patch or "").strip()
    patch = stated or _most_like(reading.drafts)
    if not stated:
        notes.append(f"It is most like patch {patch}, so it plays by that patch's rules.")
    # The knights changed in 1.16, and most of today's regiments came with or after them.
    bases = PATCHES if version(patch) >= (1, 16) else PATCHES[::-1]
    shelves = [Names(built_in(base)) for base in bases]

    regiments: dict[str, Regiment] = {}
    filled: Counter[str] = Counter()
    strangers, special, twins = [], [], set()
    for draft in reading.drafts:
        twin = next(filter(None, (_twin(draft, names) for names in shelves)), None)
        with blaming(draft.where):
            regiment = _distinct(_complete(draft, twin), draft, regiments)
        regiments[stem(regiment.name)] = regiment
        if regiment.era is None and (twin is None or twin.era):
            special.append(regiment.name)
        if twin:
            twins.add(twin.id)
            filled.update(_gaps(draft, twin))
        else:
            strangers.append((draft, regiment))
    if filled:
        gaps = ", ".join(f"{_label(name)} ({count})" for name, count in filled.items())
        notes.append(f"Filled from the built-in {bases[0]} data, for this many regiments: {gaps}.")
    notes += _doubts(strangers, special)

    kept = [
        regiment
        for regiment in (built_in(bases[0]).regiments if extend else ())
        if regiment.id not in twins and stem(regiment.name) not in regiments
    ]
    if kept:
        notes.append(f"Kept the other {len(kept)} regiments of patch {bases[0]}.")
    roster = Roster(patch, (*regiments.values(), *kept))
    return Imported(roster, len(regiments), tuple(notes), tuple(reading.skipped))


def _read(data: bytes) -> Reading:
    files.check_size(len(data))
    if files.is_zip(data):
        contents = files.unzip(data, (*game_files.SUFFIXES, "xl/workbook.xml"))
        if "xl/workbook.xml" not in contents:
            return game_files.read_game_files(contents)
    elif game_files.defines_regiments(files.decode(data)):
        return game_files.read_game_files({"the script.txt": data})
    return read_spreadsheet(data)


def _twin(draft: Draft, names: Names) -> Regiment | None:
    """The built-in regiment with its id or, if it has none, its name."""
    if "id" in draft.given:
        return names.by_id(draft.given["id"])
    return names.exact(draft.given["name"])


def _most_like(drafts: list[Draft]) -> str:
    """The patch that has the most of these regiments, and then the most of their figures."""

    def likeness(patch: str) -> tuple[int, int]:
        names = Names(built_in(patch))
        pairs = [(draft, twin) for draft in drafts if (twin := _twin(draft, names))]
        same = (getattr(twin, k) == v for draft, twin in pairs for k, v in draft.given.items())
        return len(pairs), sum(same) + _BENEFIT_OF_DOUBT * (patch == PATCHES[0])

    return max(PATCHES, key=likeness)


def _complete(draft: Draft, twin: Regiment | None) -> Regiment:
    if twin:
        return replace(twin, **draft.given)
    if missing := [_label(name) for name in ("type", "stack") if name not in draft.given]:
        raise InputError(
            f"It is not a built-in regiment, so I can't fill in its {' and '.join(missing)}. "
            "Give it a Type and a Size."
        )
    return Regiment(**draft.guessed | draft.given)


def _distinct(regiment: Regiment, draft: Draft, earlier: dict[str, Regiment]) -> Regiment:
    """The game lets two scripts share a name. Their ids tell them apart."""
    namesake = earlier.get(stem(regiment.name))
    if namesake and "id" in draft.given and namesake.id != regiment.id:
        regiment = replace(regiment, name=f"{regiment.name[:25]} ({regiment.id})"[:MAX_NAME])
    if stem(regiment.name) in earlier:
        raise InputError("An earlier regiment has that name. Rename or delete one.")
    return regiment


def _gaps(draft: Draft, twin: Regiment) -> list[str]:
    names = (field.name for field in fields(Regiment))
    return [name for name in names if name not in {"id", *draft.given} and getattr(twin, name)]


def _doubts(strangers: list[tuple[Draft, Regiment]], special: list[str]) -> list[str]:
    """What an admin should check, mostly about the regiments that are not built in."""
    own = [(draft, regiment) for draft, regiment in strangers if regiment.type != LEVY]
    types = {kind for _, regiment in own for kind in (regiment.type, *regiment.counters)}
    doubts = {
        "New regiments": [regiment.name for _, regiment in own],
        "New types": [spoken(kind) for kind in sorted(types - {*TYPES, "siege_weapon"})],
        "No era is given for these, so they count from the tribal era": [
            regiment.name for draft, regiment in own if regiment.era and "era" not in draft.given
        ],
        "No era or plain unlock, so ranked only with era:any and never recommended": special,
    }
    return [f"{what}: {series(names)}." for what, names in doubts.items() if names]


def _label(field: str) -> str:
    return "size" if field == "stack" else field.replace("_", " ")
