"""One module or package for each command group. The bot loads all without a leading `_`."""

# Commands that one package answers alone. The terminal loads only that one for its first answer.
# Leaving a command out only makes it start later.
HOMES = {
    "40k": "warhammer",
    "ancients": "ancients",
    "ck3": "ck3",
    "odds": "dice",
    "roll": "dice",
    "scavenge": "scavenge",
}
