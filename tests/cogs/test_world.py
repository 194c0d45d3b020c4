from bot.console.session import open_session
from tests.engine.scavenging.pages import level_table, mass_page, village

PLAN = "/scavenge plan troops:40 spear"


async def test_plans_use_the_named_world_or_the_channels_or_the_servers(session, admin, member):
    assert "speed 1. An admin can change that with /world set" in (await member.ask(PLAN)).footer
    await admin.ask("/world set name:ch60 speed:1.6")
    assert "still ch60" in (await admin.ask("/world set name:Fast speed:4")).footer
    assert "ch60, speed 1.6" in (await member.ask(PLAN)).footer
    assert "Fast, speed 4" in (await member.ask(f"{PLAN} world:fast")).footer
    assert "Stored: ch60, Fast" in (await member.ask(f"{PLAN} world:slow")).text
    assert await member.suggest("/scavenge plan", "world", "f") == ["Fast"]

    await admin.ask("/world use name:fast channel:general")
    assert "Fast" in (await member.ask(PLAN)).footer
    listed = await member.ask("/world list")
    assert listed.first_line == "Plans here use Fast."
    assert "Default for this server" in listed.text

    await admin.ask("/world remove name:FAST")
    await admin.ask("/world set name:Fast speed:5")
    assert "ch60" in (await member.ask(PLAN)).footer
    await admin.ask("/world remove name:ch60")
    assert "/world use" in (await member.ask(PLAN)).footer


async def test_each_way_to_give_a_world(admin):
    page = ("page.html", mass_page(village("A"), factor=0.8845033719).encode())
    assert "speed 1.25" in (await admin.ask("/world set name:a", file=page)).first_line
    assert "speed 1.6" in (await admin.ask(f"/world set name:b source:{level_table()[30:]}")).text
    constants = await admin.ask("/world set name:c exponent:0.4 initial_seconds:900 factor:0.5")
    assert constants.first_line == "World c is set: exponent 0.4, 900 s, factor 0.5."

    row = "/scavenge plan troops:40 0 0 0 0 0 0 0 1 0"
    assert "1 paladin" in (await admin.ask(row)).text
    assert "ambiguous" in (await admin.ask(f"{row} world:b")).text
    await admin.ask("/world set name:b paladin:false")
    assert "1 noble" in (await admin.ask(f"{row} world:b")).text

    for options, message in {
        "": "Give one of",
        "speed:1 source:x": "Give one of",
        "factor:0.5": "all three",
        "speed:0": "speed is",
        "exponent:0.6 initial_seconds:1800 factor:1": "at most 0.5",
        "source:hello": "duration_exponent",
    }.items():
        answer = await admin.ask(f"/world set name:d {options}")
        assert (answer.refused, message in answer.text) == (True, True)
    assert await admin.suggest("/world use", "name", "") == ["a", "b", "c"]


async def test_worlds_are_their_own_servers_and_its_admins_and_survive_a_restart(config):
    async with open_session(config) as session:
        await session.seat().ask("/world set name:ch60 speed:1.6")
        member = session.seat(player=2, admin=False)
        for change in ("set name:ch60 speed:2", "use name:ch60", "remove name:ch60"):
            assert "Manage Server" in (await member.ask(f"/world {change}")).text
    async with open_session(config) as session:
        assert "ch60, speed 1.6" in (await session.seat().ask(PLAN)).footer
        for elsewhere in (session.seat(server=2), session.seat(server=None)):
            assert "No world is set" in (await elsewhere.ask(PLAN)).footer
            assert (await elsewhere.ask(f"{PLAN} world:ch60")).refused


async def test_the_settings_and_an_address(admin):
    xml = b"<config><speed>2</speed><game><archer>1</archer><knight>0</knight></game></config>"
    await admin.ask("/world set name:a url:EN140.tribalwars.net/game.php?h=1", file=("c.xml", xml))
    listed = (await admin.ask("/world list")).text
    assert "Speed 2, archers, no paladin\nhttps://en140.tribalwars.net" in listed
    assert "https" in (await admin.ask("/world set name:a speed:3")).text
    assert (await admin.ask("/world set name:a url:javascript:alert(1)")).refused
    assert "https" not in (await admin.ask("/world set name:a url:none")).text


async def test_a_new_name_is_offered_before_a_stored_one_like_it(admin):
    await admin.ask("/world set name:en140 speed:1")
    assert (await admin.suggest("/world set", "name", "en141"))[0] == "en141"
