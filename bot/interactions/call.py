"""One command or button press, with all that a cog may ask of the bot on its behalf."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, ExitStack
from functools import partial
from typing import TypeVar, cast
from zoneinfo import ZoneInfo

import discord

from bot.errors import RefusedError
from bot.interactions.services import Services
from bot.storage import downloads
from bot.storage.shelves import NOT_A_MEMBER, Kind, Owner, Shelf
from bot.workers.worker import with_chart
from engine import Chart, InputError

T = TypeVar("T")

MAX_UPLOAD_BYTES = 25 * 2**20
TIMEZONE = Kind("timezone", ZoneInfo, noun="time zone", limit=1)


class Call:
    def __init__(self, interaction: discord.Interaction, *, private: bool = False) -> None:
        self.interaction = interaction
        self.private = private
        self.bot = cast("Services", interaction.client)
        self.player = Owner("player", interaction.user.id)
        # Installed by a player, the bot hears from servers that never let it in; they have no data.
        joined = self.bot.get_guild(interaction.guild_id or 0)
        self.server = Owner("server", joined.id) if joined else None
        self.held = ExitStack()  # let go once the reply is sent

    @property
    def name(self) -> str:
        """The command, or the button's action, for logs and file names."""
        if command := self.interaction.command:
            return f"/{command.qualified_name}"
        return (self.interaction.custom_id or "unknown").partition(":")[0]

    @property
    def is_admin(self) -> bool:
        """Whether the player has Manage Server, in a server that the bot is a member of."""
        allowed = self.interaction.permissions
        return self.server is not None and (allowed.manage_guild or allowed.administrator)

    @property
    def channel_id(self) -> int | None:
        """The channel; for a thread, the channel that it is in."""
        channel = self.interaction.channel
        return (
            channel.parent_id
            if isinstance(channel, discord.Thread)
            else self.interaction.channel_id
        )

    def require_server(self) -> Owner:
        if self.server is None:
            raise RefusedError(NOT_A_MEMBER)
        return self.server

    def require_admin(self) -> None:
        self.require_server()
        if not self.is_admin:
            raise RefusedError("Only members with the Manage Server permission can do that.")

    def server_shelf(self, kind: Kind[T]) -> Shelf[T]:
        """The server's values; none in a direct message or where the bot is not a member."""
        return Shelf(self.bot.database, kind, self.server)

    def own_shelf(self, kind: Kind[T]) -> Shelf[T]:
        return Shelf(self.bot.database, kind, self.player)

    def transaction(self) -> AbstractAsyncContextManager[None]:
        """Makes several reads and writes one. All other writers wait, so never compute in it."""
        return self.bot.database.transaction()

    async def timezone(self) -> ZoneInfo | None:
        entry = await self.own_shelf(TIMEZONE).get("zone")
        return entry.value if entry else None

    async def compute(self, job: Callable[[], T], *, quick: bool = False, cache: bool = True) -> T:
        """Run `job`, a `partial` of an engine function, in a worker.

        `quick` is for a job that usually takes a few milliseconds. Turn `cache` off for a job that
        is random or reads an upload.
        """
        server = self.interaction.guild_id or self.player
        return await self.bot.pool.run(job, server=server, quick=quick, cache=cache)

    async def compute_and_draw(
        self, job: Callable[[], T], draw: Callable[[T], Chart], *, cache: bool = True
    ) -> tuple[T, Chart]:
        """`job`'s result and `draw`'s chart of it, in one trip to a worker."""
        return await self.compute(partial(with_chart, job, draw), cache=cache)

    async def read(self, upload: discord.Attachment) -> bytes:
        """An attachment's bytes. One that is too large is refused before it is fetched."""
        if upload.size > MAX_UPLOAD_BYTES:
            raise InputError(f"That file is over {MAX_UPLOAD_BYTES >> 20} MB, the most I read.")
        if not upload.size:
            raise InputError("That file is empty.")
        self.held.enter_context(self.bot.admission.upload(upload.size))
        try:
            return await upload.read()
        except discord.HTTPException as error:
            raise RefusedError("Discord would not give me that file. Attach it again.") from error

    async def download(self, base: str, path: str) -> bytes | None:
        """The file at `path` under `base`, an address from the config, if there is one."""
        cache = self.bot.config.database.with_suffix(".db.downloads")
        return await downloads.download(base, path, cache=cache)
