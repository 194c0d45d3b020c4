"""The words round a roll. Any that look like a rule are refused or named."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.formatting import quoted

LONGEST_LABEL = 200

# Words for things that change a roll, and the spelling that does each.
_RULES = {
    r"(?:dis)?adv(?:antaged?)?|dis|elven accuracy": "Write as in d20+5 adv, or 3d20kh1+5.",
    r"keep(?:s|ing)?|kept|drop(?:s|ped|ping)?|discard\w*|remov(?:e|ing)|ignor(?:e|ing)"
    r"|(?:high|low|larg|small)(?:est|er)|best|worst|middle|median"
    r"|(?:top|bottom|take|pick|choose) (?:\d+|one|two|three)": (
        "To keep or drop dice, write as in 4d6kh3 or 4d6dl1."
    ),
    r"re-?roll\w*": "To reroll, write as in 2d6ro1 (once) or 2d6r<=2 (until none is left).",
    r"explod\w+|aces|acing|compound(?:s|ing)|open-ended": "To explode, write 3d6! or 3d6e>=5.",
    r"half|halve[ds]?|quartered": (
        "To halve a roll, write as in 8d6/2; for a save, d20+3 DC 15 half 8d6."
    ),
    r"(?:doubl|tripl)(?:e[ds]?|ing)|twice|thrice|times": (
        "Write as in 2d6*2 to double a total, 2#2d6 for two rolls, or max(2d6, 2d6) for the better."
    ),
    r"plus|minus|add(?:ed|ing)?|subtract\w*|multipl(?:y|ied)|divided?|squared|rounded|round up": (
        "Write sums with + - * and /, as in ceil((2d6+3)/2)."
    ),
    r"successes|count(?:ing)?|sixes|fives|ones|\d+'?s|hits? on|botch\w+|glitch\w*": (
        "To count dice, write as in 10d6cs>=5 or 6d10t7f1."
    ),
    r"at (?:least|most)|or (?:more|less|fewer|better|worse|over|under|above|below)"
    r"|(?:over|under|above|below|beats?|meets?|needs?|needing|target|tn|dn|diff|difficulty|on|hit"
    r"|equals?|exactly|than|between|threshold) ?\d+(?! [a-z]{2,}s\b)": (
        "For a chance, write as in 2d6>=7, 2d6 in 7..9 or 10d6cs>=5."
    ),
    r"(?:min|max)(?:imum)? (?:of )?\d+|maximi[sz]ed|capped": (
        "Write as in max(1, d4-2) to limit a total, or 4d6mi2 for each die."
    ),
    r"(?!lv)[a-z]{1,2}\d+": "I know no such modifier: see /help topic:dice.",
    r"^p$": "For a roll that only you see, use the private option.",
}
# Names that may only say where a bonus came from, so they are named and not refused.
_FEATURES = (
    r"crit(?:s|icals?)?|bless(?:ed)?|guidance|bane|lucky?|inspiration|gw[fm]|great weapon \w+"
    r"|sharpshooter|savage attack\w*|reliable talent|resist(?:ance|ant|ed)?|vulnerab\w+|empowered"
    r"|(?:wild|bonus|penalty|extra) dic?e|edge|rote|boons?|min(?:imum)?|max(?:imum)?|average|each"
    r"|hits|pairs?|sets|straight|matching|the same|evens?|odds?|[½¼]|(?:vor|nach)teil"
)
_NUMBER = r"\d+|two|three|four|five|six|seven|eight|nine|ten"
# Beside a phrase that was read, these would change what it means: “no advantage”, “best 3 of 4”.
_QUALIFIERS = r"no|not|without|w/o|unless|if|only|except|super|greater|once|of \w+"
_OFTEN_MISSPELT = ("advantage", "disadvantage", "highest", "reroll")
_FILLERS = ("and", "then", "with", "but", "die", "dice")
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
    tags = [square or starred for square, starred in _TAG.findall(typed)]
    runs = [_TAG.sub("", run).strip(",:.? ") for run in prose]
    runs = [run[1:-1] if re.fullmatch(r"\([^()]*\)", run) else run for run in runs]
    runs = [run for run in runs if run and run.lower() not in _FILLERS]
    remark = comment.lstrip("#/! ")
    label = ", ".join(filter(None, (" ".join(part.split()) for part in [*tags, *runs, remark])))
    if not label:
        return "", []
    if len(label) > LONGEST_LABEL:
        raise InputError(f"The label {quoted(label)} is over {LONGEST_LABEL} characters long.")
    for run in runs:
        _refuse_rules(run, used)
    doubtful = [
        run for run in runs if looks_like_a_rule(run) or _find(rf"[a-z]*\d+|{_NUMBER}", run)
    ]
    doubtful += [tag for tag in tags if looks_like_a_rule(tag) or has_dice(tag)]
    notes = [f"{quoted(words)} is only a label, so it is not counted." for words in doubtful]
    if has_dice(comment.partition(";")[2]):
        notes.append("All after a # is one label, so the roll after its ; is not counted.")
    if comment.startswith("!"):
        notes.append("After a space, ! starts a label. For dice that explode, write as in 8d6!.")
    return label, notes


def looks_like_a_rule(words: str) -> bool:
    return bool(advice(words) or _find(_FEATURES, words))


def advice(words: str) -> str:
    """The spelling for the first rule that `words` name, if they name one."""
    return next((spelling for _, spelling in _rules(words)), "")


def _find(pattern: str, words: str) -> re.Match[str] | None:
    """As whole words: not the “half” of “half-orc”, nor the “max” of “Max's”."""
    return re.search(rf"(?<![\w-])(?:{pattern})(?![\w'’-])", words, re.IGNORECASE)


def _rules(words: str) -> Iterator[tuple[re.Match[str], str]]:
    for pattern, spelling in _RULES.items():
        if (found := _find(pattern, words)) and not has_dice(found[0]):
            yield found, spelling


def _refuse_rules(run: str, used: Sequence[str]) -> None:
    if has_dice(run) or _SUM.search(run):
        raise InputError(
            f"I can't tell whether {quoted(run)} is part of the roll or a label. "
            "A label goes last, after a # if it has dice or sums in it."
        )
    words = run.strip("()!")
    for found, spelling in _rules(words):
        # In the middle of other words, as in “to keep watch”, it is more likely a label.
        if found.start() == 0 or found.end() == len(words) or _find(_NUMBER, words):
            raise InputError(f"I can't count {quoted(run)}. {spelling} {_AS_LABEL}")
    if used and (_find(_QUALIFIERS, words) or re.match(rf"(?:{_NUMBER})\b", words, re.IGNORECASE)):
        raise InputError(
            f"I can't tell what {quoted(run)} does to {quoted(used[0])}. {advice(used[0])} "
            f"{_AS_LABEL}"
        )
    for word in re.findall(r"[a-z]{5,}", words, re.IGNORECASE):
        slip = process.extractOne(word.lower(), _OFTEN_MISSPELT, scorer=fuzz.ratio, score_cutoff=84)
        if slip and slip[0] != word.lower():
            raise InputError(
                f"I can't count {quoted(word)}. Did you mean {quoted(slip[0])}? {_AS_LABEL}",
                correction=(word, slip[0]),
            )
