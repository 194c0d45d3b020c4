"""The words that players put round a roll, as patterns, by what they may mean."""

# Words for things that change a roll, and the spelling that does each.
RULES = {
    r"(?:dis)?adv(?:antaged?)?|dis|elven accuracy": "Write as in d20+5 adv, or 3d20kh1+5.",
    r"keep(?:s|ing)?|kept|drop(?:s|ped|ping)?|discard\w*|remov(?:e|ing)|ignor(?:e|ing)"
    r"|(?:high|low|larg|small)(?:est|er)|best|worst|middle|median"
    r"|(?:top|bottom|take|pick|choose) (?:\d+|one|two|three)": (
        "To keep or drop dice, write as in 4d6kh3 or 4d6dl1."
    ),
    r"re-?roll\w*": "To reroll, write as in 2d6ro1 (once) or 2d6r<=2 (until none is left).",
    r"explod\w+|aces|acing|compound(?:s|ing)|open-ended": "To explode, write 3d6! or 3d6e>=5.",
    r"half|halve[ds]?|quartered": (
        "To halve a roll, write as in 8d6/2; for a save, d20+3 DC 15 half 8d6."
    ),
    r"(?:doubl|tripl)(?:e[ds]?|ing)|twice|thrice|times": (
        "Write as in 2d6*2 to double a total, 2#2d6 for two rolls, or max(2d6, 2d6) for the better."
    ),
    r"plus|minus|add(?:ed|ing)?|subtract\w*|multipl(?:y|ied)|divided?|squared|rounded|round up": (
        "Write sums with + - * and /, as in ceil((2d6+3)/2)."
    ),
    r"successes|count(?:ing)?|sixes|fives|ones|\d+'?s|hits? on|botch\w+|glitch\w*": (
        "To count dice, write as in 10d6cs>=5 or 6d10t7f1."
    ),
    r"at (?:least|most)|or (?:more|less|fewer|better|worse|over|under|above|below)"
    r"|(?:over|under|above|below|beats?|meets?|needs?|needing|target|tn|dn|diff|difficulty|on|hit"
    r"|equals?|exactly|than|between|threshold) ?\d+(?! [a-z]{2,}s\b)": (
        "For a chance, write as in 2d6>=7, 2d6 in 7..9 or 10d6cs>=5."
    ),
    r"(?:min|max)(?:imum)? (?:of )?\d+|maximi[sz]ed|capped": (
        "Write as in max(1, d4-2) to limit a total, or 4d6mi2 for each die."
    ),
    r"(?!lv)[a-z]{1,2}\d+": "I know no such modifier: see /help topic:dice.",
    r"^p$": "For a roll that only you see, use the private option.",
}
# Names that may only say where a bonus came from, so they are named and not refused.
FEATURES = (
    r"crit(?:s|icals?)?|bless(?:ed)?|guidance|bane|lucky?|inspiration|gw[fm]|great weapon \w+"
    r"|sharpshooter|savage attack\w*|reliable talent|resist(?:ance|ant|ed)?|vulnerab\w+|empowered"
    r"|(?:wild|bonus|penalty|extra) dic?e|edge|rote|boons?|min(?:imum)?|max(?:imum)?|average|each"
    r"|hits|pairs?|sets|straight|matching|the same|evens?|(?<!the )odds?|[½¼]"
    # D&D and Pathfinder
    r"|evasion|reckless\w*|prone|flank\w+|proficien\w+|expertise|exhaust\w+|frightened|map|agile"
    r"|(?:mis)?fortune|hero point|off-guard|flat-footed|deadly|fatal|keen|basic \w+|nat(?:ural)?"
    # Savage Worlds, World of Darkness and Shadowrun
    r"|wild card|raises?|benn(?:y|ies)|special(?:i?ty)|willpower|hunger|chance die|again|limit"
    # Powered by the Apocalypse, Blades in the Dark, Call of Cthulhu and Fate
    r"|forward|ongoing|push(?:ed)?|assist\w*|zero dice|penalty|hard|extreme|invoke[ds]?"
    r"|(?:vs\.?|against) (?:mediocre|fair|good|great|superb|fantastic)"
    # Wargames
    r"|twin-linked|sustained|lethal|devastating|twos|threes|fours|tens|better|worse"
    # Advantage in other languages
    r"|(?:vor|nach)teil|(?:des)?ventaja|(?:des)?vantagem|s?vantaggio|преимуществ\w+|помех\w+"
)
NUMBER = r"\d+|two|three|four|five|six|seven|eight|nine|ten"
# Beside a phrase that was read, these would change what it means: “no advantage”, “best 3 of 4”.
QUALIFIERS = r"no|not|without|w/o|unless|if|only|except|super|greater|once|of \w+"
OFTEN_MISSPELT = ("advantage", "disadvantage", "highest", "reroll")
FILLERS = ("and", "then", "with", "but", "die", "dice")
# What a roll is for, which no game reads as a rule.
PURPOSES = (
    r"attacks?|attacking|damage|dmg|check|save|saving|throw|roll|test|skill|initiative|init"
    r"|heal(?:ing)?|hp|morale|stats?|loot|death|concentration|hit|points|spell|melee|ranged|sneak"
    r"|smite|fireball|(?:long|short|great|cross)?(?:sword|bow|axe)|dagger|mace|spear|bite|claws?"
    r"|acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant"
    r"|slashing|thunder|str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?"
    r"|wis(?:dom)?|cha(?:risma)?|acrobatics|arcana|athletics|deception|history|insight"
    r"|intimidation|investigation|medicine|nature|perception|performance|persuasion|religion"
    r"|stealth|survival"
)
# Words that join others, and say nothing alone.
JOINERS = r"and|then|with|but|for|to|of|the|in|on|my|an|it|all|up|down|die|dice|total|result"
