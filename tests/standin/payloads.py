"""The objects that Discord sends, with only the fields that a client requires."""

from datetime import UTC, datetime, timedelta

import discord

APPLICATION = 900_000_000_000_000_001
TOKEN = "stand-in.token.that-must-never-be-logged"
EPHEMERAL = 1 << 6
ALL_PERMISSIONS = discord.Permissions.all()
_JOINED = "2026-01-01T00:00:00+00:00"


def server_id(number):
    """An id that Discord's formula puts on shard `number % shard_count`."""
    return (1_000_000_000 + number) << 22


def shard_of(server, shard_count):
    return ((server or 0) >> 22) % shard_count


def channel_of(server):
    return server + 1


def user(user_id):
    return {"id": str(user_id), "username": f"u{user_id}", "discriminator": "0", "avatar": None}


def application():
    return {
        "id": str(APPLICATION),
        "name": "War Council",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def channel(server):
    return {"id": str(channel_of(server)), "type": 0, "name": "general", "position": 0}


def thread(server, thread_id):
    about = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _JOINED}
    return {
        "id": str(thread_id),
        "type": 11,
        "name": "thread",
        "parent_id": str(channel_of(server)),
        "owner_id": "1",
        "message_count": 0,
        "member_count": 0,
        "thread_metadata": about,
    }


def attachment(attachment_id, filename, size, address):
    url = f"http://{address}/attachments/{attachment_id}"
    return {
        "id": str(attachment_id),
        "filename": filename,
        "size": size,
        "url": url,
        "proxy_url": url,
    }


def snowflake(number, seconds_ago=0):
    """An id, which tells when its object was made."""
    return discord.utils.time_snowflake(datetime.now(UTC) - timedelta(seconds=seconds_ago)) + number


def direct_channel(player):
    return {"id": str(player), "type": 1, "recipients": [user(player)]}


def guild(server):
    return {
        "id": str(server),
        "name": "Server",
        "unavailable": False,
        "channels": [channel(server)],
    }


def message(channel_id, body):
    return {
        "id": "1",
        "type": 0,
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "content": body.get("content") or "",
        "flags": body.get("flags", 0),
        "components": body.get("components") or [],
    }


def interaction(interaction_id, kind, data, who):
    """`who` is a `tests.standin.discord.Who`."""
    granted = discord.Permissions.all()
    granted.update(attach_files=who.may_attach, send_messages=who.may_post)
    granted.update(administrator=False, send_messages_in_threads=who.may_post)
    owners = {"0": str(who.server or 0)} if who.install == "server" else {"1": str(who.player)}
    payload = {
        "id": str(interaction_id),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"{interaction_id:x>80}",
        "version": 1,
        "data": data,
        "locale": who.locale,
        "app_permissions": str(granted.value),
        "authorizing_integration_owners": owners,
        "attachment_size_limit": 10 * 2**20,
    }
    if who.server is None:
        return payload | {"user": user(who.player), "channel": direct_channel(who.player)}
    member = {
        "user": user(who.player),
        "roles": [],
        "joined_at": _JOINED,
        "flags": 0,
        "permissions": str((ALL_PERMISSIONS if who.admin else discord.Permissions.text()).value),
    }
    place = thread(who.server, who.thread) if who.thread else channel(who.server)
    return payload | {"guild_id": str(who.server), "member": member, "channel": place}
