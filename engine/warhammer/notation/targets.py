"""Targets from a stat line, a preset, or a datasheet's own cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from types import MappingProxyType

from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.names import fold, quoted, unknown
from engine.warhammer.notation.abilities import (
    KEYWORDS,
    keyword,
    not_understood,
    pattern,
    plain,
    read_abilities,
    write_ability,
)
from engine.warhammer.notation.lines import END, Line, split_lines, write_head
from engine.warhammer.profiles import NO_SAVE, Ability, Group, Roll, Rule, Target

# Typical profiles, not any one datasheet.
PRESETS = MappingProxyType(
    {
        "guardsmen": "20x T3 Sv5+ W1 [Infantry]",
        "orks": "20x T5 Sv5+ W1 [Infantry]",
        "marines": "10x T4 Sv3+ W2 [Infantry]",
        "gravis": "6x T6 Sv3+ W3 [Infantry]",
        "terminators": "5x T5 Sv2+ W3 4++ [Infantry]",
        "captain": "1x T4 Sv3+ W5 4++ [Infantry, Character]",
        "transport": "1x T9 Sv3+ W10 [Vehicle]",
        "monster": "1x T10 Sv2+ W12 4++ [Monster]",
        "tank": "1x T11 Sv2+ W13 [Vehicle]",
        "knight": "1x T11 Sv3+ W26 5++ [Vehicle, Titanic, Walker]",
    }
)
_NICKNAMES = {
    "guardsmen": ("guardsman", "guard", "geq"),
    "orks": ("boyz", "ork boyz"),
    "marines": ("space marines", "meq"),
    "terminators": ("termies", "teq"),
    "transport": ("rhino",),
}
_IS = r" ?[:=]? ?"
_LABELS = {
    "T": rf"(?:t|toughness){_IS}(\d{{1,6}})",
    "Sv": rf"(?:(?:sv|save){_IS}(\d\+?\*?|-)|(\d\+)(?! ?(?:inv|fnp|feel))(?: ?save(?! ?\d))?)",
    "W": rf"(?:(?:w|wounds?){_IS}(\d{{1,6}})|(\d{{1,6}})w)",
}
_NO_BEARING = r'(?:m|ld|oc) ?[:=]? ?\d{1,2}[+"]{0,2}'  # the rest of a pasted stat line
_SHORT = {Rule.INVULNERABLE: "++", Rule.FEEL_NO_PAIN: "+++"}


@dataclass
class _GroupLine(Line):
    keywords: list[str] = field(default_factory=list)

    def read_other(self, text: str, at: int) -> int:
        if found := pattern(rf"(?:({'|'.join(KEYWORDS)}|leader)s?|{_NO_BEARING}){END}").match(
            text, at
        ):
            self.keywords += [_keyword(found[1])] if found[1] else []
            return found.end()
        return super().read_other(text, at)

    def read_bracket(self, words: str) -> None:
        """Read an ability, or else a keyword. Factions have their own, so we refuse only slips."""
        if all(_keyword(word) in KEYWORDS for word in words.split()):
            self.keywords += map(_keyword, words.split())
            return
        try:
            self.abilities += read_abilities(words)[0]
        except InputError:
            word = _keyword(words)
            known = (*KEYWORDS, *map(fold, Rule))
            slip = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=82)
            if word not in KEYWORDS and slip and slip[0] in KEYWORDS:
                raise unknown(words, KEYWORDS, "keyword") from None
            if word not in KEYWORDS and (slip or not word or re.search(r"\d", word)):
                raise not_understood(words, 0, "ability") from None
            self.keywords.append(word)


def _keyword(text: str) -> str:
    return "character" if keyword(text) == "leader" else keyword(text)


@cache
def _presets() -> dict[str, Group]:
    groups = {}
    for name, line in PRESETS.items():
        for spelling in (name, *_NICKNAMES.get(name, ())):
            groups[spelling.removesuffix("s")] = replace(_group(line), name=name)
    return groups


def is_preset(name: str) -> bool:
    return fold(name).removesuffix("s") in _presets()


def parse_target(text: str) -> Target:
    """A unit such as `5x T4 Sv3+ W2 4++ 5+++ [Infantry]`, `marines` or `5 marines; captain`."""
    joined = rf" (?:\+|with|and|led by) (?:a )?(?=(?:\d+x? )?(?:{'|'.join(PRESETS)})$)"
    lines = [part for line in split_lines(text) for part in pattern(joined).split(line)]
    if not lines:
        raise InputError("Give a target.")
    groups = tuple(map(_group, lines[:13]))  # one more than a target may have
    names = [group.name for group in groups]
    return Target(groups, " + ".join(names) if all(names) else "")


def _group(text: str) -> Group:
    line = _GroupLine(text)
    first = line.first_stat(_LABELS | {"more": rf"\d\+{{2,3}}|{_NO_BEARING}"})
    first = len(line.rest) if first is None else first
    line.read_head(line.rest[:first])
    line.read_stats(line.rest[first:], _LABELS)
    for words in dict.fromkeys(re.split("[,;]", ",".join(line.bracketed))):
        line.read_bracket(words.strip())
    cells = {label: found[found.lastindex or 0] for label, found in line.stats.items()}
    preset = _presets().get(fold(line.name).removesuffix("s")) if line.name else None
    if preset and ("T" not in cells or len(cells) == 1):  # a full stat line only borrows the name
        base = replace(preset, toughness=int(cells.get("T", preset.toughness)))
    elif "T" in cells:
        base = Group(name=line.name, toughness=int(cells["T"]))
        if {"character", "leader"} & set(fold(line.name).split()):
            line.keywords.append("character")
    elif cells or not line.name:
        raise InputError(f"{quoted(text)} has no T.")
    else:
        raise unknown(line.name, PRESETS, "target")
    return replace(
        base,
        count=base.count if line.count is None else line.count,
        save=_save(cells["Sv"]) if "Sv" in cells else base.save,
        wounds=int(cells["W"]) if "W" in cells else base.wounds,
        keywords=tuple(dict.fromkeys((*base.keywords, *line.keywords))),
        abilities=(*base.abilities, *line.abilities),
    )


def _save(cell: str) -> int:
    if found := pattern(r"(\d)\+{0,2}\*?(?: .*)?|n/?a|-|").fullmatch(plain(cell)):
        return int(found[1] or NO_SAVE)
    raise InputError(f"I can't read {quoted(cell)} as a save.")


def _whole(cell: str, what: str) -> int:
    if found := pattern(r"(\d{1,6})\*?").fullmatch(plain(cell)):
        return int(found[1])
    raise InputError(f"I can't read {quoted(cell)} as {what}.")


def datasheet_group(
    name: str,
    *,
    count: int = 1,
    toughness: str,
    save: str,
    wounds: str,
    invulnerable: str = "",
    feel_no_pain: str = "",
    keywords: Iterable[str] = (),
    abilities: Iterable[Ability] = (),
) -> Group:
    """Alike models from a datasheet's cells."""
    rolls = {Rule.INVULNERABLE: _save(invulnerable), Rule.FEEL_NO_PAIN: _save(feel_no_pain)}
    saves = [Ability(rule, Roll(roll)) for rule, roll in rolls.items() if roll < NO_SAVE]
    return Group(
        name=name,
        count=count,
        toughness=_whole(toughness, "T"),
        save=_save(save),
        wounds=_whole(wounds, "W"),
        keywords=tuple(dict.fromkeys(filter(None, map(keyword, keywords)))),
        abilities=(*saves, *abilities),
    )


def write_group(group: Group) -> str:
    parts = [write_head(group.count, group.name), f"T{group.toughness}"]
    parts += [f"Sv{group.save}+"] if group.save < NO_SAVE else []
    parts += [f"W{group.wounds}"] if group.wounds else []
    bracketed = [word.title() for word in group.keywords]
    for ability in group.abilities:
        if ability.rule in _SHORT and not ability.against and not ability.phase:
            parts.append(f"{ability.value}{_SHORT[ability.rule]}")
        else:
            bracketed.append(write_ability(ability))
    return " ".join([*parts, f"[{', '.join(bracketed)}]"] if bracketed else parts)


def write_target(target: Target) -> str:
    """The line that `parse_target` reads back as this target's groups."""
    return "; ".join(map(write_group, target.groups))


def target_label(target: Target) -> str:
    """Its name or, with none, its first group's stats."""
    first = target.groups[0]
    stats = write_group(replace(first, keywords=())).partition(" [")[0].removeprefix("1x ")
    return target.name or stats + " + …" * (len(target.groups) > 1)
