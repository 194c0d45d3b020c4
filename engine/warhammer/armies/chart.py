"""Score against points for every unit considered, with those in the best list named."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine import Chart
from engine.common.charts import BLUE, GREY, ORANGE, Axis, Key, Picture, Plot, label_points
from engine.common.formatting import series
from engine.warhammer.armies.planner import ArmyPlan
from engine.warhammer.notation.abilities import write_modifiers
from engine.warhammer.notation.targets import target_label

_MOST_LABELS = 16


def army_chart(plan: ArmyPlan) -> Chart:
    best = plan.best
    measure = "Score" if plan.measure == "score" else "Damage"
    taken = Counter(entry.title for entry in best.entries)
    spots = {entry.title: (entry.points, entry.score) for entry in plan.choices}
    chosen = [spots[title] for title in taken]
    others = [spot for title, spot in spots.items() if title not in taken]
    raised = {
        title: (spots[title][0], spots[title][1] + squad.bonus)
        for squad in sorted(best.squads, key=lambda squad: squad.bonus)
        for title in [squad.members[0].title]
        if squad.bonus > 0
    }
    layers = [
        (Key("In the list", BLUE, "circle"), chosen),
        (Key("With buffs", ORANGE, "triangle"), list(raised.values())),
        (Key("Not taken", GREY, "circle"), others),
    ]
    keys = [key for key, marks in layers if marks]
    picture = Picture(f"{measure} against points", _assumptions(plan), legend=keys, height=720)
    points, scores = np.array([*spots.values(), *raised.values()]).T
    low, high = min(0, scores.min()), max(0, scores.max())
    room = 0.05 * (high - low or 1)
    x = Axis(0, 1.1 * points.max(), "Points for one unit", whole=True)
    plot = Plot(picture, picture.body, x, Axis(low - room, high + 2 * room, measure))
    if others:
        plot.points(*_columns(others), GREY, size=11)
    for title, (cost, score) in raised.items():
        plot.line(cost, [spots[title][1], score], ORANGE, width=4)
        plot.points(cost, score, ORANGE, "triangle", 19)
    plot.points(*_columns(chosen), BLUE, size=20)

    names = {entry.title: entry.unit for entry in best.entries}
    named = sorted(taken, key=lambda title: -spots[title][1])[:_MOST_LABELS]
    texts = [f"{taken[t]} × {names[t]}" if taken[t] > 1 else names[t] for t in named]
    label_points(plot, [spots[title] for title in named], texts)
    return picture.finish(
        f"{measure} against points for {len(spots)} choices of unit. The list takes "
        f"{series(texts, most=_MOST_LABELS)}."
    )


def _columns(spots: Sequence[tuple[float, float]]) -> tuple[list[float], list[float]]:
    return [x for x, _ in spots], [y for _, y in spots]


def _assumptions(plan: ArmyPlan) -> str:
    foes = series((target_label(foe.target) for foe in plan.foes), most=3)
    facts = [
        f"{plan.limit:,} points",
        f"{plan.edition}th edition",
        f"against {foes}" if foes else "the table's own scores",
        plan.phase,
        write_modifiers(plan.modifiers),
    ]
    return " · ".join(filter(None, facts))
