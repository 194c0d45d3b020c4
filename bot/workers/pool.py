"""Where every calculation runs: a quick lane, a slow lane, and a cache of answers."""

import asyncio
import hashlib
import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TypeVar, cast

from cachetools import LRUCache

from bot.workers.lane import Lane
from bot.workers.worker import Worker

T = TypeVar("T")

QUICK_SECONDS = 0.25
QUICK_PLACES, SLOW_PLACES = 512, 64
CACHE_BYTES = 16 * 2**20
_ENTRY_OVERHEAD = 300


class Pool:
    """One worker is kept for quick jobs, so dice odds never wait behind a chart or a search."""

    def __init__(self, *, workers: int, deadline: float) -> None:
        self._deadline = deadline
        # On a small machine the slow workers give way to the quick one and to the event loop.
        self._workers = [Worker(niceness=10 if n else 0) for n in range(workers)]
        self._quick = Lane(self._workers[:1], places=QUICK_PLACES)
        self._slow = Lane(self._workers[1:], places=SLOW_PLACES)
        self._answers = LRUCache[bytes, bytes](CACHE_BYTES, getsizeof=_weight)

    async def start(self) -> None:
        await asyncio.gather(*(worker.start() for worker in self._workers))

    def close(self) -> None:
        """Take no more jobs, and turn away those that are waiting."""
        self._quick.close()
        self._slow.close()

    async def stop(self) -> None:
        self.close()
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def run(self, job: Callable[[], T], *, server: Hashable, quick: bool, cache: bool) -> T:
        question = pickle.dumps(job)
        key = hashlib.sha256(question).digest() if cache else b""
        answer = self._answers.get(key)
        if answer is None:
            answer = await self._solve(question, server, quick)
            if cache and _weight(answer) <= CACHE_BYTES // 16:
                self._answers[key] = answer
        return cast("T", pickle.loads(answer))

    async def _solve(self, question: bytes, server: Hashable, quick: bool) -> bytes:
        if quick:
            # A job that proves not to be quick is killed here and starts again in the slow lane.
            with suppress(TimeoutError):
                async with self._quick.worker(server) as worker:
                    return await worker.run(question, min(QUICK_SECONDS, self._deadline))
        async with self._slow.worker(server) as worker:
            return await worker.run(question, self._deadline)


def _weight(answer: bytes) -> int:
    return len(answer) + _ENTRY_OVERHEAD
