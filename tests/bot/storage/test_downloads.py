import asyncio
import os

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.errors import RefusedError
from bot.storage import downloads


@pytest.fixture
async def site(tmp_path):
    asked = []

    async def answer(request):
        asked.append(request.path)
        name = request.match_info["name"]
        if name == "slow":
            await asyncio.sleep(1)
        status = {"missing": 404, "moved": 302, "broken": 500}.get(name, 200)
        return web.Response(status=status, body=name.encode(), headers={"Location": "/base/other"})

    app = web.Application()
    app.router.add_get("/base/{name}", answer)
    async with TestServer(app, host="127.0.0.1") as server:

        def get(path):
            return downloads.download(
                str(server.make_url("/base/")), path, cache=tmp_path / "cache"
            )

        yield get, asked


async def test_a_file_is_kept_for_a_day(site, tmp_path):
    get, asked = site
    assert await get("T'au #1?.json") == await get("T'au #1?.json") == b"T'au #1?.json"
    assert len(asked) == 1
    [kept] = (tmp_path / "cache").iterdir()
    os.utime(kept, (0, 0))
    await get("T'au #1?.json")
    assert len(asked) == 2


async def test_nothing_outside_the_base_is_asked_for(site):
    get, asked = site
    assert await get("missing") is None
    assert await get("../outside") is None
    with pytest.raises(RefusedError, match="could not download moved"):
        await get("moved")
    assert asked == ["/base/missing", "/base/moved"]


@pytest.mark.parametrize(
    ("name", "told"), [("slow", "could not"), ("broken", "could not"), ("over-the-cap", "the most")]
)
async def test_a_failed_download_is_explained(site, monkeypatch, name, told):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.2 if name == "slow" else 30)
    monkeypatch.setattr(downloads, "MAX_BYTES", 10)
    with pytest.raises(RefusedError, match=told):
        await site[0](name)
