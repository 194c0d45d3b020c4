"""The game's overviews of villages, saved as HTML or copied as text, and a tribe's export."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from engine import InputError
from engine.common import numbers
from engine.scavenging.reading import rows
from engine.scavenging.reading.languages import meanings, plain_word
from engine.scavenging.reading.markup import shown_text
from engine.scavenging.reading.villages import (
    MAX_VILLAGES,
    TOO_MANY,
    Account,
    Caveat,
    Source,
    Village,
    read_villages,
)
from engine.scavenging.rules import UNIT_NAMES, World
from engine.scavenging.troops import Troops

_WRONG_PAGE = (
    "That is another page of the game, or a page without its data. Save the scavenging or "
    "mass-scavenging page as HTML, or the troops or combined overview."
)
_MOST_LINES = 100 * MAX_VILLAGES  # five rows a village, with a line for each cell
_LINES_READ = 40  # after a village's name: its first row and the next, even at a line a cell
_LABELLED = re.compile(
    r"\|\d{1,3}\)(?:\s{1,9}[KCN]\d\d?)?[\s;,\"]{1,99}([^\d\s;,\"][^\d;,\"]{0,40})"
)
_TABLE_ROW = re.compile(r"<tr\b[^<>]{0,500}>", re.IGNORECASE)
_CELL = re.compile(r"<t[dh]\b([^<>]{0,500})>", re.IGNORECASE)
_COLUMN_SPAN = re.compile(r"""colspan=["']?(\d)""", re.IGNORECASE)
_ICON = re.compile(r"unit_([a-z]+)(?:@2x|\(\d+\))?\.(?:png|webp|gif)")
_VILLAGE_ID = re.compile(r"""(?:data-id=["']|info_village&(?:amp;)?id=|[?&;]village=)(\d{1,12})""")
# The rally point's tables look alike, but their rows are support and marches.
_OTHER_SCREEN = re.compile(
    r"""id=["']units_(?:home|away|transit)|"screen":"(?!overview_villages"|ally")\w+" """,
    re.VERBOSE,
)


@dataclass(slots=True)
class _Block:
    """A village's name, and the lines up to the next one's."""

    name: str
    at: str
    is_exported: bool = False
    lines: list[str] = field(default_factory=list)


def has_own_troops(text: str) -> bool:
    """Whether one of the first villages is followed by the label “your own”."""
    labels = (plain_word(found[1]) for found in islice(_LABELLED.finditer(text), 5))
    return any("own" in meanings().get(label, ()) for label in labels)


def read_text_overview(text: str, world: World) -> Account:
    """Each village is a line with its coordinates, and the first numbers after them are its own."""
    found = [(block, rows.split_row(block.lines)) for block in _blocks(text)]
    is_export = all(block.is_exported for block, _ in found)
    fewest = (
        rows.OVERVIEW_COLUMNS.start if any(b.at for b, _ in found) else rows.SCREEN_COLUMNS.start
    )
    widths = Counter(len(row.cells) for _, row in found if len(row.cells) >= fewest)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    # The menu above the table names the current village too, with its resources.
    listed = {block.at for block, row in found if len(row.cells) == usual and block.at}
    named = [(b.name, row) for b, row in found if len(row.cells) == usual or b.at not in listed]
    if 2 * widths[usual] < len(named):
        raise InputError(_WRONG_PAGE)

    exported = None
    if is_export:
        whole = (row.cells for _, row in named if len(row.cells) == usual)
        exported = rows.export_layouts([it for it in whole if all(map(str.isdecimal, it))], world)

    def village(name: str, row: rows.Row) -> Village:
        if len(row.cells) != usual:
            raise InputError(f"Its row has {len(row.cells)} numbers, not {usual}.")
        rows.check_label(row)
        return Village(name, Troops(rows.read_row(row.cells, world, exported)))

    if not is_export:
        return read_villages(Source.OVERVIEW, named, village)
    caveats = {Caveat.INCLUDES_AWAY} | (
        {Caveat.ARCHERS_GUESSED} if world.archers is None else set()
    )
    return replace(read_villages(Source.EXPORT, named, village), caveats=frozenset(caveats))


def _blocks(text: str) -> list[_Block]:
    if text.count("\n") > _MOST_LINES:
        raise InputError(TOO_MANY)
    lines = [line for line in text.splitlines() if line.strip("` \t")]
    if not rows.COORDINATES.search(text):  # bare rows, one for each village
        return [
            _Block(f"Row {n}", "", lines=[it]) for n, it in enumerate(lines[: MAX_VILLAGES + 1], 1)
        ]
    blocks: list[_Block] = []
    previous = ""
    for line in lines:
        if "|" in line and (
            places := list(islice(rows.COORDINATES.finditer(line), MAX_VILLAGES + 2))
        ):
            blocks += _line_blocks(line, places, previous, blocks[-1] if blocks else None)
            if len(blocks) > MAX_VILLAGES + 1:
                raise InputError(TOO_MANY)
        elif blocks and len(blocks[-1].lines) < _LINES_READ:
            blocks[-1].lines.append(line)
        previous = line
    return blocks


def _line_blocks(
    line: str, places: list[re.Match[str]], previous: str, last: _Block | None
) -> Iterator[_Block]:
    """Several villages share a line where a paste has lost its line breaks."""
    name_starts = 0
    for place, following in zip(places, [*places[1:], None], strict=True):
        rest = line[place.end() : following.start() if following else None]
        run = rows.LAST_ROW.match(rest) if following else None
        if following and not run:
            continue  # coordinates within a name
        name = line[name_starts : place.end()].strip(' \t"')
        is_exported = not place[0].startswith("(")
        if (
            not is_exported and name.startswith("(") and not name_starts
        ):  # its name has its own line
            name = f"{previous} {name}"
            if last and len(last.lines) > 1 and last.lines[-1] == previous:
                last.lines.pop()
        yield _Block(name, place["at"], is_exported, [run[0] if run else rest])
        name_starts = place.end() + (run.end() if run else 0)


def read_html_overview(text: str) -> Account:
    """The icons of its header name the columns, so nothing need be known about the world."""
    if _OTHER_SCREEN.search(text):
        raise InputError(_WRONG_PAGE)
    account = read_villages(Source.OVERVIEW, _html_rows(text), _html_village)
    if not account.villages and not account.problems:
        raise InputError(_WRONG_PAGE)
    is_tribes = '"screen":"ally"' in text
    return replace(account, caveats=frozenset([Caveat.INCLUDES_AWAY] if is_tribes else []))


_HtmlRow = tuple[rows.Row, list[str], int | None]  # with its units, and the village's id


def _html_rows(text: str) -> Iterator[tuple[str, _HtmlRow]]:
    """The game's markup is regular, and a tree of a large account's is too slow to build."""
    columns: dict[str, int] = {}
    for row, following in _with_next(_TABLE_ROW.split(text, _MOST_LINES)[1:]):
        row, table_ends, _ = row.partition("</table")  # noqa: PLW2901
        if "unit_spear" in row and "<th" in row.lower():
            icons = ((_ICON.search(cell), at) for at, cell in enumerate(_cells(row)))
            columns = {icon[1]: at for icon, at in icons if icon and icon[1] in UNIT_NAMES}
        elif len(columns) >= rows.SCREEN_COLUMNS.start and "|" in row:
            cells = _cells(row)
            texts = [cell if cell.isdecimal() else shown_text(cell) for cell in cells]
            first = min(columns.values())
            named = next(
                (at for at, it in enumerate(texts[:first]) if rows.COORDINATES.search(it)), None
            )
            if named is not None:
                label = (
                    texts[first - 1]
                    if first - 1 > named and not _is_figure(texts[first - 1])
                    else ""
                )
                leads = "|" not in following and len(_CELL.findall(following)) >= len(columns)
                counts = [texts[at] for at in columns.values() if at < len(texts)]
                found = _VILLAGE_ID.search(cells[named])
                entry = (
                    rows.Row(label, counts, leads),
                    list(columns),
                    int(found[1]) if found else None,
                )
                yield texts[named], entry
        if table_ends:
            columns = {}


def _with_next(items: list[str]) -> Iterator[tuple[str, str]]:
    return zip(items, chain(items[1:], [""]), strict=False)


def _cells(row: str) -> list[str]:
    """The markup in each column."""
    _, *pieces = _CELL.split(row, 2 * len(UNIT_NAMES) + 20)
    cells = []
    for attributes, content in zip(pieces[::2], pieces[1::2], strict=True):
        span = _COLUMN_SPAN.search(attributes)
        cells += [content.partition("</t")[0], *[""] * (int(span[1]) - 1 if span else 0)]
    return cells


def _is_figure(text: str) -> bool:
    return text[:1].isdigit() or text[:1] == "-"


def _html_village(name: str, entry: _HtmlRow) -> Village:
    row, kinds, village_id = entry
    if len(row.cells) < len(kinds):
        raise InputError("Its row is cut off. Save the whole page.")
    rows.check_label(row)
    counts = map(numbers.whole, row.cells)
    return Village(name, Troops(dict(zip(kinds, counts, strict=True))), id=village_id)
