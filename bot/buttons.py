"""Buttons under a reply. Each carries its own state, so it still works after a restart."""

import hashlib
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

import discord
from cachetools import LRUCache

from bot.errors import RefusedError
from bot.interactions.call import Call
from bot.interactions.embeds import clip
from bot.interactions.responding import respond
from bot.reply import Button, Reply

Handler = Callable[[Call, str], Awaitable[Reply]]

_ID_LENGTH = 100
_LABEL_LENGTH = 80
_LONG_STATE_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class _Action:
    handler: Handler
    private: bool


_ACTIONS: dict[str, _Action] = {}


def button(
    action: str, *, private: bool = False
) -> Callable[[Handler], Callable[[str, str], Button]]:
    """Turn `handler(call, state)` into a maker of buttons, `(label, state)`, that call it."""

    def register(handler: Handler) -> Callable[[str, str], Button]:
        _ACTIONS[action] = _Action(handler, private)
        return lambda label, state: Button(label, action, state)

    return register


class Buttons:
    """Draws buttons and answers presses. A state too long for a button's id waits in memory."""

    def __init__(self) -> None:
        self._long_states = LRUCache[str, str](_LONG_STATE_CHARACTERS, getsizeof=len)

    def view(self, buttons: Iterable[Button]) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for drawn in buttons:
            label = clip(drawn.label, _LABEL_LENGTH)
            view.add_item(discord.ui.Button(label=label, custom_id=self._id(drawn)))
        view.stop()  # so that discord.py keeps nothing for it
        return view

    async def press(self, interaction: discord.Interaction) -> None:
        custom_id = interaction.custom_id or ""
        name, _, tagged = custom_id.partition(":")
        state = tagged[1:] if tagged.startswith("=") else self._long_states.get(custom_id)
        action = _ACTIONS.get(name)
        call = Call(interaction, private=is_private(interaction) or bool(action and action.private))

        async def work() -> Reply:
            if action is None or state is None:
                raise RefusedError("That button has expired. Run the command again.")
            return await action.handler(call, state)

        await respond(call, work)

    def _id(self, drawn: Button) -> str:
        custom_id = f"{drawn.action}:={drawn.state}"
        if clip(custom_id, _ID_LENGTH) != custom_id:
            custom_id = f"{drawn.action}:#{hashlib.sha256(drawn.state.encode()).hexdigest()[:32]}"
            self._long_states[custom_id] = drawn.state
        return custom_id


def is_private(press: discord.Interaction) -> bool:
    """Whether the button was under a private reply."""
    return press.message is not None and press.message.flags.ephemeral
