"""Discord may send back a suggestion's name for its value, and Enter takes the first."""

import re

import pytest

from bot.interactions.options import split_options
from tests.standin.process import ROOT

STORED = [
    "/saved add name:farm text:400 spear",
    "/world set name:en140 speed:1",
    "/40k import file:docs/examples/warband.csv name:Warband",
    "/40k import file:docs/examples/warband.csv name:Rivals",
    "/ck3 import file:docs/examples/ck3-mod.csv name:mod",
]
TYPED = ["", "e", "$f"]
UNKNOWN = re.compile(r"(?:I don't know|There is no|I can't read)[^“]*“(.*?)”|“(.*?)” could be")


@pytest.fixture(autouse=True)
def _in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def completers(session):
    for name, command in session.commands.items():
        *before, line = command.extras["example"].splitlines()
        sample = split_options(command, line.removeprefix(f"/{name}"))
        for option in command.parameters:
            if option.autocomplete:
                yield f"/{name}", before, sample, option.display_name


async def answer_to(seat, command, before, sample, option, text):
    for line in before:  # the last answer may have removed what they store
        await seat.ask(line)
    others = " ".join(f"{key}:{value}" for key, value in sample.items() if key != option)
    return await seat.ask(f"{command} {others}", **{option: text})


async def test_each_offered_name_is_understood_and_gives_its_values_answer(session):
    tried, faults = 0, []
    for number, (command, before, sample, option) in enumerate(completers(session), 1):
        seat = session.seat(server=number, player=number)
        for line in [
            *(s for s in STORED if s.startswith(("/saved", command[:4], "/world"))),
            *before,
        ]:
            assert not (await seat.ask(line)).refused, line
        if command.startswith("/reminders"):
            await seat.press(await seat.ask("/scavenge plan troops:40 spear"), "Sent: remind me")
        offers = {}
        for typed in [*TYPED, sample.get(option, "")[:-2]]:
            found = [o for o in await seat.offers(command, option, typed) if o[1] != typed]
            offers |= {name: value for name, value in found if name != value} | dict(found[:1])
        for name, value in offers.items():
            tried += 1
            by_name = await answer_to(seat, command, before, sample, option, name)
            unknown = UNKNOWN.search(by_name.first_line)
            if unknown and (unknown[1] or unknown[2]).casefold() in name.casefold():
                faults.append((command, option, name, by_name.first_line))
            elif name != value and session.commands[command[1:]].extras["calculates"]:
                by_value = await answer_to(seat, command, before, sample, option, value)
                assert by_name.first_line == by_value.first_line, (command, option, name)
    assert faults == []
    assert tried > 50


async def test_valid_text_is_never_changed_by_enter(session, admin):
    for line in STORED:
        await admin.ask(line)
    for command, before, sample, option in completers(session):
        if option in sample:
            for line in before:
                await admin.ask(line)
            first = (await admin.suggest(command, option, sample[option]))[:1]
            assert [text.casefold() for text in first] in ([], [sample[option].casefold()]), command
    assert (await admin.suggest("/world set", "name", "en141"))[:1] in ([], ["en141"])
    assert (await admin.suggest("/40k attack", "target", "5x marines"))[0] == "5x marines"
