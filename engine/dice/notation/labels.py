"""The words round a roll. Any that could be a rule are refused or named.

No list holds every game's rules, so it is the labels that must be known: only a capitalised name,
or words for what a roll is for, pass without a note.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.formatting import quoted
from engine.dice.notation.vocabulary import (
    FEATURES,
    FILLERS,
    JOINERS,
    NUMBER,
    OFTEN_MISSPELT,
    PURPOSES,
    QUALIFIERS,
    RULES,
)

LONGEST_LABEL = 200

_AS_LABEL = "If it is only a label, put a # before it."

_DICE = re.compile(r"(?<![a-z])\d*d(?:\d|%|\{)|\ddf", re.IGNORECASE)
_SUM = re.compile(r"[+*/<>=] ?\d|(?<!\w)- ?\d")
_TAG = re.compile(r"(?<!\[)\[([^\[\]]*)\]|/\*(.*?)\*/")


def has_dice(words: str) -> bool:
    return bool(words and _DICE.search(words))


def read(
    prose: Sequence[str], typed: str, comment: str, used: Sequence[str]
) -> tuple[str, list[str]]:
    """The label of the roll that was `typed`, and a note on what in it might have been a rule.

    `prose` is the words that the grammar left, and `used` the phrases that it read.
    """
    if not (prose or comment or "[" in typed or "/*" in typed):
        return "", []
    tags = [square or starred for square, starred in _TAG.findall(typed)]
    runs = [_TAG.sub("", run).strip(",:.? ") for run in prose]
    runs = [run[1:-1] if re.fullmatch(r"\([^()]*\)", run) else run for run in runs]
    runs = [run for run in runs if run and run.lower() not in FILLERS]
    remark = comment.lstrip("#/! ")
    label = ", ".join(filter(None, (" ".join(part.split()) for part in [*tags, *runs, remark])))
    if not label:
        return "", []
    if len(label) > LONGEST_LABEL:
        raise InputError(f"The label {quoted(label)} is over {LONGEST_LABEL} characters long.")
    for run in runs:
        _refuse_rules(run, used)
    doubtful = [run for run in runs if may_change_a_roll(run) or not _is_plain_label(run)]
    doubtful += [tag for tag in tags if looks_like_a_rule(tag) or has_dice(tag)]
    notes = [f"{quoted(words)} is only a label, so it is not counted." for words in doubtful]
    if has_dice(comment.partition(";")[2]):
        notes.append("All after a # is one label, so the roll after its ; is not counted.")
    if comment.startswith("!"):
        notes.append("After a space, ! starts a label. For dice that explode, write as in 8d6!.")
    return label, notes


def looks_like_a_rule(words: str) -> bool:
    return bool(advice(words) or _find(FEATURES, words))


def may_change_a_roll(words: str) -> bool:
    return looks_like_a_rule(words) or bool(_find(rf"[a-z]*\d+|{NUMBER}", words))


def _is_plain_label(words: str) -> bool:
    return _is_name(words) or not _unknown_words(words)


def _is_name(words: str) -> bool:
    """“Fireball”, but not an abbreviation such as “EA”."""
    return words[:2].istitle() and words[1:2].islower()


def _unknown_words(words: str) -> list[str]:
    known = rf"{PURPOSES}|{JOINERS}|{NUMBER}"
    found = re.findall(r"\b[^\W\d]+", words)
    return [word for word in found if not re.fullmatch(known, word, re.IGNORECASE)]


def advice(words: str) -> str:
    """The spelling for the first rule that `words` name, if they name one."""
    return next((spelling for _, spelling in _rules(words)), "")


def _find(pattern: str, words: str) -> re.Match[str] | None:
    """As whole words: not the “half” of “half-orc”, nor the “max” of “Max's”."""
    return re.search(rf"(?<![\w-])(?:{pattern})(?![\w'’-])", words, re.IGNORECASE)


def _rules(words: str) -> Iterator[tuple[re.Match[str], str]]:
    for pattern, spelling in RULES.items():
        if (found := _find(pattern, words)) and not has_dice(found[0]):
            yield found, spelling


def _is_name_round_a_rule(words: str) -> bool:
    """“Double Slice” and “Best friend”, but not “Half damage” or “Reroll Ones”."""
    others = words
    for found, _ in _rules(words):
        others = others.replace(found[0], " ")
    about_dice = re.search(r"\d", words) or _find("damage|dmg|rolls?", others)
    return (
        _is_name(words)
        and not about_dice
        and bool(_unknown_words(others) or _find(PURPOSES, others))
    )


def _refuse_rules(run: str, used: Sequence[str]) -> None:
    if has_dice(run) or _SUM.search(run):
        raise InputError(
            f"I can't tell whether {quoted(run)} is part of the roll or a label. "
            "A label goes last, after a # if it has dice or sums in it."
        )
    words = run.strip("()!")
    for found, spelling in _rules(words):
        # In the middle of other words, as in “to keep watch”, it is more likely a label.
        at_an_end = found.start() == 0 or found.end() == len(words)
        in_a_name = _is_name(found[0]) and _is_name_round_a_rule(words)
        if (at_an_end and not in_a_name) or _find(NUMBER, words):
            raise InputError(f"I can't count {quoted(run)}. {spelling} {_AS_LABEL}")
    if used and (_find(QUALIFIERS, words) or re.match(rf"(?:{NUMBER})\b", words, re.IGNORECASE)):
        raise InputError(
            f"I can't tell what {quoted(run)} does to {quoted(used[0])}. {advice(used[0])} "
            f"{_AS_LABEL}"
        )
    for word in re.findall(r"[a-z]{5,}", words, re.IGNORECASE):
        slip = process.extractOne(word.lower(), OFTEN_MISSPELT, scorer=fuzz.ratio, score_cutoff=84)
        if slip and slip[0] != word.lower():
            raise InputError(
                f"I can't count {quoted(word)}. Did you mean {quoted(slip[0])}? {_AS_LABEL}",
                correction=(word, slip[0]),
            )
