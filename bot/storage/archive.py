"""All that one owner keeps, as one JSON file: written out, read back, or deleted."""

import asyncio
import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from bot.storage.database import Database
from bot.storage.shelves import Kind, Owner, Shelf
from engine import InputError

FORMAT = 2
_NOT_OURS = "That is not a file from /server export"


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: str
    name: str
    value: JsonValue


class _Archive(BaseModel):
    model_config = ConfigDict(extra="forbid")
    warcouncil: Literal[1, 2]
    records: list[_Record]


async def contents(database: Database, owner: Owner) -> list[tuple[str, str]]:
    """The noun and the name of everything that `owner` keeps."""
    rows = await _records(database, owner, "kind, name")
    return [(Kind.by_key[kind].noun, name) for kind, name in rows]


async def export(database: Database, owner: Owner) -> bytes:
    lines = (
        f'{{"kind": {json.dumps(kind)}, "name": {json.dumps(name)}, "value": {body}}}'
        for kind, name, body in await _records(database, owner, "kind, name, body")
    )
    records = ",\n".join(lines)
    return f'{{"warcouncil": {FORMAT}, "records": [\n{records}\n]}}\n'.encode()


async def restore(database: Database, owner: Owner, data: bytes) -> None:
    """Replace all that `owner` keeps with an export, or else change nothing."""
    records = await asyncio.to_thread(_read, data)
    async with database.transaction():
        await _delete_records(database, owner)
        for kind, name, value in records:
            shelf = Shelf(database, kind, owner)
            if await shelf.get(name):
                raise InputError(f"That file has the {kind.noun} “{name}” twice.")
            await shelf.put(name, value)


async def forget(database: Database, owner: Owner) -> None:
    async with database.transaction():
        await _delete_records(database, owner)
        await database.write(f"DELETE FROM questions WHERE {owner.scope} = ?", owner.id)


async def _delete_records(database: Database, owner: Owner) -> None:
    await database.write("DELETE FROM records WHERE scope = ? AND owner = ?", owner.scope, owner.id)


async def _records(database: Database, owner: Owner, columns: str) -> list[Any]:
    query = f"SELECT {columns} FROM records WHERE scope = ? AND owner = ? ORDER BY kind, key"
    return await database.read(query, owner.scope, owner.id)


def _read(data: bytes) -> list[tuple[Kind[Any], str, Any]]:
    try:
        tree = json.loads(data, parse_constant=_no_constant)
        if isinstance(tree, dict) and tree.get("warcouncil") in range(FORMAT + 1, 1000):
            raise InputError("That file is from a newer War Council. Ask my host to upgrade.")
        archive = _Archive.model_validate(tree)
    except InputError:
        raise
    except ValidationError as error:
        raise InputError(f"{_NOT_OURS}: {_first_fault(error)}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{_NOT_OURS}: it is not valid JSON ({error}).") from error
    return [_checked(record) for record in archive.records]


def _checked(record: _Record) -> tuple[Kind[Any], str, Any]:
    kind = Kind.by_key.get(record.kind)
    if kind is None:
        raise InputError(f"That file holds a “{record.kind[:50]}”, which I don't know.")
    try:
        return (
            kind,
            record.name,
            kind.adapter.validate_json(json.dumps(record.value), extra="forbid"),
        )
    except ValidationError as error:
        where = f"The {kind.noun} “{record.name[:50]}”"
        raise InputError(f"{where} in that file is damaged: {_first_fault(error)}.") from error


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{'.'.join(map(str, fault['loc']))}: {reason}" if fault["loc"] else reason


def _no_constant(word: str) -> None:
    raise ValueError(f"{word} is not a number")
