"""The table of hits as a heat map."""

from engine import Chart
from engine.ancients.faces import MOST_DICE
from engine.ancients.rolls import HitTable
from engine.common.charts import heat_map
from engine.common.formatting import chance, counted


def table_chart(found: HitTable) -> Chart:
    table = found.by_dice
    counts = range(1, MOST_DICE + 1)
    shades = [[scored.at_least(count) for count in counts] for scored in table.values()]
    faces = found.hitting.describe("own colour")
    picture = heat_map(
        "Chance of at least so many hits",
        f"Hitting on {faces}",
        shades,
        rows=[counted(dice, "die", "dice") for dice in table],
        columns=[f"{count}+" for count in counts],
        figures=[[chance(p, places=1, brief=True) if p else "" for p in row] for row in shades],
    )
    return picture.finish(
        f"Heat map of the chance of at least 1 to 8 hits from 1 to 8 dice, hitting on {faces}."
    )
