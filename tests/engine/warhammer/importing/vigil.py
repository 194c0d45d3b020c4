"""A made-up faction with detachments, enhancements and wargear limits.

`python -m tests.engine.warhammer.importing.vigil` writes it to docs/examples/vigil.json.
"""

import json
from pathlib import Path

from tests.engine.warhammer.importing.documents import (
    KNIFE,
    MAUL,
    PISTOL,
    POINTS,
    RIFLE,
    SYSTEMS,
    ability,
    costs,
    entry,
    group,
    link,
    profile,
    tags,
    weapon,
    when,
)

EXAMPLES = Path(__file__).parents[4] / "docs/examples"
STRIKE_FORCE = "baf8-997f-e323-a090"
ARMOURY = {
    "Rifle": [RIFLE],
    "Sidearm": [PISTOL],
    "Knife": [KNIFE],
    "Maul": MAUL,
    "Flamer": [weapon("Flamer", '12" D6 N/A 4 0 1', "Torrent, Ignores Cover")],
    "Beam gun": [weapon("Beam gun", '18" 1 3+ 9 -4 D6', "Melta 2")],
    "Siege cannon": [weapon("Siege cannon", '48" D6 3+ 9 -2 2', "Blast")],
    "Lance cannon": [weapon("Lance cannon", '48" 2 3+ 14 -4 D6+2')],
    "Hook and chain": [weapon("Hook and chain", "Melee 3 4+ 4 -1 1")],
}


def sheet(kind, name, points, line, *keywords, profiles=(), **more):
    move, toughness, save, wounds, control = line.split()
    stats = profile("Unit", name, M=move, T=toughness, Sv=save, W=wounds, LD="6+", OC=control)
    return {
        "id": name,
        "type": kind,
        "name": name,
        "costs": costs(points),
        "profiles": [stats, *profiles],
        "categoryLinks": tags(*keywords, "Faction: Vigil"),
        **more,
    }


def model(name, fewest, most, *weapons, **more):
    return entry("model", name, fewest, most, entryLinks=[link(w, 1) for w in weapons], **more)


def choice(name, *weapons):
    default = f"to {weapons[0]}"
    return group(name, 1, 1, defaultSelectionEntryId=default, entryLinks=list(map(link, weapons)))


def only_with(detachment):
    return when("lessThan", 1, detachment, "force", "set", "hidden", True)


def wardens():
    one_in_five = when("lessThan", 10, "model", "Wardens", "add", "error", "Max 1 {this} per 5")
    one_in_five["conditions"] += when("greaterThan", 1, "Gunner", "Wardens", 0, 0, 0)["conditions"]
    gun = choice("Gun", "Flamer", "Beam gun")
    shield = entry(
        "upgrade",
        "Tower shield",
        profiles=[ability("Tower shield", "The bearer has a 4+ invulnerable save.")],
    )
    prime = model("Warden Prime", 1, 1, "Rifle", selectionEntries=[shield])
    prime["selectionEntryGroups"] = [choice("Blade", "Knife", "Maul")]
    gunner = model("Gunner", 0, 2, "Knife", selectionEntryGroups=[gun], modifiers=[one_in_five])
    troopers = [model("Warden", 0, 9, "Rifle", "Knife"), gunner]
    aim = "Each time a model in this unit makes a ranged attack, re-roll a Hit roll of 1."
    return sheet(
        "unit",
        "Wardens",
        90,
        '6" 4 3+ 2 2',
        "Battleline",
        "Infantry",
        profiles=[ability("Steady Aim", aim)],
        infoLinks=[{"name": "Long Watch", "targetId": "Long Watch"}],
        selectionEntries=[prime],
        selectionEntryGroups=[
            group("Troopers", 4, 9, defaultSelectionEntryId="Warden", selectionEntries=troopers)
        ],
        modifiers=[when("atLeast", 6, "model", "Wardens", "set", POINTS, 170)],
    )


def units():
    leads = ability("Leader", "This model can be attached to:\n- Wardens")
    rally = "While this model is leading a unit, weapons equipped by models in that unit have the [LETHAL HITS] ability."  # noqa: E501
    feud = when("atLeast", 1, "Marshal", "force", "add", "error", "Not with a Marshal.")
    main_gun = choice("Main gun", "Siege cannon", "Lance cannon")
    main_gun["entryLinks"][1]["costs"] = costs(20)
    plating = {"type": "increment", "field": "W", "value": 2, "scope": "parent"}
    hurt = "While this model has 1-4 wounds remaining, each time this model makes an attack, subtract 1 from the Hit roll."  # noqa: E501
    return [
        wardens(),
        sheet(
            "model",
            "Marshal",
            70,
            '6" 4 2+ 5 1',
            "Character",
            "Infantry",
            profiles=[leads, ability("Rally", rally)],
            entryLinks=[link("Maul", 1), link("Sidearm", 1), link("Warlord"), link("Enhancements")],
        ),
        sheet(
            "model",
            "The Exile",
            110,
            '6" 5 3+ 6 1',
            "Epic Hero",
            "Character",
            profiles=[ability("Outcast", "Your army cannot include this model in a siege.")],
            entryLinks=[link("Maul", 1), link("Warlord", 1), link("Enhancements")],
            modifiers=[feud],
        ),
        sheet(
            "model",
            "Siege Tank",
            150,
            '10" 10 2+ 12 3',
            "Vehicle",
            profiles=[ability("Damaged: 1-4 wounds remaining", hurt)],
            selectionEntryGroups=[main_gun],
            selectionEntries=[
                entry("upgrade", "Plating", modifiers=[plating | {"affects": "profiles.Unit"}]),
                entry("upgrade", "2 flamers", entryLinks=[link("Flamer", 2, 2)]),
            ],
            entryLinks=[link("Enhancements")],
        ),
        sheet(
            "unit",
            "Shades",
            60,
            '8" 3 5+ 1 1',
            "Infantry",
            "Summoned",
            selectionEntries=[model("Shade", 5, 5, "Hook and chain")],
            modifiers=[only_with("Haunting")],
        ),
    ]


def enhancement(name, points, text, detachment, keyword, most=1, modifiers=()):
    unfit = when("notInstanceOf", 1, keyword, "ancestor", "set", "hidden", True)
    made = entry("upgrade", name, costs=costs(points), profiles=[ability(name, text)])
    made["constraints"] = [{"type": "max", "value": most, "field": "selections", "scope": "force"}]
    return made | {"modifiers": [only_with(detachment), unfit, *modifiers]}


def detachment(name, cost, rule, text, *categories):
    price = [{"name": "Detachment Points", "value": cost}]
    rules = [{"name": rule, "description": text}]
    return entry("upgrade", name, costs=price, rules=rules, categoryLinks=tags(*categories, "Plan"))


def catalogue(edition=11):
    stronger = {"type": "increment", "field": "S", "value": 1, "scope": "parent"}
    enhancements = [
        enhancement(
            "Ember Blade",
            15,
            "Add 1 to the Strength characteristic of the bearer's melee weapons.",
            "Shield Wall",
            "Character",
            modifiers=[stronger | {"affects": "self.entries.recursive.profiles.Melee Weapons"}],
        ),
        enhancement("Fog Lamps", 10, "This unit has Stealth.", "Haunting", "Vehicle", most=3),
    ]
    detachments = [
        detachment("Shield Wall", 2, "Hold Fast", "Your units never fall back.", "Stance"),
        detachment("Haunting", 1, "Old Debts", "You can include Shades."),
        detachment("Storm and Fury", 1, "Onward", "Your units can advance twice.", "Stance"),
    ]
    at_most = {"id": "cap", "type": "max", "scope": "force"}
    roster = units()
    return {
        "id": "vigil",
        "name": "Vigil",
        "gameSystemId": SYSTEMS[edition],
        "categoryEntries": [
            {
                "id": "Stance",
                "name": "Stance",
                "constraints": [at_most | {"field": "selections", "value": 1}],
            },
            {
                "id": "Summoned",
                "name": "Summoned",
                "constraints": [at_most | {"field": POINTS, "value": 60}],
                "modifiers": [when("atLeast", 1, STRIKE_FORCE, "force", "set", "cap", 120)],
            },
        ],
        "sharedRules": [
            {"id": "Long Watch", "name": "Long Watch", "description": "Nobody sleeps."}
        ],
        "selectionEntries": [
            entry(
                "upgrade",
                "Detachment",
                selectionEntryGroups=[group("Plans", 1, 3, selectionEntries=detachments)],
            ),
            *roster,
        ],
        "sharedSelectionEntries": [
            entry("upgrade", "Warlord"),
            *(entry("upgrade", name, 0, 2, profiles=modes) for name, modes in ARMOURY.items()),
        ],
        "sharedSelectionEntryGroups": [group("Enhancements", 0, 1, selectionEntries=enhancements)],
    }


def as_file():
    return json.dumps({"catalogue": catalogue()}, separators=(",", ":")) + "\n"


if __name__ == "__main__":
    (EXAMPLES / "vigil.json").write_text(as_file())
