"""Finding regiments, types, traditions and the like by what players call them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeVar

from engine import InputError
from engine.ck3.effects import Effect, Source
from engine.ck3.regiments import Regiment, Roster, cultures_of, effects_of
from engine.ck3.rules import COMMON_INNOVATIONS, TYPE_NICKNAMES, TYPES, spoken, stem
from engine.common.formatting import quoted, series
from engine.common.names import NameIndex

T = TypeVar("T")

# Players call the regiment that every culture has by the name of its type.
_COMMON_REGIMENTS = {
    "skirmishers": "light_footmen",
    "archers": "bowmen",
    "pikemen": "pikemen_unit",
    "heavy_infantry": "armored_footmen",
    "light_cavalry": "light_horsemen",
    "heavy_cavalry": "armored_horsemen",
    "camel_cavalry": "camel_rider",
    "elephant_cavalry": "war_elephant",
}
_NICKNAMES = {
    **{
        nickname: _COMMON_REGIMENTS[kind]
        for nickname, kind in TYPE_NICKNAMES.items()
        if kind in _COMMON_REGIMENTS
    },
    **dict.fromkeys(["xbows", "xbowmen", "crossbows"], "crossbowmen"),
    "longbows": "longbowmen",
    "cataphracti": "cataphract",
    "housecarls": "huscarl",
}
# Words that some rare regiment has in its name, but that a player means more broadly.
_VAGUE = {
    **dict.fromkeys(["cav", "cavalry", "horse", "horsemen"], ("light_cavalry", "heavy_cavalry")),
    **dict.fromkeys(["inf", "infantry", "foot", "footmen"], ("skirmishers", "heavy_infantry")),
    **dict.fromkeys(["heavy", "heavies", "armored"], ("heavy_infantry", "heavy_cavalry")),
    "light": ("skirmishers", "light_cavalry"),
}
# What the cultures call their knights.
KNIGHT_NAMES = (
    *("knights", "champions", "faris", "baghaturs"),
    *("shoorveers", "aswaran", "hetaireiarchai", "bushi"),
)
SIEGE_WEAPONS = (
    *("Onagers", "Mangonels", "Trebuchets", "Bombards", "Torch-Bearers", "Siege Crossbows"),
    *("Cloud Ladders", "Mobile Towers", "Fire Dragon Engines", "catapults", "siege weapons"),
)


class Names:
    """The names that a roster knows. Each index is built when it is first needed."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster

    def regiment(self, text: str) -> Regiment:
        """The regiment with this name, or the only one whose name starts so."""
        if found := self.regiments.exact(text):
            return found
        kinds = next((kinds for word, kinds in _VAGUE.items() if stem(word) == stem(text)), ())
        meant = [self.by_id(_COMMON_REGIMENTS[kind]) for kind in kinds]
        if names := [regiment.name for regiment in meant if regiment]:
            raise InputError(f"{quoted(text)} could be {series(names, 'or')}. Which?")
        if weapon := self.siege_weapons.exact(text):
            raise InputError(f"{weapon.capitalize()} are for sieges, and do not fight in battles.")
        return self.regiments.find(text)

    def by_id(self, script_id: str) -> Regiment | None:
        return self._ids.get(script_id.casefold())

    @cached_property
    def regiments(self) -> NameIndex[Regiment]:
        regiments = {each.name: each for each in [self.roster.levies, *self.roster.men_at_arms]}
        aliases = {
            nickname: regiment.name
            for nickname, script_id in _NICKNAMES.items()
            if (regiment := self.by_id(script_id))
        }
        taken = set(map(stem, aliases))
        ids = {each.id: name for name, each in regiments.items() if stem(each.id) not in taken}
        common = (name for name, each in regiments.items() if _is_common(each))
        return _index(regiments, "regiment", aliases | ids, prefer=common)

    @cached_property
    def types(self) -> NameIndex[str]:
        kinds = dict.fromkeys(regiment.type for regiment in self.roster.men_at_arms)
        # The game's come last, and so keep a name that a mod's own type shares.
        types = {spoken(kind): kind for kind in sorted(kinds, key=lambda kind: kind in TYPES)}
        return _index(types, "type", {word: spoken(kind) for word, kind in TYPE_NICKNAMES.items()})

    @cached_property
    def knights(self) -> NameIndex[str]:
        return _index({name: name for name in KNIGHT_NAMES}, "regiment")

    @cached_property
    def siege_weapons(self) -> NameIndex[str]:
        names = (*SIEGE_WEAPONS, *self.roster.siege_weapons)
        return _index({name: name for name in names}, "siege weapon")

    @cached_property
    def cultures(self) -> NameIndex[tuple[str, ...]]:
        return _index(cultures_of(self.roster), "culture")

    @cached_property
    def traditions(self) -> NameIndex[Effect]:
        return self._unlocks(Source.TRADITION, self.roster.traditions)

    @cached_property
    def innovations(self) -> NameIndex[Effect]:
        return self._unlocks(Source.INNOVATION, [*self.roster.innovations, *COMMON_INNOVATIONS])

    @cached_property
    def governments(self) -> dict[str, Effect]:
        return {each.name: each for each in self._effects if each.source == Source.GOVERNMENT}

    @cached_property
    def levelled(self) -> NameIndex[list[Effect]]:
        """Buildings and accolades, each with its levels."""
        levels: dict[str, list[Effect]] = {}
        for effect in self._effects:
            if effect.level:
                levels.setdefault(effect.name, []).append(effect)
        return _index(levels, "building or accolade")

    @cached_property
    def everything(self) -> NameIndex[None]:
        """Every name that an army or a list of bonuses may hold, to tell where each one ends."""
        indexes = (self.regiments, self.knights, self.siege_weapons, self.levelled, self.cultures)
        names = [name for index in indexes for name in index.entries]
        names += [*self.traditions.entries, *self.innovations.entries, *self.types.entries]
        return _bare_index((*names, *_NICKNAMES, *_VAGUE, *TYPE_NICKNAMES))

    def _unlocks(self, source: Source, unlocking: Sequence[str]) -> NameIndex[Effect]:
        """The game's, and any that only a regiment's row names; spelled as in that row."""
        known = {stem(each.name): each for each in self._effects if each.source == source}
        effects = {}
        for name in dict.fromkeys(unlocking):
            effect = known.pop(stem(name), None) or Effect(source=source, id=name, name=name)
            effects[name] = effect if effect.name == name else replace(effect, name=name)
        effects |= {effect.name: effect for effect in known.values()}
        return _index(effects, source, prefer=unlocking)

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of(self.roster)

    @cached_property
    def _ids(self) -> dict[str, Regiment]:
        return {regiment.id.casefold(): regiment for regiment in self.roster.regiments}


def vocabulary(roster: Roster) -> dict[str, list[str]]:
    """Names that questions may hold besides the regiments', by kind."""
    names = Names(roster)
    return {
        "troops": ["Levies", "Knights", "Commander"],
        "tradition": list(names.traditions.entries),
        "innovation": [name for name, each in names.innovations.entries.items() if each.modifiers],
        "culture": list(names.cultures.entries),
        "holding": list(names.levelled.entries),
    }


def _is_common(regiment: Regiment) -> bool:
    needs = set(regiment.innovations) - set(COMMON_INNOVATIONS)
    return regiment.era is not None and not regiment.traditions and not needs


@lru_cache(maxsize=4)
def _bare_index(names: tuple[str, ...]) -> NameIndex[None]:
    """Kept, since most questions are about the same few rosters."""
    return _index(dict.fromkeys(names), "regiment")


def _index(
    entries: Mapping[str, T],
    what: str,
    aliases: Mapping[str, str] | None = None,
    prefer: Iterable[str] = (),
) -> NameIndex[T]:
    return NameIndex(entries, what, aliases=aliases, prefer=prefer, key=stem)
