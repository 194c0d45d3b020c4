"""What players call each unit, in the game's six largest languages."""

from functools import cache

from engine.common.names import fold
from engine.common.words import counted

# By the game's key: the English singular and plural that replies use, then every other name.
_NAMES = {
    "spear": "spear, spears, spear fighter, spearman, spearmen, sp, Speerträger, Speer, pikinier,"
    " pika, piki, pik, lanceiro, lança, speervechter, lancier",
    "sword": "sword, swords, swordsman, swordsmen, sw, Schwertkämpfer, Schwert, Schwerter,"
    " miecznik, miecz, mieczy, espadachim, espadachins, espada, zwaardvechter, zwaard,"
    " porteur d'épée, porteurs d'épée, épée",
    "axe": "axe, axes, axeman, axemen, ax, Axtkämpfer, Axt, Äxte, topornik, topór, topory, bárbaro,"
    " machado, bijlstrijder, bijl, guerrier à la hache, guerriers à la hache, hache",
    "archer": "archer, archers, bow, Bogenschütze, Bogen, łucznik, łuk, łuki, arqueiro,"
    " boogschutter, boog",
    "light": "light cavalry, light cavalry, light cav, lc, lcav, leichte Kavallerie, LKav,"
    " lekki kawalerzysta, lekka kawaleria, LK, cavalaria leve, lichte cavalerie, cavalerie légère",
    "marcher": "mounted archer, mounted archers, mounted, ma, berittener Bogenschütze,"
    " berittene Bogenschützen, BBogen, łucznik na koniu, ŁNK, arqueiro a cavalo,"
    " arqueiros a cavalo, bereden boogschutter, archer monté, archers montés",
    "heavy": "heavy cavalry, heavy cavalry, heavy cav, heavies, hc, hcav, schwere Kavallerie, SKav,"
    " ciężki kawalerzysta, ciężka kawaleria, CK, cavalaria pesada, zware cavalerie,"
    " cavalerie lourde",
    "knight": "paladin, paladins, pala, pally, rycerz, paladino, ridder",
    "spy": "scout, scouts, spies, Späher, zwiadowca, zwiad, explorador, verkenner, éclaireur",
    "ram": "ram, rams, Rammbock, Rammböcke, Ramme, taran, aríete, bélier",
    "catapult": "catapult, catapults, cat, cata, Katapult, Kata, katapulta, catapulta, catapulte",
    "snob": "noble, nobles, nobleman, noblemen, Adelsgeschlecht, AG, szlachcic, nobre, edelman",
    "militia": "militia, militia, Miliz, milicja, chłop, milícia, militie, milice",
}
NAMES = {kind: [*names.split(", "), kind] for kind, names in _NAMES.items()}
_PLURAL_ENDINGS = ("s", "es", "e", "n", "en", "ow")


@cache
def spellings() -> dict[str, str]:
    """The kind that each folded name means, with plurals and with umlauts spelled out."""
    spelled = {
        fold(form): kind
        for kind, names in NAMES.items()
        for name in names
        for form in (name, name.replace("ä", "ae").replace("ü", "ue").replace("ö", "oe"))
    }
    plurals = {
        name + ending: kind
        for name, kind in spelled.items()
        for ending in (_PLURAL_ENDINGS if len(name) > 3 else "s")
    }
    return plurals | spelled


def counted_units(kind: str, count: int) -> str:
    """As in `1 spear` or `1,200 spears`."""
    return counted(count, *NAMES[kind][:2])
