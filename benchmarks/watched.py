"""`warcouncil`, writing to `watched` whenever its event loop stalls or an answer is worked out.

A stall is the time between two looks at the sockets. It is given by the loop thread's own CPU time,
which other programs on the machine cannot swell, and by the clock, which also counts waiting for
the interpreter's lock and for a processor.
"""

import selectors
import sys
import threading
import time
from pathlib import Path

_NOTED_SECONDS = 0.005


def _watch_loop(record):
    select = selectors.DefaultSelector.select
    woke = [time.perf_counter(), time.thread_time()]

    def watched_select(selector, timeout=None):
        if threading.current_thread() is not threading.main_thread():
            return select(selector, timeout)
        clock, cpu = time.perf_counter() - woke[0], time.thread_time() - woke[1]
        if clock > _NOTED_SECONDS:
            print("stall", woke[0], cpu, clock, file=record)
        ready = select(selector, timeout)
        woke[:] = time.perf_counter(), time.thread_time()
        return ready

    selectors.DefaultSelector.select = watched_select


def _watch_answers(record):
    from bot.interactions import responding

    deliver = responding.deliver

    async def watched_deliver(call, reply):
        if callable(reply.chart):
            print("known", call.interaction.token, time.perf_counter(), file=record)
        await deliver(call, reply)

    responding.deliver = watched_deliver


def stalls(folder, start, end):
    """The moment, CPU seconds and clock seconds of each stall that began between two moments."""
    found = (tuple(map(float, rest)) for rest in _lines(folder, "stall"))
    return [stall for stall in found if start <= stall[0] <= end]


def moments_known(folder):
    """When each answer that has a picture was worked out, by its interaction's token."""
    return {token: float(moment) for token, moment in _lines(folder, "known")}


def _lines(folder, kind):
    lines = map(str.split, (folder / "watched").read_text().splitlines())
    return [rest for first, *rest in lines if first == kind]


if __name__ == "__main__":
    from bot.cli import main
    from bot.workers import launching

    launching.context(launching.PRELOAD)
    with Path("watched").open("w", buffering=1) as opened:
        _watch_loop(opened)
        _watch_answers(opened)
        sys.exit(main())
