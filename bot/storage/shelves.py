"""What servers and players keep: named values of a declared kind, as JSON, within quotas."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import TypeAdapter

from bot.errors import RefusedError
from bot.storage.database import Database
from engine import InputError

T = TypeVar("T")

NAME_LENGTH = 50
QUOTA_BYTES = {"server": 8_000_000, "player": 3_000_000}
NOT_A_MEMBER = "That needs a server that I have been added to."


@dataclass(frozen=True, slots=True)
class Owner:
    scope: Literal["server", "player"]
    id: int


@dataclass(frozen=True, slots=True)
class Entry(Generic[T]):
    name: str
    value: T


class Kind(Generic[T]):
    """A sort of thing to keep. Its `key` and the JSON of its `shape` are a format kept for ever.

    `terms` lists the names within a value, so that autocomplete need not load the value.
    """

    by_key: ClassVar[dict[str, "Kind[Any]"]] = {}

    def __init__(
        self,
        key: str,
        shape: type[T],
        *,
        noun: str,
        limit: int,
        terms: Callable[[T], Iterable[str]] = lambda _: (),
    ) -> None:
        self.key, self.noun, self.limit, self.terms = key, noun, limit, terms
        self.adapter = TypeAdapter(shape)
        if Kind.by_key.setdefault(key, self) is not self:
            raise ValueError(f"two kinds have the key {key!r}")


class Shelf(Generic[T]):
    """One owner's values of one kind, by name in any case. With no owner it is empty."""

    def __init__(self, database: Database, kind: Kind[T], owner: Owner | None) -> None:
        self._database, self._kind, self._owner = database, kind, owner
        self._place = (owner.scope, owner.id, kind.key) if owner else (None, None, None)

    async def names(self) -> list[str]:
        return [name for (name,) in await self._select("name")]

    async def terms(self) -> dict[str, list[str]]:
        """The kind's `terms` for each name."""
        return {name: json.loads(terms) for name, terms in await self._select("name, terms")}

    async def entries(self) -> list[Entry[T]]:
        return [self._entry(*row) for row in await self._select("name, body")]

    async def get(self, name: str) -> Entry[T] | None:
        rows = await self._select("name, body", "AND key = ?", _key(name))
        return self._entry(*rows[0]) if rows else None

    async def require(self, name: str) -> Entry[T]:
        """The entry, or an `InputError` that lists what there is."""
        if entry := await self.get(name):
            return entry
        names = await self.names()
        listed = ", ".join(names[:15]) + (", …" if len(names) > 15 else "")
        known = f"Stored: {listed}." if names else "None is stored yet."
        raise InputError(f"There is no {self._kind.noun} “{name[:NAME_LENGTH]}”. {known}")

    async def put(self, name: str, value: T) -> None:
        """Add or replace a value, if the owner has room."""
        if self._owner is None:
            raise RefusedError(NOT_A_MEMBER)
        name = " ".join(name.split())
        if not 0 < len(name) <= NAME_LENGTH:
            raise InputError(f"A name needs 1 to {NAME_LENGTH} characters.")
        body = self._kind.adapter.dump_json(value)
        terms = json.dumps(list(self._kind.terms(value)))
        async with self._database.transaction():
            await self._database.write(
                "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(*self._place, _key(name), name, len(body), terms, body.decode()),
            )
            await self._check_room(self._owner)

    async def remove(self, name: str) -> Entry[T]:
        """Remove a value, which must be there, and give it back."""
        async with self._database.transaction():
            entry = await self.require(name)
            await self._database.write(
                "DELETE FROM records WHERE scope = ? AND owner = ? AND kind = ? AND key = ?",
                *(*self._place, _key(name)),
            )
        return entry

    async def _select(self, columns: str, condition: str = "", *values: object) -> list[Any]:
        return await self._database.read(
            f"SELECT {columns} FROM records WHERE scope = ? AND owner = ? AND kind = ?"
            f" {condition} ORDER BY key",
            *(*self._place, *values),
        )

    def _entry(self, name: str, body: str) -> Entry[T]:
        return Entry(name, self._kind.adapter.validate_json(body))

    async def _check_room(self, owner: Owner) -> None:
        [(count, size)] = await self._database.read(
            "SELECT sum(kind = ?), sum(size) FROM records WHERE scope = ? AND owner = ?",
            *(self._kind.key, owner.scope, owner.id),
        )
        if count > self._kind.limit:
            raise RefusedError(
                f"No room for another {self._kind.noun}: a {owner.scope} may keep "
                f"{self._kind.limit}. Remove one first."
            )
        if size > (quota := QUOTA_BYTES[owner.scope]):
            raise RefusedError(
                f"No room for that {self._kind.noun}: a {owner.scope} may keep "
                f"{quota // 10**6} MB in all. Remove something first."
            )


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()
