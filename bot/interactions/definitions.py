"""What a cog declares about a command, beyond what Discord is told."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import discord

from bot.interactions.call import Call
from bot.interactions.options import Command, Value
from bot.reply import Reply

Method = Callable[..., Awaitable[Reply]]


@dataclass(frozen=True, slots=True)
class Posted:
    """Someone's message, given to the message menu."""

    text: str
    files: Sequence[discord.Attachment] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """A command's options as read from a message, and the share of it, 0 to 1, understood."""

    options: Mapping[str, Value | discord.Attachment]
    share: float


MessageReader = Callable[[Call, Posted], Awaitable[Claim | None]]


@dataclass(frozen=True, slots=True)
class Form:
    """Ask for `option` in a form, if neither it nor any option in `unless` is given."""

    option: str
    _: KW_ONLY
    unless: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class Crib:
    """A notation on one screen, for `/help`: each row is what to write, and what for."""

    topics: Sequence[str]
    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    method: Method
    example: str
    calculates: bool  # it stores nothing, so anyone may ask it again
    admin: bool = False
    private: bool = False
    saved: Collection[str] = ()
    form: Form | None = None
    from_message: MessageReader | None = None


def definition_of(command: Command) -> Definition:
    definition: Definition = command.extras["definition"]
    return definition
