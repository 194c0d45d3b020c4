"""Replies about libraries: what an import read, and what is stored."""

from collections.abc import Iterator, Sequence

from bot.reply import File, Reply, bullets, code, plain, section, table
from cogs.warhammer.replies.units import describe_buff
from cogs.warhammer.storage import SAMPLE, Listed
from engine.common.names import fold
from engine.common.words import counted, series
from engine.warhammer.armies import Import, Library, Loadout, Unit

_NAMES_SHOWN = 6
_UNITS_SHOWN = 15
_REASONS_SHOWN = 6


def figure(score: float) -> str:
    """A table's own figure, unchanged."""
    return f"{score:.12g}"


def imported(read: Import, name: str, *, shared: bool, replaced: bool) -> Reply:
    library = read.library
    if library.roster:
        units = counted(sum(map(len, library.roster)), "unit")
        what = f"{units}, {library.roster_points():,} points,"
    else:
        what = counted(len(library.units), "unit")
    abilities = [ability for unit in library.units for ability in unit.abilities]
    rows = list(_contents(library))
    whole = [
        "Read",
        *(f"  {title}: {points} points" for title, points in rows),
        "Skipped",
        *(f"  {skip.name}: {skip.reason}" for skip in read.skipped),
        "Abilities not counted",
        *(
            f"  {unit.name}: {', '.join(unit.abilities)}"
            for unit in library.units
            if unit.abilities
        ),
        *(f"  On weapons: {ability}" for ability in read.uncounted),
    ]
    long = max(len(rows), len(abilities)) > _UNITS_SHOWN or len(read.skipped) > _NAMES_SHOWN
    scorable = library.source == "table" or any(pick.loadout.armed for pick in library.picks())
    edition = f", {library.edition}th edition" if library.edition else ""
    return Reply(
        f"Imported {what} as {name}, for {'this server' if shared else 'you'}.",
        [
            table([("Unit", "Points"), *rows]) if len(rows) <= _UNITS_SHOWN else _by_role(library),
            bullets(["It replaces the library of that name."] * replaced + list(read.notes)),
            section("Buffs", bullets(map(describe_buff, library.buffs[:_NAMES_SHOWN]))),
            section(f"Skipped {len(read.skipped)}", bullets(skipped(read))),
            section(
                "Not counted",
                *(
                    plain(f"{whose} abilities: {series(names, most=_UNITS_SHOWN)}.")
                    for whose, names in (("Weapon", read.uncounted), ("Unit", abilities))
                    if names
                ),
                "State those that matter with `/40k buff`." if abilities else "",
            ),
            f"Next: {code(f'/40k army points:1000 library:{name}')}" if scorable else "",
        ],
        footer=f"Read as a {library.source}{edition}",
        files=[File("import.txt", "\n".join(whole).encode())] if long else [],
    )


def skipped(read: Import) -> list[str]:
    """A line for each reason that something was skipped."""
    reasons: dict[str, list[str]] = {}
    for skip in read.skipped:
        reasons.setdefault(skip.reason.rstrip("."), []).append(
            skip.name.replace(f" [{skip.reason}]", "")
        )
    return [f"{series(names, most=4)}: {why}." for why, names in reasons.items()][:_REASONS_SHOWN]


def _contents(library: Library) -> Iterator[tuple[str, str]]:
    for squad in library.fielded() or [(pick,) for pick in library.picks()]:
        for place, pick in enumerate(squad):
            size = pick.loadout.size
            title = f"{size} {pick.title}" if size > 1 and not pick.loadout.label else pick.title
            yield f"+ {title}" if place else title, prices(pick.loadout)


def _by_role(library: Library) -> str:
    roles: dict[str, list[Unit]] = {}
    for unit in library.units:
        roles.setdefault(unit.role or "No role", []).append(unit)
    return table(
        [("Role", "Units"), *((role, len(units)) for role, units in sorted(roles.items()))]
    )


def prices(loadout: Loadout) -> str:
    return "/".join(map(str, loadout.points))


def listing(libraries: Sequence[tuple[Listed, Library]], default: str | None) -> Reply:
    def line(listed: Listed, library: Library) -> str:
        about = [
            f"{library.edition}th-edition {library.source}" if library.edition else library.source,
            counted(len(library.units), "unit"),
            counted(len(library.buffs), "buff") if library.buffs else "",
            "the default" if not listed.own and fold(listed.name) == fold(default or "") else "",
        ]
        return f"{listed.name}: {', '.join(filter(None, about))}"

    count = len(libraries)
    return Reply(
        f"{counted(count, 'imported library', 'imported libraries')}."
        if count
        else "Nothing is imported yet.",
        [
            section("Yours", bullets(line(*each) for each in libraries if each[0].own)),
            section("This server’s", bullets(line(*each) for each in libraries if not each[0].own)),
            section("Built in", bullets([f"{SAMPLE}: Death Guard, 8th edition, scores only"])),
            "Add one with `/40k import`.",
        ],
    )
