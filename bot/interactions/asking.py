"""Running a question, whether it comes from a slash command, a control, a form or a message."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, cast

from discord import app_commands

from bot.errors import RefusedError
from bot.interactions import saved_inputs
from bot.interactions.call import Call
from bot.interactions.definitions import definition_of
from bot.interactions.options import (
    Command,
    Value,
    check_limits,
    missing,
    options_of,
    read_value,
)
from bot.interactions.questions import Question
from bot.reply import Reply

CHANGED = "That command has changed. Restart Discord and try again."


def command_of(call: Call, question: Question) -> Command:
    if command := call.bot.slash_commands.get(question.command):
        return command
    raise RefusedError(CHANGED)


async def ask(call: Call, question: Question) -> Reply:
    """Answer a question that did not come through Discord's own checks of its options."""
    command = command_of(call, question)
    call.begin(question, definition_of(command).example)
    values = SimpleNamespace(**_checked(command, question), **question.uploads)
    # discord.py has no public way to run an option's transformer.
    arguments = await command._transform_arguments(call.interaction, cast("Any", values))
    return await run(call, command, arguments)


async def run(call: Call, command: Command, arguments: Mapping[str, object]) -> Reply:
    definition = definition_of(command)
    if definition.admin:  # Discord cannot hold a subcommand to a permission
        call.require_admin()
    given = {name: value for name, value in arguments.items() if name != "private"}
    for name in definition.saved:
        if isinstance(typed := given[name], str):
            given[name] = await saved_inputs.expand(typed, call)
            if given[name] != typed:
                option = cast("app_commands.Parameter", command.get_parameter(name))
                call.expansions[option.display_name] = (typed, str(given[name]))
    return await definition.method(command.binding, call, **given)


def _checked(command: Command, question: Question) -> dict[str, Value]:
    options, form = options_of(command), definition_of(command).form
    if not {*question.options, *question.uploads} <= options.keys():
        raise RefusedError(CHANGED)
    values = {}
    for name, option in options.items():
        if name in question.options:
            values[name] = read_value(option, str(question.options[name]))
            if not (form and form.option == name):  # a form holds more than an option can
                check_limits(option, values[name])
        elif option.required and name not in question.uploads:
            raise missing(option)
    return values
