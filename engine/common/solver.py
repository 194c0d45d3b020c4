"""Integer programs: PuLP on HiGHS, in this process, so a killed worker leaves nothing behind."""

from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pulp

# On programs as small as ours, HiGHS's restarts and side searches cost more than they save.
LEAN_OPTIONS = {
    "mip_allow_restart": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
}


class Outcome(Enum):
    PROVED = auto()  # best, to within the gap asked for
    FOUND = auto()  # legal, but time ran out before the proof
    IMPOSSIBLE = auto()


def solve(problem: "pulp.LpProblem", *, seconds: float, gap: float = 0, **highs: object) -> Outcome:
    """Solve `problem` in place, passing `highs` on as options. `TimeoutError` if none was found."""
    import pulp

    problem.solve(
        pulp.HiGHS(msg=False, timeLimit=seconds, gapRel=gap, threads=1, **LEAN_OPTIONS, **highs)
    )
    # A solve stopped by its time limit still has the status "Optimal"; sol_status tells them apart.
    if problem.sol_status == pulp.LpSolutionOptimal:
        return Outcome.PROVED
    if problem.sol_status == pulp.LpSolutionIntegerFeasible:
        return Outcome.FOUND
    if problem.sol_status == pulp.LpSolutionInfeasible:
        return Outcome.IMPOSSIBLE
    raise TimeoutError(f"no solution within {seconds} s")
