from tests.standin.process import ROOT


async def test_a_saved_input_stands_in_any_games_text(member):
    for name, text in {"ball": "8d6", "farm": "40 spear", "guns": "10x A2 BS3+ S4 AP-1 D1"}.items():
        await member.ask(f"/saved add name:{name} text:{text}")
    for saved, typed in {
        "/odds dice:$BALL+2 versus:$ball": "/odds dice:8d6+2 versus:8d6",
        "/scavenge run troops:$farm, 5 lc level:2": "/scavenge run troops:40 spear, 5 lc level:2",
        "/40k attack $guns target:marines": "/40k attack 10x A2 BS3+ S4 AP-1 D1 target:marines",
    }.items():
        answer = await member.ask(saved)
        assert not answer.refused
        assert answer.first_line == (await member.ask(typed)).first_line


async def test_saved_inputs_cannot_grow_without_end(member):
    await member.ask(f"/saved add name:big text:{'1+' * 2000}1")
    assert "over 6,000 characters" in (await member.ask("/saved add name:more text:$big+$big")).text


async def test_an_imported_name_may_start_with_a_dollar(admin):
    table = (ROOT / "docs/examples/warband.csv").read_bytes().replace(b"Zealots", b"$ealots")
    assert not (await admin.ask("/40k import name:mob", file=("mob.csv", table))).refused
    assert not (await admin.ask("/40k attack weapons:$ealots target:marines")).refused
    assert "no saved input" in (await admin.ask("/40k attack $other target:marines")).first_line
