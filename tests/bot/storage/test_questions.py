import time

from bot.shelves import Owner
from bot.storage import forgetting, questions


async def kept(database, ids):
    return "".join([each for each in ids if await questions.get(database, each)])


async def test_a_players_oldest_go_first_by_number_and_by_size(database, monkeypatch):
    monkeypatch.setattr(questions, "PER_PLAYER", 3)
    monkeypatch.setattr(questions, "BYTES_PER_PLAYER", 10)
    await questions.put(database, "x", 2, None, b"\0\xff")
    for each in "abcd":
        await questions.put(database, each, 1, None, b"12")
    assert await kept(database, "abcdx") == "bcdx"
    await questions.put(database, "e", 1, 5, b"12345678")
    assert not await questions.put(database, "f", 1, 5, b"over the quota")
    assert await kept(database, "abcdefx") == "dex"
    assert await questions.get(database, "x") == b"\0\xff"


async def test_a_question_expires_and_is_then_swept(database, monkeypatch):
    await questions.put(database, "a", 1, None, b"?")
    day = time.time() + 29 * 86400
    await forgetting.sweep(database, day)
    assert await kept(database, "a") == "a"
    monkeypatch.setattr(questions.time, "time", lambda: day + 2 * 86400)
    assert await kept(database, "a") == ""
    await forgetting.sweep(database, time.time())
    assert await database.read("SELECT id FROM questions") == []


async def test_forgetting_takes_a_players_or_a_servers_questions(database):
    for each, player, server in (("a", 1, 7), ("b", 1, None), ("c", 2, 7), ("d", 2, 1)):
        await questions.put(database, each, player, server, b"?")
    await forgetting.forget(database, Owner("player", 1))
    assert await kept(database, "abcd") == "cd"
    await forgetting.forget(database, Owner("server", 7))
    assert await kept(database, "abcd") == "d"
