"""Phrases that say what a rule does, each written out in the notation of modifiers."""

import re
from contextlib import suppress

from engine.warhammer.units.abilities.phrases import Phrases
from engine.warhammer.units.abilities.scope import Party, Scope, Subject, UnreadError
from engine.warhammer.units.abilities.subjects import about_models, turn_to
from engine.warhammer.units.abilities.vocabulary import number
from engine.warhammer.units.effects import Adjustment, Check, Condition, Reach

GAINS = Phrases()

# Each characteristic's modifier, and the phase that it is for. None is one that changes no odds.
_STATS: dict[str, tuple[str, str] | None] = {
    "attacks": ("A", ""),
    "attack": ("A", ""),
    "strength": ("S", ""),
    "armour penetration": ("AP", ""),
    "damage": ("damage", ""),
    "ballistic skill": ("BS", "shooting"),
    "weapon skill": ("WS", "melee"),
    "toughness": ("T", ""),
    "save": ("Sv", ""),
    "wounds": ("W", ""),
    **dict.fromkeys(["objective control", "leadership", "move", "movement", "range"]),
}
_SHORT = {"a": "attacks", "s": "strength", "ap": "armour penetration", "d": "damage"}
_SHORT |= {"bs": "ballistic skill", "ws": "weapon skill", "t": "toughness", "sv": "save"}
_SHORT |= {"w": "wounds", "oc": "objective control", "ld": "leadership", "m": "move", "r": "range"}
_ROLLED_UNDER = ("AP", "BS", "WS", "Sv")  # adding to these would be ambiguous

_AND = r"(?:,? and(?:/or)? |, | or |/)"
_STAT = f"(?:{'|'.join(_STATS)})"
_STAT_LIST = (
    rf"(?P<stats>{_STAT}(?: characteristics?)?(?:{_AND}(?:the )?{_STAT})*) characteristics?"
)
_SHORT_LIST = rf"(?P<stats>(?:{'|'.join(_SHORT)})(?:{_AND}(?:{'|'.join(_SHORT)}))*)\b(?! [+\d@#])"
_OWNER = r"(?:the |(?P<owner>[@#]\d+)'s |(?P<its>its) |their )?"
_OF = r"(?: of (?P<of>[@#]\d+))?"
# “Add 2 to the Attacks characteristic and add 1 to the Damage characteristic of its weapons”
_SHARED_OWNER = re.compile(r" and (?:add|subtract) [^,.@#]* of ([@#]\d+)")
_ROLL = r"(?:hit|wound)"
_ROLLS = rf"(?:the |#\d+'s |its )?(?P<rolls>{_ROLL}(?: rolls?)?(?:{_AND}(?:the )?{_ROLL})?) rolls?"
_CAN = r"(?:you can |can )?"
_ABILITY = r"\[[^\[\]]+\]"
_FOR_THAT = r"(?: (?:for|of) #\d+)?"


def _about(scope: Scope, found: re.Match[str]) -> None:
    """Turn to whatever owns the characteristic, if the phrase says."""
    parts = found.groupdict()
    token = parts.get("of") or parts.get("owner") or parts.get("its")
    if not token and (shared := _SHARED_OWNER.match(found.string, found.end())):
        token = shared[1]
    still_open, qualified = scope.open, scope.qualified
    if token and token.startswith("#"):
        if scope.tokens.arms(token).holder or scope.subject is None:
            turn_to(scope, scope.arms(token))
        else:
            scope.arms(token)
    elif token and not (token == "its" and scope.subject and scope.subject.by):
        about_models(scope, token)
    if not qualified:  # words that trail a run of effects are for all of them
        scope.open = still_open


def _stats(found: re.Match[str]) -> list[tuple[str, str]]:
    names = re.findall(rf"\b(?:{'|'.join([*_STATS, *_SHORT])})\b", found["stats"])
    return [stat for name in names if (stat := _STATS[_SHORT.get(name, name)])]


def _change(scope: Scope, stat: str, phase: str, by: int) -> None:
    if stat == "W":
        scope.give("", "model", Adjustment("add wounds", by))
        return
    draft = scope.give(f"{by:+} {stat}", "model" if stat in ("T", "Sv") else "attack")
    if phase and draft.phase not in (None, phase):
        scope.drafts.remove(draft)  # as for the WS in “BS and WS of ranged weapons”
    elif phase:
        draft.phase = "melee" if phase == "melee" else "shooting"


@GAINS(
    rf"(?P<verb>add|subtract) (?P<by>\d+)\"? (?:to|from) {_OWNER}{_STAT_LIST}{_OF}",
    rf"(?P<verb>improve|worsen|increase|reduce) {_OWNER}{_STAT_LIST}{_OF} by (?P<by>\d+)\"?",
    rf"(?P<verb>[+-])(?P<by>\d+)\"? (?:to )?{_SHORT_LIST}",
)
def _characteristic(scope: Scope, found: re.Match[str]) -> None:
    stats, verb = _stats(found), found["verb"]
    if not stats:
        with suppress(UnreadError):  # for a later “those weapons”
            _about(scope, found)
        _no_odds(scope, found)
        return
    _about(scope, found)
    for stat, phase in stats:
        if stat in _ROLLED_UNDER and verb in ("add", "subtract", "increase"):
            raise UnreadError
        better = verb in ("add", "improve", "increase", "+")
        _change(scope, stat, phase, int(found["by"]) * (1 if better else -1))


@GAINS(
    rf"an? {_STAT_LIST} of (?P<to>-?\d+\+?\"?)",
    rf"change {_OWNER}{_STAT_LIST}{_OF} to (?P<to>-?\d+\+?\"?)",
    rf"{_OWNER}{_STAT_LIST}{_OF} (?:is|becomes|is changed to) (?P<to>-?\d+\+?\"?)",
    r"(?:an? )?(?P<to>\d\+) (?P<stats>sv|save)\b(?! rolls)(?: characteristic)?",
)
def _set(scope: Scope, found: re.Match[str]) -> None:
    if not (stats := _stats(found)):
        _no_odds(scope, found)
        return
    _about(scope, found)
    for stat, _ in stats:
        if stat == "W":
            scope.give("", "model", Adjustment("set wounds", int(found["to"])))
        elif stat == "damage" and found["to"] == "0":
            _cancel_one_attack(scope)
        else:
            modifier = f"set {'D' if stat == 'damage' else stat} {found['to']}"
            scope.give(modifier, "model" if stat in ("T", "Sv") else "attack")


def _cancel_one_attack(scope: Scope) -> None:
    """Once, and only after the save: used before it, it may go on an attack that is saved."""
    if "saving throw" not in scope.tokens.text:
        raise UnreadError
    if not any(words.startswith(("once per", "the first time")) for _, words, _ in scope.frame):
        raise UnreadError
    if scope.give("ignore one failed save").side != "defender":
        raise UnreadError


@GAINS(
    r"(?:the first time|when|after|each time) (?:a saving throw is failed|you (?:fail|make) a"
    r" saving throw) for <at>"
)
def _failed_save(scope: Scope, found: re.Match[str]) -> None:
    scope.speak_of(Subject(at=scope.party(found["at"])))


@GAINS(rf"halve {_OWNER}{_STAT_LIST}{_OF}", rf"{_OWNER}{_STAT_LIST}{_OF} (?:is|are) halved")
def _halve(scope: Scope, found: re.Match[str]) -> None:
    stats = [stat for stat, _ in _stats(found)]
    if not stats:
        _no_odds(scope, found)
        return
    _about(scope, found)
    if stats == ["damage"]:
        scope.give("halved damage")
    elif stats != ["A"] or scope.give("", "attack", Adjustment("halve attacks")).side != "attacker":
        raise UnreadError


@GAINS(
    rf"(?P<verb>add|subtract) (?P<by>\d) (?:to|from) {_ROLLS}{_FOR_THAT}",
    rf"(?P<verb>[+-])(?P<by>\d) to {_ROLLS}",
)
def _roll_modifier(scope: Scope, found: re.Match[str]) -> None:
    sign = "+" if found["verb"] in ("add", "+") else "-"
    for roll in re.findall(_ROLL, found["rolls"]):
        scope.give(f"{sign}{found['by']} to {roll}")


@GAINS(r"add 1 to (?:any|the) armour saving throws?(?: made)?(?: against #\d+)?")
def _armour_save(scope: Scope, _: re.Match[str]) -> None:
    scope.give("+1 Sv", "model")


_ANY_ROLL = r"(?:hit|wound|damage)"


@GAINS(
    rf"{_CAN}re-roll (?:the |an? |#\d+'s |its )?(?P<rolls>{_ANY_ROLL}(?: rolls?)?(?:{_AND}(?:the"
    rf" )?{_ANY_ROLL})*) rolls?"
    rf"(?P<ones> of 1)?{_FOR_THAT}",
    rf"(?<=of 1 and )(?:an? )?(?P<rolls>{_ANY_ROLL}) rolls?(?P<ones> of 1)",
)
def _reroll(scope: Scope, found: re.Match[str]) -> None:
    if " or " in found["rolls"] or (re.search("re-roll an? ", found[0]) and not found["ones"]):
        raise UnreadError
    for roll in re.findall(_ANY_ROLL, found["rolls"]):
        plural = roll if roll == "damage" else f"{roll}s"
        scope.give(f"reroll {roll} 1s" if found["ones"] else f"reroll {plural}")


@GAINS(
    rf"{_CAN}re-roll (?:one|1) (?P<rolls>{_ANY_ROLL} roll(?:{_AND}(?:you can re-roll )?(?:one|1)"
    rf" {_ANY_ROLL} roll)*)"
    r"(?: (?:made )?for <holder>)?"
)
def _reroll_one(scope: Scope, found: re.Match[str]) -> None:
    if found["holder"]:
        about_models(scope, found["holder"])
    rolls = re.findall(_ANY_ROLL, found["rolls"])
    if scope.current().each_model and not found["holder"]:  # one each, which the dice cannot follow
        raise UnreadError
    if " or " in found["rolls"]:
        if rolls != ["hit", "wound"]:
            raise UnreadError
        rolls = ["hit or wound"]
    for roll in rolls:
        scope.give(f"reroll one {roll} roll")


@GAINS(
    rf"{_CAN}re-roll (?:the |any )?(?:rolls?|dice|results?) (?:to determine|when determining) "
    r"the (?:number of attacks(?: made)?|a of a weapon|attacks characteristic of a weapon)"
)
def _reroll_attacks(scope: Scope, _: re.Match[str]) -> None:
    scope.give("reroll attacks")


@GAINS(rf"(?:the )?(?P<list>{_ABILITY}(?:{_AND}(?:the )?{_ABILITY})*)(?: abilit(?:y|ies))?")
def _weapon_abilities(scope: Scope, found: re.Match[str]) -> None:
    for listed in re.findall(r"\[([^\]]+)\]", found["list"]):
        for name in listed.split(", "):
            draft = scope.give(name)
            if draft.side != "attacker":
                raise UnreadError
            if " or " in found["list"]:
                draft.option = name


@GAINS(
    r"(?:the )?(?P<name>twin-linked|lethal hits|devastating wounds|ignores cover|precision|lance"
    r"|sustained"
    r" hits \d)(?: ability)?"
)
def _unbracketed(scope: Scope, found: re.Match[str]) -> None:
    scope.give(found["name"])


_UNMODIFIED = r"(?:an? )?(?:successful )?unmodified (?:successful )?"


@GAINS(
    rf"{_UNMODIFIED}(?P<roll>hit|wound) rolls? of (?P<on>\d)\+ (?:scores?|is|are|counts? as) (?:a"
    rf" )?critical (?P=roll)s?",
    rf"(?:a )?critical (?P<roll>hit|wound)s? (?:is|are) scored on {_UNMODIFIED}(?P=roll) rolls? of"
    rf" (?P<on>\d)\+(?:,? instead of only (?:on )?a 6)?",
    rf"scores? (?:a )?critical (?P<roll>hit|wound)s? on {_UNMODIFIED}(?P=roll) rolls? of "
    rf"(?P<on>\d)\+",
)
def _critical(scope: Scope, found: re.Match[str]) -> None:
    if (
        found["roll"] == "wound" and "successful" in found[0]
    ):  # ours would succeed by being critical
        raise UnreadError
    scope.give(f"critical {found['roll']}s on {found['on']}+")


@GAINS(
    r"on a critical wound, (?:improve the armour penetration characteristic of #\d+ by (?P<by>\d))"
)
def _critical_ap(scope: Scope, found: re.Match[str]) -> None:
    scope.give(f"+{found['by']} AP on critical wounds")


@GAINS(
    rf"(?:each time you (?:target|select) <who> (?:with|for) the fire overwatch stratagem, "
    rf"(?:while resolving that"
    rf" stratagem, )?)"
    rf"hits are scored on {_UNMODIFIED}hit rolls of (?P<on>\d)\+(?: (?:while|when) resolving that"
    rf" stratagem)?",
    rf"<who>'s snap shooting attacks hit on {_UNMODIFIED}hit rolls of (?P<on>\d)\+",
)
def _overwatch(scope: Scope, found: re.Match[str]) -> None:
    scope.speak_of(Subject(by=scope.party(found["who"]), phase="shooting", tests=("if overwatch",)))
    scope.give(f"hits on {found['on']}+")


_MODIFIED = (
    r"(?:the |#\d+'s |its )?(?:hit|wound|ballistic skill|weapon skill|bs|ws)(?: rolls?|"
    r" characteristics?)?"
)


@GAINS(
    rf"{_CAN}ignore (?:any or all |all )?modifiers to (?:the following: )?(?P<what>{_MODIFIED}"
    rf"(?:(?:{_AND}|;(?: and)? )(?:(?:any or )?all modifiers )?(?:to )?{_MODIFIED})*){_FOR_THAT}"
)
def _ignore_modifiers(scope: Scope, found: re.Match[str]) -> None:
    what = found["what"]
    if "hit" in what:
        skill_too = re.search("skill|[bw]s", what)
        scope.give("ignore hit modifiers" if skill_too else "ignore hit roll modifiers only")
    elif re.search("skill|[bw]s", what):
        raise UnreadError
    if "wound" in what:
        scope.give("ignore wound modifiers")


@GAINS(
    r"(?:the |a )?feel no pain (?P<on>\d)\+(?: ability)?(?: against (?P<against>"
    r"(?:mortal wounds?|psychic attacks)(?:(?: and| or|,) (?:against )?(?:mortal wounds|psychic"
    r" attacks))?))?"
)
def _feel_no_pain(scope: Scope, found: re.Match[str]) -> None:
    against = found["against"] or ""
    kinds = [
        f" against {kind}" for kind in ("mortal wounds", "psychic attacks") if kind[:6] in against
    ]
    for kind in kinds or [""]:
        scope.give(f"feel no pain {found['on']}+{kind}", "model")


@GAINS(
    r"(?:an? )?(?P<on>\d)\+ invulnerable save",
    r"an invulnerable save of (?P<on>\d)\+",
    r"this invulnerable save is improved to (?P<on>\d)\+",
)
def _invulnerable(scope: Scope, found: re.Match[str]) -> None:
    scope.open = []  # in “a 6+ against ranged attacks, and a 4+ against melee”, each has its own
    scope.give(f"{found['on']}++", "model")


@GAINS(r"against psychic attacks")
def _against_psychic(scope: Scope, _: re.Match[str]) -> None:
    scope.test("if psychic")


@GAINS(
    r"you cannot re-roll invulnerable saving throws made for @\. the first time an invulnerable"
    r" saving throw made for <holder> is failed, until the end of the battle, @ has no"
    r" invulnerable save"
)
def _until_it_fails(scope: Scope, found: re.Match[str]) -> None:
    about_models(scope, found["holder"])
    scope.give("", "model", Adjustment("until it fails"))


@GAINS(r"(?:the )?(?P<name>stealth)(?: ability| abilities)?", r"the benefit of (?P<name>cover)")
def _hard_to_hit(scope: Scope, found: re.Match[str]) -> None:
    scope.give(found["name"], "model")


@GAINS(r"<holder> (?:cannot|does not|do not) (?:have|receive|gain) the benefit of cover")
def _no_cover(scope: Scope, found: re.Match[str]) -> None:
    about_models(scope, found["holder"])
    if scope.give("ignores cover", "model").side != "attacker":
        raise UnreadError


@GAINS(
    r"(?:and )?roll (?P<dice>one|two|three|four|five|six|eight|\d+) ?d6(?P<each> for <who>"
    r"(?: that is"
    r" within"
    r" engagement range of @)?)?"
    r": (?:for each|on a) (?P<on>\d)\+?, <at> suffers (?P<wounds>\d|d[36](?:\+\d)?) mortal wounds?"
    r"(?: \(to a maximum of (?P<most>\d+) mortal wounds\))?"
)
def _mortal_wounds(scope: Scope, found: re.Match[str]) -> None:
    """Roll one D6 for each model in this unit: for each 4+, it suffers 1 mortal wound"""
    at = scope.party(found["at"], "enemy")
    by = scope.party(found["who"]) if found["who"] else Party(Reach.BEARER)
    if (
        at.reach
        or by.reach not in (Reach.BEARER, Reach.UNIT)
        or (found["on"] != "6" and "+" not in found[0])
    ):
        raise UnreadError
    charged = Condition(Check.SITUATION, "charged") in at.conditions
    if not (phase := "melee" if charged else scope.before[1].phase or scope.timing.phase):
        raise UnreadError
    scope.speak_of(Subject(by=by, at=at, phase=phase))
    dice = number(found["dice"])
    most = f" max {found['most']}" if found["most"] else ""
    modifier = f"{dice} dice for {found['wounds']} mortal wounds on {found['on']}+{most}"
    scope.give(modifier, "attack", Adjustment("for each model") if found["each"] else None)


@GAINS(
    r"roll one d6 for <at> (?P<where>within (?:\d+\"|engagement range) of @):"
    r" on a (?P<on>\d)\+, @ suffers (?P<wounds>\d|d[36]) mortal wounds?"
)
def _mortal_wounds_all_round(scope: Scope, found: re.Match[str]) -> None:
    """Roll one D6 for each enemy unit within 6" of this model: on a 4+, …"""
    at = scope.party(found["at"])
    if at.reach or not scope.timing.phase:
        raise UnreadError
    near = Condition(Check.ASK, scope.tokens.spelled(found["where"]))
    scope.speak_of(Subject(by=Party(Reach.BEARER), at=at, conditions=(near,)))
    scope.give(f"{found['wounds']} mortal wounds on {found['on']}+")


_CORE = (
    r"(?:deep strike|infiltrators|fights first|lone operative(?: \d+\")?|scouts \d+\"|deadly"
    r" demise \w+|grenades|smoke)"
)
_TESTS = r"(?:advance|charge|battle-shock|leadership|desperate escape|hazardous)"


@GAINS(
    rf"(?:the )?{_CORE}(?: abilit(?:y|ies)| keyword)?",
    rf"(?:{_CAN}re-roll|(?:add|subtract) \d (?:to|from)|[+-]\d to) (?:the |that )?{_TESTS}(?:"
    rf" rolls| tests)?(?:{_AND}{_TESTS})* (?:roll|test)s?"
    r"(?: (?:made|taken) for @| for @)?",
    r"(?:@ )?(?:is|are) eligible to (?:shoot|declare a charge|shoot and declare a charge|shoot"
    r" and charge) in a turn in which (?:it|they) "
    r"(?:advanced|fell back)(?: or (?:advanced|fell back))?",
    r"(?:@ )?regains (?:up to )?(?:\d|d[36]|d3\+\d) lost wounds?",
    r"(?:@ )?must take a battle-shock test",
    r"you gain (?:1|one) ?(?:cp|yp|pain token|miracle dice|blood tithe point)",
    r"@ cannot be selected to fall back",
    rf"@ loses the {_CORE} keyword",
    r"@ is no longer battle-shocked",
    r"you can only select @ as the target of #\d+",  # as it is, in one attack
    r"you can ignore any or all modifiers to its move characteristic and/or to any advance or"
    r" charge rolls made for it",
)
def _no_odds(scope: Scope, found: re.Match[str]) -> None:
    """Understood, and nothing to an attack. Any condition that trails it is its own."""
    if who := re.match(r"@\d+", found[0]):
        scope.topic = scope.party(who[0])
    scope.open, scope.trailing, scope.said_something, scope.owed = [], True, True, False


@GAINS(
    r"(?:each|the same|a) ?@\d+ can only be (?:selected for|affected by|targeted by) this "
    r"(?:ability|enhancement) once per [a-z ]+",
    r"@ can only be (?:selected for|affected by) this (?:ability|enhancement) once per [a-z ]+",
    r"@ cannot be selected for this ability more than once per [a-z ]+",
    r"this enhancement is expended",
)
def _limit_on_use(scope: Scope, _: re.Match[str]) -> None:
    """Whether it may be used is the player's to say, as long as it is a switch."""
    if not all(any(each.check is Check.ASK for each in draft.conditions) for draft in scope.drafts):
        raise UnreadError


@GAINS(r"instead")
def _instead(scope: Scope, _: re.Match[str]) -> None:
    earlier = {draft.modifier for draft in scope.drafts if draft not in scope.open}
    if all(
        draft.modifier in earlier for draft in scope.open
    ):  # then it is a condition that changes
        raise UnreadError
    for draft in scope.open:
        draft.replaces = True
        if len(scope.drafts) > len(scope.open):
            draft.conditions += scope.before[0]


@GAINS(r"as well|also|in addition|you can(?= change| add)|\(?to a minimum of 1\)?|\(rounding up\)")
def _filler(_scope: Scope, _: re.Match[str]) -> None:
    """Words that join effects, or restate a core rule."""
