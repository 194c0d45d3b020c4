"""Tell a roll's notation from the words round it."""

import re

from engine import InputError
from engine.common.names import quoted

LONGEST_LABEL = 200

_COMMAND = re.compile(r"^[/!.](?:roll|r) ", re.IGNORECASE)
_TAG = re.compile(r"\[([^\[\]]*)\]")
_KEYWORDS = re.compile(r"(?:d?f)?(?:[kdp][hl]?|r[ro]?|e|m[ia]|cs|x)?", re.IGNORECASE)
_LETTERS = re.compile("[a-z]+", re.IGNORECASE)
_SYMBOLS = re.compile(r"[-+*/(){}<>=!%,.:;\w−–—×÷≥≤≠]+", re.ASCII)
# What would change the total if it were read, so must not pass as words.
_NOTATION = re.compile(
    r"(?<![a-z])d(?:\d|%|\{)|\ddf|[+*/<>=×÷≥≤] ?\d|(?<!\w)[-−–—] ?\d|^[krem][a-z]?\d"
    r"|^(?:plus|minus|times) \d",
    re.IGNORECASE,
)
_ADVANTAGE = re.compile(r"(adv|dis|disadv)(?:antage)?\b ?", re.IGNORECASE)
_KEEP_OR_DROP = re.compile(
    r"(keep|drop) (?:the )?(?:(\d{1,4}) )?(high|low)(?:est)?\b(?: (\d{1,4})\b)?[ ,]*", re.IGNORECASE
)
_IN_WORDS = re.compile(r"(?:keep|drop|re-?roll|explod)(?:e|s|p?ing)?\b", re.IGNORECASE)
_LONE_D20 = re.compile(r"(?:^|(?<=[-+(]) ?)(?:1 ?)?d ?20(?= ?(?:[-+*/)<>=]|$))", re.IGNORECASE)

_VERSUS = re.compile(r" (?:vs\.?|versus) (?=[-(]*\d* ?d ?[\d%{]|\d*df\b|\d+$)", re.IGNORECASE)


def rivals(text: str) -> tuple[str, str | None]:
    """The two sides of `2d6 vs d12` or `d20 vs 15`. In `d20 vs goblins` there is only a label."""
    text = " ".join(text.split())
    found = _VERSUS.search(text.partition("#")[0])
    return (text[: found.start()], text[found.end() :]) if found else (text, None)


def split(text: str) -> tuple[str, str]:
    """The notation, and the label: `[tags]`, the words that follow it, and all after a `#`."""
    text, _, comment = _COMMAND.sub("", " ".join(text.replace("`", "").split())).partition("#")
    tags = _TAG.findall(text)
    words = _TAG.sub(" ", text).split()
    end = next((at for at, word in enumerate(words) if at and _is_prose(word)), len(words))
    notation, prose = " ".join(words[:end]).rstrip(",:;"), " ".join(words[end:])
    if _NOTATION.search(prose):
        raise InputError(
            f"I can't tell whether {quoted(prose)} is part of the roll or a label. "
            "A label goes last, after a # if it has dice or sums in it."
        )
    if (edge := _ADVANTAGE.match(prose)) and _LONE_D20.search(notation):
        both = "2d20kh1" if edge[1].lower() == "adv" else "2d20kl1"
        notation, prose = _LONE_D20.sub(both, notation, count=1), prose[edge.end() :]
    if (kept := _KEEP_OR_DROP.match(prose)) and re.fullmatch(r"\d+ ?[dD] ?\d+", notation):
        notation += f"{kept[1][0]}{kept[3][0]}{kept[2] or kept[4] or 1}"
        prose = prose[kept.end() :]
    elif _IN_WORDS.match(prose) and not re.search(r"(?i)[!kprel]|\dd\d+d", notation):
        raise InputError(
            f"Write {quoted(prose)} as part of the roll, as in 4d6dl1, 4d6kh3, 2d6ro1 or 3d6!. "
            "If it is only a label, put a # before it."
        )
    label = ", ".join(filter(None, map(str.strip, [*tags, prose, comment])))
    if len(label) > LONGEST_LABEL:
        raise InputError(f"The label {quoted(label)} is over {LONGEST_LABEL} characters long.")
    return notation, label


def _is_prose(word: str) -> bool:
    if word[0] in "+*/<>=!":
        return False
    return not _SYMBOLS.fullmatch(word) or not all(map(_KEYWORDS.fullmatch, _LETTERS.findall(word)))
