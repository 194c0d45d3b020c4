"""The real bot in a simulated Discord, for the console and the tests."""

import re
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from unittest import mock

import discord
import simcord
from discord import app_commands

from bot.client import WarCouncil
from bot.commands import Command
from bot.config import Config
from bot.console.syntax import find_command, read_options
from bot.interactions.embeds import REFUSED, as_text
from bot.interactions.saved_inputs import OPTION_LENGTH
from engine import InputError


@dataclass(frozen=True, slots=True)
class Answer:
    """A reply as a player sees it. `text` is the whole of it, footer last, without Markdown."""

    text: str
    refused: bool
    private: bool = True
    footer: str = ""
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    buttons: tuple[str, ...] = ()
    message: simcord.ResponseMessage | None = field(default=None, repr=False)

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


@dataclass(frozen=True, slots=True)
class Seat:
    """One player in one channel, or in a direct message."""

    session: "Session"
    actor: simcord.MemberActor | simcord.UserHandle
    channel: simcord.ChannelHandle | None

    async def ask(self, line: str, **options: object) -> Answer:
        """Run a slash command. `options` are added as they are, such as a `(name, bytes)` file."""
        example = ""
        try:
            command, rest = find_command(line, self.session.commands)
            example = f"\nThis works:\n{command.extras['example']}"
            values = read_options(command, rest, self._channel, options)
            if any(isinstance(v, str) and len(v) > OPTION_LENGTH for v in values.values()):
                raise InputError(f"Discord allows an option {OPTION_LENGTH:,} characters.")
            return await _answer(await self._act("slash", command.qualified_name, **values))
        except (InputError, simcord.OptionError) as error:  # what Discord's own app would stop
            return Answer(f"{error}{example}", refused=True)

    async def suggest(self, command: str, option: str, typed: str, **filled: object) -> list[str]:
        """The values that autocomplete offers."""
        name = command.removeprefix("/")
        return [c["value"] for c in await self._act("autocomplete", name, option, typed, **filled)]

    async def press(self, answer: Answer, label: str) -> Answer:
        assert answer.message is not None
        return await _answer(await self.actor.click(answer.message, label=label))

    async def _act(self, verb: str, /, *args: object, **options: object) -> Any:  # noqa: ANN401
        where = [self.channel] if self.channel else []
        return await getattr(self.actor, verb)(*where, *args, **options)

    def _channel(self, name: str) -> simcord.ChannelHandle:
        assert isinstance(self.actor, simcord.MemberActor)
        return self.session.channel(self.actor.guild, name.removeprefix("#"))


class Session:
    def __init__(self, bot: WarCouncil, env: simcord.Env) -> None:
        self.bot, self.env = bot, env
        self._servers: dict[int, simcord.GuildHandle] = {}
        self._players: dict[int, simcord.UserHandle] = {}

    @property
    def commands(self) -> dict[str, Command]:
        found = self.bot.tree.walk_commands()
        return {c.qualified_name: c for c in found if isinstance(c, app_commands.Command)}

    def seat(
        self,
        *,
        server: int | None = 1,
        player: int = 1,
        admin: bool = True,
        channel: str = "general",
    ) -> Seat:
        """A place to type from; with no `server`, a direct message."""
        if player not in self._players:
            with self._next_id(player):
                self._players[player] = self.env.create_user(f"player{player}")
        if server is None:
            return Seat(self, self._players[player], None)
        if server not in self._servers:
            self._servers[server] = self.env.create_guild(f"Server {server}", id=server)
            manage = discord.Permissions(manage_guild=True)
            self._servers[server].create_role("admin", permissions=manage)
        guild = self._servers[server]
        roles = [guild.roles["admin"]] if admin else []
        member = guild.add_member(self._players[player], roles=roles)
        return Seat(self, member, self.channel(guild, channel))

    def channel(self, guild: simcord.GuildHandle, name: str) -> simcord.ChannelHandle:
        if name not in guild.channels:
            with self._next_id(zlib.crc32(f"{guild.id} {name}".encode())):
                guild.create_text_channel(name)
        return guild.channels[name]

    def _next_id(self, number: int) -> AbstractContextManager[object]:
        # Stored data must find its player and channel on the next run, and simcord takes no id.
        return mock.patch.object(self.env.backend, "snowflake", return_value=number)


@asynccontextmanager
async def open_session(config: Config) -> AsyncIterator[Session]:
    bot = WarCouncil(config.model_copy(update={"shard_count": 1, "shard_ids": None}))
    async with AsyncExitStack() as stack:
        await bot.equip(stack)
        patience = config.deadline_seconds + 300  # downloads come on top of the deadline
        env = simcord.Env(bot, check_errors=False, settle_timeout=patience)
        real_clock = time.monotonic
        await env.start()
        stack.push_async_callback(env.shutdown)
        # simcord stops this clock for the bot, and multiprocessing would then wait for ever.
        stack.enter_context(mock.patch("time.monotonic", real_clock))
        await bot.tree.sync()
        yield Session(bot, env)


async def _answer(result: simcord.InteractionResult) -> Answer:
    message = result.followups[-1] if result.followups else result.response
    if message is None or not message.embeds:
        return Answer("The bot did not reply; see its log.", refused=True)
    [embed] = message.embeds
    footer = embed.footer.text or ""
    text = re.sub(r"<t:(\d+):(\w)>", _local_time, as_text(embed.description or ""))
    return Answer(
        text=f"{text}\n{footer}".rstrip(),
        refused=embed.colour == REFUSED,
        private=message.ephemeral,
        footer=footer,
        files={file.filename: await file.read() for file in message.attachments},
        buttons=tuple(
            button["label"] for row in message.components for button in row["components"]
        ),
        message=message,
    )


def _local_time(stamp: re.Match[str]) -> str:
    """A Discord timestamp as its app would show it."""
    moment = datetime.fromtimestamp(int(stamp[1]), UTC).astimezone()
    if stamp[2] != "R":
        return f"{moment:%H:%M}" if stamp[2] in "tT" else f"{moment:%d %b %H:%M}"
    minutes = round((moment - datetime.now(UTC)).total_seconds() / 60)
    span = f"{abs(minutes)} min" if abs(minutes) < 120 else f"{abs(minutes) / 60:.0f} hours"
    return f"in {span}" if minutes >= 0 else f"{span} ago"
