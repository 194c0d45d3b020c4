"""What every part of the notation does with text: tidying it, and finding words and numbers."""

import re
from functools import cache

from anyascii import anyascii

from engine import InputError
from engine.common.folding import fold
from engine.common.formatting import quoted
from engine.warhammer.profiles import Roll

MAX_TEXT = 6000
WORD_END = r"(?![a-z0-9])"
KEYWORDS = (
    *("infantry", "vehicle", "monster", "character", "fly", "psyker", "titanic", "walker"),
    *("mounted", "beast", "swarm", "aircraft", "fortification", "daemon", "chaos", "imperium"),
    *("battleline", "transport", "towering", "epic hero", "terminator", "grenades", "tyranids"),
)
_GAP = (
    r"(?:[\s,;/|&()\[\]]"
    r"|\.(?!\d)|and\b|none\b"
    r"|[-+](?=\s+[a-z]|\s*$|\s*[,\]]))*"  # a dash or a plus that is no number's sign
)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A notation's expression, compiled when it is first needed."""
    return re.compile(source.replace("~", "[ -]?"), re.IGNORECASE | re.ASCII)


def plain(text: str) -> str:
    """Text with a phone's or a PDF's punctuation made ordinary. Letters are left alone."""
    if len(text) > MAX_TEXT:
        raise InputError(f"That is over {MAX_TEXT:,} characters, the most I read.")
    if not text.isascii():
        text = re.sub(r"[^\w\x00-\x7f]", lambda mark: anyascii(mark[0]), text.replace("—", "-"))
    return " ".join(text.replace("''", '"').split())


def read_roll(text: str) -> Roll:
    found = pattern(r"(\d{0,2})d(\d{1,2})(?:\+(\d{1,2}))?|\d{1,6}").fullmatch(text.replace(" ", ""))
    if not found:
        raise InputError(f"{quoted(text)} is not a number, or dice such as D6+1.")
    if found[2] is None:
        return Roll(int(found[0]))
    return Roll(int(found[3] or 0), int(found[1] or 1), int(found[2]))


def keyword(text: str) -> str:
    """The form in which keywords are compared: `VEHICLES` is `vehicle`."""
    word = fold(text)
    return word[:-1] if word.endswith("s") and word[:-1] in KEYWORDS else word


def skip_gap(text: str, start: int) -> int:
    """Where the next word starts, past separators."""
    gap = pattern(_GAP).match(text, start)
    return gap.end() if gap else start
