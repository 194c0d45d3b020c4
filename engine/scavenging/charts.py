"""The pictures: rates against capacity, and a day's timeline."""

from engine import Chart
from engine.common.charts import (
    INK,
    MUTED,
    PALETTE,
    SMALL,
    TINY,
    Axis,
    Key,
    Picture,
    Plot,
    ink_on,
    label_points,
    width_of,
)
from engine.common.formatting import compact
from engine.scavenging.day import DAY, Day, Departure
from engine.scavenging.rates import Curve, Curves
from engine.scavenging.rules import shown

_TITLES = {
    "optimal": "The best split against an equal one",
    "surplus": "What the best split gains over an equal one",
    "levels": "Equal splits, and each level alone",
    "unlocks": "What each level adds to an equal split",
}
_LEVEL_COLOURS = {4: PALETTE[0], 3: PALETTE[1], 2: PALETTE[2], 1: PALETTE[3]}
_LOGARITHMIC_FROM = 30_000  # where the surplus's peak would be squeezed against the axis
_LANE, _VISIT_TIMES, _HOURS_AXIS = 88, 70, 85  # heights in pixels


def curves_chart(result: Curves, *, assumed: str = "") -> Chart:
    """`assumed` is added to the picture's line of assumptions, as for the world's settings."""
    title = _TITLES[result.kind]
    drawn = list(zip(result.curves, PALETTE, strict=False))
    keys = [
        Key(curve.name, colour, "dashed" if _is_alone(result, curve) else "line")
        for curve, colour in drawn
    ]
    if result.kind == "optimal":
        keys += [Key("Best split", INK, "line"), Key("Equal split", INK, "dashed")]
    marked = bool(result.troops) and result.marked <= result.up_to
    if marked:
        keys.append(Key(f"You: {result.marked:,.0f}", MUTED, "diamond"))
    facts = ["Squads go out again as soon as they return", assumed]
    picture = Picture(title, " · ".join(filter(None, facts)), legend=keys, height=590)
    plot = Plot(picture, picture.body, *_axes(result))
    if marked:
        plot.rule(result.marked, MUTED)
    for curve, colour in drawn:
        plot.line(result.capacities, curve.hourly, colour, dashed=_is_alone(result, curve))
        if curve.equal:
            plot.line(result.capacities, curve.equal.hourly, colour, width=3.2, dashed=True)
    for curve, colour in drawn:
        if curve.peak:
            plot.points(*curve.peak, colour)
        if marked:
            plot.points(result.marked, curve.marked, colour, "diamond", 15)
    if peaks := [curve.peak for curve in result.curves if curve.peak]:
        label_points(plot, peaks, [f"{shown(height):,}" for _, height in peaks])
    quoted = "; ".join(f"{curve.name}: {shown(curve.marked):,}" for curve in result.curves)
    return picture.finish(
        f"{title}, in resources an hour. At {result.marked:,.0f} capacity: {quoted}."
    )


def _is_alone(result: Curves, curve: Curve) -> bool:
    return result.kind == "levels" and not curve.name.startswith("Levels")


def _axes(result: Curves) -> tuple[Axis, Axis]:
    log = result.kind == "surplus" and result.up_to >= _LOGARITHMIC_FROM
    start = _LOGARITHMIC_FROM / 1000 if log else 0
    headroom = 1.15 if result.kind == "surplus" else 1.05
    top = headroom * max(float(curve.hourly.max()) for curve in result.curves)
    low = min(0, *(float(curve.hourly.min()) for curve in result.curves))
    return (
        Axis(start, result.up_to, "Carrying capacity", log=log),
        Axis(low, top, "Resources an hour"),
    )


def day_chart(day: Day, *, assumed: str = "") -> Chart:
    """A lane for each level and a bar for each run, over the 24 hours from the first visit."""
    facts = [str(day.troops), "each bar gives its haul", assumed]
    picture = Picture(
        f"Your day: {shown(day.loot):,} resources",
        " · ".join(filter(None, facts)),
        height=_VISIT_TIMES + _LANE * len(day.levels) + _HOURS_AXIS,
    )
    hours = [visit.hour + visit.minute / 60 for visit in day.visits]
    first, last = hours[0], hours[0] + 24
    clock = {hour: f"{hour % 24:02}:00" for hour in range(0, 49, 4) if first <= hour <= last}
    lanes = {lane: f"Level {level}" for lane, level in enumerate(day.levels)}
    plot = Plot(
        picture,
        picture.body.inset(top=_VISIT_TIMES),
        Axis(first, last, "Time of day", marks=clock, grid=False),
        Axis(-0.5, len(lanes) - 0.5, marks=lanes, grid=False),
    )
    for hour in (*hours, last):
        plot.line(hour, [plot.y.low, plot.y.high], MUTED, width=2)
    wanted = plot.pixels(hours, 0)[:, 0]
    x = 0.0
    for number, visit in enumerate(day.visits):
        # Close visits' times stand side by side, with room left for those that follow.
        x = min(
            max(wanted[number], x + TINY.line),
            plot.area.right - TINY.line * (len(hours) - 1 - number),
        )
        time = f"{visit:%H:%M}"
        picture.text(
            x, plot.area.top - 6, time, SMALL, align="centre", level="bottom", upright=True
        )
    for departure in day.departures:
        _draw_run(plot, departure, day.levels.index(departure.squad.level))
    runs = "; ".join(
        f"level {run.squad.level} {run.at:%H:%M} to {run.back:%H:%M}" for run in day.departures
    )
    return picture.finish(f"A timeline of the day: {runs}.")


def _draw_run(plot: Plot, departure: Departure, lane: int) -> None:
    squad, first, last = departure.squad, plot.x.low, plot.x.high
    start = departure.start * 24 / DAY
    end = start + squad.seconds * 24 / DAY
    # A run that passes the end of the picture comes back in at its start.
    pieces = [(start, min(end, last)), *([(first, end - 24)] if end > last + 1e-6 else [])]
    boxes = [plot.box(*piece, lane - 0.33, lane + 0.33).inset(2, 0, 2, 0) for piece in pieces]
    colour = _LEVEL_COLOURS[squad.level]
    for box in boxes:
        plot.picture.rectangle(box, colour)
    widest = max(boxes, key=lambda box: box.width)
    labels = (f"{squad.haul:,}", compact(float(f"{squad.haul:.2g}")))
    if label := next((text for text in labels if width_of(text, TINY) + 4 < widest.width), None):
        plot.picture.text(*widest.centre, label, TINY, ink_on(colour), align="centre")
