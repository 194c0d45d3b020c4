"""Regiments from the game's or a mod's `men_at_arms_types` and `script_values` scripts."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, TypeVar

from engine import InputError
from engine.ck3.reading.drafts import Draft, Reading
from engine.ck3.reading.script import Block, Scripts, Value, VariesError
from engine.ck3.regiments import MAX_FIGURE, MAX_NAME, STATS, Stats
from engine.ck3.rules import Era, Terrain, Winter
from engine.common.errors import blaming
from engine.common.files import decode
from engine.common.names import quoted
from engine.common.words import series

E = TypeVar("E", bound=StrEnum)

SUFFIXES = (".txt", "l_english.yml")
_PRICES = {
    "buy_cost": "cost",
    "high_maintenance_cost": "upkeep",
    "low_maintenance_cost": "unraised_upkeep",
}
_TRADITION_KEYS = {"PARAMETER", "has_cultural_parameter", "has_cultural_tradition"}
_UNLOCK_WORDS = re.compile(r"^(?:unlock_(?:maa_)?|innovation_|tradition_)")


def defines_regiments(text: str) -> bool:
    return all(re.search(rf"\b{key}\s*=", text) for key in ("type", "toughness", "stack"))


def read_game_files(files: Mapping[str, bytes]) -> Reading:
    # The game loads a folder in the order of its file names, and the last definition counts.
    paths = sorted(files, key=lambda path: path.rpartition("/")[2])
    texts = {path: re.sub(r"\r\n?", "\n", decode(files[path])) for path in paths}
    scripts = [path for path in paths if path.lower().endswith(".txt")]
    types = _folder(scripts, "men_at_arms_types") or [
        path for path in scripts if defines_regiments(texts[path])
    ]
    if not types:
        raise InputError("That zip has no men_at_arms_types scripts. Upload a table unzipped.")
    values = _folder(scripts, "script_values") or sorted(set(scripts) - set(types))
    reader = _Reader(Scripts(texts, values))
    for path in paths:
        if path.lower().endswith(".yml"):
            reader.names.update(re.findall(r'(?m)^[ \t]*+(\w++):\d* *"([^"$\[#\n]+)"', texts[path]))
    return reader.read(types)


def _folder(paths: list[str], name: str) -> list[str]:
    return [path for path in paths if name in path.lower().split("/")[:-1]]


class _Reader:
    def __init__(self, scripts: Scripts) -> None:
        self.names: dict[str, str] = {}
        self._scripts = scripts
        self._unpriced: dict[str, None] = {}
        self._unknown_ground: dict[str, None] = {}

    def read(self, paths: list[str]) -> Reading:
        found = {
            key: (block, path)
            for path in paths
            for key, block in self._scripts.definitions(path).items()
            if isinstance(block, Block)
        }
        drafts, siege = [], []
        for key, (block, path) in found.items():
            if block.get("fights_in_main_phase") == "no" or block.get("type") == "siege_weapon":
                siege.append(key)
                continue
            where = f"{quoted(key)} in {quoted(path.rpartition('/')[2])}"
            with blaming(where):
                guessed = {"name": self._name(key), **self._unlock(block)}
                drafts.append(Draft(where, self._figures(key, block, path), guessed))
        skipped = {
            "Siege weapons, which do not fight": siege,
            "Prices that are not a fixed sum of gold, for": list(self._unpriced),
            "Bonuses on terrain that I don't know": list(self._unknown_ground),
        }
        return Reading(drafts, skipped=[f"{k}: {series(v)}." for k, v in skipped.items() if v])

    def _figures(self, key: str, block: Block, path: str) -> dict[str, Any]:
        def number(value: Value) -> float:
            return round(self._scripts.number(value, path), 8)

        def count(name: str, default: str) -> int:
            figure = number(block.get(name) or default)
            if not (abs(figure) <= MAX_FIGURE and figure.is_integer()):
                raise InputError(f"Its {name} is {figure:g}, which is not a count that I can use.")
            return int(figure)

        def stats(source: Block) -> dict[str, float]:
            return {stat: number(source.get(stat) or "0") for stat in STATS}

        def bonuses(name: str, kind: type[E]) -> dict[E, Stats]:
            entries, known = block.merged(name), {member.value: member for member in kind}
            places = dict(entries.pairs)
            self._unknown_ground |= dict.fromkeys(sorted(places.keys() - known))
            return {known[at]: Stats(**stats(entries.merged(at))) for at in places if at in known}

        kind = block.get("type")
        if not isinstance(kind, str):
            raise InputError("It has no type.")
        provisions = block.get("provision_cost")
        figures = {
            "id": key,
            "type": kind,
            "stack": count("stack", "100"),
            **stats(block),
            **{field: self._gold(key, block.merged(n), path) for n, field in _PRICES.items()},
            "provisions": number(provisions) if provisions else None,
            "counters": {name: number(weight) for name, weight in block.merged("counters").pairs},
            "terrain_bonuses": bonuses("terrain_bonus", Terrain),
            "winter_bonuses": bonuses("winter_bonus", Winter),
            "max_regiments": max(count("max_regiments", "0"), 0) or None,
        }
        if key in self.names:
            figures["name"] = self._name(key)
        if block.get("special_recruit_only") == "yes":
            figures["era"] = None
        return figures

    def _gold(self, key: str, price: Block, path: str) -> float | None:
        try:
            if gold := price.get("gold"):
                return round(self._scripts.number(gold, path), 8)
        except VariesError:
            pass
        self._unpriced[key] = None
        return None

    def _unlock(self, block: Block) -> dict[str, Any]:
        """Read `can_recruit` where it asks only for a tradition or innovations."""
        traditions, innovations = [], []
        conditions = list(block.merged("can_recruit").pairs)
        while conditions:
            key, value = conditions.pop()
            if key in {"culture", "AND", "valid_for_maa_trigger"} and isinstance(value, Block):
                conditions += value.pairs
            elif key in _TRADITION_KEYS and isinstance(value, str):
                traditions.append(self._name(value))
            elif key == "has_innovation" and isinstance(value, str):
                innovations.append(self._name(value))
            elif key not in {"NOT", "NOR"} and (key, value) != ("always", "yes"):
                return {"era": None}
        if len(traditions) > 1:  # it needs them all, where ours are alternatives
            return {"era": None}
        return {"era": Era.TRIBAL, "traditions": (*traditions,), "innovations": (*innovations,)}

    def _name(self, key: str) -> str:
        name = self.names.get(key) or _UNLOCK_WORDS.sub("", key).replace("_", " ").title()
        return " ".join(name.split())[:MAX_NAME]
