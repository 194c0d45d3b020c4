"""Players' slang and the names of common stratagems, each standing for modifiers in full."""

from typing import NamedTuple

from engine.warhammer.modifiers import spelling as s


class Shorthand(NamedTuple):
    """`means` may use the groups of `spelling`. `other` is a second reading worth offering."""

    spelling: str
    means: str
    other: str = ""
    is_name: bool = False  # or other words whose effect the reply should state
    offer: str = ""


_AND = r"(?: and | ?[&/] ?)(?:to )?"
_ONES = r"(?:1'?s?|ones)(?! mortal)"
_BOTH_ROLLS = rf"(?:to )?hits?{_AND}wounds?(?: rolls?)?"
_PSYCHIC = "psychic(?: attacks)?"
OATH = r"oaths?(?:~of~(?:the~)?moment)?|oom"
_MORTAL_AND_PSYCHIC = rf"{s.MORTALS} and {_PSYCHIC}|{_PSYCHIC} and {s.MORTALS}"

SHORTHANDS = (
    Shorthand(rf"([+-] ?\d) ?{_BOTH_ROLLS}", r"\1 to hit, \1 to wound"),
    Shorthand(
        rf"{s.REROLL}(?:{_ONES} {_BOTH_ROLLS}|(?:all )?{_BOTH_ROLLS}(?: of)? {_ONES})",
        "reroll hit 1s, reroll wound 1s",
    ),
    Shorthand(rf"(?:full~)?{s.REROLL}(?:all |failed )?{_BOTH_ROLLS}", "reroll hits, reroll wounds"),
    Shorthand(
        rf"{s.REROLL}(?:one|1|a) hit(?: roll)? and (?:one |1 |a )wound(?: roll)?",
        "reroll one hit roll, reroll one wound roll",
    ),
    Shorthand(rf"{s.REROLL}(?:1'?s|ones)|rr~1", "reroll hit 1s", "reroll hit 1s, reroll wound 1s"),
    Shorthand(
        r"full~(?:re~rolls?|rrs?)|(?:re~roll|rr)~(?:everything|all)",
        "reroll hits, reroll wounds",
        "reroll hits",
    ),
    Shorthand(
        rf"fish(?:ing)?(?:~for~(?:{s.CRITICAL}|6'?s|sixes))?",
        "reroll all but critical hits",
        "reroll all but critical wounds",
    ),
    Shorthand(r"fish(?:ing)?~for~(?:lethals?|sustained)", "reroll all but critical hits"),
    Shorthand(r"fish(?:ing)?~for~dev(?:astating|s)?(?:~wounds)?", "reroll all but critical wounds"),
    Shorthand(r"lethals?(?:~hits?)?~on~(\d)(?:\+|'?s)", r"lethal hits, critical hits on \1+"),
    Shorthand(
        r"sus(?:tained)?(?:~hits?)?~(d3|\d)~on~(\d)(?:\+|'?s)",
        r"sustained hits \1, critical hits on \2+",
    ),
    Shorthand(
        r"sus(?:tained)?(?:~hits?)?~on~(\d)(?:\+|'?s)", r"sustained hits 1, critical hits on \1+"
    ),
    Shorthand(
        rf"(?:\+1|extra)~ap~on~(?:{s.CRITICAL}|6'?s)", "+1 AP on critical wounds", is_name=True
    ),
    Shorthand(
        rf"(?:command|cp)~{s.REROLL}(?:on~|for~)?(?:a~|the~|one~)?(hit|wound|damage|save)(?:~roll)?",
        r"reroll one \1 roll",
    ),
    Shorthand(
        rf"{s.REROLL}(?:one|1|a) hit(?: roll)?, (?:one )?wound(?: roll)?,? and "
        r"(?:one )?damage(?: roll)?",
        "reroll one hit roll, reroll one wound roll, reroll one damage roll",
    ),
    Shorthand(
        rf"(?:(?:feel~no~pain|fnp)~(\d)\+?|(\d)\+\+\+)~(?:vs\.?|against)~(?:{_MORTAL_AND_PSYCHIC})",
        r"fnp \1\2+ against mortal wounds, fnp \1\2+ against psychic attacks",
    ),
    Shorthand(r"exploding~(?:6'?s|sixes)", "sustained hits 1"),
    Shorthand(r"overwatch(?:ing)?~on~(\d)(?:\+|'?s)", r"overwatch, hits on \1+"),
    Shorthand("transhuman", "-1 to wound if S>T", "only wounded on 4+"),
    Shorthand(
        OATH,
        "reroll hits",
        "reroll hits, +1 to wound",
        is_name=True,
        offer="oath",
    ),
    Shorthand(r"aoc|armou?r~of~contempt", "AP 1 worse", is_name=True, offer="armour of contempt"),
    Shorthand(
        r"grenades?|explosives", "6 dice for mortal wounds on 4+", is_name=True, offer="grenades"
    ),
    Shorthand(
        r"tank~shock~t?(\d\d?)",
        r"\1 dice for mortal wounds on 5+ max 6",
        is_name=True,
        offer="tank shock T10",
    ),
    Shorthand(r"smoke~screen", "cover, stealth", is_name=True, offer="smokescreen"),
    Shorthand(r"(?:go|gone)~to~ground|gtg", "cover, 6++", is_name=True, offer="go to ground"),
)
