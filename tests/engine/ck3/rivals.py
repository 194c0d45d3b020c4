"""A fresh field of random rivals, and an army's record against it by the plain loop.

It shares no code with the engine's own field, estimate or battles.
"""

from tests.engine.ck3 import plain


def random_rival(rng, goods, budget, slots, size):
    """Spend the budget a stack at a time on one to four of `goods`, each (regiment, price)."""
    picks = rng.sample(goods, rng.randint(1, min(4, len(goods))))
    weights, stacks = [rng.expovariate(1) for _ in picks], [0] * len(picks)
    while True:
        free = slots - sum(-(-count // size) for count in stacks)
        room = [
            at
            for at, (regiment, price) in enumerate(picks)
            if price <= budget
            and (free or stacks[at] % size)
            and stacks[at] < size * (regiment.max_regiments or slots)
        ]
        if not room:
            return [(r, r.stack * n) for (r, _), n in zip(picks, stacks, strict=True) if n]
        [at] = rng.choices(room, [weights[at] for at in room])
        stacks[at] += 1
        budget -= picks[at][1]


def wins(plan, rivals, alongside, era="tribal"):
    army = [(group.regiment, group.men) for group in plan.groups] + alongside
    return sum(plain.fight(army, rival + alongside, era=era).winner == 0 for rival in rivals)
