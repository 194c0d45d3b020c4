"""Find the rolls in a chat message, such as “I need d20+5 >= 15 to get across. Any ideas?”."""

import re
from contextlib import suppress

from engine import InputError
from engine.dice.notation import labels
from engine.dice.notation.parser import parse

_MOST_ROLLS = 6
_SENTENCE_END = re.compile(r"\n|[.?](?:\s|$)")
_MARKED = re.compile(r"`([^`]{1,1000})`|\[\[([^\[\]]{1,1000})\]\]")
_START = re.compile(
    r"""(?<![\w.])
    (?:\d{1,4}\s?[\#@x*+]\s?)?                  # 6#, 2@ or 3 +
    (?:[({]|(?:max|min|floor|ceil|round)\(){0,5}
    \d{0,4}[dw](?:\d|%|f\b|\{)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def find_rolls(message: str) -> tuple[str, float] | None:
    """The rolls in `message` as one line, and the share of the message that they are.

    A roll in code marks or `[[ ]]` ends there. Any other runs to the end of its sentence, so that
    words such as “with advantage” are read. Other words are left out, unless they may be a rule.
    """
    rolls, length = [], 0
    for sentence in _SENTENCE_END.split(message):
        marked = [code or inline for code, inline in _MARKED.findall(sentence)]
        if found := [roll for roll in marked if _START.search(roll)]:
            around = _MARKED.sub(" ", sentence)
        elif start := _START.search(sentence):
            around, rest = sentence[: start.start()], sentence[start.start() :]
            found = [_without_chatter(" ".join(rest.split()))]
        else:
            continue
        length += sum(map(len, found))
        if labels.looks_like_a_rule(around):
            words = " ".join(re.findall(r"[\w'+-]+", around))
            found[0] = f"{found[0]} [{words[-labels.LONGEST_LABEL // 2 :]}]"
        rolls += found
        if len(rolls) > _MOST_ROLLS:
            return None
    if not rolls:
        return None
    return "; ".join(rolls), length / len(message.strip())


def _without_chatter(roll: str) -> str:
    """`roll` without the words at its end that are a mere label."""
    with suppress(InputError):  # the command will say what is wrong
        whole = parse(roll)
        words, label = roll.split(), whole[-1].label.split()
        while len(words) > 1 and label and words[-1].strip(",:") == label.pop().strip(",:"):
            words.pop()
        shorter = " ".join(words).rstrip(",:")
        same = list(map(str, parse(shorter))) == list(map(str, whole))
        if same and not labels.may_change_a_roll(roll.removeprefix(shorter)):
            return shorter
    return roll
