"""One tolerant reading of every layout: a line with a price starts a unit, and the rest is its own.

Night Watch (545 Points)        the title: priced, but the battle size is still to come
Vigil                           header, kept for the catalogue to find names in
Strike Force (2,000 Points)     the battle size
BATTLELINE                      a heading
Wardens (80 Points)             a unit
  • 4x Warden                   its lines, nested by where their words start
     ◦ 4x Rifle
"""

import re
from collections.abc import Iterator
from typing import Literal

from engine import InputError
from engine.common.folding import clean_name, fold
from engine.warhammer.importing.lists.written import Line, WrittenList, WrittenUnit

MAX_LENGTH = 40_000  # a long real list has about 8,000
MAX_UNITS = 100
MAX_LINE = 1_000
_MAX_DEPTH = 6
_SMALLEST_GAME = 500
EXAMPLE = "Each unit needs a line with its price, such as “Plague Marines (90 points)”."

_NUMBER = r"[0-9]{1,2}[,. ][0-9]{3}|[0-9]{1,5}"
_POINTS = r"(?:pts?|points?|punkte|puntos|punti)"
_PRICE = re.compile(
    rf"""[(\[] \ ? (?P<inside>{_NUMBER}) \ ? {_POINTS} (?:\ limit)? \ ? [)\]]
       | (?:\ [-–])? \ (?P<after>[0-9]{{1,5}}) \ ? {_POINTS} $""",
    re.VERBOSE | re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[•◦▪▫·●○‣■]\s*|[-*.]\s+)+")
_UNIT = re.compile(
    r"""(?: \[\w+\]\ | [\w\ ]{2,20}:\ ? )?    # [Leader] or Char1:
        (?: (?P<count>[0-9]{1,3})\ ?[x×]?\ )? (?P<name>.+?)
        (?: \ [x×(] (?P<after>[0-9]{1,3}) (?:\ models)? \)? )?""",
    re.VERBOSE,
)
# These match folded text.
_HEADING = re.compile(
    r"(allied units?|allies( .*)?|attached units|battleline|beast|character|configuration"
    r"|dedicated transport|drone|epic hero(es)?|fortification|infantry|monster|mounted|other"
    r"|other datasheet|swarm|vehicle|unit|personnage|ligne|autres fiches techniques"
    r"|transports? assigne|unites (attachee|alliee))s?"
)
_ATTACHED = re.compile(r"attached unit [0-9]+|unite [0-9]+ attachee")
_BATTLE_SIZE = re.compile(
    r"\b(battle size|incursion|strike force|onslaught|combat patrol|force de frappe|offensive)\b"
    r"( [0-9])?$"
)
_BOILERPLATE = re.compile(
    r"(exported (with|from)|exporte avec|created with|end of roster|https? |show hide options"
    r"|force dispositions?|dispositions? des forces|number of units|secondary|player( name)? "
    r"|team( name)? |[0-9]+th edition army list|.* reference$)"
)
_TOTAL = re.compile(r"(total( army)?( points)?|points|army roster)\b")
_ROLE = re.compile(r"(attached as|attachee en tant que) (?P<bodyguard>bodyguard|gardes)?")
_APART = re.compile(
    r"(enhancements?|optimisation|e) ?:|(warlord|seigneur de guerre)$", re.IGNORECASE
)
_LEADS = re.compile(r"(?:leading|leads|attached to|supporting) ?: ?(.+)", re.IGNORECASE)
_EDITIONS: dict[Literal[10, 11], re.Pattern[str]] = {
    10: re.compile(r"\b10th edition|(app version|de lappli) v1 "),
    11: re.compile(
        r"\b11th edition|(app version|de lappli) v2 |detachment points|points de detachement"
        r"|force disposition|attached unit 1|^detachments ",
        re.MULTILINE,
    ),
}


def has_prices(text: str) -> bool:
    """Whether a text looks like an army list, and not like a table of units."""
    lines = (" ".join(line.split()) for line in text[:MAX_LENGTH].splitlines())
    return any(found["inside"] for line in lines if (found := _PRICE.search(line[:MAX_LINE])))


def read_outline(text: str) -> WrittenList:
    if len(text) > MAX_LENGTH:
        raise InputError(f"That list is over {MAX_LENGTH:,} characters, the most I read.")
    reader = _Reader()
    lines = list(_lines(text))
    for column, bulleted, line in lines:
        if len(line) > MAX_LINE:
            raise InputError(f"A line of that list is over {MAX_LINE:,} characters.")
        reader.read(column, line, bulleted=bulleted)
    written = reader.finish()
    if not written.units:
        raise InputError(f"I found no army list in that. {EXAMPLE}")
    if len(written.units) > MAX_UNITS:
        raise InputError(f"That list has more than {MAX_UNITS} units, the most I read.")
    folded = "\n".join(fold(line) for _, _, line in lines)
    written.edition = next((n for n, signs in _EDITIONS.items() if signs.search(folded)), None)
    # New Recruit names a detachment's rule after it in the 11th, which alone has several.
    named = [line for line in written.header if line.startswith("DETACHMENT:")]
    if named and not written.edition:
        written.edition, written.edition_guessed = 11 if set(",(") & set(named[0]) else 10, True
    return written


def _lines(text: str) -> Iterator[tuple[int, bool, str]]:
    """Each line's words, with the column where they start and whether a bullet came first."""
    text = text.replace("\u00a0", " ").replace("\u202f", " ").replace("**", "").strip()
    text = re.sub(r"```(?:\w{1,10}$)?", "", text, flags=re.MULTILINE)
    for raw in (text if len(text.splitlines()) > 1 else _unflattened(text)).splitlines():
        line = re.sub(r"^>+ ?", "", raw).expandtabs(4).rstrip()
        indent = len(line) - len(line.lstrip())
        bullet = _BULLET.match(line, indent)
        start = bullet.end() if bullet else indent
        if words := clean_name(line[start:]):
            yield start + ("◦" in line[:start]), bool(bullet), words


def _unflattened(text: str) -> str:
    """Discord turns the line breaks of a list pasted into an option into spaces."""
    starts = (
        r"\s|[•◦]|[+&] [A-Z]|#|Enhancements?:|[A-Z][a-z]{3}[0-9]+:|Strike Force \(|Battle Size:"
        r"|Detachments?:|Force Dispositions?:|Attached [Uu]nit [0-9]"
    )
    text = re.sub(rf"(?<=[^ •◦]) (?={starts})", "\n", text)
    text = re.sub(r"(?<=[)\]]) (?=[A-Z])", "\n", text)
    text = re.sub(r"(?<=[^:\s•◦,]) (?=[0-9]+x [^,:()\n]{1,60}\([0-9]+ ?pts\))", "\n", text)
    if any(len(_PRICE.findall(line[:MAX_LINE])) > 1 for line in text.splitlines()):
        raise InputError(
            "That list has lost its line breaks. Send /40k import with no options and paste it "
            "into the form, or attach it as a file."
        )
    return text


class _Reader:
    def __init__(self) -> None:
        self._list = WrittenList()
        self._unit: WrittenUnit | None = None
        self._open: list[tuple[int, Line]] = []
        self._groups = 0
        self._group: int | None = None
        self._started = False  # whether a heading or a bullet has shown that the header is over

    def read(self, column: int, text: str, *, bulleted: bool) -> None:
        if self._unit and (bulleted or _APART.match(text)):
            self._started = True
            self._add(self._unit, column, text)
            return
        price = _PRICE.search(text)
        before = (text[: price.start()] if price else text).strip(" +#=:-–")
        points = int(re.sub(r"\D", "", price["inside"] or price["after"])) if price else None
        if self._read_frame(text, fold(before), points):
            return
        if price and points is not None and (unit := _UNIT.fullmatch(before)):
            count = unit["count"] or unit["after"]
            self._unit = WrittenUnit(
                unit["name"], points, int(count) if count else None, group=self._group
            )
            self._list.units.append(self._unit)
            self._open = []
            if rest := text[price.end() :].strip(" :").removeprefix("with "):
                self._unit.lines.append(Line(rest))
        elif self._unit:
            self._add(self._unit, column, text)
        else:
            (self._list.unread if self._list.units else self._list.header).append(text.strip(" +"))

    def finish(self) -> WrittenList:
        """A first price that is most of the rest put together is the whole list's."""
        units = self._list.units
        rest = sum(unit.points for unit in units[1:])
        if (
            len(units) > 2
            and self._list.points is None
            and units[0].points >= 0.9 * rest >= 0.8 * _SMALLEST_GAME
        ):
            self._take_title(1)
        return self._list

    def _read_frame(self, text: str, folded: str, points: int | None) -> bool:
        """Take a line that is about the list as a whole, if this is one."""
        written = self._list
        if _ATTACHED.fullmatch(folded) or _HEADING.fullmatch(folded):
            self._end_header()
            self._groups += 1
            self._group = self._groups if _ATTACHED.fullmatch(folded) else None
        elif points is not None and _BATTLE_SIZE.search(folded):
            self._end_header()
            written.battle_size = points
            written.header += filter(None, _PRICE.split(text)[::3])
        elif size := self._bare_battle_size(folded, points):
            self._end_header()
            written.battle_size = size
        elif _TOTAL.match(folded) and (
            total := re.search(_NUMBER, text if points is None else str(points))
        ):
            self._end_header()
            written.points = int(re.sub(r"\D", "", total[0]))
            written.header += re.findall(r"Roster \(([^()]+)\)", text)
        elif re.match(r"\+ ?warlord", text, re.IGNORECASE):
            written.warlord = text.partition(":")[2].strip()
        elif re.match(r"(faction|detachment|detachement)s?\b", folded) and ":" in text:
            self._end_header()
            written.header.append(text.strip(" +"))
        elif not (_BOILERPLATE.match(folded) or re.match(r"\+ ?ENHANCEMENT|& .*\(on ", text)):
            return False  # that summary repeats what the units say
        self._unit = None
        return True

    def _bare_battle_size(self, folded: str, points: int | None) -> int | None:
        """`2000 points` in the header, or a round sum under the title in another language."""
        units = self._list.units
        if not units and (alone := re.fullmatch(rf"([0-9]{{3,4}}) ?{_POINTS}", folded)):
            return int(alone[1])
        under_title = (
            not self._started and len(units) == 1 and units[0].lines and not units[0].models
        )
        is_round = points and points >= _SMALLEST_GAME and points % 250 == 0
        return (
            points if under_title and is_round and units[0].points >= _SMALLEST_GAME * 0.9 else None
        )

    def _end_header(self) -> None:
        """A priced line or two before the first bullet, heading or battle size was the title."""
        units = self._list.units
        if (
            not self._started
            and len(units) in (1, 2)
            and not any(each.models for each in units[1:])
        ):
            self._take_title(len(units))
        self._started = True

    def _take_title(self, count: int) -> None:
        written = self._list
        titles, written.units = written.units[:count], written.units[count:]
        for title in titles:
            written.header += [written.title] if written.title else []
            written.title = f"{title.models} {title.name}" if title.models else title.name
            written.points = title.points
            written.header += [each.text for line in title.lines for each in (line, *line.children)]

    def _add(self, unit: WrittenUnit, column: int, text: str) -> None:
        if role := _ROLE.match(fold(text) + " "):
            unit.bodyguard = bool(role["bodyguard"])
            return
        if leads := _LEADS.fullmatch(text):
            unit.leads = leads[1]
            return
        while self._open and (self._open[-1][0] >= column or len(self._open) >= _MAX_DEPTH):
            self._open.pop()
        line = Line(text)
        if _APART.match(text):
            unit.lines.append(line)
            return
        (self._open[-1][1].children if self._open else unit.lines).append(line)
        self._open.append((column, line))
