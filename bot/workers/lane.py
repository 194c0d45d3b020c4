"""A bounded queue for workers, in which servers take turns."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Hashable, Iterable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

from bot.errors import RefusedError

W = TypeVar("W")

BUSY = "I'm busy with too many questions right now. Please ask again in a few seconds."
RESTARTING = "I'm restarting. Please ask again in a minute."


class Lane(Generic[W]):
    """Lends out `workers`, with `places` to wait in, of which one server may take a quarter."""

    def __init__(self, workers: Iterable[W], *, places: int) -> None:
        self._idle = deque(workers)
        self._places = places
        self._waiting: OrderedDict[Hashable, deque[asyncio.Future[W]]] = OrderedDict()
        self._lent: Counter[Hashable] = Counter()
        self._closed = False

    @asynccontextmanager
    async def worker(self, server: Hashable) -> AsyncIterator[W]:
        turn = self._join(server)
        try:
            yield await turn
        finally:
            if turn.done() and not turn.cancelled() and turn.exception() is None:
                self._lent -= Counter([server])
                self._idle.append(turn.result())
                self._lend()

    def close(self) -> None:
        """Turn away everyone who is waiting, and all who come later."""
        self._closed = True
        while self._waiting:
            for turn in self._waiting.popitem()[1]:
                if not turn.done():
                    turn.set_exception(RefusedError(RESTARTING))

    def _join(self, server: Hashable) -> asyncio.Future[W]:
        if self._closed:
            raise RefusedError(RESTARTING)
        waiting = sum(map(len, self._waiting.values()))
        if waiting >= self._places or len(self._waiting.get(server, ())) >= self._places / 4:
            raise RefusedError(BUSY)
        turn: asyncio.Future[W] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(server, deque()).append(turn)
        self._lend()
        return turn

    def _lend(self) -> None:
        while self._idle and self._waiting:
            # Of the servers that hold the fewest workers, the one whose last turn is longest ago.
            server = min(self._waiting, key=lambda waiter: self._lent[waiter])
            turns = self._waiting.pop(server)
            turn = turns.popleft()
            if turns:
                self._waiting[server] = turns
            if not turn.cancelled():
                self._lent[server] += 1
                turn.set_result(self._idle.popleft())
