"""The real process under load, against the stand-in Discord that the tests use.

Times run from an interaction leaving the gateway to its reply reaching the REST API. The stand-in
shares the machine with the bot. Memory is the PSS of the bot and all its children, so Linux only.
"""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measure import duration, percentile, report
from benchmarks.questions import HEAVY, QUICK, WITH_CHART, WITHOUT_CHART, heavy_odds, mixed, odds
from tests.standin.discord import stand_in
from tests.standin.process import serving

SERVERS = 1000
USUAL_SECONDS = 0.1


class Crowd:
    """Players in a thousand servers. Their questions vary, so the cache seldom helps."""

    def __init__(self, discord):
        self.discord = discord
        self.random = random.Random(1)

    async def send(self, question):
        name, options = question(self.random)
        server = self.random.choice(self.discord.servers)
        return await self.discord.slash(
            name, options, server=server, player=self.random.getrandbits(40)
        )

    async def ask(self, question):
        exchange = await self.send(question)
        reply = await exchange.reply(120)
        if reply and reply.refused and "busy" not in reply.text:
            raise RuntimeError(f"{exchange.payload['data']} was refused: {reply.text}")
        return exchange

    async def at_rate(self, questions, per_second):
        loop, asked = asyncio.get_running_loop(), []
        start = loop.time()
        for n, question in enumerate(questions):
            await asyncio.sleep(start + n / per_second - loop.time())
            asked.append(asyncio.create_task(self.ask(question)))
        return await asyncio.gather(*asked)


async def _summary(what, exchanges):
    replies = [await e.reply() if e.done.is_set() else None for e in exchanges]
    heard = [e.acknowledged for e in exchanges if e.acknowledged is not None]
    answered = [e.answered for e, r in zip(exchanges, replies, strict=True) if r and not r.refused]
    if len(answered) < 2:
        report(what, f"{len(heard)} of {len(exchanges)} acknowledged", f"{len(answered)} answered")
        return
    report(
        what,
        f"{len(heard)} of {len(exchanges)} acknowledged, the slowest in {duration(max(heard))}",
        f"{len(answered)} answered (median {duration(statistics.median(answered))}, "
        f"p99 {duration(percentile(answered, 99))})",
        f"{sum(bool(reply and reply.refused) for reply in replies)} told busy",
    )


async def _latency(crowd):
    for question in WITHOUT_CHART:
        times = [(await crowd.ask(question)).answered for _ in range(9)]
        report(f"{question(crowd.random)[0]}, median", duration(statistics.median(times)))
    for question in WITH_CHART:
        asked = []
        for _ in range(9):
            asked.append(await crowd.ask(question))
            await asked[-1].reply_with_files()
        report(
            f"{question(crowd.random)[0]} with a picture, median",
            f"words {duration(statistics.median(each.answered for each in asked))}",
            f"picture {duration(statistics.median(each.uploaded for each in asked))}",
        )


async def _quick_beside(crowd, what, questions, players):
    async def keep_busy():
        while not finished.is_set():
            await crowd.ask(crowd.random.choice(questions))

    finished = asyncio.Event()
    heavy = [asyncio.create_task(keep_busy()) for _ in range(players)]
    await asyncio.sleep(0.5)
    quick = await crowd.at_rate(QUICK * 75, per_second=20)
    finished.set()
    await asyncio.gather(*heavy)
    await _summary(f"quick odds beside {what}", quick)


async def _burst(crowd, size):
    """`size` commands at once; then how long until dice odds are again answered as usual."""
    burst = [await crowd.send(question) for question in mixed(crowd.random, size)]
    start = time.perf_counter()
    while True:
        probe = await crowd.send(odds)
        await asyncio.sleep(USUAL_SECONDS)
        if probe.answered is not None and not probe.original.refused:
            break
        if probe.sent - start > 60:
            raise RuntimeError("the bot did not recover")
    await asyncio.sleep(3)  # after which Discord takes no first response
    await asyncio.gather(*(each.reply() for each in burst if each.acknowledged is not None))
    await _summary(f"a burst of {size:,}", burst)
    report("  and normal answers again after", duration(probe.sent - start))


async def _run(folder):
    async with stand_in(servers=SERVERS) as discord, serving(discord, folder) as bot:
        crowd = Crowd(discord)
        await asyncio.sleep(3)
        report(f"memory when idle, with {SERVERS:,} servers", f"{bot.megabytes():.0f} MB")
        await _latency(crowd)
        steady = await crowd.at_rate(mixed(crowd.random, 200), per_second=20)
        await _summary("20 a second for 10 s", steady)
        await _quick_beside(crowd, "heavy jobs that fill the pool", HEAVY, players=6)
        await _quick_beside(crowd, "16 rolls of 1000d100 at a time", [heavy_odds], players=16)
        await _burst(crowd, 1000)
        await _burst(crowd, 5000)
        report("memory after all that", f"{bot.megabytes():.0f} MB")
        await bot.stop()


def main():
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_run(Path(folder)))
