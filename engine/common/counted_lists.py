"""Lists such as `5 huscarls, bowmen: 1,204 and 2x5 pikes`, and completing their last item.

The text is cut into tokens. Tokens that spell a known name become one, so that a name may hold a
comma, a digit or an "and". What stands between two separators is then a count, a name and
leftovers. Only spaces and punctuation are ever dropped.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from itertools import groupby
from typing import Any

from engine import InputError
from engine.common import numbers
from engine.common.folding import fold
from engine.common.formatting import quoted
from engine.common.names import MOST_SUGGESTIONS, NameIndex

MAX_LENGTH = 20_000
_MOST_TOKENS_IN_NAME = 24
_MOST_WORDS_SEARCHED = 8
_LONGEST_SUGGESTION = 100  # Discord's limit

_LETTER = r"[^\W\d_]"
_NUMBER = rf"""
    (?: [1-9]\d{{0,2}} (?:[ \u00a0\u202f]\d{{3}})+ (?![.,]?\d)  # 1 200
      | \d+ (?:[.,'’]\d+)* )                                    # 1,204 or 2.5
    (?: \ ?k (?!{_LETTER}) )?                                   # 1.2k
"""
_COUNT = re.compile(
    rf"""
    (?P<minus> (?<![\w)]) [-−–] )?
    (?: (?P<times>\d{{1,6}}) \ ?[x×*]\ ? (?=\d) )?              # the 2 of 2x5
    (?P<each> {_NUMBER} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FILLER = rf"""[\s:=×*."“”'‘’_–—-] | x(?!{_LETTER})"""


class _Kind(StrEnum):
    EXTRA = auto()
    COUNT = auto()
    STOP = auto()
    BRACKETS = auto()
    FILLER = auto()
    WORD = auto()
    NAME = auto()


@dataclass(eq=False, slots=True)  # not frozen, which takes several times as long to make
class _Token:
    kind: _Kind
    start: int
    end: int
    text: str


_Tokens = list[_Token]
_KINDS = {kind.value: kind for kind in _Kind}
_WORDING = frozenset({_Kind.WORD, _Kind.NAME})


@dataclass(frozen=True, slots=True)
class Item:
    """One item of a list. Its reader must count, name or refuse `extras` and `leftover`."""

    text: str  # all of it, as typed
    name: str  # as typed, for `NameIndex.find`
    count: float | None = None  # 10 for `2x5`
    times: int = 1  # 2 for `2x5`
    count_first: bool = True
    extras: tuple[str, ...] = ()  # what matched the reader's `extras`
    leftover: str = ""  # all other words and numbers

    def whole_count(self, default: int | None = None) -> int:
        """The count, which must be whole, and must be given unless it has a `default`."""
        count = default if self.count is None else self.count
        if count is None:
            raise InputError(f"How many is {quoted(self.text)}? Put a number before it.")
        if count % 1:
            raise InputError(f"The count in {quoted(self.text)} is not a whole number.")
        return int(count)

    def refuse_leftover(self) -> None:
        if self.leftover:
            raise InputError(
                f"I don't know what {quoted(self.leftover)} means in {quoted(self.text)}."
            )


@dataclass(frozen=True, kw_only=True)
class ListReader:
    """How one game writes its lists.

    `extras` is a pattern for what may qualify an item, such as `prowess 14`: it is neither split
    nor taken for a count. With `run_on`, spaces alone may part items: `40 spear 20 lc`. `amounts`
    are words that stand for a count, such as `all`.
    """

    separators: str = ",;\n"
    and_words: Sequence[str] = ("and", "&", "+")
    extras: str = ""
    run_on: bool = False
    amounts: Mapping[str, float] = field(default_factory=dict)

    def read(self, text: str, names: NameIndex[Any]) -> list[Item]:
        """The items of `text`. `names` shows where each name ends, but none need be known."""
        if len(text) > MAX_LENGTH:
            raise InputError(f"That list is over {MAX_LENGTH:,} characters, the most I read.")
        return [self._item(text, tokens, names) for tokens in self._split(text, names)]

    def complete(
        self, typed: str, names: NameIndex[Any], limit: int = MOST_SUGGESTIONS
    ) -> list[str]:
        """`typed` with each name that its last item may be the start of."""
        if len(typed) > _LONGEST_SUGGESTION:
            return []
        before, last = self.split_last(typed, names)
        whole = (before + name for name in names.suggest(last, limit))
        return [text for text in whole if len(text) <= _LONGEST_SUGGESTION]

    def split_last(self, typed: str, names: NameIndex[Any]) -> tuple[str, str]:
        """All up to the name being typed, and that name: `5 pikes, 3 ` and `bow`."""
        tokens = self._tokens(typed, names)
        start = len(typed)
        while tokens and _is_wording(tokens[-1]):
            start = tokens.pop().start
        # An unfinished name may hold a comma, a digit or an "and" too.
        if start < len(typed):
            earlier = (token.start for token in tokens if _is_wording(token))
            start = next((at for at in earlier if names.starts_a_name(typed[at:])), start)
        before = typed[:start]
        return before + " " if before and not before[-1].isspace() else before, typed[start:]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        stops = [*map(re.escape, self.separators), *map(_alone, self.and_words)]
        counts = [re.sub(r"\?P<\w+>", "?:", _COUNT.pattern), *map(_alone, self.amounts)]
        signs = "".join(word for word in self.and_words if not word[0].isalpha())
        outside = re.escape(self.separators + signs)
        kinds = {
            _Kind.EXTRA: f"(?-x:{self.extras or '(?!)'})",
            _Kind.COUNT: "|".join(counts),
            _Kind.STOP: "|".join(stops) or "(?!)",
            _Kind.BRACKETS: r"\( [^()\n]{0,200} \) | \[ [^][\n]{0,200} \]",
            _Kind.FILLER: _FILLER,
            _Kind.WORD: rf"[^\s\d:=×*.()[\]\"“”_–—{outside}-]+ | .",
        }
        pattern = "|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items())
        return re.compile(pattern, re.VERBOSE | re.IGNORECASE)

    def _scan(self, text: str) -> _Tokens:
        tokens = []
        for found in self._pattern.finditer(text):
            kind = _KINDS[found.lastgroup or ""]
            if kind is _Kind.BRACKETS and _COUNT.fullmatch(inside := found[0][1:-1].strip(" xX×")):
                tokens.append(_Token(_Kind.COUNT, *found.span(), inside))
            elif kind is not _Kind.FILLER and found[0]:
                tokens.append(_Token(kind, *found.span(), found[0]))
        return tokens

    def _tokens(self, text: str, names: NameIndex[Any]) -> _Tokens:
        """The tokens, with each longest run that spells a known name made one."""
        scanned, tokens, at = self._scan(text), [], 0
        while at < len(scanned):
            token = scanned[at]
            if length := self._name_length(text, scanned[at : at + _MOST_TOKENS_IN_NAME], names):
                end = scanned[at + length - 1].end
                token = _Token(_Kind.NAME, token.start, end, text[token.start : end])
            tokens.append(token)
            at += length or 1
        return tokens

    def _name_length(self, text: str, tokens: _Tokens, names: NameIndex[Any]) -> int:
        """How many of these tokens, from the first, spell a known name."""
        if tokens[0].kind is _Kind.STOP or not fold(tokens[0].text):
            return 0
        longest = stops = 0
        for length, token in enumerate(tokens, 1):
            typed = text[tokens[0].start : token.end]
            if not names.starts_a_name(typed):
                break
            stops += token.kind is _Kind.STOP
            if token.kind is _Kind.STOP or not fold(token.text):
                continue
            # “mounted, archer” is two items, as the name Mounted Archer has no separator in it.
            if any(not stops or stops <= self._stops(each) for each in names.spellings(typed)):
                longest = length
        return longest

    def _stops(self, name: str) -> int:
        return sum(token.kind is _Kind.STOP for token in self._scan(name))

    def _split(self, text: str, names: NameIndex[Any]) -> list[_Tokens]:
        """Each item's tokens."""
        items: list[_Tokens] = []
        for is_stop, run in groupby(self._tokens(text, names), lambda it: it.kind is _Kind.STOP):
            phrase = list(run)
            if is_stop:
                continue
            if items and all(token.kind is _Kind.EXTRA for token in phrase):
                items[-1] += phrase  # 6 knights, prowess 14
            else:
                items += _run_on_items(text, phrase, names) if self.run_on else [phrase]
        return items

    def _item(self, text: str, tokens: _Tokens, names: NameIndex[Any]) -> Item:
        typed = _span(text, tokens)
        rest = [token for token in tokens if token.kind is not _Kind.EXTRA]
        extras = tuple(token.text for token in tokens if token.kind is _Kind.EXTRA)
        count = self._count_token(text, rest, names)
        name = _name_tokens(text, [token for token in rest if token is not count], names)
        if not name:
            raise InputError(f"{quoted(typed)} of what? Put the {names.what} after the number.")
        unused = set(rest) - {count, *name}
        runs = groupby(tokens, unused.__contains__) if unused else ()
        leftover = " ".join([_span(text, list(run)) for is_unused, run in runs if is_unused])
        if count is None:
            return Item(typed, _span(text, name), extras=extras, leftover=leftover)
        times, each = self._value(count.text)
        count_first = count.start < name[0].start
        return Item(typed, _span(text, name), times * each, times, count_first, extras, leftover)

    def _count_token(self, text: str, tokens: _Tokens, names: NameIndex[Any]) -> _Token | None:
        """The first number, unless it ends a word that is no name by itself, as in `XV8`."""
        for before, token in zip([None, *tokens], tokens, strict=False):
            ends_word = before and before.kind is _Kind.WORD and before.end == token.start
            if token.kind is not _Kind.COUNT:
                continue
            if not (before and ends_word and names.matches(_span(text, [before, token]))):
                return token
        return None

    def _value(self, count: str) -> tuple[int, float]:
        """How many times, and how many each time."""
        found = _COUNT.fullmatch(count)
        if not found:
            return 1, {fold(word): value for word, value in self.amounts.items()}[fold(count)]
        if found["minus"]:
            raise InputError(f"A count can't be negative, as {quoted(count)} is.")
        has_decimals = re.fullmatch(r"\d+[.,]\d\d?", found["each"])
        parse = numbers.decimal if has_decimals else numbers.whole
        return int(found["times"] or 1), parse(found["each"])


def _alone(word: str) -> str:
    """A pattern for `word`, but not inside a longer one."""
    return rf"\b{re.escape(word)}\b" if word[0].isalpha() else re.escape(word)


def _span(text: str, tokens: _Tokens) -> str:
    return text[tokens[0].start : tokens[-1].end]


def _run_on_items(text: str, phrase: _Tokens, names: NameIndex[Any]) -> Iterator[_Tokens]:
    """An item ends where it would get a second count or a second name."""
    if len(phrase) == 2 and (phrase[0].kind is _Kind.COUNT) != (phrase[1].kind is _Kind.COUNT):
        yield phrase
        return
    item: _Tokens = []
    has_count = has_name = False
    parts = list(_parts(text, phrase, names))
    last_name = max((at for at, part in enumerate(parts) if _is_wording(part[0])), default=-1)
    for at, part in enumerate(parts):
        is_count, is_name = part[0].kind is _Kind.COUNT, _is_wording(part[0])
        is_known = is_name and all(token.kind is _Kind.NAME for token in part)
        follows_count = is_name and bool(item) and item[-1].kind is _Kind.COUNT
        if has_name and (is_known or follows_count or (is_count and has_count and at < last_name)):
            yield item
            item, has_count, has_name = [], False, False
        item += part
        has_count, has_name = has_count or is_count, has_name or is_name
    yield item


def _parts(text: str, phrase: _Tokens, names: NameIndex[Any]) -> Iterator[_Tokens]:
    """Each token, but with words kept together unless they are several whole names."""
    for is_wording, run in groupby(phrase, _is_wording):
        tokens = list(run)
        all_names = all(token.kind is _Kind.NAME for token in tokens)
        if is_wording and (not all_names or names.matches(_span(text, tokens))):
            yield tokens
        else:
            yield from ([token] for token in tokens)


def _is_wording(token: _Token) -> bool:
    return token.kind in _WORDING


def _name_tokens(text: str, tokens: _Tokens, names: NameIndex[Any]) -> _Tokens:
    """The longest run of tokens that names something, or else the first run of words."""
    if len(tokens) == 1 and tokens[0].kind is _Kind.NAME:
        return tokens
    runs = _adjacent(text, tokens)

    def is_meant(run: _Tokens) -> bool:
        if not any(map(_is_wording, run)) or not all(fold(token.text) for token in run):
            return False
        typed = _span(text, run)
        may_be_slip = all(map(_is_wording, run))
        return bool(names.matches(typed) or (may_be_slip and names.nearest(typed, slips_only=True)))

    if whole := next(filter(is_meant, runs), None):
        return whole
    if known := [token for token in tokens if token.kind is _Kind.NAME]:
        return [max(known, key=lambda token: len(token.text))]
    wordings = [list(words) for run in runs for is_, words in groupby(run, _is_wording) if is_]
    for words in (each[:_MOST_WORDS_SEARCHED] for each in wordings[:2]):
        for length in range(len(words), 0, -1):
            for start in range(len(words) - length + 1):
                part = words[start : start + length]
                named = all(fold(token.text) for token in part) and names.matches(_span(text, part))
                if named and len(named) == 1:
                    return part
    return wordings[0] if wordings else []


def _adjacent(text: str, tokens: _Tokens) -> list[_Tokens]:
    """The runs of tokens that no count or extra has been taken from between."""
    runs: list[_Tokens] = []
    for token in tokens:
        if runs and not re.search(r"[^\W_]", text[runs[-1][-1].end : token.start]):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs
