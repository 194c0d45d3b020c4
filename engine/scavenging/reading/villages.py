"""An account's villages, from a scavenging page, the troops overview as text, or a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from engine import InputError
from engine.common import files, tables
from engine.common.names import fold, quoted
from engine.scavenging.reading import rows
from engine.scavenging.reading.options import parse_levels
from engine.scavenging.reading.page import TROOPS_KEY, Json, is_page, read_page
from engine.scavenging.reading.troops import Troops, parse_troops
from engine.scavenging.reading.unit_names import NAMES, spellings
from engine.scavenging.rules import LEVELS, UNITS, World

T = TypeVar("T")

MAX_VILLAGES = 10_000
_TOO_MANY = f"That is more than {MAX_VILLAGES:,} villages, the most I plan."
_NAME_LENGTH = 100
_OWN_TROOPS = re.compile(
    rf"{rows.COORDINATES.pattern}[\s;]{{1,99}}"
    r"(?:your own|eigene?|własne|(?:as )?suas próprias|(?:les )?v[oô]\w+(?: propres)?)[\s;]",
    re.IGNORECASE,
)
_COLUMNS = {
    "village": ["name", "village name", "villages", "Dorf", "wioska", "aldeia", "dorp"],
    "coordinates": ["coords", "coord", "Koordinaten"],
    "levels": ["level", "free levels", "unlocked", "unlocked levels"],
    "carry factor": ["unit_carry_factor", "carry bonus"],
    "troops": ["units", "army"],
}
_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "razem", "totaal"}


@dataclass(frozen=True, slots=True)
class Village:
    name: str
    troops: Troops
    levels: tuple[int, ...] = tuple(LEVELS)  # those that are unlocked and free
    carry_factor: float = 1.0

    def __post_init__(self) -> None:
        if not 0.1 <= self.carry_factor <= 10:
            raise InputError(f"A carry factor is 0.1 to 10, not {self.carry_factor:g}.")


@dataclass(frozen=True, slots=True)
class Account:
    source: str  # what the file was read as
    villages: tuple[Village, ...]
    problems: tuple[str, ...]  # a sentence for each row that could not be read
    unread: tuple[str, ...] = ()  # columns
    world: World | None = None  # a page's own


def read_account(data: bytes, world: World) -> Account:
    files.check_size(len(data))
    text = "" if files.is_zip(data) else files.decode(data)
    if is_page(text):
        return _from_page(text)
    if _OWN_TROOPS.search(text):
        return _from_overview(text, world)
    try:
        table = _read_table(data)
    except tables.TooManyRowsError:
        raise InputError(_TOO_MANY) from None
    except InputError:
        if rows.COORDINATES.search(text) and (account := _from_overview(text, world)).villages:
            return account
        raise
    return _from_table(table, world)


def _each(
    source: str, entries: Iterable[tuple[str, T]], read: Callable[[str, T], Village]
) -> Account:
    """Read every named entry, so that a bad one does not stop the rest."""
    villages: list[Village] = []
    problems: list[str] = []
    for name, entry in entries:
        if len(villages) + len(problems) == MAX_VILLAGES:
            raise InputError(_TOO_MANY)
        try:
            villages.append(read(" ".join(name.split())[:_NAME_LENGTH], entry))
        except InputError as error:
            problems.append(f"{quoted(name)}: {error}")
    return Account(source, tuple(villages), tuple(problems))


def _from_page(text: str) -> Account:
    page = read_page(text)
    if not page.villages:
        raise InputError("That page holds no whole village. Save all of it, and attach it again.")
    named = (
        (_text(found.get("village_name") or f"Village {found.get('village_id', at)}"), found)
        for at, found in enumerate(page.villages, 1)
    )
    account = _each("scavenging page", named, _page_village)
    cut_off = ("A village is cut off or damaged. Save the whole page.",) * page.cut_off
    return replace(account, problems=account.problems + cut_off, world=page.world)


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()  # JSON can hold half an emoji


def _page_village(name: str, found: Json) -> Village:
    try:
        units = {kind: int(count) for kind, count in found[TROOPS_KEY].items() if kind in NAMES}
        free = [
            level
            for level in LEVELS
            if (option := found["options"].get(str(level)))
            and not option["is_locked"]
            and option["scavenging_squad"] is None
            and found.get("has_rally_point", True)
        ]
        carry_factor = float(found.get("unit_carry_factor", 1))
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise InputError("Its troops or levels are not as the game writes them.") from None
    return Village(name, Troops(units), tuple(free), carry_factor)


def _from_overview(text: str, world: World) -> Account:
    """Each village is a line with its coordinates, and the first numbers after them are its own."""
    blocks: list[tuple[str, str, list[str]]] = []  # name, coordinates, and the lines that follow
    previous = ""
    for line in filter(str.strip, text.splitlines()):
        if "|" in line and (places := list(rows.COORDINATES.finditer(line))):
            place = places[-1]
            name = line[: place.end()]
            if not line[: place.start()].strip():  # its name has a line to itself
                name = f"{previous} {name}"
                if blocks and len(blocks[-1][2]) > 1:
                    blocks[-1][2].pop()
            blocks.append((name, place[1], [line[place.end() :]]))
            if len(blocks) > MAX_VILLAGES + 1:
                break
        elif blocks:
            blocks[-1][2].append(line)
        previous = line
    found = [(name, place, _own_numbers(lines)) for name, place, lines in blocks]
    widths = Counter(len(cells) for _, _, cells in found if len(cells) in rows.OVERVIEW_COLUMNS)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    # The menu above the table names the current village too, with its resources.
    listed = {place for _, place, cells in found if len(cells) == usual}
    named = [(name, cells) for name, at, cells in found if len(cells) == usual or at not in listed]

    def village(name: str, cells: list[str]) -> Village:
        if len(cells) != usual or not usual:
            raise InputError(f"Its row has {len(cells)} numbers, not {usual or '9 to 13'}.")
        return Village(name, Troops(rows.read_row(cells, world)))

    return _each("troops overview", named, village)


def _own_numbers(lines: list[str]) -> list[str]:
    for at, line in enumerate(lines):
        if len(cells := rows.first_numbers(line)) == 1:  # some browsers give each cell a line
            return rows.first_numbers(" ".join(lines[at:]))
        if cells:
            return cells
    return []


def _read_table(data: bytes) -> tables.Table:
    units = {kind: [name for name, k in spellings().items() if k == kind] for kind in NAMES}
    with suppress(tables.NoHeaderError):
        most = MAX_VILLAGES + 1  # and a total
        table = tables.read_table(data, _COLUMNS | units, required=(), max_rows=most)
        is_header = (
            sum(header[:1].isdigit() for header in table.headers) < rows.SCREEN_COLUMNS.start
        )
        if is_header and table.positions.keys() & {*UNITS, "troops"}:
            return table
    raise InputError(
        "I found no troops in that file. Attach a saved scavenging page, the troops overview as "
        "text, or a table with a header such as: village, spear, sword, axe, light."
    )


def _from_table(table: tables.Table, world: World) -> Account:
    if "village" not in table.positions and 0 not in table.positions.values():
        table = table.naming({"village": 0})
    named = (
        (f"{row.text('village')} {row.text('coordinates')}".strip() or f"Row {row.line}", row)
        for row in table.rows
        if fold(row.text("village")) not in _TOTALS
    )
    account = _each("table", named, partial(_table_village, world))
    return replace(account, unread=table.unread)


def _table_village(world: World, name: str, row: tables.Row) -> Village:
    given = [kind for kind in NAMES if row.text(kind) not in {"", "-", "–"}]
    if row.text("troops") and not given:
        troops = row.read("troops", partial(parse_troops, world=world))
    else:
        troops = Troops({kind: row.whole(kind) for kind in given})
    village = Village(name, troops)
    if row.text("levels"):
        none = fold(row.text("levels")) in {"0", "none"}
        village = replace(village, levels=() if none else row.read("levels", parse_levels))
    if row.text("carry factor"):
        village = replace(village, carry_factor=row.decimal("carry factor"))
    return village
