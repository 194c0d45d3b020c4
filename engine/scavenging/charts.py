"""The pictures: rates against capacity, and a day's timeline."""

from engine import Chart
from engine.common.charts import (
    FAINT,
    INK,
    MUTED,
    PALETTE,
    SMALL,
    TINY,
    Axis,
    Box,
    Key,
    Picture,
    Plot,
    ink_on,
    label_points,
    width_of,
)
from engine.common.formatting import compact
from engine.scavenging.day import Day, Departure
from engine.scavenging.rates import Curve, Curves
from engine.scavenging.rules import BOX_NAMES, DAY, shown
from engine.scavenging.troops import Troops

_Row = list[list[str]]  # the lines in each cell

_TITLES = {
    "optimal": "The best split against an equal one",
    "surplus": "What the best split gains over an equal one",
    "levels": "Equal splits, and each level alone",
    "unlocks": "What each level adds to an equal split",
}
_LEVEL_COLOURS = {4: PALETTE[0], 3: PALETTE[1], 2: PALETTE[2], 1: PALETTE[3]}
_LOGARITHMIC_FROM = 30_000  # where the surplus's peak would be squeezed against the axis
_LANE, _VISIT_TIMES, _HOURS_AXIS = 48, 70, 50  # heights in pixels
_TIME_COLUMN, _ROW_PADDING = 105, 8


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
    """A timeline with a bar for each run, and under it what to send at each visit."""
    orders = _orders(day)
    timeline = _VISIT_TIMES + _LANE * len(day.levels) + _HOURS_AXIS
    height = timeline + sum(map(_row_height, orders)) + 2 * _ROW_PADDING
    facts = [str(day.troops), "each bar gives its haul", assumed]
    picture = Picture(
        f"Your day: {shown(day.loot):,} resources",
        " · ".join(filter(None, facts)),
        height=height,
        least_height=height,
    )
    _draw_timeline(picture, picture.body.inset(top=_VISIT_TIMES, bottom=height - timeline), day)
    _draw_orders(picture, picture.body.inset(top=timeline + 2 * _ROW_PADDING), orders)
    runs = "; ".join(
        f"level {run.squad.level} {run.at:%H:%M} to {run.back:%H:%M}, {run.squad.troops}"
        for run in day.departures
    )
    return picture.finish(f"A timeline of the day: {runs}.")


def _orders(day: Day) -> list[_Row]:
    """A header, and a row for each visit that sends something."""
    rows = [[["Send"], *([f"Level {level}"] for level in day.levels)]]
    latest: dict[int, list[str]] = {}
    for visit in filter(day.sent_at, day.visits):
        boxes = {squad.level: _boxes(squad.troops) for squad in day.sent_at(visit)}
        sent = {
            level: ["as before"] if len(lines) > 1 and latest.get(level) == lines else lines
            for level, lines in boxes.items()
        }
        latest |= boxes
        rows.append([[f"{visit:%H:%M}"], *(sent.get(level, []) for level in day.levels)])
    return rows


def _boxes(troops: Troops) -> list[str]:
    typed = [f"{count} {BOX_NAMES[kind]}" for kind, count in troops.units.items()]
    return typed or [f"{shown(troops.capacity)} Carry"]


def _row_height(row: _Row) -> float:
    return max(map(len, row)) * SMALL.line + _ROW_PADDING


def _draw_orders(picture: Picture, box: Box, rows: list[_Row]) -> None:
    width = min((box.width - _TIME_COLUMN) / (len(rows[0]) - 1), box.width / 3)
    top = box.top
    for number, row in enumerate(rows):
        if number:
            picture.rectangle(Box(box.left, top, box.right, top + 2), FAINT)
        for column, lines in enumerate(row):
            x = box.left + _TIME_COLUMN + (column - 1) * width if column else box.left
            for line, text in enumerate(lines):
                y = top + _ROW_PADDING / 2 + line * SMALL.line
                picture.text(x, y, text, SMALL, INK if number and column else MUTED, level="top")
        top += _row_height(row)


def _draw_timeline(picture: Picture, box: Box, day: Day) -> None:
    """A lane for each level, over the 24 hours from the first visit."""
    hours = [visit.hour + visit.minute / 60 for visit in day.visits]
    first, last = hours[0], hours[0] + 24
    clock = {float(hour): f"{hour % 24:02}:00" for hour in range(0, 49, 4) if first <= hour <= last}
    lanes = {float(lane): f"Level {level}" for lane, level in enumerate(day.levels)}
    plot = Plot(
        picture,
        box,
        Axis(first, last, marks=clock, grid=False),
        Axis(-0.5, len(lanes) - 0.5, marks=lanes, grid=False),
    )
    for hour in (*hours, last):
        picture.rectangle(plot.box(hour, hour, plot.y.low, plot.y.high).inset(-1, 0, -1, 0), MUTED)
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


def _draw_run(plot: Plot, departure: Departure, lane: int) -> None:
    squad, first, last = departure.squad, plot.x.low, plot.x.high
    start = departure.start * 24 / DAY
    end = start + squad.seconds * 24 / DAY
    # A run that passes the end of the picture comes back in at its start.
    pieces = [(start, min(end, last)), *([(first, end - 24)] if end > last + 1e-6 else [])]
    boxes = [plot.box(*piece, lane - 0.4, lane + 0.4).inset(2, 0, 2, 0) for piece in pieces]
    colour = _LEVEL_COLOURS[squad.level]
    for box in boxes:
        plot.picture.rectangle(box, colour)
    widest = max(boxes, key=lambda box: box.width)
    labels = (f"{squad.haul:,}", compact(float(f"{squad.haul:.2g}")))
    if label := next((text for text in labels if width_of(text, TINY) + 4 < widest.width), None):
        plot.picture.text(*widest.centre, label, TINY, ink_on(colour), align="centre")
