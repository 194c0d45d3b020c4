"""Pickling that keeps large values, such as uploads and libraries, from stalling the event loop."""

import asyncio
import hashlib
import io
import pickle
from types import SimpleNamespace

SMALL_BYTES = 2**18


async def dumps(job: object) -> bytes:
    # Given a file, pickle hands it large bytes as they are, and joining them frees the interpreter.
    pieces: list[bytes] = []
    pickle.dump(job, SimpleNamespace(write=pieces.append))
    if sum(map(len, pieces)) <= SMALL_BYTES:
        return b"".join(pieces)
    return await asyncio.to_thread(b"".join, pieces)


async def loads(answer: bytes) -> object:
    if len(answer) <= SMALL_BYTES:
        return pickle.loads(answer)
    return await asyncio.to_thread(pickle.load, _Interruptible(answer))


async def digest(question: bytes) -> bytes:
    if len(question) <= SMALL_BYTES:
        return hashlib.sha256(question).digest()
    return (await asyncio.to_thread(hashlib.sha256, question)).digest()


class _Interruptible(io.BytesIO):
    """pickle holds the interpreter's lock until it calls Python code, as it does here per frame."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)
