"""Small BattleScribe documents for a made-up faction, in JSON and in XML."""

import json
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

POINTS = "51b2-306e-1021-d207"
SYSTEMS = {10: "sys-352e-adc2-7639-d6a9", 11: "sys-352e-adc2-7639-d610"}


def profile(kind, name, **cells):
    characteristics = [{"name": key, "typeId": key, "$text": text} for key, text in cells.items()]
    return {
        "id": f"{kind} {name}",
        "name": name,
        "typeName": kind,
        "characteristics": characteristics,
    }


def stats(name, line, invulnerable=""):
    toughness, save, wounds = line.split()
    return profile("Unit", name, T=toughness, SV=save, W=wounds, InSv=invulnerable)


def weapon(name, line, keywords="-"):
    reach, attacks, skill, strength, ap, damage = line.split()
    kind, label = ("Melee Weapons", "WS") if reach == "Melee" else ("Ranged Weapons", "BS")
    cells = {"A": attacks, label: skill, "S": strength, "AP": ap, "D": damage}
    return profile(kind, name, Range=reach, **cells, Keywords=keywords)


def ability(name, text):
    return profile("Abilities", name, Description=text)


def costs(points):
    return [{"name": "pts", "typeId": POINTS, "value": points}]


def tags(*names):
    return [{"name": name, "targetId": name, "primary": name == names[0]} for name in names]


def as_json(kind, root):
    return json.dumps({kind: root}).encode()


def as_xml(kind, root):
    def fill(element, node):
        for key, value in node.items():
            if isinstance(value, list):
                holder = ElementTree.SubElement(element, key)
                for child in value:
                    fill(ElementTree.SubElement(holder, key.removesuffix("s")), child)
            elif key == "$text":
                element.text = value
            else:
                element.set(key, str(value).lower() if isinstance(value, bool) else str(value))
        return element

    top = ElementTree.Element(kind, xmlns=f"http://www.battlescribe.net/schema/{kind}Schema")
    return ElementTree.tostring(fill(top, root), encoding="utf-8", xml_declaration=True)


def zipped(files):
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


RIFLE = weapon("Rifle", '24" 2 3+ 4 0 1')
PISTOL = weapon("Sidearm", '12" 1 3+ 4 0 1', "Pistol")
KNIFE = weapon("Knife", "Melee 2 3+ 4 0 1")
MAUL = [
    weapon("➤ Maul - strike", "Melee 2 3+ 10 -3 3"),
    weapon("➤ Maul - sweep", "Melee 6 3+ 5 0 1"),
]
CANNON = weapon("Cannon", '48" D6 3+ 9 -2 2', "Blast, Soul Toll")


def chosen(kind, name, number, *children, points=0, profiles=(), **more):
    return {
        "id": name,
        "type": kind,
        "name": name,
        "number": number,
        "costs": costs(points),
        "profiles": list(profiles),
        "selections": list(children),
        **more,
    }


def held(number, *profiles):
    return chosen("upgrade", profiles[0]["name"], number, profiles=profiles)


def wardens(troopers, points):
    return chosen(
        "unit",
        "Wardens",
        1,
        chosen("model", "Warden Prime", 1, held(1, PISTOL), held(1, KNIFE), held(1, *MAUL)),
        chosen("model", "Warden", troopers, *(held(troopers, w) for w in (RIFLE, PISTOL, KNIFE))),
        points=points,
        profiles=[stats("Warden", "4 3+ 2"), stats("Warden Prime", "4 3+ 3")],
        categories=tags("Battleline", "Infantry", "Faction: Vigil"),
    )


def roster(*selections, edition=11):
    """By default 545 points: two sizes of Wardens, the larger led by a Marshal, and two tanks."""
    marshal = chosen(
        "model",
        "Marshal",
        1,
        held(1, *MAUL),
        chosen("upgrade", "Relic", 1, points=15),
        points=60,
        profiles=[
            stats("Marshal", "5 2+ 5"),
            ability("Invulnerable Save", "This model has a 4+ invulnerable save."),
            ability("Leader", "This model can be attached to the following units:\n■ WARDENS"),
            ability("Rally", "While this model is leading a unit, add 1 to the Hit roll."),
        ],
        rules=[{"name": "Feel No Pain 5+"}, {"name": "Leader"}],
        categories=tags("Character", "Infantry"),
        associations=[{"type": "outgoing", "to": "led"}],
    )
    tanks = [
        chosen(
            "model",
            "Siege Tank",
            1,
            held(2, CANNON),
            held(1, PISTOL),
            points=points,
            profiles=[stats("Siege Tank", "10 2+ 12", "5+*")],
            categories=tags("Vehicle"),
        )
        for points in (100, 120)
    ]
    usual = [
        chosen("upgrade", "Battle Size", 1, chosen("upgrade", "Incursion", 1)),
        wardens(4, 85),
        wardens(9, 165) | {"id": "led"},
        marshal,
        *tanks,
    ]
    forces = [{"selections": list(selections) or usual}]
    return {"name": "Night Watch", "gameSystemId": SYSTEMS[edition], "forces": forces}


def limits(name, fewest, most):
    bounds = {"min": fewest, "max": most}
    return [
        {"id": f"{name} {kind}", "type": kind, "value": n, "field": "selections", "scope": "parent"}
        for kind, n in bounds.items()
    ]


def entry(kind, name, fewest=0, most=1, **more):
    return {
        "id": name,
        "type": kind,
        "name": name,
        "constraints": limits(name, fewest, most),
        **more,
    }


def group(name, fewest, most, **more):
    return {"id": name, "name": name, "constraints": limits(name, fewest, most), **more}


def link(target, fewest=0, most=1, **more):
    name = f"to {target}"
    return {
        "id": name,
        "name": target,
        "targetId": target,
        "constraints": limits(name, fewest, most),
        **more,
    }


def when(kind, value, child, scope, change, field, amount):
    condition = {"type": kind, "value": value, "childId": child, "scope": scope}
    condition |= {"field": "selections", "includeChildSelections": True}
    return {"type": change, "field": field, "value": amount, "conditions": [condition]}


def datasheet(kind, name, points, line, *keywords, **more):
    profiles = [stats(name, line), *more.pop("profiles", ())]
    return entry(
        kind,
        name,
        0,
        3,
        costs=costs(points),
        profiles=profiles,
        categoryLinks=tags(*keywords),
        **more,
    )


def armoury():
    """A library of shared weapons, and of one unit that its factions import."""
    shared = {"Rifle": [RIFLE], "Sidearm": [PISTOL], "Knife": [KNIFE], "Maul": MAUL}
    return {
        "id": "armoury",
        "name": "Vigil - Armoury",
        "library": True,
        "sharedSelectionEntries": [
            *(entry("upgrade", name, profiles=modes) for name, modes in shared.items()),
            datasheet("model", "Hound", 30, "4 5+ 3", "Beast", entryLinks=[link("Knife", 1)]),
        ],
        "entryLinks": [link("Hound")],
    }


def catalogue(edition=11):
    prime = entry(
        "model",
        "Warden Prime",
        1,
        selectionEntryGroups=[
            group(
                "Blade",
                1,
                1,
                defaultSelectionEntryId="to Knife",
                entryLinks=[link("Maul"), link("Knife")],
            )
        ],
        entryLinks=[link("Rifle", 1)],
    )
    troopers = group(
        "Troopers",
        4,
        9,
        defaultSelectionEntryId="Warden",
        selectionEntries=[
            entry(
                "model",
                "Gunner",
                0,
                2,
                selectionEntries=[entry("upgrade", "Gun", 1, profiles=[CANNON])],
            ),
            entry("model", "Warden", 0, 9, entryLinks=[link("Rifle", 1), link("Knife", 1)]),
        ],
    )
    mobs = [
        entry(
            "upgrade",
            f"{n} Serfs",
            selectionEntries=[entry("model", "Serf", n, n, entryLinks=[link("Knife", 1)])],
        )
        for n in (10, 20)
    ]
    later_copy = {"type": "atLeast", "value": 1, "conditions": [{"type": "before"}]}
    shield = {
        "type": "increment",
        "field": "W",
        "value": 1,
        "scope": "parent",
        "affects": "profiles.Unit",
    }
    units = [
        datasheet(
            "unit",
            "Wardens",
            90,
            "4 3+ 2",
            "Battleline",
            "Infantry",
            selectionEntries=[prime],
            selectionEntryGroups=[troopers],
            modifiers=[when("atLeast", 6, "model", "Wardens", "set", POINTS, 170)],
        ),
        datasheet(
            "unit",
            "Serfs",
            40,
            "3 6+ 1",
            "Infantry",
            selectionEntryGroups=[group("Composition", 1, 1, selectionEntries=mobs)],
            modifiers=[when("greaterThan", 10, "model", "self", "set", POINTS, 75)],
            infoLinks=[
                {
                    "name": "Feel No Pain",
                    "targetId": "in the game system",
                    "modifiers": [{"type": "append", "field": "name", "value": "6+"}],
                }
            ],
        ),
        datasheet(
            "model",
            "Marshal",
            70,
            "5 2+ 5",
            "Character",
            profiles=[ability("Leader", "This model can be attached to:\n- **^^Wardens^^**")],
            selectionEntries=[entry("upgrade", "Shield", 1, modifiers=[shield])],
            entryLinks=[
                link("Maul", 1),
                link(
                    "Sidearm",
                    1,
                    modifiers=[
                        {
                            "type": "set",
                            "field": "BS",
                            "value": "2+",
                            "affects": "profiles.Ranged Weapons",
                        }
                    ],
                ),
            ],
            selectionEntryGroups=[
                group(
                    "Crusade",
                    1,
                    1,
                    selectionEntries=[entry("upgrade", "Honour", profiles=[CANNON])],
                )
            ],
        ),
        datasheet(
            "model",
            "Siege Tank",
            150,
            "10 2+ 12",
            "Vehicle",
            selectionEntries=[
                entry("upgrade", "Cannon", 2, 2, profiles=[CANNON]),
                # The older way to write a default that may be removed.
                entry(
                    "upgrade",
                    "Pintle",
                    1,
                    profiles=[RIFLE],
                    modifiers=[{"type": "set", "field": "Pintle min", "value": 0}],
                ),
            ],
            modifiers=[
                {
                    "type": "increment",
                    "field": POINTS,
                    "value": 20,
                    "conditionGroups": [{"type": "and", "localConditionGroups": [later_copy]}],
                }
            ],
        ),
        datasheet("model", "Old Walker [Legends]", 99, "9 3+ 8", "Vehicle"),
        datasheet(
            "model",
            "Shade",
            50,
            "4 4+ 3",
            "Infantry",
            modifiers=[when("lessThan", 1, "Haunting", "force", "set", "hidden", True)],
        ),
    ]
    return {
        "id": "vigil",
        "name": "Imperium - Vigil",
        "gameSystemId": SYSTEMS[edition],
        "catalogueLinks": [
            {"name": "Vigil - Armoury", "targetId": "armoury", "importRootEntries": True}
        ],
        "entryLinks": [link(unit["id"]) for unit in units],
        "sharedSelectionEntries": units,
    }


MANUAL = b"""
name: Vigil
version: "9.9"
units:
  - name: Warden
    pricing:
      - range: "[1,2]"
        costs: [{ models: 5, points: 80 }, { models: 7, points: 115 }, { models: 10, points: 160 }]
      - range: "[3,)"
        costs: [{ models: 5, points: 90 }, { models: 7, points: 125 }, { models: 10, points: 175 }]
  - name: MARSHAL
    pricing:
      - range: "[1,)"
        costs: [{ models: 1, points: 65 }]
    role: support
    attachTo: [Serfs, Warden, Nobody Known]
  - name: Siege-Tank
    pricing:
      - range: "[1,)"
        costs: [{ models: 1, points: 140 }, { models: 1, points: 20, addon: true }]
    wargear: [{ item: Cannon, points: 5 }]
"""
