"""`/help`, made from the command tree."""

from discord import app_commands
from discord.ext.commands import Cog

from bot.call import Call
from bot.commands import Command, calculator
from bot.reply import Reply, code, code_block, plain, section
from engine.common.names import lookup, suggest

_Topic = Command | app_commands.Group


def _topics(call: Call) -> dict[str, _Topic]:
    found = sorted(call.bot.tree.walk_commands(), key=lambda topic: topic.qualified_name)
    return {topic.qualified_name: topic for topic in found}


async def _topic_names(call: Call, typed: str) -> list[str]:
    topics = _topics(call)
    return suggest(typed, (name for name in topics if typed or topics[name].parent is None))


class Help(Cog):
    @calculator(example="/help topic:scavenge", complete={"topic": _topic_names})
    async def help(self, call: Call, topic: str | None = None) -> Reply:
        """Show the commands, with examples.

        Args:
            topic: A game or a command, such as scavenge or 40k attack
        """
        topics = _topics(call)
        if topic is None:
            return _overview([found for found in topics.values() if found.parent is None])
        found = lookup(topic, topics, "topic")
        return _group(found) if isinstance(found, app_commands.Group) else _command(found)


def _overview(topics: list[_Topic]) -> Reply:
    def first(topic: _Topic) -> Command:
        return _subcommands(topic)[0] if isinstance(topic, app_commands.Group) else topic

    def entry(topic: _Topic) -> str:
        return f"**/{topic.name}** {plain(topic.description)}\n{code(_example(first(topic)))}"

    return Reply(
        "Exact answers for strategy players. Try one:",
        [entry(topic) for topic in sorted(topics, key=lambda t: not first(t).extras["calculates"])],
        footer="/help topic:scavenge shows a group's commands, and topic:odds a command's options",
    )


def _group(group: app_commands.Group) -> Reply:
    commands = _subcommands(group)
    return Reply(
        f"/{group.name}: {group.description}",
        [section(f"/{c.qualified_name}", plain(_purpose(c)), code(_example(c))) for c in commands],
        footer=f"/help topic:{commands[0].qualified_name} shows a command's options",
    )


def _command(command: Command) -> Reply:
    options = [_option(option) for option in command.parameters]
    return Reply(
        f"/{command.qualified_name}: {_purpose(command)}",
        [code_block(command.extras["example"]), section("Options", *options)],
        footer="[Bracketed] options may be left out" if "`[" in "".join(options) else "",
    )


def _option(option: app_commands.Parameter) -> str:
    name = option.display_name if option.required else f"[{option.display_name}]"
    choices = ", ".join(str(choice.value) for choice in option.choices)
    return f"{code(name)} {plain(option.description + (f' ({choices})' if choices else ''))}"


def _subcommands(group: app_commands.Group) -> list[Command]:
    """Those that calculate first, and otherwise as they are written."""
    commands = [c for c in group.walk_commands() if isinstance(c, app_commands.Command)]
    return sorted(commands, key=lambda command: not command.extras["calculates"])


def _purpose(command: Command) -> str:
    return command.description + (" Admins only." if command.extras["admin"] else "")


def _example(command: Command) -> str:
    """The example's last line; any before it only store what it needs."""
    return str(command.extras["example"]).splitlines()[-1]
