from bot.console.session import open_session


async def test_a_saved_input_is_listed_privately_and_removed(member):
    assert not (await member.ask("/saved add name:$Fireball text:8d6")).refused
    listed = await member.ask("/saved list")
    assert listed.private
    assert "$Fireball 8d6" in listed.text
    assert await member.suggest("/saved remove", "name", "fire") == ["Fireball"]
    assert (await member.ask("/saved remove name:fireball")).first_line == "Removed $Fireball."
    assert "nothing" in (await member.ask("/saved list")).text


async def test_saved_inputs_follow_their_player_and_no_one_else(session, admin, member):
    await member.ask("/saved add name:mine text:2d6")
    assert "$mine" not in (await admin.ask("/saved list")).text
    assert "$mine" in (await session.seat(server=None, player=2).ask("/saved list")).text


async def test_saved_inputs_survive_a_restart(config):
    async with open_session(config) as first:
        await first.seat().ask("/saved add name:kept text:1d4")
    async with open_session(config) as second:
        assert "$kept 1d4" in (await second.seat(server=7).ask("/saved list")).text


async def test_a_name_of_two_words_is_refused_with_an_example(member):
    answer = await member.ask("/saved add name:fire ball text:8d6")
    assert answer.refused
    assert "“fire ball”" in answer.first_line
    assert "/saved add name:fireball text:8d6" in answer.text


async def test_a_player_keeps_a_hundred_and_can_still_replace_one(member):
    for n in range(100):
        assert not (await member.ask(f"/saved add name:n{n} text:d{n + 1}")).refused
    assert "may keep 100" in (await member.ask("/saved add name:extra text:d6")).text
    assert "replaces d1" in (await member.ask("/saved add name:n0 text:d20")).text
    assert "100 of 100" in (await member.ask("/saved list")).first_line
