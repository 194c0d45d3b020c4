"""The replies to `/40k unit` and `/40k buff`."""

from collections.abc import Iterable, Iterator, Sequence

from bot.reply import Reply, bullets, code, facts, plain, section, table
from cogs.warhammer.replies.libraries import describe_buff, figure, prices
from engine.common.words import counted, series
from engine.warhammer.armies import Buff, Library, Loadout, Unit
from engine.warhammer.units.library import Defence, Pick, Profile


def buffed(buff: Buff, library: Library, name: str, *, copied: bool) -> Reply:
    source = next(unit for unit in library.units if unit.name == buff.source)
    strangers = [unit for unit in buff.units if unit not in source.bodyguards]
    notes = []
    if buff.modifiers and source.bodyguards and strangers and not buff.aura:
        notes.append(
            f"I had not read that {source.name} can join {series(strangers)}; now I allow it."
        )
    if copied:
        notes.append(f"Only admins change the server’s library, so you now have your own {name}.")
    others = [each for each in library.buffs if each.source == buff.source and each != buff]
    return Reply(
        describe_buff(buff)
        if buff.modifiers
        else f"{buff.source} gives nothing to {series(buff.units)}.",
        [bullets(notes), section("Also", bullets(map(describe_buff, others)))],
        footer=facts(f"Library: {name}", "/40k army now decides who leads whom by this"),
    )


def datasheets(squad: Sequence[Pick], library: Library, place: str) -> Reply:
    def price(pick: Pick) -> str:
        size = f" for {counted(pick.loadout.size, 'model')}" if pick.loadout.size > 1 else ""
        return f"{pick.unit.name}: {counted(pick.loadout.price(1), 'point')}{size}."

    edition = f", {library.edition}th edition" if library.edition else ""
    return Reply(
        " ".join(map(price, squad)),
        [block for pick in squad for block in _datasheet(pick, library)],
        footer=facts(
            f"Library: {place}{edition}", "Default wargear" * (library.source == "catalogue")
        ),
    )


def _datasheet(pick: Pick, library: Library) -> list[str]:
    unit, loadout = pick.unit, pick.loadout
    carried = {mode: None for m in loadout.models for gear in m.wargear for mode in gear.modes}
    about = {
        "Role": unit.role,
        "Score": "" if loadout.score is None else figure(loadout.score),
        "Damage": "" if loadout.damage is None else figure(loadout.damage),
        "Copies owned": "" if unit.owned is None else str(unit.owned),
        "Keywords": ", ".join(unit.keywords),
        "Supports" if unit.attaches_as == "support" else "Leads": series(unit.bodyguards, most=20),
        "Not counted": ", ".join(unit.abilities),
    }
    buffs = [buff for buff in library.buffs if unit.name in (buff.source, *buff.units)]
    return [
        _loadouts(unit),
        section("Models", *_models(loadout), code(loadout.defence) if loadout.defence else ""),
        section(
            "Weapons", _weapons(carried), *map(code, filter(None, loadout.weapons.split("; ")))
        ),
        section("Other weapons", _weapons(unit.other_weapons)),
        "\n".join(f"**{heading}:** {plain(text)}" for heading, text in about.items() if text),
        section("Buffs", bullets(map(describe_buff, buffs))),
    ]


def _loadouts(unit: Unit) -> str:
    rising = any(len(loadout.points) > 1 for loadout in unit.loadouts)
    if len(unit.loadouts) == 1 and not rising:
        return ""
    rows = [(loadout.label or unit.name, prices(loadout)) for loadout in unit.loadouts]
    return table([("Loadout", "Points by copy" if rising else "Points"), *rows])


def _models(loadout: Loadout) -> Iterator[str]:
    for models in loadout.models:
        weapons = dict.fromkeys(
            f"{gear.count} × " * (gear.count > 1) + gear.modes[0].name.partition(" - ")[0]
            for gear in models.wargear
        )
        stats = code(_stat_line(models.defence)) if models.defence else ""
        yield f"- {plain(f'{models.count} × {models.name}')} {stats} {plain(', '.join(weapons))}"


def _stat_line(defence: Defence) -> str:
    against = f" ({defence.invulnerable_against})" if defence.invulnerable_against else ""
    parts = (
        f"T{defence.toughness} Sv{defence.save}+ W{defence.wounds}",
        f"{defence.invulnerable}++{against}" if defence.invulnerable else "",
        f"{defence.feel_no_pain}+++" if defence.feel_no_pain else "",
        "Stealth" if defence.stealth else "",
    )
    return " ".join(filter(None, parts))


def _weapons(profiles: Iterable[Profile]) -> str:
    """Each weapon's name, and under it a line that `/40k attack` would take."""
    lines = []
    for mode in sorted(profiles, key=lambda mode: mode.phase == "melee"):
        skill = f"WS{mode.skill}" if mode.phase == "melee" else f"BS{mode.skill}"
        stats = (
            "" if mode.phase == "melee" else mode.range,
            f"A:{mode.attacks}" if "D" in mode.attacks else f"A{mode.attacks}",
            skill if mode.skill[:1].isdigit() else "",
            f"S{mode.strength} AP{mode.ap}",
            f"D:{mode.damage}" if "D" in mode.damage else f"D{mode.damage}",
        )
        lines.append(
            f"- {plain(mode.name)} {code(' '.join(stats))} {plain(mode.abilities)}".strip()
        )
    return "\n".join(lines)
