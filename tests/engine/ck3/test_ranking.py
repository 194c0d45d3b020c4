from dataclasses import replace

import pytest

from engine import InputError
from engine.ck3 import Era, Measure, Per, Roster, Terrain, Winter, compare, import_roster, rank
from tests.engine.ck3.samples import NEW, OLD, WIKI, find_regiment, regiment

wiki = import_roster(WIKI).roster


def rows(places):
    return [(place.rank, place.regiment.name, round(place.score)) for place in places]


def test_the_wikis_top_ten_on_power():
    ranking = rank(wiki)
    assert len(ranking.places) == 33
    assert rows(ranking.top(10)) == [
        (1, "Kataphraktoi", 210_000),
        (2, "Monaspa", 165_000),
        (2, "Tarkhans", 165_000),
        (4, "Varangian Veterans", 135_000),
        (5, "Conrois", 125_000),
        (6, "Druzhina", 120_000),
        (7, "Mubarizun", 112_500),
        (8, "Huscarls", 104_000),
        (8, "Mountaineers", 104_000),
        (10, "Khandayat", 92_400),
        (10, "Lenkas", 92_400),
    ]


def test_the_wikis_top_ten_per_gold():
    top = rank(wiki, per=Per.GOLD).top(10)
    assert rows(top) == [
        (1, "Mubarizun", 78_125),
        (2, "Druzhina", 76_923),
        (2, "Kataphraktoi", 76_923),
        (4, "Mountaineers", 72_222),
        (5, "Ayrudzi", 71_429),
        (6, "Conrois", 70_225),
        (7, "Huscarls", 67_974),
        (8, "Varangian Veterans", 67_500),
        (9, "Horse Archers", 66_667),
        (10, "Khandayat", 64_167),
    ]
    assert [place.rank for place in top if place.tied] == [2, 2]


def test_the_wikis_other_leaders_per_gold():
    assert rows(rank(wiki, by=Measure.TOUGHNESS, per=Per.GOLD).top(1)) == [(1, "Shomer", 5333)]
    hardest = rank(wiki, by=Measure.DAMAGE, per=Per.GOLD).top(1)
    assert (1, "Nile Archers", 4545) in rows(hardest)
    assert all(place.tied for place in hardest)
    assert rank(wiki, per=Per.GOLD).places[-1].regiment.name == "Longbowmen"
    assert rank(wiki, per=Per.GOLD, era=Era.LATE_MEDIEVAL).places[-1].regiment.name != "Longbowmen"


def test_where_the_game_differs_from_the_wiki():
    assert (len(NEW.regiments), len(OLD.regiments)) == (93, 67)
    assert rows(rank(OLD, cultural=True).top(1)) == [(1, "Kataphraktoi", 218_750)]
    assert rows(rank(OLD, cultural=True, per=Per.GOLD).top(1)) == [(1, "Kataphraktoi", 80_128)]
    assert find_regiment(OLD, "ayyar").stack == 100


@pytest.mark.parametrize(
    ("name", "options", "score"),
    [
        ("longbowmen", {"era": Era.HIGH_MEDIEVAL}, 40 * 12 * 100),
        ("longbowmen", {"era": None}, 20 * 8 * 100),
        ("longbowmen", {"terrain": Terrain.HILLS}, 32 * 12 * 100),
        ("huscarls", {"era": Era.LATE_MEDIEVAL, "by": Measure.TOUGHNESS}, 3600),
        ("conrois", {"era": Era.LATE_MEDIEVAL, "by": Measure.TOUGHNESS}, 45 * 50),
        ("huscarls", {"era": Era.HIGH_MEDIEVAL, "per": Per.GOLD}, 104_000 / 1.92 / 1.3),
        ("huscarls", {"era": Era.HIGH_MEDIEVAL, "per": Per.COST}, 104_000 / 38.4),
        ("huscarls", {"by": Measure.SCREEN, "per": Per.PROVISIONS}, 800),
        ("konni", {"by": Measure.PURSUIT, "terrain": Terrain.WETLANDS}, 1000),
    ],
)
def test_scores(name, options, score):
    assert rank(NEW, **options).place(find_regiment(NEW, name)).score == pytest.approx(score)


def test_upkeep_did_not_rise_with_the_eras_in_1_14():
    assert OLD.upkeep(find_regiment(OLD, "bowmen"), Era.LATE_MEDIEVAL) == 0.6


def test_toughness_stays_above_zero_and_the_rest_at_zero_or_more():
    cavalry = find_regiment(NEW, "black-armored cavalry")
    stats = cavalry.stats(terrain=Terrain.WETLANDS, winter=Winter.HARSH)
    assert (stats.damage, stats.toughness) == (0, 1)


def test_who_is_ranked():
    def names(**options):
        return {place.regiment.name for place in rank(NEW, **options).places}

    assert {"Condottieri", "Bandits", "Order Knights"} <= names(era=None) - names(
        era=Era.LATE_MEDIEVAL
    )
    assert "Levies" not in names(era=None)
    assert "Crossbowmen" in names(era=Era.HIGH_MEDIEVAL) - names(era=Era.EARLY_MEDIEVAL)
    assert {"Bowmen", "War Elephants"} <= names() - names(cultural=True)
    assert names(of_type="Horse Archers") == {
        "Horse Archers",
        "Mangudai",
        "Emishi Riders",
        "Mounted Samurai",
    }
    assert names(of_type="skirmishers") == names(of_type="light inf")
    unpriced = {each.name for each in rank(NEW, era=None, per=Per.GOLD).unpriced}
    assert unpriced == {"Horde Riders", "Pikemen Militia", "Warrior Monks"}


@pytest.mark.parametrize("per", Per)
def test_the_frontier_is_what_nothing_beats_on_both_axes(per):
    ranking = rank(NEW, per=per, era=None, terrain=Terrain.FOREST)
    points = {(place.damage, place.toughness) for place in ranking.places}
    unbeaten = [
        p.regiment.name
        for p in ranking.places
        if not any(
            d >= p.damage and t >= p.toughness for d, t in points - {(p.damage, p.toughness)}
        )
    ]
    assert sorted(place.regiment.name for place in ranking.frontier) == sorted(unbeaten)


def test_an_empty_ranking_says_why():
    with pytest.raises(InputError, match="no gunpowder in the tribal era"):
        rank(NEW, of_type="gunpowder")
    with pytest.raises(InputError, match="Did you mean “archers”"):
        rank(NEW, of_type="archres")
    with pytest.raises(InputError, match="per provision"):
        rank(Roster("1.21", (regiment("Slingers"),)), per=Per.PROVISIONS)


def test_a_comparison_ranks_both_in_the_first_era_that_has_them():
    comparison = compare(OLD, "gendarmes", "kataphraktoi")
    assert comparison.era == Era.LATE_MEDIEVAL
    assert [p.places[Measure.POWER, Per.REGIMENT].rank for p in comparison.profiles] == [1, 2]
    assert comparison.profiles[0].countered_by == ("pikemen",)
    assert comparison.duel.draws == 1  # on plains, both have 155 damage and 60 toughness
    assert compare(NEW, "condottieri", era=Era.HIGH_MEDIEVAL).era is None
    assert not compare(NEW, "levies", "bowmen").profiles[0].places


@pytest.mark.parametrize(
    "change",
    [{"stack": 0}, {"damage": -1}, {"toughness": float("nan")}, {"upkeep": 1e-300}, {"name": "\n"}],
)
def test_a_stored_regiment_checks_itself(change):
    with pytest.raises(InputError):
        replace(regiment("Slingers"), **change)
