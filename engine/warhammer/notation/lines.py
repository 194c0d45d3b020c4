"""What weapon lines and target lines share: a count, a name, labelled stats and abilities."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine import InputError
from engine.common.formatting import quoted
from engine.warhammer.notation.abilities import MAX_ABILITIES, Reading, not_understood, phrase_at
from engine.warhammer.notation.text import pattern, plain, skip_gap
from engine.warhammer.profiles import Ability, Note, Rule

MAX_NAME = 100
START = r"(?<![^\s,|/(])"  # of a word: nothing before it, or a separator
END = r"(?![^\s,|/).]|\.\d)"
_COUNT = (
    rf"{START}\(?(?:(\d,\d{{3}}|\d{{1,6}}) ?[x*]"  # 10x
    r"|x ?(\d{1,6})"  # (x10)
    rf"|(\d{{1,6}}) models?(?: left| remaining)?)\)?(?:{END}|(?=:))"  # 10 models
    r"|^(\d{1,6})x(?=[a-z])"  # 10xBolter
)
_NO_NAME = rf"{START}(?:[-+.]?\d[\d.]*x?|\S*\d\+|\w?ap\w?-?\d){END}"  # a stat or count gone wrong
_NEXT_COUNT = r"(?<=[^x,]),? (?:then |and |\+ )?(?=\d{1,6} ?x )"
# Abilities that are also everyday words in names: a heavy bolter, a bright lance.
IN_NAMES = frozenset(
    {Rule.HEAVY, Rule.LANCE, Rule.PISTOL, Rule.BLAST, Rule.ASSAULT, Rule.PSYCHIC, Rule.CLEAVE}
    | {Rule.CHARGED, Rule.STEALTH, Rule.CONVERSION, Rule.DAMAGED}
)


def split_lines(text: str) -> list[str]:
    """Lines end at a semicolon or a line break, or where the next one's count begins."""
    lines: list[str] = []
    for line in re.split(r";(?![^\[\]]*\])", plain(re.sub(r"[\r\n]+", ";", text))):
        counted = pattern(r"\s*\d+ ?x").match(line)
        lines += pattern(_NEXT_COUNT).split(line) if counted else [line]
    return [line.strip(" ,") for line in lines if line.strip(" ,")]


@dataclass
class Line:
    """One line, taken apart piece by piece. `rest` is what has not been read yet."""

    rest: str
    count: int | None = None
    name: str = ""
    name_is_quoted: bool = False
    bracketed: list[str] = field(default_factory=list)
    stats: dict[str, re.Match[str]] = field(default_factory=dict)
    abilities: list[Ability] = field(default_factory=list)
    not_counted: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def __post_init__(self) -> None:
        if named := self.take(rf'{START}"([^"]+)"{END}'):
            self.name, self.name_is_quoted = named[1].strip(), True
        while bracket := self.take(r"\[([^\[\]]*)\]"):
            self.bracketed.append(bracket[1])
        if count := self.take(_COUNT):
            self.count = int(count[count.lastindex or 0].replace(",", ""))

    def add(self, reading: Reading) -> None:
        self.abilities += reading.abilities
        self.not_counted += reading.not_counted
        self.notes += reading.notes

    def take(self, source: str) -> re.Match[str] | None:
        """Find something anywhere in the line, and cut it out."""
        if found := pattern(source).search(self.rest):
            before, after = self.rest[: found.start()], self.rest[found.end() :]
            self.rest = f"{before.strip()} {after.strip()}".strip()
        return found

    def read_head(self, head: str) -> None:
        """Read the words before the first stat: a bare count, the name, perhaps abilities."""
        if self.count is None and (bare := pattern(r"(\d{1,6})(?: |$)").match(head)):
            self.count, head = int(bare[1]), head[bare.end() :]
        if not self.name:
            if len(head) > 3 * MAX_NAME:
                raise InputError(f"{quoted(head)} is too long for a name.")
            starts = (word.start() for word in re.finditer(r"\S+", head))
            end = next((at for at in starts if _only_abilities(head, at)), len(head))
            if slip := pattern(_NO_NAME).search(head[:end]):
                raise InputError(
                    f"I can't read {quoted(slip[0])}. If it is part of a name, put that in quotes."
                )
            self.name, head = head[:end].strip(" ,:|->"), head[end:]
        if len(self.name) > MAX_NAME:
            raise InputError(f"{quoted(self.name)} is too long for a name.")
        self.read_stats(head, {})

    def read_stats(self, text: str, labels: Mapping[str, str]) -> None:
        """Read labelled stats and unbracketed abilities, in any order."""
        at = skip_gap(text, 0)
        while at < len(text):
            at = skip_gap(text, self._read_one(text, at, labels))
            if len(self.abilities) + len(self.not_counted) > MAX_ABILITIES:
                raise InputError(f"That is over {MAX_ABILITIES} abilities on one line.")

    def _read_one(self, text: str, at: int, labels: Mapping[str, str]) -> int:
        for label, source in labels.items():
            if found := pattern(source + END).match(text, at):
                if label in self.stats:
                    raise InputError(
                        f"{label} is given twice, as {quoted(self.stats[label][0])} and "
                        f"{quoted(found[0])}. Put a semicolon between profiles."
                    )
                self.stats[label] = found
                return found.end()
        return self.read_other(text, at)

    def read_other(self, text: str, at: int) -> int:
        """Read what is no stat, and say where it ends."""
        if phrase := phrase_at(text, at):
            self.add(phrase.reading)
            return phrase.end
        stat = pattern(r" [a-z]{1,2}[:-]?\d").search(text, at)
        advice = "" if self.name else "A name goes before the stats."
        raise not_understood(text[: stat.start()] if stat else text, at, "word", advice)

    def first_stat(self, labels: Mapping[str, str]) -> int | None:
        found = pattern(f"{START}(?:{'|'.join(labels.values())}){END}").search(self.rest)
        return found.start() if found else None


def _only_abilities(text: str, at: int) -> bool:
    """Whether the rest is all abilities, and starts with one that a name would not end in."""
    if (at := skip_gap(text, at)) == len(text):
        return False
    first = phrase_at(text, at)
    if not first or first.is_name or any(a.rule in IN_NAMES for a in first.reading.abilities):
        return False
    while at < len(text):
        phrase = phrase_at(text, at)
        if not phrase or phrase.reading.not_counted:
            return False
        at = skip_gap(text, phrase.end)
    return True


def split_abilities(text: str) -> tuple[str, str]:
    """A name, and the abilities typed after it: `Mortarion 5+++` is `Mortarion` and `5+++`."""
    text = plain(text)
    starts = [word.start() for word in re.finditer(r"\S+", text[: 3 * MAX_NAME])]
    unbracketed = text.partition("[")[0]  # a bracket may also hold keywords
    for at in starts[1:]:
        if text[at] == "[" or (at < len(unbracketed) and _only_abilities(unbracketed, at)):
            return text[:at].strip(" ,"), text[at:]
    return text, ""


def write_head(count: int, name: str) -> str:
    """A count and a name, quoted if it could be mistaken for anything else."""
    name = re.sub(r'[";\[\]]|(?<=\d) ?[xX](?= )', "", plain(name))[:MAX_NAME].strip()
    starts = [word.start() for word in re.finditer(r"\S+", name)]
    ordinary = re.fullmatch(r"[^\W\d_]+(?:[ '-]+[^\W\d_]+)*", name) and not (
        re.search(r"(?i)\b(melee|ranged|ap|bs|ws|sv)\b", name)
        or any(_only_abilities(name, at) for at in starts)
        or re.search(r"(?i)\b(blast|heavy|lance|assault|psychic|cleave|pistol|conversion)$", name)
    )
    return f"{count}x {name}".strip() if ordinary or not name else f'{count}x "{name}"'
