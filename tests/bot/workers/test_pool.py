import asyncio
import os
import secrets
import time
from functools import partial

import psutil
import pytest

from bot.workers import pool as pools
from bot.workers.pool import Pool
from tests.standin.process import still_running, until


@pytest.fixture
async def pool():
    started = Pool(workers=2, deadline=60)
    await started.start()
    yield started
    await started.stop()


def run(pool, job, *, quick=False, cache=False):
    return pool.run(job, server=1, quick=quick, cache=cache)


async def test_a_quick_job_does_not_wait_behind_a_slow_one(pool, tmp_path):
    os.mkfifo(tmp_path / "gate")
    slow = asyncio.create_task(run(pool, (tmp_path / "gate").read_text))
    await asyncio.sleep(0)
    assert await run(pool, os.getpid, quick=True) != os.getpid()
    assert not slow.done()
    await asyncio.to_thread((tmp_path / "gate").write_text, "open")
    assert await slow == "open"


async def test_a_job_that_is_not_quick_after_all_moves_to_the_slow_lane(pool):
    quick_worker = psutil.Process(await run(pool, os.getpid, quick=True))
    assert await run(pool, partial(time.sleep, pools.QUICK_SECONDS * 3), quick=True) is None
    assert still_running([quick_worker]) == []


async def test_a_worker_killed_while_idle_is_replaced_unnoticed(pool):
    for pause in (0, 0.3):  # before and after pebble has seen it
        worker = psutil.Process(await run(pool, os.getpid))
        worker.kill()
        await until(lambda worker=worker: not still_running([worker]))
        await asyncio.sleep(pause)
        assert await run(pool, os.getpid) != worker.pid


async def test_a_repeated_question_comes_from_a_bounded_cache(pool):
    job = partial(secrets.token_bytes, 16)
    first = await run(pool, job, cache=True)
    assert await run(pool, job, cache=True) == first
    assert await run(pool, job, cache=False) != first
    for n in range(20):
        await run(pool, partial(bytes, pools.CACHE_BYTES // 17 + n), cache=True)
    assert await run(pool, job, cache=True) != first
