"""The troops overview, the combined overview or a tribe member's troops, saved as HTML.

The icons of the header name the columns, so nothing need be known about the world. The game's
markup is regular and a large account's is too slow to make a tree of, so it is split at its tags.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from engine import InputError
from engine.common import numbers
from engine.scavenging.reading import rows
from engine.scavenging.reading.markup import shown_text
from engine.scavenging.reading.villages import (
    MAX_VILLAGES,
    TOO_MANY,
    WRONG_PAGE,
    Account,
    Caveat,
    Source,
    Village,
    read_villages,
)
from engine.scavenging.rules import UNIT_NAMES
from engine.scavenging.troops import Troops

_MOST_ROWS = 6 * MAX_VILLAGES  # the troops overview has five for each
_MOST_COLUMNS = 40
_LONGEST_ROW = 100_000
_ROW = re.compile(r"<tr\b[^<>]{0,500}>", re.IGNORECASE)
_CELL = re.compile(r"<t[dh]\b([^<>]{0,500})>", re.IGNORECASE)
_COLUMN_SPAN = re.compile(r"""colspan=["']?([1-9])""", re.IGNORECASE)
_ICON = re.compile(r"unit_([a-z]{1,9})(?:@2x|\(\d\))?\.(?:png|webp|gif)")
_VILLAGE_ID = re.compile(r"""(?:data-id=["']|info_village&(?:amp;)?id=|[?&;]village=)(\d{1,12})""")
_SCREEN = re.compile(r'"screen":"(\w{1,40})"')
_OWN_SCREEN, _TRIBE_SCREEN = "overview_villages", "ally"
# These tables look alike, but their rows are support and marches.
_RALLY_POINT = re.compile(r"""id=["']units_(?:home|away|transit)""")


@dataclass(frozen=True, slots=True)
class _Entry:
    row: rows.Row
    kinds: tuple[str, ...]  # what its cells should be
    village_id: int | None


def read_html_overview(text: str) -> Account:
    screen = found[1] if (found := _SCREEN.search(text)) else _OWN_SCREEN
    if screen not in {_OWN_SCREEN, _TRIBE_SCREEN} or _RALLY_POINT.search(text):
        raise InputError(WRONG_PAGE)
    account = read_villages(Source.OVERVIEW, _entries(text), _village)
    if not account.villages and not account.problems:
        raise InputError(WRONG_PAGE)
    if screen == _TRIBE_SCREEN:
        return replace(account, caveats=frozenset([Caveat.INCLUDES_AWAY]))
    return account


def _entries(text: str) -> Iterator[tuple[str, _Entry]]:
    _, *table_rows = _ROW.split(text, _MOST_ROWS)
    if len(table_rows) == _MOST_ROWS or text.count('class="quickedit-vn') > MAX_VILLAGES:
        raise InputError(TOO_MANY)
    columns: dict[str, int] = {}
    for markup, following in zip(table_rows, [*table_rows[1:], ""], strict=False):
        row, table_ends, _ = markup[:_LONGEST_ROW].partition("</table")
        if "unit_spear" in row and "<th" in row.lower():
            icons = ((_ICON.search(cell), at) for at, cell in enumerate(_cells(row)))
            columns = {icon[1]: at for icon, at in icons if icon and icon[1] in UNIT_NAMES}
        elif len(columns) >= rows.SCREEN_COLUMNS.start and "|" in row:
            yield from _entry(_cells(row), columns, following[:_LONGEST_ROW])
        if table_ends:
            columns = {}


def _entry(
    cells: list[str], columns: Mapping[str, int], following: str
) -> Iterator[tuple[str, _Entry]]:
    """The row's village, if a cell before its troops names one."""
    texts = [cell if cell.isdecimal() else shown_text(cell) for cell in cells]
    before = texts[: min(columns.values())]
    named = next((at for at, text in enumerate(before) if rows.COORDINATES.search(text)), None)
    if named is None:
        return
    # Just before the troops stands the row's label, or else the village's farm, points or name.
    label = before[-1] if named < len(before) - 1 and before[-1][:1].isalpha() else ""
    leads = "|" not in following and len(_CELL.findall(following)) >= len(columns)
    counts = [texts[at] for at in columns.values() if at < len(texts)]
    village_id = int(found[1]) if (found := _VILLAGE_ID.search(cells[named])) else None
    yield before[named], _Entry(rows.Row(label, counts, leads), tuple(columns), village_id)


def _cells(row: str) -> list[str]:
    """The markup in each column."""
    _, *pieces = _CELL.split(row, _MOST_COLUMNS)
    cells = []
    for attributes, content in zip(pieces[::2], pieces[1::2], strict=True):
        span = int(found[1]) if (found := _COLUMN_SPAN.search(attributes)) else 1
        cells += [content.partition("</t")[0], *[""] * (span - 1)]
    return cells


def _village(name: str, entry: _Entry) -> Village:
    if len(entry.row.cells) < len(entry.kinds):
        raise InputError("Its row is cut off. Save the whole page.")
    rows.check_label(entry.row)
    units = dict(zip(entry.kinds, map(numbers.whole, entry.row.cells), strict=True))
    return Village(name, Troops(units), id=entry.village_id)
