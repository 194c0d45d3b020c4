"""Phrases that several replies share."""

from collections.abc import Iterable

from bot.reply import facts, plain
from cogs.ck3.options import Data
from engine.ck3 import Era, Regiment, Terrain, Winter
from engine.ck3.battles.tournaments import Standing
from engine.ck3.ranking import Place
from engine.ck3.reading.armies import Army
from engine.ck3.rules import spoken
from engine.common.numbers import chance
from engine.common.words import series


def figure(amount: float | None) -> str:
    """A score or a price: whole from 100 up, and to three or four figures below."""
    if amount is None:
        return "–"
    return f"{amount:,.0f}" if amount >= 100 else f"{amount:.4g}"


def position(place: Place | Standing) -> str:
    return f"{'=' * place.tied}{place.rank}"


def names(regiments: Iterable[Regiment]) -> str:
    return series((regiment.name for regiment in regiments), most=4)


def sampled(count: int, battles: int) -> str:
    """A chance judged from rolled battles, which cannot show that anything is certain."""
    if count in {0, battles}:
        return ">99.9%" if count else "<0.1%"
    return chance(count / battles, against=(battles - count) / battles, places=1)


def army(heading: str, force: Army) -> str:
    return f"**{heading}** {plain(str(force))} ({force.men:,.0f} men)"


def setting(
    data: Data,
    era: Era | None,
    *notes: str,
    terrain: Terrain | None = None,
    winter: Winter | None = None,
    upkeep: bool = False,
) -> str:
    """The footer: the data, the conditions, and whatever else was assumed."""
    when = f"{spoken(era)} era" if era else "any era, with no era's bonuses"
    if era == Era.LATE_MEDIEVAL:
        when += ", with Plate Armor"
    if upkeep and (rise := data.roster.upkeep_rise(era)):
        when += f" (upkeep +{rise:.0%})"
    conditions = (spoken(each) for each in (terrain, winter) if each)
    return facts(str(data), when, *conditions, *notes)
