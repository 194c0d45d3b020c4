"""Targets from a stat line, a datasheet's row or a preset."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from types import MappingProxyType

from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.folding import fold
from engine.common.formatting import counted, quoted
from engine.common.names import unknown
from engine.warhammer.notation.abilities import not_understood, phrase_at, read_abilities
from engine.warhammer.notation.lines import END, START, Line, split_lines, write_head
from engine.warhammer.notation.text import KEYWORDS, keyword, pattern
from engine.warhammer.notation.writing import write_ability
from engine.warhammer.profiles import NO_SAVE, Ability, Group, Note, Rule, Target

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
_LABELS = {  # the last group that matches is the value
    "T": rf"(?:t|toughness){_IS}(\d{{1,6}})",
    "Sv": rf"(?:(?:sv|save){_IS}(\d\+?\*?|-)"
    r"|(\d\+)(?! ?(?:inv|fnp|feel))(?: ?(?:armou?r )?(?:save|sv|armou?r)(?! ?\d\+(?!\+)))?)",
    "W": rf"(?:(?:w|wounds?){_IS}(\d{{1,6}})|(\d{{1,6}})(?:w| wounds?(?! \d+(?![\d+]))))(?: each)?",
}
_NO_BEARING = r'(?:m|ld|oc) ?[:=]? ?\d{1,2}[+"]{0,2}'  # the rest of a pasted stat line
_ROW = (
    START
    + r"[ |/]+".join(  # 6" 4 3+ 2 6+ 2, perhaps with 4++ after the save
        (
            r'(?:\d\d?\+?"|-)',
            r"(\d\d?)",
            r"(\d\+)(?:[ /]+(\d\+\+))?",
            r"(\d\d?)",
            r"\d\d?\+",
            r"(?:\d\d?|-)",
        )
    )
    + END
)
WOUNDS_LEFT = (  # with 5 wounds left, one on 1W remaining
    rf"{START}\(?(?P<one>(?:with )?one (?:model )?)?(?:with |on |at |has )?"
    r"(?P<left>\d{1,4}) ?(?:wounds?|w) (?:left|remaining)\)?"
)
_ON_WOUNDS = r"\b(?:on (\d{1,4}) wounds?(?! (?:left|rem))|with (\d{1,4}) left)\b"
_MOST_PRESET_WORDS = 3  # 5 space marines
_KEYWORDS_IN_NAMES = (  # the kinds of unit, and not those of a faction
    *("character", "infantry", "vehicle", "monster", "psyker", "titanic", "fly", "walker"),
    *("mounted", "beast", "swarm", "aircraft", "fortification"),
)
_SHORT = {Rule.INVULNERABLE: "++", Rule.FEEL_NO_PAIN: "+++"}


@dataclass
class _GroupLine(Line):
    keywords: list[str] = field(default_factory=list)

    def read_other(self, text: str, at: int) -> int:
        known = rf"(?:({'|'.join(KEYWORDS)}|leader)s?|{_NO_BEARING}){END}"
        if found := pattern(known).match(text, at):
            self.keywords += [_keyword(found[1])] if found[1] else []
            return found.end()
        return super().read_other(text, at)

    def read_bracket(self, words: str) -> None:
        """Read an ability, or else a keyword. Factions have their own, so we refuse only slips."""
        if all(_keyword(word) in KEYWORDS for word in words.split()):
            self.keywords += map(_keyword, words.split())
            return
        try:
            self.add(read_abilities(words))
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


def parse_target(text: str | Target) -> Target:
    """A unit such as `5x T4 Sv3+ W2 4++ 5+++ [Infantry]`, `marines` or `5 marines; captain`."""
    if isinstance(text, Target):
        return text
    lines = [part for line in split_lines(text) for part in _split_joined(line)]
    if not lines:
        raise InputError("Give a target.")
    groups = tuple(map(_group, lines[:13]))  # one more than a target may have
    names = [group.name for group in groups]
    return Target(groups, " + ".join(names) if all(names) else "")


def _split_joined(line: str) -> list[str]:
    """`5 marines with a captain` is two groups, unless what comes first is only a name."""
    joined = rf" (?:\+|with|and|led by) (?:a )?(?=(?:\d+x? )?(?:{'|'.join(PRESETS)})\b)"
    parts = pattern(joined).split(line)
    return parts if re.search(r"\d", parts[0]) or is_preset(parts[0]) else [line]


def _group(text: str) -> Group:
    line = _GroupLine(text)
    line.rest = pattern(_ON_WOUNDS).sub(r"with \1\2 wounds left", line.rest)
    left = line.take(WOUNDS_LEFT)
    line.rest = pattern(_ROW).sub(r"T\1 Sv\2 \3 W\4", line.rest)
    _read_line(line)
    cells = {label: found[found.lastindex or 0] for label, found in line.stats.items()}
    preset = _presets().get(_singular(line.name)) if line.name else None
    if preset and ("T" not in cells or len(cells) == 1):  # a full stat line only borrows the name
        base = replace(preset, toughness=int(cells.get("T", preset.toughness)))
    elif "T" in cells:
        base = Group(name=line.name, toughness=int(cells["T"]))
        _read_name(line)
    elif preset := _presets().get(_singular(re.sub(r"(?i) with$", "", line.name))):
        raise InputError(
            f"{quoted(text)} could go either way. Write {preset.name} with 5 wounds left, "
            f"or {preset.name} W5 for a smaller model."
        )
    elif cells or not line.name:
        raise InputError(f"{quoted(text)} has no T.")
    else:
        raise unknown(line.name, PRESETS, "target")
    group = _amended(base, line)
    return _hurt(group, left, has_count=line.count is not None) if left else group


def _singular(name: str) -> str:
    return fold(name).removesuffix(" left").removesuffix("s")


def _read_line(line: _GroupLine) -> None:
    first = line.first_stat(_LABELS | {"more": rf"\d\+{{2,3}}|{_NO_BEARING}"})
    head = line.rest if first is None else line.rest[:first]
    words = head.split(" ")
    for end in range(1, min(len(words), _MOST_PRESET_WORDS + 1)):
        # After a preset nothing more is its name: "marines stealth" have Stealth.
        start = " ".join(words[:end])
        if first is None and _singular(start.lstrip("0123456789")) in _presets():
            head = head if words[end].lower() == "left" else start
    line.read_head(head)
    line.read_stats(line.rest[len(head) :], _LABELS)
    for bracket in dict.fromkeys(re.split("[,;]", ",".join(line.bracketed))):
        line.read_bracket(bracket.strip())
    if line.not_counted:
        raise InputError(f"{quoted(line.not_counted[0])} is a weapon's rule, and no target's.")


def _read_name(line: _GroupLine) -> None:
    """Take the keywords that end a name such as `Ork vehicle`, and note any others in it."""
    words = [_keyword(word) for word in fold(line.name).split()]
    if "character" in words:
        line.keywords.append("character")
    if line.name_is_quoted:
        return
    last = list(takewhile(_KEYWORDS_IN_NAMES.__contains__, reversed(words)))
    line.keywords += reversed(last)
    missed = [word.title() for word in words if word in {*_KEYWORDS_IN_NAMES} - {*line.keywords}]
    for word in re.finditer(r"\S+", line.name):
        if phrase := phrase_at(line.name, word.start()):
            defences = [each for each in phrase.reading.abilities if each.side == "defender"]
            missed += [write_ability(each) for each in defences if each not in line.abilities]
    if missed:
        written = f"[{', '.join(missed)}]"
        sentence = f"{quoted(line.name)} was read as only a name; you may mean to add {written}."
        line.notes.append(Note(sentence, line.name, f"{line.name} {written}"))


def _amended(group: Group, line: _GroupLine) -> Group:
    cells = {label: found[found.lastindex or 0] for label, found in line.stats.items()}
    return replace(
        group,
        count=group.count if line.count is None else line.count,
        toughness=int(cells.get("T", group.toughness)),
        save=_save(cells["Sv"]) if "Sv" in cells else group.save,
        wounds=int(cells["W"]) if "W" in cells else group.wounds,
        keywords=tuple(dict.fromkeys((*group.keywords, *line.keywords))),
        abilities=(*group.abilities, *line.abilities),
        notes=(*group.notes, *line.notes),
    )


def _hurt(group: Group, found: re.Match[str], *, has_count: bool) -> Group:
    """The group with so many wounds left: on one model or, if one has fewer, among them all."""
    left = int(found["left"])
    each = group.wounds or left
    if left <= each:
        notes = group.notes
        if group.count > 1 and not found["one"]:
            sentence = (
                f"{quoted(found[0].strip())} was read as one of the {group.count} models; "
                "for a last survivor, give a count of 1."
            )
            notes = (*notes, Note(sentence))
        return replace(group, wounds=each, wounds_left=left, notes=notes)
    models, on_first = divmod(left - 1, each)
    models, on_first = models + 1, on_first + 1
    if found["one"] or models > group.count:
        most = each if found["one"] else group.total_wounds
        raise InputError(f"{quoted(found[0].strip())} is more than the {most} that it starts with.")
    if has_count and models != group.count:
        raise InputError(
            f"{group.count} models of W{each} cannot have {left} wounds left, as only one is hurt "
            f"at a time. Write {models}x, or say what the hurt one has left."
        )
    return replace(group, count=models, wounds_left=on_first)


def _save(cell: str) -> int:
    return NO_SAVE if cell == "-" else int(cell[0])


def write_group(group: Group) -> str:
    parts = [write_head(group.count, group.name), f"T{group.toughness}"]
    parts += [f"Sv{group.save}+"] if group.save < NO_SAVE else []
    parts += [f"W{group.wounds}"] if group.wounds else []
    bracketed = [word.title() for word in group.keywords]
    for ability in group.abilities:
        if ability.rule in _SHORT and ability == Ability(ability.rule, ability.value):
            parts.append(f"{ability.value}{_SHORT[ability.rule]}")
        else:
            bracketed.append(write_ability(ability))
    if bracketed:
        parts.append(f"[{', '.join(bracketed)}]")
    if group.wounds_left:
        whose = "one with" if group.count > 1 else "with"
        parts.append(f"{whose} {counted(group.wounds_left, 'wound')} left")
    return " ".join(parts)


def write_target(target: Target | str) -> str:
    """The line that `parse_target` reads back as this target's groups."""
    return "; ".join(map(write_group, parse_target(target).groups))


def target_label(target: Target) -> str:
    """Its name or, with none, its first group's stats."""
    first = target.groups[0]
    stats = write_group(replace(first, keywords=())).partition(" [")[0].removeprefix("1x ")
    return target.name or stats + " + …" * (len(target.groups) > 1)
