"""Finding regiments, types and unlocks by what players call them."""

import re
from collections.abc import Iterable, Mapping

from engine import InputError
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import COMMON_INNOVATIONS, spoken, stem, type_key
from engine.common.names import quoted, started

# Players call the regiment that every culture has by the name of its type.
_PLAIN = {
    "skirmishers": "light_footmen",
    "archers": "bowmen",
    "pikemen": "pikemen_unit",
    "heavy_infantry": "armored_footmen",
    "light_cavalry": "light_horsemen",
    "heavy_cavalry": "armored_horsemen",
    "camel_cavalry": "camel_rider",
    "elephant_cavalry": "war_elephant",
}


class Names:
    """A roster's regiments by name or script id."""

    def __init__(self, roster: Roster) -> None:
        regiments = [roster.levies, *roster.men_at_arms]
        self._names = {regiment.name: regiment for regiment in regiments}
        self._ids = {stem(regiment.id): regiment for regiment in regiments}
        self._stems = {stem(regiment.name): regiment for regiment in regiments}

    def exact(self, name: str) -> Regiment | None:
        return self._stems.get(stem(name)) or self.by_id(name)

    def by_id(self, script_id: str) -> Regiment | None:
        return self._ids.get(stem(script_id))

    def find(self, name: str) -> Regiment:
        """The regiment with this name, or the only one whose name starts so."""
        plain = self.by_id(_PLAIN.get(type_key(name), ""))
        return self.exact(name) or plain or started(name, self._names, "regiment", stem)


def find_regiment(roster: Roster, name: str) -> Regiment:
    """The regiment that `name` means, whatever its case and accents."""
    return Names(roster).find(name)


def find_type(roster: Roster, name: str) -> str:
    types = {spoken(regiment.type): regiment.type for regiment in roster.men_at_arms}
    key = type_key(name)
    return key if key in types.values() else started(name, types, "type", stem)


def find_unlocks(roster: Roster, text: str, what: str) -> tuple[str, ...]:
    """Each `tradition` or `innovation` in a list such as `hirds, longbow competitions`."""
    kinds = {
        "tradition": roster.traditions,
        "innovation": [*roster.innovations, *COMMON_INNOVATIONS],
    }
    names = {name: name for name in kinds.pop(what)}
    stems = {stem(name): name for name in names}
    found = []
    for part in re.split(r"[,;/+\n]", text):
        words = [part] if stem(part) in stems else re.split(r"\band\b|&", part, flags=re.IGNORECASE)
        for word in words:
            if stem(word) in {"", "none"}:
                continue
            try:
                found.append(stems.get(stem(word)) or started(word, names, what, stem))
            except InputError as error:
                hint = _misplaced(roster, word, kinds)
                message = hint or f"{error} Name only those that unlock a regiment."
                raise InputError(message) from error
    return tuple(dict.fromkeys(found))


def _misplaced(roster: Roster, word: str, others: Mapping[str, Iterable[str]]) -> str | None:
    for kind, names in others.items():
        if stem(word) in map(stem, names):
            return f"Put {quoted(word)} under {kind}s."
    regiment = Names(roster).exact(word)
    if regiment:
        return f"{regiment.name} are a regiment. Their unlock: {regiment.unlock}."
    return None
