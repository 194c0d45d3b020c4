"""Weapons from a labelled line, a row in datasheet order, or a datasheet's own cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine import InputError
from engine.common.formatting import quoted
from engine.warhammer.modifiers.spelling import DICE, NUMBER_OR_DICE
from engine.warhammer.notation.abilities import read_abilities
from engine.warhammer.notation.lines import END, START, Line, split_lines, write_head
from engine.warhammer.notation.text import pattern, plain, read_roll
from engine.warhammer.notation.weapon_names import settle_name
from engine.warhammer.notation.writing import write_ability
from engine.warhammer.profiles import Ability, Note, Phase, Roll, Rule, Weapon

MAX_WEAPONS = 40
_MOST_NAME_WORDS = 8  # before the mortal wounds on a line with no stats

_IS = r" ?[:=]? ?"
_NONE = r"n/?a|-"
_ROLL = NUMBER_OR_DICE
_RANGE = r'\d{1,3} ?(?:"|in(?:ch(?:es)?)?)'
_RANGE_LABEL = rf"(?<!half )(?<!long )(?<!melta )(?<!fire )range{_IS}"
_LABELS = {  # in datasheet order; the last group that matches is the value
    "Range": rf'(?:{_RANGE_LABEL}(\d{{1,3}}"?|melee)|({_RANGE}|melee|ranged))',
    "A": rf"(?:(?:a|attacks?){_IS}({_ROLL})"
    rf"|({_ROLL})(?:a| attacks(?! \d(?!\+))| shots?)(?: each)?)",
    "BS or WS": rf"(?:(?:bs/ws|bs|ws|skill){_IS}(\d\+?|{_NONE})"
    r"|(\d\+)(?! crit| fnp| inv)(?: to hit)?)",
    "S": rf"(?:s|str|strength){_IS}({_ROLL})",
    "AP": rf"ap{_IS}(- \d|[-+]?\d\d?|-)",
    "D": rf"(?:(d[36] ?\+ ?\d\d?)|(?:d|dmg|damage){_IS}({_ROLL})"
    r"|(\d\d?)(?:d| ?(?:dmg|damage)(?! ?d?\d))|flat (\d\d?)(?: damage)?)",
}
_ANY_LABEL = rf"{START}(?:a|attacks?|bs|ws|s|str|strength){_IS}\d|\d ?(?:a|attacks|shots?)\b"
_STAT_IN_NAME = rf"{START}(?:{_RANGE}|(?:[asd]|[bw]s)\d\d?){END}"
# 24" 2 3+ 4 -1 1, or 2/3+/4/-1/1: each cell is a group, and the range may be left out.
_CELLS = (rf"{_RANGE}|melee|\d{{1,3}}", _ROLL, rf"\d\+?|{_NONE}", _ROLL, r"-?\d|-", _ROLL)
_BETWEEN = "[ ,|/]+"
_ROW = rf"{START}(?:({_CELLS[0]}){_BETWEEN})?{_BETWEEN.join(f'({c})' for c in _CELLS[1:])}{END}"


def parse_weapons(text: str | Weapon | Sequence[Weapon]) -> tuple[Weapon, ...]:
    """Weapons such as `3x Bolter A2 BS3+ S4 AP0 D1; 2x Launcher 24" 2 3+ 6 -2 D3 [Blast]`."""
    if not isinstance(text, str):
        return (text,) if isinstance(text, Weapon) else tuple(text)
    lines = [row for line in split_lines(text) for row in _split_rows(line)]
    if not lines:
        raise InputError("Give at least one weapon.")
    if len(lines) > MAX_WEAPONS:
        raise InputError(f"That is {len(lines)} weapon profiles; I take {MAX_WEAPONS} at most.")
    return tuple(map(_weapon, lines))


def _split_rows(line: str) -> list[str]:
    """Rows pasted from a datasheet lose their line breaks, but each ends at its D."""
    ends = [row.end() for row in pattern(rf"{_ROW}(?: ?\[[^\[\]]*\])?").finditer(line)][:-1]
    return [line[start:end].strip() for start, end in pairwise([0, *ends, len(line)])]


def _weapon(text: str) -> Weapon:
    line = Line(text)
    row = pattern(_ROW).search(line.rest)
    if not row and not pattern(_ANY_LABEL).search(line.rest):
        return _only_mortal_wounds(line, text)
    cells, phase = _read_row(line, row) if row else _read_labels(line)
    line.add(read_abilities(", ".join(line.bracketed)))
    settle_name(line)
    if not phase and "melee" in line.name.lower().split():
        phase = "melee"  # unless it has a range
    torrent = any(ability.rule is Rule.TORRENT for ability in line.abilities)
    if not torrent and "BS or WS" not in cells:
        cells |= _skill_from_fixed_roll(line)
    needed = ("A", "S", "D") if torrent else ("A", "BS or WS", "S", "D")
    if missing := [label for label in needed if label not in cells]:
        raise InputError(f"{quoted(text)} has no {' and no '.join(missing)}.")
    count = 1 if line.count is None else line.count
    abilities, not_counted = tuple(line.abilities), tuple(line.not_counted)
    return _build(line.name, count, cells, phase, abilities, not_counted, tuple(line.notes))


def _skill_from_fixed_roll(line: Line) -> dict[str, str]:
    """On a line with no BS, `hitting on 3s` is the BS, and modifiers still apply to it."""
    for ability in line.abilities:
        if ability.rule is Rule.FIXED_HIT and ability == Ability(ability.rule, ability.value):
            line.abilities.remove(ability)
            return {"BS or WS": str(ability.value)}
    return {}


def _only_mortal_wounds(line: Line, text: str) -> Weapon:
    """A line with no stats, such as `6 dice for mortal wounds on 4+` or `grenades`."""
    starts = [word.start() for word in re.finditer(r"\S+", line.rest)]
    for at in (*starts[:_MOST_NAME_WORDS], len(line.rest)):
        try:
            reading = read_abilities(", ".join([line.rest[at:], *line.bracketed]))
        except InputError:
            continue
        name = line.name or line.rest[:at].strip(" :,")
        is_name = not re.search(r"\d", line.rest[:at]) and not (line.name and at)
        if is_name and any(a.rule is Rule.MORTAL_WOUNDS for a in reading.abilities):
            return Weapon(
                name=name,
                count=1 if line.count is None else line.count,
                attacks=Roll(0),
                skill=6,
                strength=Roll(1),
                damage=Roll(1),
                abilities=reading.abilities,
                not_counted=reading.not_counted,
                notes=reading.notes,
            )
    raise _unreadable(text)


def _unreadable(text: str) -> InputError:
    return InputError(
        f"I can't read {quoted(text)} as a weapon. Label its A, BS or WS, S, AP and D, "
        "or give all five in that order."
    )


def _read_row(line: Line, row: re.Match[str]) -> tuple[dict[str, str], Phase | None]:
    cells = {label: cell for label, cell in zip(_LABELS, row.groups(), strict=True) if cell}
    if row.start() == 0 and line.count is None and cells.get("Range", "").isdigit():
        raise InputError(
            f'{quoted(row[1])} could be a count or a range. Write {row[1]}x, or {row[1]}".'
        )
    head = line.rest[: row.start()]
    if stat := pattern(_STAT_IN_NAME).search(head):
        raise InputError(
            f"{quoted(stat[0])} is a stat, and the row gives its own. "
            "If it is part of a name, put that in quotes."
        )
    line.read_head(head)
    line.read_stats(line.rest[row.end() :], {})
    if (damage := cells["D"].upper()) in ("D3", "D6"):
        sentence = f"Damage {damage} was read as a die; in a row, flat damage is {damage[1:]}."
        line.notes.append(Note(sentence, row[0], row[0][:-2] + damage[1:]))
    return cells, None


def _read_labels(line: Line) -> tuple[dict[str, str], Phase | None]:
    # "Melee" may be part of a name, as in "Astartes melee weapon".
    first = line.first_stat(_LABELS | {"Range": rf"(?:{_RANGE_LABEL}\w+\"?|{_RANGE})"})
    if first is None:
        raise _unreadable(line.rest)
    if kind := pattern(rf"{START}(?:melee|ranged) $").search(line.rest[:first]):
        first = kind.start()
    line.read_head(line.rest[:first])
    line.read_stats(line.rest[first:], _LABELS)
    cells = {label: found[found.lastindex or 0] for label, found in line.stats.items()}
    written = {label: found[0].upper() for label, found in line.stats.items()}
    if (damage := written.get("D")) in ("D3", "D6"):
        sentence = f"{damage} was read as flat damage {damage[1:]}; for the die, write D:{damage}."
        line.notes.append(Note(sentence, line.stats["D"][0], f"D:{damage}"))
    if (line.count or 1) > 1 and written.get("A", "").endswith("SHOTS"):
        shots = line.stats["A"][0]
        sentence = f"{quoted(shots)} was read as for each of {line.count}; for all, drop the count."
        line.notes.append(Note(sentence))
    skill = written.get("BS or WS", "")
    if skill.startswith("WS"):
        return cells, "melee"
    shoots = skill.startswith("BS") and not skill.startswith("BS/WS")
    return cells, "shooting" if shoots or "SHOT" in written.get("A", "") else None


def _build(
    name: str,
    count: int,
    cells: dict[str, str],
    phase: Phase | None,
    abilities: tuple[Ability, ...],
    not_counted: tuple[str, ...],
    notes: tuple[str, ...] = (),
) -> Weapon:
    reach = cells.get("Range", "").lower()
    inches = re.match(r"[0-9]{1,3}", reach)
    if reach == "melee":
        phase = "melee"
    elif inches or reach == "ranged":
        phase = "shooting"
    skill = _number(cells.get("BS or WS", ""), "BS or WS")
    if skill is None and not any(ability.rule is Rule.TORRENT for ability in abilities):
        abilities = (*abilities, Ability(Rule.TORRENT))  # what N/A means on a datasheet
    return Weapon(
        name=name,
        count=count,
        range=int(inches[0]) if inches else None,
        phase=phase,
        attacks=read_roll(cells["A"]),
        skill=skill,
        strength=read_roll(cells["S"]),
        ap=-(_number(cells.get("AP", ""), "AP") or 0),
        damage=read_roll(cells["D"]),
        abilities=abilities,
        not_counted=not_counted,
        notes=notes,
    )


def _number(cell: str, what: str) -> int | None:
    if found := pattern(rf"[-+]? ?(\d\d?)\+?|{_NONE}|").fullmatch(cell):
        return int(found[1]) if found[1] else None
    raise InputError(f"I can't read {quoted(cell)} as {what}.")


def datasheet_weapon(
    name: str,
    *,
    count: int = 1,
    range: str = "",  # noqa: A002 (the datasheet's word)
    attacks: str,
    skill: str,
    strength: str,
    ap: str = "",
    damage: str,
    keywords: str = "",
) -> Weapon:
    """A weapon from a datasheet's cells. Keywords that we do not know go to `not_counted`."""
    abilities: list[Ability] = []
    not_counted: list[str] = []
    for word in plain(keywords).split(","):
        try:
            known, others, _ = read_abilities(word.strip())
        except InputError:
            known, others = (), (re.sub(r'[;"\[\]]', "", word).strip(),)
        abilities += known
        not_counted += filter(None, others)
    texts = (range, attacks, skill, strength, ap, damage)
    cells = {label: plain(text).rstrip("*") for label, text in zip(_LABELS, texts, strict=True)}
    return _build(name, count, cells, None, tuple(abilities), tuple(not_counted))


def _stat(label: str, roll: Roll) -> str:
    plainly = not pattern(DICE).match(str(roll)) and f"{label}{roll}" not in ("D3", "D6")
    return f"{label}{roll}" if plainly else f"{label}:{roll}"


def write_weapon(weapon: Weapon) -> str:
    """The labelled line that `parse_weapons` reads back as this weapon."""
    label = {None: "BS/WS", "melee": "WS", "shooting": "BS"}[weapon.phase]
    abilities = [
        *map(write_ability, weapon.abilities),
        *(f"not counted: {name}" for name in weapon.not_counted),
    ]
    if not weapon.attacks.most:
        return f"{write_head(weapon.count, weapon.name)} [{', '.join(abilities)}]"
    parts = (
        write_head(weapon.count, weapon.name),
        "" if weapon.range is None else f'{weapon.range}"',
        _stat("A", weapon.attacks),
        f"{label}{weapon.skill}+" if weapon.skill else f"{label}:N/A",
        _stat("S", weapon.strength),
        f"AP{weapon.ap}",
        _stat("D", weapon.damage),
        f"[{', '.join(abilities)}]" if abilities else "",
    )
    return " ".join(filter(None, parts))


def weapon_label(weapon: Weapon) -> str:
    """Its name or, with none, its telling stats."""
    if not weapon.attacks.most:
        return weapon.name or "Mortal wounds"
    return weapon.name or f"{_stat('S', weapon.strength)} AP{weapon.ap} {_stat('D', weapon.damage)}"
