"""`/40k import`: a table, a roster, a catalogue or an army list, from a file, text or a message."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import PurePath
from typing import Any, Literal

import discord
from discord.app_commands import Range

from bot.call import Call
from bot.commands import Claim, Form, Posted, closed, command
from bot.errors import RefusedError
from bot.reply import Reply
from bot.shelves import NAME_LENGTH, Packed, Shelf
from cogs.warhammer import autocomplete, storage
from cogs.warhammer.commands.downloading import download_faction
from cogs.warhammer.replies.libraries import imported
from cogs.warhammer.storage import LIBRARIES
from engine import InputError
from engine.common.folding import clean_name, fold
from engine.common.names import NameIndex
from engine.warhammer.armies import (
    FACTIONS,
    Faction,
    Import,
    Library,
    WrittenList,
    keeping_buffs,
    open_file,
    read_against_best,
    read_library,
    read_outline,
    shortlist,
)

IMPORT_EXAMPLE = "/40k import file:docs/examples/warband.csv"
LIST_EXAMPLE = (
    "/40k import file:docs/examples/vigil.json\n/40k import file:docs/examples/night-watch.txt"
)
_FACTIONS = NameIndex(FACTIONS, "faction", prefer_whole_words=True)
_UNNAMED = ("", "new roster", "unnamed list", "army roster", "message")
_FROM_MESSAGES = (".txt", ".ros", ".rosz", ".json", ".csv", ".xlsx")
_LARGEST_FROM_MESSAGE = 2 * 2**20

Edition = Literal[10, 11]


@dataclass(frozen=True, slots=True)
class _Draft:
    """An import on its way to be stored. Its library stays packed, so it is cheap to pass."""

    packed: Packed[Library]
    source: str
    name: str
    report: Mapping[str, Any]  # the import's other fields
    untitled: bool = False  # its name is ours, so one stored under it is another list

    @staticmethod
    def of(read: Import) -> "_Draft":
        report = {f.name: getattr(read, f.name) for f in fields(read) if f.name != "library"}
        return _Draft(LIBRARIES.pack(read.library), read.library.source, read.name, report)


async def _factions(_call: Call, typed: str) -> list[str]:
    return _FACTIONS.suggest(typed)


async def _from_message(call: Call, posted: Posted) -> Claim | None:
    for file in posted.files:
        if (
            file.filename.lower().endswith(_FROM_MESSAGES)
            and 0 < file.size <= _LARGEST_FROM_MESSAGE
        ):
            job = partial(_holds_units, await call.read(file))
            if await call.compute(job, quick=True, cache=False):
                return Claim({"file": file}, 0.9)
    is_list = bool(posted.text) and await call.compute(partial(_is_list, posted.text), quick=True)
    return Claim({"text": posted.text}, 1) if is_list else None


class ImportCommands:
    @command(
        name="import",
        example=IMPORT_EXAMPLE,
        complete={"faction": _factions, "catalogue": closed(autocomplete.library_names)},
        form=Form("text", unless=("file", "faction")),
        from_message=_from_message,
    )
    async def import_units(
        self,
        call: Call,
        file: discord.Attachment | None = None,
        faction: Range[str, 1, 100] | None = None,
        name: Range[str, 1, 200] | None = None,
        edition: Literal[10, 11] | None = None,
        text: str | None = None,
        catalogue: Range[str, 1, 100] | None = None,
    ) -> Reply:
        """Store an army list or other units: for the server if you are an admin, else for you.

        Args:
            file: An army list (.txt), a roster, a table (CSV, xlsx) or a BSData catalogue
            faction: A whole faction, downloaded from BSData; or the faction of a list
            name: What to call the library
            edition: Which edition's faction to download, or a list or table is for
            text: An army list from the official app or New Recruit. Give no option for a form
            catalogue: The library to read a list against. By default, its faction's
        """
        named = _FACTIONS.find(faction) if faction else None
        if name is not None and not 0 < len(name := clean_name(name)) <= NAME_LENGTH:
            raise InputError(f"A name needs 1 to {NAME_LENGTH} characters that can be seen.")
        if file and text:
            raise InputError("Give either a file or a list as text.")
        written: WrittenList | None
        if text:
            draft, written = None, await call.compute(partial(read_outline, text), quick=True)
        elif file:
            job = partial(_open, await call.read(file), edition)
            draft, written, has_stats = await call.compute(job, cache=False)
            if draft and not written and (named or catalogue):
                raise InputError("Give either a file or a faction, unless the file is a list.")
            if has_stats and not (named or catalogue):
                written = None
        elif named and not catalogue:
            usual = (await storage.load_settings(call)).edition
            draft, written = await _download(call, named, edition or usual), None
        else:
            raise InputError("Give a list as text, a file, or a faction.")

        notes: list[str] = []
        if written:
            try:
                draft = await _read_list(call, written, named, edition, catalogue, notes)
            except (InputError, RefusedError) as error:
                if draft is None or named or catalogue:
                    raise
                notes.append(str(error))  # a roster with no profiles still has models and points
        assert draft is not None
        if file and fold(draft.name) in _UNNAMED:
            stem = clean_name(PurePath(file.filename).stem.replace("_", " "))
            draft = draft if fold(stem) in _UNNAMED else replace(draft, name=stem)
        unsure = written and (written.edition_guessed or not written.edition)
        guessed = bool(unsure and not (edition or catalogue))
        say = partial(imported, shared=call.is_admin, notes=notes, edition_guessed=guessed)
        return await _store(call, draft, name or await _title(call, draft), say)


async def _download(call: Call, faction: Faction, edition: Edition) -> _Draft:
    catalogue, linked, manual, missing = await download_faction(call, faction, edition)
    job = partial(_read_faction, faction, edition, catalogue, linked, manual, missing)
    return await call.compute(job, cache=False)


async def _read_list(
    call: Call,
    written: WrittenList,
    faction: Faction | None,
    edition: Edition | None,
    catalogue: str | None,
    notes: list[str],
) -> _Draft:
    """Against the catalogue named, or a stored one of its faction, or else one downloaded."""
    libraries, usual = await storage.visible(call), (await storage.load_settings(call)).edition
    known = edition or written.edition
    editions: Sequence[Edition] = [known] if known else [usual, 10 if usual == 11 else 11]
    job = partial(_shortlist, written, await storage.terms(call), faction, editions)
    its_faction, names, allied = await call.compute(job, quick=True, cache=False)
    if catalogue:
        names = ((await storage.chosen(call, catalogue)).name,)
    packed = {name: await libraries[name].packed() for name in names}
    downloaded = None
    if not packed:
        if its_faction is None:
            raise InputError(
                "I cannot tell that list's faction. Give it as faction, or import its catalogue."
            )
        downloaded = await _download(call, FACTIONS[its_faction], editions[0])
        title = await _title(call, downloaded)
        packed = {title: downloaded.packed}
    allies = [(await libraries[name].packed()).for_worker() for name in allied]
    catalogues = {name: each.for_worker() for name, each in packed.items()}
    draft = await call.compute(partial(_draft_list, written, catalogues, allies), cache=False)
    if downloaded:
        with suppress(RefusedError):  # with no room for it, the list still stands alone
            older = ", in place of an older import" if await _stored(call, title) else ""
            await _store(call, downloaded, title, None)
            notes.append(f"I downloaded its catalogue, and kept it as {title}{older}.")
    return draft


def _shelf(call: Call) -> Shelf[Library]:
    return call.server_shelf(LIBRARIES) if call.is_admin else call.own_shelf(LIBRARIES)


async def _stored(call: Call, title: str) -> Packed[Library] | None:
    taken = title.casefold() in map(str.casefold, await _shelf(call).names())
    return (await _shelf(call).packed(title)).value if taken else None


async def _title(call: Call, draft: _Draft) -> str:
    """Its own name, unless another kind of library has it: a roster may be called Orks."""
    title = draft.name[: NAME_LENGTH - 10].strip() or "army"
    old, base, number = await _stored(call, title), title, 1
    while draft.untitled and old and old.body != draft.packed.body:
        number += 1
        title = f"{base} {number}"
        old = await _stored(call, title)
    clash = old and (await storage.summary_of(call, old)).source != draft.source
    return f"{title} {draft.source}" if clash else title


async def _store(call: Call, draft: _Draft, title: str, say: Callable[..., Reply] | None) -> Reply:
    old = await _stored(call, title)
    packed, reply = await call.compute(partial(_finish, draft, old, title, say), cache=False)
    async with call.transaction():
        if await _stored(call, title) != old:
            raise RefusedError("That library changed just now. Import it again.")
        await _shelf(call).put(title, packed)
    return reply


# What follows runs in a worker.


def _holds_units(data: bytes) -> bool:
    with suppress(InputError):
        opened = open_file(data)
        return opened.read is not None or bool(opened.written and opened.written.units[1:])
    return False


def _is_list(text: str) -> bool:
    with suppress(InputError):
        written = read_outline(text)
        return len(written.units) > (1 if written.faction else 2)
    return False


def _open(data: bytes, edition: Edition | None) -> tuple[_Draft | None, WrittenList | None, bool]:
    opened = open_file(data)
    if (read := opened.read) is None:
        return None, opened.written, False
    library = replace(read.library, edition=read.library.edition or edition)
    return _Draft.of(replace(read, library=library)), opened.written, opened.has_stats


def _read_faction(
    faction: Faction,
    edition: Edition,
    catalogue: bytes,
    linked: Sequence[bytes],
    manual: bytes | None,
    missing: Sequence[str],
) -> _Draft:
    read = read_library(catalogue, linked=linked, manual=manual)
    if read.partial and missing:
        raise InputError(
            f"{faction.name} needs {', '.join(missing)}, which I could not find, so I stored "
            "nothing. Try later, or upload the files that you have."
        )
    name = faction.name if edition == 11 else f"{faction.name} 10th"
    return _Draft.of(replace(read, name=name, library=replace(read.library, faction=faction.name)))


def _shortlist(
    written: WrittenList,
    terms: Mapping[str, Sequence[str]],
    faction: Faction | None,
    editions: Sequence[Edition],
) -> tuple[str | None, tuple[str, ...], tuple[str, ...]]:
    name = faction.name if faction else written.faction
    return name or written.likely_faction, *shortlist(written, terms, name, editions)


def _draft_list(
    written: WrittenList, catalogues: Mapping[str, Library], allies: Sequence[Library]
) -> _Draft:
    read = read_against_best(written, catalogues, allies)
    if fold(read.name) not in _UNNAMED:
        return _Draft.of(read)
    return replace(_Draft.of(read), name=f"{read.library.faction} list", untitled=True)


def _finish(
    draft: _Draft, old: Packed[Library] | None, title: str, say: Callable[..., Reply] | None
) -> tuple[Packed[Library], Reply]:
    library, packed = draft.packed.unpack(), draft.packed
    if old and old.unpack().buffs:
        library = keeping_buffs(library, old.unpack())
        packed = LIBRARIES.pack(library)
    read = Import(library, **draft.report)
    return packed, say(read, title, replaced=bool(old)) if say else Reply("")
