"""Generated rolls, each with the same roll built in icepool."""

import itertools
import math
import operator
from fractions import Fraction

import icepool
import pytest
from hypothesis import strategies as st

SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
DEPTH = 24  # explosions of one die, each at most one in four likely


def assert_same(ours, theirs, **tolerance):
    found = dict(ours.items())
    expected = {value: float(theirs.probability(value)) for value in theirs.outcomes()}
    tolerance = tolerance or {"rel": 1e-12, "abs": 0}
    for value in found.keys() | expected.keys():
        assert found.get(value, 0) == pytest.approx(expected.get(value, 0), **tolerance), value


def keep(dice, kind, number):
    """`dice` in rising order, after one keep or drop."""
    cut = max(len(dice) - number, 0)
    return {"kh": dice[cut:], "kl": dice[:number], "dh": dice[:cut], "dl": dice[number:]}[kind]


@st.composite
def pools(draw, explode=False):
    count, sides = draw(st.integers(1, 3 if explode else 5)), draw(st.integers(4, 8))
    custom = draw(st.lists(st.integers(-3, 6), min_size=2, max_size=6))
    kinds = [(str(sides), range(1, sides + 1))]
    if not explode:
        kinds += [("F", (-1, 0, 1)), ("{" + ",".join(map(str, custom)) + "}", custom)]
    name, faces = draw(st.sampled_from(kinds))
    text, die = f"{count}d{name}", icepool.Die(list(faces))

    low = min(faces)
    reroll = draw(st.sampled_from(["", "ro", "rr", "r"])) if len(set(faces)) > 4 else ""
    if reroll:
        text += f"{reroll}<={low}"
        die = die.reroll([low], depth=1 if reroll == "ro" else "inf")
    if explode:
        text += "!!"
        die = die.explode([sides], depth=DEPTH)
    if draw(st.booleans()):
        kind, limit = draw(st.sampled_from(["mi", "ma"])), draw(st.integers(1, 9))
        text += f"{kind}{limit}"
        die = die.map(lambda face: (max if kind == "mi" else min)(face, limit))

    ranks = list(range(count))
    for _ in range(draw(st.integers(0, 2))):
        kind, number = draw(st.sampled_from(["kh", "kl", "dh", "dl"])), draw(st.integers(1, 4))
        text += f"{kind}{number}"
        ranks = keep(ranks, kind, number)
    kept = die.pool([int(rank in ranks) for rank in range(count)])
    if draw(st.booleans()):
        return text, kept.sum()
    sign, target = draw(st.sampled_from(list(SIGNS))), draw(st.integers(0, 9))
    hits = kept.keep_outcomes([face for face in die.outcomes() if SIGNS[sign](face, target)])
    return f"{text}cs{sign}{target}", hits.size()


def _join(left, sign, right):
    if sign in "/%" and right[1].probability(0):
        sign = "-"
    apply = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}
    return f"({left[0]} {sign} {right[0]})", apply.get(sign, operator.floordiv)(left[1], right[1])


def _die(sides):
    return f"d{sides}", icepool.d(sides)


@st.composite
def successes(draw):
    """Doubles, failures and botches, judged on the whole sorted roll."""
    count, target = draw(st.integers(1, 4)), draw(st.integers(2, 6))
    double, fails, botches, drops = (draw(st.booleans()) for _ in range(4))
    chosen = {"dl1": drops, f"t{target}": True, "ds6": double, "f1": fails, "b1": botches}

    def total(dice):
        dice = dice[drops:]
        made = sum(die >= target for die in dice) + double * dice.count(6)
        net = made - fails * dice.count(1)
        return (-1 if not made and 1 in dice else max(net, 0)) if botches else net

    text = f"{count}d6" + "".join(part for part, used in chosen.items() if used)
    return text, icepool.d6.pool(count).expand().map(total, star=False)


@st.composite
def rarer_pools(draw):
    count, sides = draw(st.integers(1, 3)), draw(st.integers(3, 6))
    die, pool = icepool.d(sides), icepool.d(sides).pool(count)
    rolls = itertools.permutations(range(1, sides + 1), count)
    forms = {
        "u": icepool.Die([sum(faces) for faces in rolls]),
        f"eo{sides}": count @ die.explode(depth=1),
        "eo1cs>1": count @ die.map(lambda face: (die > 1).if_else(1, 0) if face == 1 else 1),
        "k>2": pool.keep_outcomes(list(range(3, 7))).sum(),
        "p2": pool.drop_outcomes([2]).sum(),
        "rol1": die.pool([0] + [1] * (count - 1)).sum() + die,
        "rah1": (count + 1) @ die,
    }
    suffix = draw(st.sampled_from(list(forms)))
    return f"{count}d{sides}{suffix}", forms[suffix]


@st.composite
def rolled_pools(draw):
    count, sides, kept = draw(st.integers(1, 3)), draw(st.integers(1, 4)), draw(st.integers(0, 2))

    def pool(dice, faces):
        return icepool.d(faces).highest(dice, kept) if kept and dice else dice @ icepool.d(faces)

    text = f"(d{count + 1}-1)d(d{sides})" + (f"kh{kept}" if kept else "")
    return text, icepool.map(pool, icepool.d(count + 1) - 1, icepool.d(sides))


@st.composite
def checks(draw):
    d20s = {"d20": icepool.d20, "d20 adv": icepool.d20.highest(2), "2d20kl1": icepool.d20.lowest(2)}
    d20, bonus = draw(st.sampled_from(list(d20s))), draw(st.integers(0, 9))
    target, critical, plus = (
        draw(st.integers(1, 30)),
        draw(st.integers(17, 20)),
        draw(st.integers(-4, 3)),
    )
    damage = (2 @ icepool.d4 + plus).clip(min_outcome=0)
    doubled = (4 @ icepool.d4 + plus).clip(min_outcome=0)

    def attack(natural, bless):
        if natural >= critical:
            return 2
        return int(natural > 1 and natural + bonus + bless >= target)

    hit = icepool.map(attack, d20s[d20], icepool.d4)
    made = d20s[d20] + bonus + icepool.d4 >= target
    forms = {
        f"AC {target} crit {critical}": hit.clip(max_outcome=1),
        f"AC {target} hit 2d4{plus:+} crit {critical}": hit.map({0: 0, 1: damage, 2: doubled}),
        f"DC {target}": made.if_else(1, 0),
        f"DC {target} hit 2d4{plus:+}": made.if_else(damage, 0),
        f"DC {target} half 2d4{plus:+}": made.if_else(damage // 2, damage),
    }
    ending = draw(st.sampled_from(list(forms)))
    return f"({d20} + {bonus} + d4 {ending})", forms[ending]


@st.composite
def groups(draw, parts):
    members = draw(st.lists(parts | dice, min_size=2, max_size=3))
    members += members[: draw(st.integers(0, 1))]
    texts, rolls = zip(*members, strict=True)
    if draw(st.booleans()):
        name, pick = draw(st.sampled_from([("max", icepool.highest), ("min", icepool.lowest)]))
        return f"{name}({', '.join(texts)})", pick(*rolls)
    kind, number = draw(st.sampled_from(["kh", "kl", "dh", "dl"])), draw(st.integers(1, 3))
    ending, score = draw(st.sampled_from([("", int), ("cs=3", lambda value: int(value == 3))]))
    everything = icepool.Pool(rolls).expand()
    total = everything.map(lambda dice: sum(map(score, keep(dice, kind, number))), star=False)
    return f"{{{', '.join(texts)}}}{kind}{number}{ending}", total


@st.composite
def wrapped(draw, parts):
    (text, die), (other_text, other) = draw(parts), draw(dice)
    sign, low = draw(st.sampled_from(list(SIGNS))), draw(st.integers(-2, 8))
    forms = {
        f"({text} {sign} {other_text})": lambda: SIGNS[sign](die, other).if_else(1, 0),
        f"({text} in {low}..9 or 12)": lambda: die.map(lambda n: int(low <= n <= 9 or n == 12)),
        f"2@({text})": lambda: 2 @ die,
        f"(d3-1)@({text})": lambda: (icepool.d(3) - 1) @ die,
        f"abs({text})": lambda: abs(die),
        f"((({text}) % 5 - 2)^d3)": lambda: (die % 5 - 2) ** icepool.d(3),
        f"ceil({text} / {other_text})": lambda: icepool.map(lambda a, b: -(-a // b), die, other),
        f"round({text} / 4 + 0.25 * {other_text})": lambda: icepool.map(
            lambda a, b: math.floor(Fraction(a + b, 4) + Fraction(1, 2)), die, other
        ),
        f"({text} * 1.5)": lambda: die * 3 // 2,
    }
    chosen = draw(st.sampled_from(list(forms)))
    return chosen, forms[chosen]()


dice = st.integers(2, 6).map(_die)
numbers = st.integers(-6, 9).map(lambda number: (str(number), icepool.Die([number])))
leaves = pools() | numbers | successes() | rarer_pools() | rolled_pools() | checks()
joined = st.builds(_join, leaves, st.sampled_from("+-*/%"), leaves)
expressions = leaves | joined | groups(leaves) | wrapped(leaves | joined | groups(numbers))
