"""One worker process, and the code that runs in it."""

import asyncio
import gc
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing.context import BaseContext
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

from engine import Chart

T = TypeVar("T")


class Worker:
    """A pebble pool of one. A pool whose idle worker is killed breaks whole, so none is shared."""

    def __init__(self, *, niceness: int) -> None:
        self._niceness = niceness
        self._pool = self._new_pool()

    async def start(self) -> None:
        await asyncio.to_thread(lambda: self._pool.schedule(os.getpid).result())

    async def run(self, job: bytes, seconds: float) -> bytes:
        """The pickled result of a pickled job. `TimeoutError` if it was killed after `seconds`."""
        try:
            return await self._attempt(job, seconds)
        except BrokenProcessPool:  # it died while idle, so the job is not to blame
            await self._replace()
            return await self._attempt(job, seconds)

    async def stop(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        await asyncio.to_thread(self._pool.join)

    async def _attempt(self, job: bytes, seconds: float) -> bytes:
        if not self._pool.active:
            raise BrokenProcessPool
        try:
            return await asyncio.wrap_future(self._pool.schedule(_work, (job,), timeout=seconds))
        except ProcessExpired:
            await self._replace()  # it may have died holding the pool's lock
            raise

    async def _replace(self) -> None:
        await self.stop()
        self._pool = self._new_pool()
        await self.start()

    def _new_pool(self) -> ProcessPool:
        return ProcessPool(1, 0, _prepare, (self._niceness,), _context())


def with_chart(job: Callable[[], T], draw: Callable[[T], Chart]) -> tuple[T, Chart]:
    result = job()
    gc.collect()  # earlier figures are cycles that hold megabytes each, and would pile up
    return result, draw(result)


@cache
def _context() -> BaseContext:
    # Workers import from where we do, and not from whatever folder the bot was started in.
    os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(sys.path))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "bot.workers.preload"])
    return context


def _prepare(niceness: int) -> None:
    # pebble's own handler would wait for HiGHS to return to Python before it let a kill through.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        os.nice(niceness)
    importlib.import_module("bot.workers.preload")


def _work(job: bytes) -> bytes:
    return pickle.dumps(pickle.loads(job)())
