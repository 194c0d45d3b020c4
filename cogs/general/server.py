"""`/server`: a server's data is its own, to take away, bring back or delete."""

import discord
from discord import app_commands
from discord.ext.commands import GroupCog

from bot.call import Call
from bot.commands import command
from bot.reply import File, Reply, bullets
from bot.storage import archive
from engine import InputError


async def _contents(call: Call) -> str:
    kept = await archive.contents(call.bot.database, call.require_server())
    return bullets(f"{noun.capitalize()}: {name}" for noun, name in kept)


async def _export(call: Call, suffix: str = "") -> File:
    server = call.require_server()
    data = await archive.export(call.bot.database, server)
    return File(f"warcouncil-{server.id}{suffix}.json", data)


@app_commands.guild_only()
@app_commands.guild_install()
class Server(
    GroupCog, group_name="server", description="Export, restore or delete this server's data"
):
    @command(example="/server export", admin=True, private=True)
    async def export(self, call: Call) -> Reply:
        """Download everything that this server has stored, as one file."""
        contents = await _contents(call)
        return Reply(
            "Here is all of this server's data." if contents else "This server has stored nothing.",
            [contents],
            footer="/server import restores it, here or in another server",
            files=[await _export(call)],
        )

    @command(
        name="import",
        example="/server import file:docs/examples/server.json",
        admin=True,
        private=True,
    )
    async def restore(self, call: Call, file: discord.Attachment) -> Reply:
        """Replace this server's data with an export.

        Args:
            file: A file from /server export
        """
        data = await call.read(file)
        before = [await _export(call, "-before")] if await _contents(call) else []
        await archive.restore(call.bot.database, call.require_server(), data)
        return Reply(
            "Restored this server's data.",
            [await _contents(call) or "The file was empty."],
            footer="The attached file has what it replaced" if before else "",
            files=before,
        )

    @command(example="/server forget confirm:true", admin=True, private=True)
    async def forget(self, call: Call, confirm: bool) -> Reply:
        """Delete everything that this server has stored.

        Args:
            confirm: True to delete it for good; /server export keeps a copy
        """
        if not confirm:
            raise InputError("Nothing was deleted, since confirm was false.")
        contents = await _contents(call)
        await archive.forget(call.bot.database, call.require_server())
        return Reply(
            "Deleted all of this server's data." if contents else "This server had stored nothing.",
            [contents],
            footer="Each player deletes their own with /me forget",
        )
