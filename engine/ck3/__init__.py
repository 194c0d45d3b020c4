"""Crusader Kings III men-at-arms: rankings, battles, tournaments and what to recruit."""

from engine.ck3.battles.fights import Battle, battle
from engine.ck3.battles.tournaments import Tournament, tournament
from engine.ck3.charts.fights import battle_chart, tournament_chart
from engine.ck3.charts.rankings import scatter_chart, strip_chart
from engine.ck3.profiles import Comparison, compare
from engine.ck3.ranking import Measure, Per, Ranking, rank
from engine.ck3.reading.rosters import Imported, built_in, import_roster
from engine.ck3.recruiting.advice import Recommendation, recommend
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import Era, Terrain, Winter

__all__ = [
    "Battle",
    "Comparison",
    "Era",
    "Imported",
    "Measure",
    "Per",
    "Ranking",
    "Recommendation",
    "Regiment",
    "Roster",
    "Terrain",
    "Tournament",
    "Winter",
    "battle",
    "battle_chart",
    "built_in",
    "compare",
    "import_roster",
    "rank",
    "recommend",
    "scatter_chart",
    "strip_chart",
    "tournament",
    "tournament_chart",
]
