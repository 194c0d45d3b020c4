"""The reply for `/ck3 recommend`."""

from bot.reply import Reply, bullets, plain, section, table
from cogs.ck3 import words
from cogs.ck3.options import Data
from engine.ck3 import Per, Recommendation
from engine.ck3.recruiting.advice import Plan, Verdict
from engine.common.words import series


def recommendation_reply(advice: Recommendation, data: Data, budget: float) -> Reply:
    plan, against, per, focus = advice.plan, advice.opposition, advice.per, advice.focus
    rows = ([s.regiment.name, s.stacks, words.figure(s.price)] for s in plan.slots)
    spent = f"{words.figure(plan.price)} of {budget:,g} {per}{' a month' * (per == Per.GOLD)}"
    cost = f", and {words.figure(plan.cost)} gold to recruit" * (plan.cost is not None)
    if plan.verdict:
        wins = words.sampled(plan.verdict.wins, plan.verdict.battles)
        answer = f"Recruit {_army(plan)}: you win {wins} of the time."
        if plan.verdict.margin <= 0:
            answer = f"Nothing I found is likely to win. Closest: {_army(plan)}, winning {wins}."
    else:
        answer = f"Recruit {_army(plan)}, for {words.figure(plan.score)} {focus}."
    return Reply(
        answer,
        [
            table([["Regiment", "Size", per.capitalize()], *rows]),
            f"That takes {spent}{cost}.",
            words.army("Enemy", against.enemy) if against else "",
            words.army("Alongside you", against.alongside) if against and against.alongside else "",
            f"With no rolls, {_margin(plan.verdict)}." if plan.verdict else "",
            section("One more tradition", plain(_next_tradition(advice))),
            section("Out of reach", bullets(advice.out_of_reach[:10])),
        ],
        footer=words.setting(
            data,
            advice.era,
            f"{advice.slots} slots of up to {advice.size} stacks",
            f"traditions: {', '.join(advice.traditions) or 'none'}",
            f"innovations: {', '.join(['the common ones', *advice.innovations])}",
            f"you {'defend' if against.defending else 'attack'}" if against else "",
            _method(advice),
            terrain=advice.terrain,
            winter=advice.winter,
            upkeep=per == Per.GOLD,
        ),
    )


def _army(plan: Plan) -> str:
    return series([str(group) for group in plan.groups], most=6)


def _margin(verdict: Verdict) -> str:
    if not verdict.margin:
        return "it is a draw"
    if verdict.margin > 0:
        return f"you win with {verdict.margin:.1%} of your men still fighting"
    return f"the enemy wins with {-verdict.margin:.1%} of theirs still fighting"


def _next_tradition(advice: Recommendation) -> str:
    if not (more := advice.next_tradition):
        return "I found none that would help." if advice.opposition else "None would add anything."
    which = series(more.traditions, "or", most=4)
    if more.innovations:
        which += f", once you research {series(more.innovations)},"
    army = _army(more.plan)
    if verdict := more.plan.verdict:
        return f"{which} would help most. With {army}, {_margin(verdict)}."
    return f"{which} would add the most: {more.gain:.1%} more {advice.focus}, with {army}."


def _method(advice: Recommendation) -> str:
    if not advice.opposition:
        return "proved best" if advice.proved else "the best found in the time allowed"
    if advice.proved:
        return f"judged by battle: the best of all {advice.armies_tried:,} legal armies"
    return f"judged by battle: the best of {advice.armies_tried:,} armies searched"
