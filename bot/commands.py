"""The decorators that make a slash command of a method that takes a `Call` and returns a `Reply`.

The method's docstring describes the command and, under `Args:`, its options. discord.py's own
`describe`, `choices` and `rename` go below the decorator.
"""

import functools
import inspect
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from typing import Any

import discord
from discord import app_commands

from bot.interactions import saved_inputs
from bot.interactions.call import Call
from bot.interactions.embeds import clip
from bot.interactions.responding import respond
from bot.reply import Reply

Method = Callable[..., Awaitable[Reply]]
Command = app_commands.Command[Any, ..., None]
# What to offer for the text typed so far: values, or (label, value) pairs.
Completer = Callable[[Call, str], Awaitable[Iterable[str | tuple[str, str]]]]

_SUGGESTIONS = 25
_SUGGESTION_LENGTH = 100
_PRIVATE = inspect.Parameter(
    "private", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=bool
)


def calculator(
    *, example: str, name: str | None = None, complete: Mapping[str, Completer] | None = None
) -> Callable[[Method], Command]:
    """A command that stores nothing. It gains a `private` option, and its text takes `$name`."""
    return lambda method: _build(method, name, example, complete or {}, private=None, saved=None)


def command(
    *,
    example: str,
    name: str | None = None,
    complete: Mapping[str, Completer] | None = None,
    admin: bool = False,
    private: bool = False,
    saved: Collection[str] = (),
) -> Callable[[Method], Command]:
    """A command about stored data. `admin` needs Manage Server; options in `saved` take `$name`."""
    return lambda method: _build(
        method, name, example, complete or {}, private=private, saved=saved, admin=admin
    )


def _build(
    method: Method,
    name: str | None,
    example: str,
    complete: Mapping[str, Completer],
    *,
    private: bool | None,
    saved: Collection[str] | None,
    admin: bool = False,
) -> Command:
    """`None` for `private` lets the player choose, and for `saved` means all free text."""

    @functools.wraps(method)
    async def callback(cog: object, interaction: discord.Interaction, **options: object) -> None:
        call = Call(interaction, private=bool(options.pop("private", private)))

        async def work() -> Reply:
            if admin:  # Discord cannot hold a subcommand to a permission
                call.require_admin()
            for option in expanded:
                if isinstance(text := options[option], str):
                    shelf = call.own_shelf(saved_inputs.SAVED)
                    options[option] = await saved_inputs.expand(text, shelf)
            return await method(cog, call, **options)

        await respond(call, work, example=example)

    if private is None:
        signature = inspect.signature(method)
        parameters = [*signature.parameters.values(), _PRIVATE]
        callback.__dict__["__signature__"] = signature.replace(parameters=parameters)
        app_commands.describe(private="Show the answer only to you")(callback)
    extras = {"example": example, "admin": admin, "calculates": private is None}
    built: Command = app_commands.command(name=name or method.__name__, extras=extras)(callback)
    expanded = _free_text(built) if saved is None else saved
    for option in {*expanded, *complete}:
        built.autocomplete(option)(_autocomplete(complete.get(option), saved=option in expanded))
    return built


def _free_text(built: Command) -> list[str]:
    text = discord.AppCommandOptionType.string
    return [
        option.name for option in built.parameters if option.type is text and not option.choices
    ]


def _autocomplete(
    completer: Completer | None, *, saved: bool
) -> Callable[[discord.Interaction, str], Any]:
    async def suggest(
        interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        call = Call(interaction)
        offers: list[str | tuple[str, str]] = []
        if saved and (typed or not completer):
            offers += await saved_inputs.complete(typed, call.own_shelf(saved_inputs.SAVED))
        if completer and not offers:
            offers += await completer(call, typed)
        if saved and not offers:
            offers.append(typed)  # or Discord would say that nothing matches, as if it were wrong
        pairs = ((offer, offer) if isinstance(offer, str) else offer for offer in offers)
        return [
            app_commands.Choice(name=clip(label, _SUGGESTION_LENGTH), value=value)
            for label, value in pairs
            if value.strip() and clip(value, _SUGGESTION_LENGTH) == value
        ][:_SUGGESTIONS]

    return suggest
