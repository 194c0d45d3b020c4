import pickle
from dataclasses import dataclass
from functools import partial

import pytest

from bot.errors import RefusedError
from bot.shelves import Kind, Owner, Shelf
from bot.storage import packing, shelves
from engine import InputError

PLAYER = Owner("player", 1)
DECODED = []


@dataclass(frozen=True)
class Deck:
    cards: tuple[str, ...]

    def __post_init__(self):
        DECODED.append(self)


def cards_of(deck):
    return deck.cards


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setattr(Kind, "by_key", {})
    return Kind("deck", Deck, noun="deck", limit=5, terms=cards_of)


@pytest.fixture
def decks(database, kind):
    return Shelf(database, kind, PLAYER)


async def test_a_value_is_decoded_only_where_its_job_arrives_and_once(decks, kind):
    packed_by_a_worker = pickle.dumps(pickle.loads(pickle.dumps(kind.pack))(Deck(("ace", "Ö\0"))))
    DECODED.clear()
    packing._decode.cache.clear()
    await decks.put("Mine", pickle.loads(packed_by_a_worker))
    entry = await decks.packed("MINE")
    job = pickle.dumps(partial(cards_of, entry.value.for_worker()))
    assert (entry.name, await decks.terms()) == ("Mine", {"Mine": ("ace", "Ö\0")})
    assert await decks.delete("mine") == "Mine"
    assert DECODED == []
    assert [pickle.loads(job)() for _ in range(2)] == [("ace", "Ö\0")] * 2
    assert len(DECODED) == 1
    assert await decks.names() == []


async def test_an_owner_past_the_quota_keeps_what_they_had(database, decks, kind, monkeypatch):
    await decks.put("kept", Deck(("ace",)))
    monkeypatch.setitem(shelves.QUOTA_BYTES, "player", 100)
    with pytest.raises(RefusedError, match="No room"):
        await decks.put("kept", Deck(("9" * 100,)))
    assert (await decks.require("KEPT")).value.cards == ("ace",)
    assert await Shelf(database, kind, Owner("server", 1)).names() == []
    assert await Shelf(database, kind, None).names() == []


async def test_names_in_any_script_are_distinct_and_in_one_order(decks):
    names = ["_a", "b", "Ä", "棋士", "骑士"]
    for name in reversed(names):
        await decks.put(name, Deck((name,)))
    assert await decks.names() == names
    assert await decks.get("b\0") is None


async def test_a_name_that_cannot_be_seen_or_steers_the_text_is_refused(decks):
    for name in ("\u200b", "\u3164 \u2800", "\ufe0f", "a\0b", "\x1b[2J", "a\u202eb", "\ud83d"):
        with pytest.raises(InputError, match=r"invisible|control character U\+"):
            await decks.put(name, Deck(()))
    await decks.put("👩\u200d🚀 می\u200cروم", Deck(()))
