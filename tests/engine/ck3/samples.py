from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from engine.ck3 import Regiment, built_in
from engine.ck3.reading.armies import parse_army

NEW, OLD = built_in("1.21"), built_in("1.14")
WIKI = (Path(__file__).parent / "wiki-table.csv").read_bytes()


def regiment(name, **fields):
    plain = {"type": "archers", "stack": 100, "damage": 10, "toughness": 10, "upkeep": 1}
    return Regiment(id=name.lower(), name=name, **plain | fields)


def troops(text, roster=NEW):
    return [(group.regiment, group.men) for group in parse_army(roster, text).groups]


def random_army(rng, kinds=3):
    parts = [f"{rng.randint(1, 9)} {each.name}" for each in rng.sample(NEW.men_at_arms, kinds)]
    knights = f"{rng.randint(0, 6)} knights prowess {rng.randint(0, 25)}"
    return ", ".join([*parts, f"{rng.choice([0, 300, 2500])} levies", knights])


def zipped(files):
    out = BytesIO()
    with ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text.encode("utf-8-sig"))
    return out.getvalue()
