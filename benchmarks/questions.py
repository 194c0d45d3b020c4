"""What the load benchmark's players ask: each takes a random source and gives a command."""


def odds(r):
    return "/odds", {"dice": f"{r.randint(2, 40)}d{r.choice([4, 6, 8, 10, 20])}+{r.randint(0, 99)}"}


def heavy_odds(r):
    return "/odds", {"dice": f"1000d100+{r.randint(0, 99_999)}"}


def roll(r):
    return "/roll", {"dice": f"4d6kh3+{r.randint(0, 999)}"}


def ancients_odds(r):
    switches = {face: r.random() < 0.5 for face in ("swords", "helmets", "flags", "elephant")}
    return "/ancients odds", {"dice": r.randint(1, 8), "blocks": r.randint(1, 4), **switches}


def ancients_battle(r):
    units = ["heavy infantry", "medium infantry", "warriors", "auxilia", "elephants", "camels"]
    return "/ancients battle", {
        "attacker": r.choice(units),
        "defender": r.choice(units),
        "attacker_blocks": r.randint(1, 2),
        "supported": r.random() < 0.5,
    }


def _troops(r):
    return f"{r.randint(500, 5000)} spear, {r.randint(100, 3000)} sword, {r.randint(10, 900)} lc"


def plan(r):
    return "/scavenge plan", {"troops": _troops(r)}


def ranking(r):
    return "/ck3 rank", {"by": r.choice(["power", "damage", "toughness"]), "top": r.randint(5, 20)}


def odds_chart(r):
    return "/odds", odds(r)[1] | {"chart": True}


def scavenge_chart(r):
    kind = r.choice(["optimal", "surplus", "levels", "unlocks"])
    return "/scavenge chart", {"kind": kind, "up_to": r.randint(2000, 99_000)}


def attack(r):
    weapons = f"{r.randint(3, 40)}x A2 BS3+ S{r.randint(3, 6)} AP-1 D1; 2x A2 BS3+ S8 AP-2 Dd3"
    return "/40k attack", {"weapons": weapons, "target": f"{r.randint(5, 10)}x T4 Sv3+ W2"}


def battle(r):
    return "/ck3 battle", {
        "attacker": f"5 huscarls, 3 bowmen, {r.randint(1000, 3000)} levies",
        "defender": "4 mubarizun, 2500 levies",
    }


def long_day(r):
    visits = ", ".join(f"{hour}:{r.randint(10, 59)}" for hour in range(0, 24, 2))
    return "/scavenge day", {"troops": _troops(r), "visits": visits}


def recruiting(r):
    return "/ck3 recommend", {"budget": r.randint(8, 30), "enemy": battle(r)[1]["attacker"]}


QUICK = [odds, ancients_odds]
WITHOUT_CHART = [*QUICK, roll, ancients_battle, plan, ranking]
WITH_CHART = [odds_chart, scavenge_chart, attack, battle]
HEAVY = [long_day, recruiting]


def mixed(r, count):
    """`count` questions, one in five with a chart."""
    return [r.choice(WITHOUT_CHART if n % 5 else WITH_CHART) for n in range(count)]
