"""Phrases that say when a rule holds: what the question settles, and what only the player knows."""

import re

from engine.warhammer.units.abilities.nouns import KEYWORDS, alternatives
from engine.warhammer.units.abilities.phrases import Phrases
from engine.warhammer.units.abilities.scope import Party, Scope, Subject, Timing, UnreadError
from engine.warhammer.units.abilities.subjects import phase_of
from engine.warhammer.units.abilities.vocabulary import is_about_the_table, number
from engine.warhammer.units.effects import Check, Condition, Reach

CONDITIONS = Phrases()
LAST_RESORT = Phrases()

_IF = r"(?:if|while|whilst|provided(?: that)?|as long as|when)"
_TARGET = r"(?:(?:the|that) target(?: of #\d+)?|#\d+'s target|the target @\d+)"
# “If this unit …”, “if the target …”, or a clause that goes on about the target.
_ABOUT = rf"(?:{_IF} <who>|{_IF} {_TARGET}|that|which)"
_IS = r"(?:is|are)(?: also)?(?P<no> not)?"
_CLAUSE_ENDS = r"(?=,(?! or)|[.:;|¶]|$| (?:and|until|instead|as well|have|has|can|you can)\b)"
_REST = r"(?P<words>(?:[^,.:;|¶()]|\([^()]*\)|,(?= or (?:not )?(?:within )?\d))+?)"


def ask(scope: Scope, words: str) -> Condition:
    return Condition(Check.ASK, scope.tokens.spelled(words).strip(" ,"))


def _about(scope: Scope, found: re.Match[str]) -> Party:
    if found["who"]:
        return scope.party(found["who"])
    subject = scope.current()
    if subject.at:
        return subject.at
    if subject.by and subject.by.reach:
        return scope.bring_up(Party(None))
    raise UnreadError


def _add(scope: Scope, found: re.Match[str], party: Party, *conditions: Condition) -> None:
    """A relative clause narrows its attacks alone; an `if` holds for the sentence."""
    token = found["who"]
    if token and scope.tokens.models(token).det == "some":
        scope.require(*conditions)
        scope.topic = scope.bring_up(party)
    elif found[0].startswith(("that", "which", "below")):
        scope.narrow(*conditions)
    else:
        scope.require(*party.conditions, *conditions)
        scope.topic = party
        if party.reach:
            scope.that = scope.that or party


@CONDITIONS(
    rf"{_IF} <who> is (?:leading|attached to|supporting) <led>", rf"{_IF} <who> leads <led>"
)
def _leading(scope: Scope, found: re.Match[str]) -> None:
    """While this model is leading a unit, or while a Character is leading this unit"""
    who, led = (scope.tokens.models(found[name]) for name in ("who", "led"))
    if who.excluded or led.excluded or who.other or led.other:
        raise UnreadError
    if who.det == "this" and led.det == "some":
        scope.require(Condition(Check.LEADING, led.keywords))
        if who.keywords:
            scope.require(Condition(Check.CONTAINS, who.keywords))
        scope.bring_up(Party(Reach.UNIT))
    elif who.det == "some":
        party = scope.party(found["led"], "friendly")
        scope.require(*party.conditions, Condition(Check.LED, who.keywords))
        scope.bring_up(party)
        scope.leader = Condition(Check.MODEL, who.keywords or "character")
    else:
        raise UnreadError


@CONDITIONS(rf"{_IF} an? (?P<name>{KEYWORDS}) is leading <who>")
def _led_by_kind(scope: Scope, found: re.Match[str]) -> None:
    _add(scope, found, scope.party(found["who"]), Condition(Check.LED, alternatives(found["name"])))


@CONDITIONS(rf"{_IF} <who> is (?:(?:being )?led by|in @ as) (?:<by>|an? (?P<name>{KEYWORDS}))")
def _led(scope: Scope, found: re.Match[str]) -> None:
    keywords = (
        scope.tokens.models(found["by"]).keywords if found["by"] else alternatives(found["name"])
    )
    _add(scope, found, scope.party(found["who"]), Condition(Check.LED, keywords))


@CONDITIONS(rf"(?:{_ABOUT}|and) (?:contains|includes) (?:<part>|an? (?P<name>{KEYWORDS}))")
def _contains(scope: Scope, found: re.Match[str]) -> None:
    party = (
        Party(Reach.UNIT) if found[0].startswith("and") and scope.frame else _about(scope, found)
    )
    keywords = (
        scope.tokens.models(found["part"]).keywords
        if found["part"]
        else alternatives(found["name"])
    )
    if not keywords or party.reach is None:
        raise UnreadError
    check = Check.UNIT if party.reach is Reach.ARMY else Check.CONTAINS
    _add(scope, found, party, Condition(check, keywords))


@CONDITIONS(
    rf"(?:{_ABOUT} contains|containing) (?P<count>\d+|five|six|ten) or (?P<way>more|fewer) @\d+"
)
def _so_many_models(scope: Scope, found: re.Match[str]) -> None:
    count = number(found["count"])
    if scope.tokens.spelled(found[0].rpartition(" ")[2]) != "models":
        raise UnreadError
    party, fewer = _about(scope, found), found["way"] == "fewer"
    check = Check.MODELS if party.reach else Check.ENEMY_MODELS
    _add(scope, found, party, Condition(check, str(count + 1 if fewer else count), fewer))


@CONDITIONS(
    rf"(?:{_ABOUT} {_IS} |(?<=\d )(?=below))(?P<level>below|at) (?:its |their )?"
    rf"(?P<strength>starting |half-)strength(?!"
    rf" or)"
)
def _strength(scope: Scope, found: re.Match[str]) -> None:
    party, half = _about(scope, found), found["strength"] == "half-"
    if half and found["level"] == "at":
        raise UnreadError
    ours = (Check.BELOW_STRENGTH, Check.BELOW_HALF)
    theirs = (Check.ENEMY_BELOW_STRENGTH, Check.ENEMY_BELOW_HALF)
    negated = bool(found["no"]) != (found["level"] == "at")
    _add(scope, found, party, Condition((ours if party.reach else theirs)[half], negated=negated))


@CONDITIONS(rf"{_IF} <who> has 1-(?P<most>\d+) wounds remaining")
def _damaged(scope: Scope, found: re.Match[str]) -> None:
    party = scope.party(found["who"])
    if party.reach not in (Reach.BEARER, Reach.UNIT):
        raise UnreadError
    scope.require(Condition(Check.WOUNDS_LEFT, found["most"]))
    scope.topic = scope.bring_up(party)


@CONDITIONS(
    rf"{_ABOUT} {_IS} (?:<kind>|an? (?P<name>{KEYWORDS})){_CLAUSE_ENDS}",
    rf"{_ABOUT} (?:has|have|(?P<no>does not have)) the (?P<name>{KEYWORDS}) keywords?",
    rf"{_ABOUT} can(?P<no>not)? (?P<name>fly)",
    rf"{_ABOUT} {_IS} (?P<name>titanic(?: or towering)?)(?=,)",
)
def _is_kind(scope: Scope, found: re.Match[str]) -> None:
    """If the target is a Vehicle"""
    party, token = _about(scope, found), found.groupdict().get("kind")
    noun = scope.tokens.models(token) if token else None
    keywords = noun.keywords if noun else alternatives(found["name"])
    if not keywords or (noun and (noun.excluded or noun.det != "some")):
        raise UnreadError
    check = {None: Check.ENEMY, Reach.BEARER: Check.MODEL}.get(party.reach, Check.UNIT)
    _add(scope, found, party, Condition(check, keywords, bool(found["no"])))


@CONDITIONS(
    rf"(?:{_IF} <who>|and) (?:has )?(?P<charged>made a charge move|charged) this turn",
    r"(?:each time|when|after) <who> (?:ends|makes) a (?P<charged>charge) move",
    rf"(?:{_IF}|each time|when) <who> (?:has )?remain(?:s|ed) stationary(?: this turn| in your"
    rf" movement phase)?",
)
def _moved(scope: Scope, found: re.Match[str]) -> None:
    party = scope.party(found["who"] or "it")
    if party.reach is None or (scope.subject and scope.subject.at and scope.subject.at.reach):
        raise UnreadError  # the modifier is about the attacker
    words = "charged" if found.groupdict().get("charged") else "stationary"
    _add(scope, found, party, Condition(Check.SITUATION, words))


@CONDITIONS(rf"(?:{_ABOUT} is )?within half range")
def _half_range(scope: Scope, _: re.Match[str]) -> None:
    scope.current()
    scope.narrow(Condition(Check.SITUATION, "half range"))


@CONDITIONS(
    rf"{_IF} the strength characteristic of #\d+ is (?P<relation>greater|less|higher|lower) than"
    rf"(?P<equal> or equal to)? "
    r"(?:the toughness characteristic of (?:@\d+|the target)|@\d+'s toughness(?: characteristic)?)",
    r"with a (?:s|strength(?: characteristic)?) (?P<relation>greater|less) than(?P<equal> or"
    r" equal to)? "
    r"(?:@\d+'s (?:t|toughness(?: characteristic)?)|the toughness characteristic of @\d+)",
)
def _strength_against_toughness(scope: Scope, found: re.Match[str]) -> None:
    relation = ">" if found["relation"] in ("greater", "higher") else "<"
    scope.test(f"if S{relation}{'=' if found['equal'] else ''}T")


@CONDITIONS(r"against (?P<phase>melee|ranged) (?:attacks|weapons)(?: only)?")
def _against_phase(scope: Scope, found: re.Match[str]) -> None:
    scope.test(phase=phase_of(found))


@CONDITIONS(
    r"against (?:attacks with a damage characteristic of 1|d1 attacks)",
    r"with a damage characteristic of 1",
)
def _against_damage_one(scope: Scope, _: re.Match[str]) -> None:
    scope.test("if D=1")


@CONDITIONS(r"against #\d+")
def _against_that_attack(scope: Scope, found: re.Match[str]) -> None:
    if not scope.current().at or scope.tokens.arms(found[0].split()[1]).holder:
        raise UnreadError


@CONDITIONS(
    rf"{_IF} <who> (?:is|are) (?:wholly )?within \d+\" of <source>(?: and visible to it)?(?=,)"
)
def _aura(scope: Scope, found: re.Match[str]) -> None:
    """While a friendly Necrons unit is within 6" of this model"""
    noun, source = scope.tokens.models(found["who"]), scope.tokens.models(found["source"])
    while source.within or source.unit_of:
        source = source.within or source.unit_of or source
    if noun.det != "some" or noun.side != "friendly" or source.det != "this" or scope.army_wide:
        raise UnreadError
    scope.require(Condition(Check.IN_RANGE))
    scope.topic = scope.bring_up(scope.party(found["who"]))


@CONDITIONS(
    rf"(?:you can |you must )?select (?:up to )?(?:two |three )?<who>(?: to be @'s [a-z ]+(?=\.))?"
    rf"(?: ?{_REST})??(?=[,.:;|¶]|$|"
    rf" and (?:roll|until))"
)
def _select(scope: Scope, found: re.Match[str]) -> None:
    """Select one enemy unit hit by one or more of those attacks"""
    if not is_about_the_table(
        scope.tokens.spelled(found["words"] or ""), found["words"] or "", after_attacks=True
    ):
        raise UnreadError
    party = scope.party(found["who"], "enemy" if "hit by" in found[0] else "")
    scope.trailing, scope.subject = False, None
    scope.require(ask(scope, found[0].removeprefix("you can ")))
    scope.topic = scope.bring_up(party)


@CONDITIONS(
    r"\(?(?:up to )?(?:once|twice|three times) per (?:battle round|battle|turn|phase)(?:,? per "
    r"(?:army"
    r"|unit))?\)?"
    r"(?: for each [a-z -]+ @\d+ has)?",
    r"(?:you|@) can (?:use|activate) (?:this part of )?this (?:ability|enhancement)",
    r"(?:if )?you (?:can |must )?spend (?:1|one|\d) ?(?:pain token|yp|cp|miracle dice)s?(?: to"
    r" empower @)?",
    r"@ can (?:summon|call upon|perform) (?:an? )?[a-z][a-z ]{0,30}(?=\. (?:if|when) it does)",
    r"you can discard (?:1|one) miracle dice",
)
def _by_choice(scope: Scope, found: re.Match[str]) -> None:
    if who := re.match(r"@\d+", found[0]):
        scope.topic = scope.party(who[0], "friendly")
        scope.that = scope.that or scope.topic
    scope.trailing = False
    scope.require(ask(scope, found[0].strip("()")))


@CONDITIONS(
    r"(?:if|each time) (?:@|you) (?:does|do)(?: so)?(?=,)",
    r"(?:when|while) (?:doing so|it does|you do)",
    r"while (?:@ is )?empowered",
    r"then",
)
def _if_so(scope: Scope, _: re.Match[str]) -> None:
    scope.inherit()


@CONDITIONS(
    r"until the end of (?:the|that|this) phase",
    r"until @ has (?:finished making its attacks|resolved (?:all of )?its attacks|shot|fought)",
    r"(?:when|while) resolving (?:its|those|their) attacks",
    r"(?:when|while) resolving #\d+",
)
def _for_the_phase(scope: Scope, _: re.Match[str]) -> None:
    if not scope.trailing and not scope.frame:
        scope.inherit()


@CONDITIONS(
    r"until the (?:start|end) of (?:the|your|your opponent's|that)(?: next)? "
    r"(?:turn|battle round|battle|(?:command|movement|shooting|fight) phase)"
)
def _beyond_the_phase(scope: Scope, _: re.Match[str]) -> None:
    if not scope.trailing and not scope.frame:
        scope.inherit()
    scope.timing.phase, scope.timing.own_turn = None, False


@CONDITIONS(
    r"(?:in|during|at the (?:start|end) of) (?!your shooting phase (?:and|or))(?P<whose>your"
    r" opponent's"
    r"|your|the|each|any|a|either"
    r" player's|each of your)"
    r" (?:(?P<step>command|movement|shooting|charge|fight) )?phases?",
    r"at the (?:start|end) of (?:the|each|your|any)(?: first)? (?:battle round|battle|turn)"
    r"(?P<step>)(?P<whose>)",
    r"in your shooting(?: phase)? (?:and|or) the fight phase(?P<step>)(?P<whose>)",
    r"(?:in|during) the declare battle formations step(?P<step>)(?P<whose>)",
)
def _timing(scope: Scope, found: re.Match[str]) -> None:
    if scope.trailing:
        raise UnreadError
    if found["step"] in ("shooting", "fight"):
        shooting = found["step"] == "shooting"
        scope.timing = Timing(
            "shooting" if shooting else "melee", shooting and found["whose"] == "your"
        )


@CONDITIONS(
    r"(?:each time|when|whenever) <who> is selected to (?P<what>shoot or fight|shoot|fight|attack)",
    r"(?:each time|when) you select <who> to (?P<what>shoot or fight|shoot|fight)",
)
def _selected(scope: Scope, found: re.Match[str]) -> None:
    party, noun = scope.party(found["who"]), scope.tokens.models(found["who"])
    if party.reach is None:
        raise UnreadError
    if found["what"] in ("shoot", "fight"):
        scope.timing = Timing(
            "shooting" if found["what"] == "shoot" else "melee", scope.timing.own_turn
        )
    scope.topic = scope.bring_up(party) if noun.det != "that" else party
    scope.speak_of(Subject(by=scope.topic, each_model=noun.within is not None))


@CONDITIONS(
    r"(?:after|when|each time) <who> has (?:shot|fought|shot or fought|resolved (?:all of )?its"
    r" attacks|finished making its attacks)"
)
def _afterwards(scope: Scope, found: re.Match[str]) -> None:
    """The unit's own attacks are over, so what follows is for other units or a later phase."""
    if found[0].endswith(("has shot", "has fought")) and not scope.timing.phase:
        scope.timing = Timing("shooting" if found[0].endswith("shot") else "melee")
    scope.require(ask(scope, found[0]))


@CONDITIONS(
    r"<who> (?:is|becomes) (?P<state>[a-z-]+)(?=(?: until [a-z' ]+)?\.(?: ¶)? \(?while @ is "
    r"(?P=state),)"
)
def _put_in_a_state(scope: Scope, found: re.Match[str]) -> None:
    """That enemy unit is suppressed. While a unit is suppressed, …"""
    scope.topic = scope.bring_up(scope.party(found["who"]))
    scope.state = found["state"]


@CONDITIONS(r"while @ is (?P<state>[a-z-]+)(?=,)")
def _in_that_state(scope: Scope, found: re.Match[str]) -> None:
    if found["state"] != scope.state:
        raise UnreadError


@CONDITIONS(r"while <who> is affected by this ability")
def _affected(scope: Scope, found: re.Match[str]) -> None:
    scope.require(ask(scope, found[0]))
    scope.topic = scope.bring_up(scope.party(found["who"], "friendly"))


@CONDITIONS(
    rf"\(excluding (?:attacks that target )?(?:<kind>|(?:@ that can (?=fly))?"
    rf"(?P<name>{KEYWORDS}))\)"
)
def _but_not_those(scope: Scope, found: re.Match[str]) -> None:
    """… a unit that is at its Starting Strength (excluding Monsters and Vehicles)"""
    subject = scope.current()
    if not (subject.by and subject.by.reach) or not (subject.at or "attacks that" in found[0]):
        raise UnreadError
    keywords = (
        scope.tokens.models(found["kind"]).keywords
        if found["kind"]
        else alternatives(found["name"])
    )
    scope.narrow(Condition(Check.ENEMY, keywords, negated=True))


@CONDITIONS(r"if @ has the benefit of cover against #\d+")
def _if_in_cover(scope: Scope, _: re.Match[str]) -> None:
    scope.test("if cover")


@CONDITIONS(rf"{_IF} the (?P<rule>waaagh!|[a-z]+ imperative) is active for (?:your army|@)(?=,)")
def _another_rule(scope: Scope, found: re.Match[str]) -> None:
    scope.require(Condition(Check.SWITCH, found["rule"]))


@CONDITIONS(r"if your army faction is [a-z' -]+(?=,)")
def _faction(_scope: Scope, _: re.Match[str]) -> None:
    """A library's units are taken to be in their own faction's army."""


@LAST_RESORT(
    rf"(?P<opening>{_IF}|unless|each time|after|just after|the first time) {_REST}(?=,(?! or)|[.:;"
    rf"|¶]|$|"
    rf" instead| as well)",
    rf"(?P<opening>that is|that are|that was|that has|which is|that|within|wholly within|in range"
    rf" of) {_REST}{_CLAUSE_ENDS}",
    rf"(?P<opening>that targets?|against|targets) (?P<words>the closest eligible "
    rf"(?:@\d+|target|(?:monster|vehicle)[a-z /]* target)"
    rf"(?: within \d+\")?){_CLAUSE_ENDS}",
)
def _on_the_table(scope: Scope, found: re.Match[str]) -> None:
    """Any clause that is wholly about positions, moves and tokens is the player's to answer."""
    was_hit = bool(re.search("(?:was|been) hit by", found[0]))
    if not is_about_the_table(scope.tokens.spelled(found[0]), found[0], after_attacks=was_hit):
        raise UnreadError
    if found["opening"].startswith(
        ("that", "which", "within", "wholly", "in ", "against", "targets")
    ):
        scope.current()
        scope.narrow(ask(scope, found[0]))
        return
    first = re.match(r"@\d+", found["words"])
    noun = scope.tokens.models(first[0]) if first else None
    party = None
    if (
        first
        and noun
        and (noun.det == "this" or (noun.det == "some" and (noun.side or scope.army_wide)))
    ):
        party = scope.party(first[0], "friendly")
    scope.require(ask(scope, found[0]))
    if party and noun and not scope.trailing:
        scope.topic = scope.bring_up(party) if noun.det == "some" or scope.that is None else party
