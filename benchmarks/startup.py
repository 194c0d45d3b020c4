"""From starting `ask` or `console` to the first answer, against the first release."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import duration, ratio, report
from benchmarks.released import RELEASE, ROOT, released_tree

_REPEATS = 2
STARTS = {
    "console, which opens with an example": ["console"],
    "ask /odds": ["ask", "/odds dice:2d6>=7"],
    "ask /scavenge plan": ["ask", "/scavenge plan troops:400 spear, 120 lc"],
    "ask /40k attack, with its picture": [
        "ask",
        "/40k attack weapons:20x A2 BS3+ S4 AP-1 D1 target:10x T4 Sv3+ W2",
    ],
}


def _first_answer(tree: Path, arguments: list[str]) -> float:
    ignored = ("WARCOUNCIL_", "DISCORD_TOKEN", "PYTHONDONTWRITEBYTECODE")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(ignored)}
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "bot", *arguments],
            cwd=folder,
            env=environment | {"PYTHONPATH": str(tree)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as process:
            assert process.stdout is not None
            next(line for line in process.stdout if not line.startswith("> "))  # not the echo
            taken = time.perf_counter() - start
            process.stdout.read()
    if process.returncode:
        raise RuntimeError(f"{arguments} failed in {tree}")
    return taken


def main() -> None:
    with released_tree() as released:
        trees = [ROOT, released] if released else [ROOT]
        for tree in trees:
            _first_answer(tree, STARTS["ask /odds"])  # which compiles it
        for what, arguments in STARTS.items():
            rounds = [[_first_answer(tree, arguments) for tree in trees] for _ in range(_REPEATS)]
            ours, *theirs = map(min, zip(*rounds, strict=True))
            report(what, duration(ours), *(ratio(ours, each, RELEASE) for each in theirs))
