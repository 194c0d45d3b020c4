"""Pieces of the rules' spellings. In each, `~` is an optional space or hyphen."""

# D3, 2D6 or D6+1, but not the "+1" of "D3 +1 to hit", nor the "+ 2x" that starts another weapon.
DICE = r"\d{0,2}d\d{1,2}(?: ?\+ ?\d{1,2}(?![\d+]| ?(?:to|x)\b))?"
NUMBER_OR_DICE = rf"(?:{DICE}|\d{{1,6}})"

X = rf"(?P<x>{NUMBER_OR_DICE})"
ON = r"(?P<x>\d)(?:\+|'?s)?"  # 5+, 5s or 5
REROLL = r"(?:re~roll(?:s|ing)?|rr)~"
CRITICAL = r"crit(?:ical|ting)?s?"
MORTALS = r"(?:mortal~wounds?|mortals?|mws?)"
IGNORE = r"ignor(?:es?|ing)~(?:all~)?"
MODIFIERS = r"(?:negative~)?(?:modifiers?|mods|penalties)"
FEEL_NO_PAIN = rf"(?:(?:feel~no~pain|fnp):?~{ON}|(?P<y>\d)(?:\+\+\+|\+?~(?:feel~no~pain|fnp)))"
INVULNERABLE_WORD = r"inv(?:ul|uln|ulnerable)?"
INVULNERABLE = (
    rf"(?:(?:{INVULNERABLE_WORD}(?:~save)?|insv):?~{ON}\+?\*?"  # invuln 4+
    rf"|(?P<y>\d)(?:\+\+\*?|\+\*|\+~{INVULNERABLE_WORD}(?:~save)?))"  # 4++, 4+ invuln
)

HIT = r"(?:to~)?(?:be~)?hit(?:~rolls?)?"
WOUND = r"(?:to~)?(?:be~wounded|wound(?:~rolls?)?)"
SKILL = r"(?:bs/ws|bs|ws|skill)"
STRENGTH = r"(?:s|str|strength)"
ATTACKS = r"(?:a|attacks?|shots?)"
DAMAGE = r"(?:d|dmg|damage)"
TOUGHNESS = r"(?:t|toughness)"
SAVE = r"(?:sv|saves?)"


def spaced(name: str) -> str:
    """A name whose spaces and hyphens may be either, or left out."""
    return name.replace(" ", "~").replace("-", "~")


def change(stat: str) -> str:
    """`+1 AP`, `AP +1`, `AP 1 better`, `plus one AP` or `improve AP by 1`."""
    stat = rf"(?:to~)?{stat}"
    return (
        rf"(?:(?P<x>[+-] ?\d\d?) ?{stat}"
        rf"|{stat} ?(?P<y>[+-]\d\d?)(?! ?to\b)"
        rf"|{stat} (?P<by>\d\d?) (?P<way>better|worse)"
        rf"|(?P<sign>plus|minus) (?:(?P<size>\d)|one) {stat}"
        rf"|(?P<verb>improved?|worsen(?:ed)?|reduced?) {stat}(?: by (?P<z>\d))?)"
    )


def set_to(stat: str, number: str = X) -> str:
    """`set S 8`, `set S to 8` or `S becomes 8`."""
    return rf"(?:set~{stat}(?:~to|:)?|{stat}~(?:becomes|set~to)) ?{number}"


def on_critical(roll: str) -> str:
    """`on a critical wound`, `per crit wound` or `on 6s to wound`."""
    return rf"~(?:per|for|on)~(?:a~|each~)?(?:{CRITICAL}~{roll}s?|6'?s?~to~{roll})"


def rolls(roll: str) -> str:
    """`hits`, `to hit` or `hit rolls`."""
    return rf"(?:to~)?{roll}s?(?:~rolls?)?"


def reroll_one(roll: str) -> str:
    """`reroll one hit roll`, `rr a wound` or `one hit reroll`."""
    one = r"(?:one|1|a~single|single|a)"
    return rf"{REROLL}{one}~(?:failed~)?{roll}(?:~roll|~die)?|{one}~{roll}~re~roll"


def one_is_six(roll: str) -> str:
    """`one hit roll is a 6` or `miracle 6 to hit`."""
    return rf"(?:one|1)~{roll}(?:~roll)?~is~(?:a~)?(?:6|six)|miracle~6~(?:to|for|on)~{roll}"


def reroll_ones(roll: str) -> str:
    """`reroll hit rolls of 1` or `rr 1s to hit`."""
    ones = r"(?:1'?s?|ones?)"
    return rf"{REROLL}(?:{rolls(roll)}~(?:of~)?{ones}|{ones}~(?:(?:for|on)~)?{rolls(roll)})"


def reroll_failures(roll: str) -> str:
    """`reroll hits`, `reroll all failed hit rolls` or `full hit rerolls`."""
    return (
        rf"(?:full~)?{REROLL}(?:all~|the~)?(?:fail(?:ed|s|ures)~)?{rolls(roll)}(?:~fail(?:s|ures))?"
        rf"|(?:full~)?{roll}~re~rolls?"
    )


def fish(roll: str) -> str:
    """`reroll all but critical hits` or `fish for crit wounds`."""
    but = rf"(?:all~but|non|fish(?:ing)?(?:~for)?)~(?:{CRITICAL}|6'?s)"
    return rf"(?:{REROLL})?{but}~{rolls(roll)}|{REROLL}{rolls(roll)}~{but}"


def no_rerolls(roll: str) -> str:
    """`no hit rerolls` or `cannot reroll hits`."""
    return rf"no~{roll}~re~rolls?|(?:no|can'?t|cannot)~{REROLL}{rolls(roll)}"


def critical_on(roll: str) -> str:
    """`critical wounds on 5+` or `5+ crit wounds`. `roll` brings its own leading `~`."""
    return rf"{CRITICAL}{roll}(?:~on)?~{ON}|(?P<y>\d)\+~{CRITICAL}{roll}"


def ignore_modifiers(roll: str) -> str:
    """`ignore hit modifiers` or `ignores modifiers to hit`."""
    return rf"{IGNORE}(?:{roll}(?:~roll)?~{MODIFIERS}|{MODIFIERS}~to~{roll}(?:~rolls?)?)"


MORTAL_WOUNDS = (
    # 6 dice for mortal wounds on 4+, 3 dice for D3 mortals on 2+, and perhaps "max 6"
    rf"(?:roll~)?(?P<dice>\d\d?)~(?:(?:dice|die)(?:~for|,)?|d6'?s?~for)"
    rf"~(?:(?P<z>{NUMBER_OR_DICE})~)?{MORTALS}~on~(?:an?~|each~)?(?P<each>\d)(?:\+|'?s)?"
    r"(?:,?~\(?(?:max(?:imum)?|at~most)~(?P<cap>\d\d?)\)?)?"
    # D3 mortal wounds, and perhaps "on 2+"
    rf"|\+?{X}~(?:extra~)?{MORTALS}(?:~on~(?:an?~)?(?P<once>\d)\+)?"
    rf"|(?:extra~)?{MORTALS}~(?P<y>{NUMBER_OR_DICE})"
)
