"""Stating what a leader or an aura gives, and to whom."""

from collections.abc import Sequence
from dataclasses import replace

from engine import InputError
from engine.common.names import fold, quoted
from engine.warhammer.notation.abilities import parse_modifiers, write_modifiers
from engine.warhammer.profiles import Rule
from engine.warhammer.units.library import Buff, Library, Unit
from engine.warhammer.units.naming import Register

_NOTHING = ("none", "nothing", "remove", "clear", "off")
_NOT_FOR_ATTACKS = frozenset(
    {Rule.COVER, Rule.STEALTH, Rule.INVULNERABLE, Rule.HALVED_DAMAGE, Rule.MORTAL_WOUNDS}
    | {Rule.FEEL_NO_PAIN, Rule.MORTAL_FEEL_NO_PAIN}
)


def read_buff(register: Register, source: Unit, units: str, modifiers: str, *, aura: bool) -> Buff:
    """A buff in its stored form. With `none` for its modifiers, it has none."""
    names = recipients(register, source, units, aura=aura)
    if fold(modifiers) in _NOTHING:
        return Buff(source.name, names, "", aura)
    if not (given := parse_modifiers(modifiers)):
        raise InputError("Give at least one modifier, such as lethal hits.")
    if other := next((ability for ability in given if ability.rule in _NOT_FOR_ATTACKS), None):
        named = write_modifiers((other,))
        raise InputError(f"I value only what changes a unit's attacks, and {named} does not.")
    return Buff(source.name, names, write_modifiers(given), aura)


def recipients(register: Register, source: Unit, text: str, *, aura: bool) -> tuple[str, ...]:
    """The units that `text` names. For a leader, a keyword means only those that it may join."""
    mentions = register.read(text, keywords=True)
    names = [
        unit.name
        for mention in mentions
        for unit in [mention.picks[0].unit]
        if aura or (_may_join(source, unit) if mention.by_keyword else unit.name != source.name)
    ]
    if not names:
        raise InputError(f"{quoted(text)} names no unit that {source.name} can join.")
    return tuple(dict.fromkeys(names))


def _may_join(leader: Unit, unit: Unit) -> bool:
    if leader.bodyguards:
        return unit.name in leader.bodyguards
    return unit.name != leader.name and not (unit.has("Character") or unit.has("HQ"))


def state_buff(library: Library, leader: str, units: str, modifiers: str, *, aura: bool) -> Buff:
    register = Register(library.picks())
    sources = register.read(leader)
    if len(sources) != 1:
        raise InputError(f"Name one unit as the leader, not {quoted(leader)}.")
    buff = read_buff(register, sources[0].picks[0].unit, units, modifiers, aura=aura)
    armed = {pick.unit.name for pick in library.picks() if pick.loadout.armed}
    if buff.modifiers and armed.isdisjoint(buff.units):
        raise InputError(
            f"That library has no weapons for {quoted(', '.join(buff.units))}, so I could not "
            "value a buff. Import a roster, a faction, or a table with a weapons column."
        )
    return buff


def with_buff(library: Library, buff: Buff) -> Library:
    """The library with `buff` in place of what its source gave those units before."""
    kept = [
        replace(old, units=tuple(name for name in old.units if name not in buff.units))
        if old.source == buff.source and (old.aura == buff.aura or not buff.modifiers)
        else old
        for old in library.buffs
    ]
    return _with_buffs(library, [*kept, buff])


def keeping_buffs(library: Library, old: Library) -> Library:
    """A library imported afresh, with the old one's buffs wherever it states none of its own."""
    names = {unit.name for unit in library.units}
    sources = names - {buff.source for buff in library.buffs}
    kept = [
        replace(buff, units=tuple(name for name in buff.units if name in names))
        for buff in old.buffs
        if buff.source in sources
    ]
    return _with_buffs(library, [*library.buffs, *kept])


def _with_buffs(library: Library, buffs: Sequence[Buff]) -> Library:
    return replace(library, buffs=tuple(buff for buff in buffs if buff.units and buff.modifiers))
