import pickle

import pytest

from engine import InputError
from engine.common.errors import locate_errors
from engine.common.folding import clean_name, fold, name_key
from engine.common.names import NameIndex, lookup, suggest

NAMES = ["Light Horsemen", "Horse Archers", "Łucznik", "Porteur d’épée"]


def index(*names, **options):
    return NameIndex({name: name for name in names}, "unit", **options)


def test_names_match_whatever_their_case_accents_and_apostrophes():
    known = {name: at for at, name in enumerate(NAMES)}
    assert lookup("LUCZNIK", known, "unit") == 2
    assert lookup(" porteur  d'epee", known, "unit") == 3
    assert fold("horse_archers") == fold("Ｈorse-Archers")


@pytest.mark.parametrize(
    "pair",
    ["axe axes", "witch witches", "levy levies", "bowman bowmen", "boss bosses", "wolf wolves"],
)
def test_a_plural_has_the_key_of_its_singular(pair):
    one, many = pair.split()
    assert name_key(one) == name_key(many)


def test_part_of_a_name_will_do_if_no_other_has_it():
    units = index("Huscarls", "Poxwalkers", "Heavy infantry", "Heavy cavalry", "Boyz 10")
    typed = ["husc", "poxwalk", "pox walk", "pox-walker", "H Cav", "infantry heavy"]
    meant = ["Huscarls", *["Poxwalkers"] * 3, "Heavy cavalry", "Heavy infantry"]
    assert list(map(units.find, typed)) == meant
    with pytest.raises(InputError, match="could be Heavy infantry or Heavy cavalry"):
        units.find("heavy")
    assert [units.matches(text) for text in ("hu", "", "c cav", "boyz 1")] == [[]] * 4
    assert units.exact("husc") is None


def test_a_name_beats_an_alias_and_an_alias_beats_a_part():
    units = index(
        "Bowmen", "Horse Archers", "Xbow", aliases={"archers": "Bowmen", "xbow": "Bowmen"}
    )
    assert [units.find("archer"), units.find("xbows")] == ["Bowmen", "Xbow"]


def test_common_entries_and_whole_words_can_be_preferred():
    assert index("Bowriders", "Bowmen", prefer=["Bowmen"]).find("bow") == "Bowmen"
    assert index("Bowmin", "Bowmen", prefer=["Bowmen"]).nearest("bowmun") == "Bowmen"
    assert len(index("Death Guard", "Guardians").matches("guard")) == 2
    assert index("Death Guard", "Guardians", prefer_whole_words=True).find("guard") == "Death Guard"


def test_names_in_other_scripts_stay_distinct():
    units = index("骑士", "棋士", "Рыцарь", "कल", "काल")
    assert [units.find(text) for text in ("棋士 ", "骑", "РЫЦАРЬ", "rytsar", "काल ")] == [
        "棋士",
        "骑士",
        "Рыцарь",
        "Рыцарь",
        "काल",
    ]
    assert units.matches("qishi") == ["骑士", "棋士"]


def test_a_slip_carries_its_correction_through_a_location_and_a_pickle():
    with pytest.raises(InputError) as caught, locate_errors("Row 2"):
        index("Späher", "spear").find("spaer")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == "Row 2: I don't know the unit “spaer”. Did you mean “spear”?"
    assert error.correction == ("spaer", "spear")


def test_suggestions_put_beginnings_first_and_forgive_slips():
    assert suggest("horse", NAMES) == ["Horse Archers", "Light Horsemen"]
    assert suggest("lucznk", NAMES) == ["Łucznik"]
    assert suggest("", NAMES, limit=2) == NAMES[:2]
    assert index(*NAMES, aliases={"lh": "Light Horsemen"}).suggest("lh") == ["Light Horsemen"]


def test_absurd_text_does_not_grow_when_folded_and_names_nothing():
    assert len(fold("ﷺ" * 6000)) == 6000
    assert index(*NAMES).matches("ﷺ" * 6000) == []


def test_an_imported_name_loses_what_cannot_be_seen():
    assert clean_name("\x1b[31mRed\x1b[0m\x00 \u202eGuard\n") == "Red Guard"
    assert [clean_name(name) for name in ("\u200b", "\u3164", "\u2800 \u200d")] == [""] * 3
    assert clean_name("$tormboyz 骑士") == "$tormboyz 骑士"
