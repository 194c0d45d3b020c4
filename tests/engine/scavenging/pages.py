"""Scavenging pages in the game's layout, with made-up villages."""

import html
import json

UNITS = ("spear", "sword", "axe", "spy", "light", "heavy", "ram", "catapult", "knight", "snob")


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def level_table(factor=0.7722074897):
    return compact(
        {
            level: {
                "id": level,
                "loot_factor": share,
                "duration_exponent": 0.45,
                "duration_initial_seconds": 1800,
                "duration_factor": factor,
                "premium_boost": {"loot_factor": 1.2, "cost_exponent": 0.44},
            }
            for level, share in enumerate((0.1, 0.25, 0.5, 0.75), 1)
        }
    )


def village(name, *, busy=(), locked=(), carry_factor=1, number=7, **units):
    return {
        "village_id": number,
        **({"village_name": name} if name else {}),
        "unit_counts_home": dict.fromkeys(UNITS, 0) | units,
        "unit_carry_factor": carry_factor,
        "has_rally_point": True,
        "options": {
            level: {
                "is_locked": level in locked,
                "scavenging_squad": {"unit_counts": {"spear": 99}} if level in busy else None,
            }
            for level in (1, 2, 3, 4)
        },
    }


def _units():
    return compact({kind: {"id": kind} for kind in ("spear", "sword", "axe", "heavy", "knight")})


def mass_page(*villages, factor=0.7722074897):
    arguments = f"{level_table(factor)},\n{_units()},\n10,\n{compact(villages)}"
    return f"<html><script>\nif (1) {{ new ScavengeMassScreen(\n{arguments}\n); }}</script></html>"


def single_page(found):
    return (
        f"<script>var village = {compact(found)};\n"
        f"new ScavengeScreen({level_table()}, village, {_units()}, 10, []);</script>"
    )


def _icons():
    return "".join(f'<th><img src="./saved_files/unit_{kind}@2x.webp"></th>' for kind in UNITS)


def _counts(units):
    return "".join(f"<td class='unit-item'>{units.get(kind, 0)}</td>" for kind in UNITS)


def _name(number, name):
    return f'<span data-id="{number}"><a href="#">\n {html.escape(name)} </a></span>'


def troops_overview(villages, labels=("ditt eget", "i byn", "utanför")):
    """`villages` are names and units. Each row after a village's first has other numbers."""
    rows = [
        f'<tr><td rowspan="3">{_name(number, name)}</td><td>{labels[0]}</td>{_counts(units)}</tr>'
        + "".join(f"<tr><td>{label}</td>{_counts({'axe': 99})}</tr>" for label in labels[1:])
        for number, (name, units) in enumerate(villages.items(), 101)
    ]
    return f'<table id="units_table"><tr><th>By</th><th></th>{_icons()}</tr>{"".join(rows)}</table>'


def combined_overview(villages):
    rows = [
        f'<tr><td></td><td>{_name(number, name)}</td><td><img src="a.png"></td><td></td>'
        f"<td>1200 (28)</td>{_counts(units)}<td>110/110</td></tr>"
        for number, (name, units) in enumerate(villages.items(), 101)
    ]
    header = f'<tr><th></th><th>By</th><th colspan="2"></th><th></th>{_icons()}<th></th></tr>'
    return f'<table id="combined_table">{header}{"".join(rows)}</table>'
