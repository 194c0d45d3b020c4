"""Where a typed weapon's name ends, when its words are also abilities.

`Battle cannon blast` has Blast, and `Bright lance` has no Lance. Either way a note says so.
"""

import re

from engine.common.formatting import quoted
from engine.warhammer.notation.abilities import phrase_at, write_modifiers
from engine.warhammer.notation.lines import IN_NAMES, Line
from engine.warhammer.notation.text import pattern
from engine.warhammer.profiles import Note, Rule

# After one of these the name is complete, so "Spear lance" is a spear with Lance.
_WEAPON_NOUN = (
    r"(?:cannon|gun|rifle|bolter|launcher|missile|mortar|carbine|blaster|flamer|beamer|weapon"
    r"|pistol|lance|spear|sword|blade|axe|hammer|glaive|halberd|fist|claw|talon|choppa|klaw)s?"
)
# These are nouns, and so end a name unless it is complete. Other abilities end none, as a rule.
_NOUNS = (Rule.LANCE, Rule.PISTOL, Rule.ASSAULT)
_BLASTS_BY_NAME = r"psychic|warp|astral|astropathic|eldritch|sonic|mind|soul|void|energy|arcane"


def settle_name(line: Line) -> None:
    """Move abilities off the end of the line's name, and note any that stay in it."""
    if line.name_is_quoted:
        return
    typed, had = line.name, len(line.abilities)
    while _move_last_word(line):
        pass
    moved = line.abilities[: len(line.abilities) - had]
    if any(not ability.rule.row.no_odds for ability in moved):
        sentence = (
            f"{quoted(typed)} was read as having {write_modifiers(tuple(moved))}; "
            "if that is only its name, put it in quotes."
        )
        line.notes.append(Note(sentence, typed, f'"{typed}"'))
    for word in re.finditer(r"[^\s(]+", line.name):
        _note_ability_in_name(line, word.start())


def _move_last_word(line: Line) -> bool:
    found = pattern(r"(?P<before>.*?)[ ,(]*\b(?P<last>[a-z]+)\)?").fullmatch(line.name)
    phrase = phrase_at(found["last"], 0) if found else None
    if not (found and phrase and phrase.reading.abilities):
        return False
    before, rule = found["before"], phrase.reading.abilities[0].rule
    if rule not in IN_NAMES:
        return False
    set_apart = line.name[len(before) : found.start("last")].strip()  # by a comma or a bracket
    if rule in _NOUNS and not (set_apart or _is_complete(before)):
        return False
    if rule is Rule.BLAST and pattern(_BLASTS_BY_NAME).fullmatch(before):
        return False
    line.name = before.strip(" -")
    line.abilities[:0] = phrase.reading.abilities
    return True


def _is_complete(name: str) -> bool:
    """Whether it ends in a weapon's noun, with perhaps abilities after that."""
    return bool(pattern(rf"{_WEAPON_NOUN}(?: (?:heavy|blast|assault|psychic))*$").search(name))


def _note_ability_in_name(line: Line, at: int) -> None:
    if not (phrase := phrase_at(line.name, at)):
        return
    held = {ability.rule for ability in line.abilities}
    missing = [a for a in phrase.reading.abilities if not (a.rule in held or a.rule.row.no_odds)]
    if not missing or pattern("grenade|explosive").match(line.name, at):  # these are no stratagem
        return
    # Nobody doubts "Heavy bolter" until the unit is stationary.
    only_with = () if phrase.end == len(line.name) else missing[0].rule.row.needs
    written = write_modifiers(tuple(missing))
    sentence = f"{quoted(line.name)} was read as only a name; for the ability, add [{written}]."
    line.notes.append(Note(sentence, line.name, f"{line.name} [{written}]", only_with))
