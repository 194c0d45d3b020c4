"""Lines typed at the console, with history and completion."""

import os
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from bot.console.session import Seat
from bot.console.syntax import find_command
from engine import InputError


async def typed_lines(seat: Seat, history: Path) -> AsyncIterator[str]:
    kept = FileHistory(history) if os.access(history.parent, os.W_OK) else None
    prompt: PromptSession[str] = PromptSession("> ", history=kept, completer=SlashCompleter(seat))
    while True:
        try:
            line = (await prompt.prompt_async()).strip()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if line.lower().strip("/") in ("exit", "quit"):
            return
        if line:
            yield line


class SlashCompleter(Completer):
    """Completes commands, then their options, then the choices of the option being typed."""

    def __init__(self, seat: Seat) -> None:
        self._commands = seat.session.commands

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor.lstrip()
        try:
            command, _rest = find_command(line, self._commands)
        except InputError:
            typed = line
            offers = {f"/{name} ": found.description for name, found in self._commands.items()}
        else:
            typed = line.rpartition(" ")[2]
            offers = {}
            for option in command.parameters:
                label = f"{option.display_name}:"
                if typed.startswith(label):
                    offers = {f"{label}{choice.value}": "" for choice in option.choices}
                    break
                if f" {label}" not in line:
                    offers[label] = option.description
        for offer, meaning in offers.items():
            if offer.lstrip("/").startswith(typed.lstrip("/").lower()):
                yield Completion(offer, -len(typed), display_meta=meaning)
