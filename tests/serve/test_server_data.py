import gzip
import json

import pytest

from tests.standin.discord import stand_in
from tests.standin.process import serving

MANAGE_SERVER = 1 << 5


def export_of(name, copies):
    """An export of about 50 kB for each of `copies`, which are each a saved text."""
    records = [
        {"kind": "saved", "name": f"{name}{n}", "value": "é" * 25_000} for n in range(copies)
    ]
    return json.dumps({"warcouncil": 1, "records": records}, ensure_ascii=False).encode()


def names_in(message):
    [(filename, data)] = message.files.items()
    text = gzip.decompress(data) if filename.endswith(".gz") else data
    return {record["name"] for record in json.loads(text)["records"]}


@pytest.fixture
async def discord(tmp_path):
    async with stand_in() as started, serving(started, tmp_path):
        yield started


async def test_it_is_offered_to_admins_in_servers_alone(discord):
    [server] = (command for command in discord.rest.commands if command["name"] == "server")
    assert (server["contexts"], server["integration_types"]) == ([0], [0])
    assert int(server["default_member_permissions"]) == MANAGE_SERVER
    assert (await discord.ask("/server export", admin=False)).refused
    assert (await discord.ask("/server export", server=5 << 22, install="player")).refused
    assert not (await discord.ask("/server export", server=5 << 22)).refused


async def test_over_a_slow_link_nothing_is_lost_whether_or_not_the_reply_arrives(discord):
    await discord.ask("/server import", {"file": ("old.json", export_of("old", 40))})
    discord.rest.upload_rate = 5_000_000 / 8
    exported = await (await discord.slash("/server export")).reply_with_files()
    assert len(names_in(exported)) == 40

    discord.rest.upload_rate = None
    new = {"file": ("new.json", export_of("new", 1))}
    too_late = await discord.slash("/server import", new, late=5)
    assert "old0" in (await discord.ask("/server export")).text
    assert too_late.original is None

    for _ in range(5):  # as an admin would who saw no reply
        await discord.ask("/server import", new)
    undo = await (await discord.slash("/server export", {"replaced": 1})).reply_with_files()
    assert names_in(undo) == names_in(exported)
