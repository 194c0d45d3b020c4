"""A slash command typed in a terminal: `/scavenge plan troops:40 spear, 10 lc levels:1-3`."""

from collections.abc import Callable, Mapping
from itertools import zip_longest
from pathlib import Path

from discord import AppCommandOptionType as Type
from rapidfuzz import process

from bot.interactions.forms import OTHERS, split_text
from bot.interactions.options import (
    Command,
    check_limits,
    missing,
    options_of,
    read_value,
    split_options,
)
from engine import InputError


def find_command(line: str, commands: Mapping[str, Command]) -> tuple[Command, str]:
    """The command that `line` starts with, and the rest of the line."""
    line = line.strip().removeprefix("/")
    for count in (2, 1):
        words = line.split(None, count)
        if command := commands.get(" ".join(words[:count]).lower()):
            return command, "".join(words[count:])
    typed = " ".join(word for word in line.lower().split()[:2] if ":" not in word)[:40]
    group = [f"/{name}" for name in commands if name.split()[0] == typed.partition(" ")[0]]
    if group:
        raise InputError(f"There is no command /{typed}. Try {', '.join(group)}.")
    close = process.extractOne(typed, list(commands), score_cutoff=60)
    raise InputError(f"There is no command /{typed}. Try /{close[0] if close else 'help'}.")


def read_options(
    command: Command, text: str, channel: Callable[[str], object], ready: Mapping[str, object]
) -> dict[str, object]:
    """Each option in `text` as the value that Discord would send, added to those `ready`."""
    given = split_options(command, text)
    values = dict(ready)
    for name, option in options_of(command).items():
        if not given.get(name):
            if name not in values and (option.required or name in given):
                raise missing(option)
        elif option.type is Type.attachment:
            values[name] = read_file(given[name])
        elif option.type is Type.channel:
            values[name] = channel(given[name])
        else:
            values[name] = read_value(option, given[name])
        if isinstance(value := values.get(name), str | int | float):
            check_limits(option, value)
    return values


def fill_in(
    command: Command, fields: Mapping[str, str], changes: Mapping[str, str]
) -> dict[str, str]:
    """A form's fields, with each option in `changes` written where a player would write it."""
    filled = dict(fields)
    try:
        others = split_options(command, fields.get(OTHERS, ""), lead=False)
    except InputError:  # it is the mistake being fixed
        others = {}
    for name, text in changes.items():
        keys = [key for key in fields if key.partition("+")[0] == name]
        if not keys and OTHERS in fields:
            others[name] = text
        elif len(parts := split_text(text)) <= len(keys):
            filled.update(zip_longest(keys, parts, fillvalue=""))
        else:
            raise InputError(f"The form has no room for that {name}.")
    if OTHERS in fields:
        filled[OTHERS] = "\n".join(f"{name}:{text}" for name, text in others.items())
    return filled


def read_file(text: str) -> tuple[str, bytes]:
    path = Path(text.strip("\"'")).expanduser()
    try:
        return path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"I can't read the file {text}: {error.strerror}.") from error
