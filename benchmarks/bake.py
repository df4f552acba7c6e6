"""The bake and its queries against Recast and Detour: `python -m benchmarks.bake [LEVEL.obj ...]`.

Both sides get the same triangles, settings and pairs, and take turns. Neither time includes reading the file.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.peers import ask
from benchmarks.peers.town import write_town
from benchmarks.rows import HEADER, race
from engine.arrays import Array
from engine.level.models import load_model
from engine.nav.bake.baker import Bake, bake
from engine.nav.bake.summary import summarise_paths
from engine.nav.bake.warmup import warm_up
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Box
from engine.nav.walks.check import check_walks
from engine.nav.walks.journeys import Course, draw_journeys
from engine.nav.walks.warmup import warm_up as warm_up_walks
from engine.ogt.problems import Report

_ROOT = Path(__file__).parents[1]
_TOWN_SIDE = 256
_PAIRS = _JOURNEYS = 1000
_OBSTACLES = 200


def main(
    levels: Annotated[list[Path] | None, typer.Argument(help="To bake besides our town.")] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 5,
) -> None:
    warm_up()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        town = write_town(folder, _TOWN_SIDE)
        print(HEADER)
        likenesses = [
            _compare(level, folder, rounds) for level in (town, write_town(folder, 48), *(levels or ()))
        ]
        _time_walks(_load(town), rounds)
        print("", *likenesses, sep="\n")
        _time_obstacles(_load(town), rounds)
        _time_growth(_load(write_town(folder, _TOWN_SIDE / 10**0.5)), _load(town), rounds)
        print(f"Peak memory of `playbench bake`: {_peak_mebibytes(town):,.0f} MiB")


def _load(path: Path) -> Array:
    return load_model(path, Report()).corners


def _compare(level: Path, folder: Path, rounds: int) -> str:
    """Print a level's rows, and return how alike the results are."""
    triangles, file, recast = _load(level), folder / "pairs.txt", partial(ask, "recast_peer")
    name = f"{level.stem} ({len(triangles):,} triangles)"

    def race_bakes(threads: int) -> None:
        race(
            f"Baking {name}, threads: {threads}",
            "Recast, monotone",
            "ms",
            lambda: bake(triangles, BakeSettings(), threads=threads).milliseconds,
            lambda: recast("bake", level, "--monotone", "--threads", threads)["ms"],
            rounds,
        )

    race_bakes(1)
    race_bakes(2)
    baked = bake(triangles, BakeSettings())
    pairs = np.array(recast("pairs", level, _PAIRS, "--out", file)["pairs"]).reshape(-1, 2, 3)
    ours, theirs = partial(summarise_paths, baked, pairs), partial(recast, "paths", level, file)
    race(
        f"A path on {level.stem}",
        "Detour",
        "µs",
        lambda: ours()["path_us"],
        lambda: theirs()["us_per_query"],
        rounds,
    )
    both = list(zip(ours()["pairs"], theirs()["results"], strict=True))
    agreed = np.mean([a["reached"] == b["reached"] for a, b in both])
    lengths = np.sum([(a["length"], b["length"]) for a, b in both if a["reached"] and b["reached"]], axis=0)
    area = surface.area(baked.mesh) / recast("bake", level)["area_m2"]
    length = lengths[0] / lengths[1]
    return f"{level.stem}: area {area:.3f}×, {agreed:.1%} of pairs agree on reached, length {length:.3f}×"


def _bake(triangles: Array) -> Bake:
    return bake(triangles, BakeSettings(), threads=1)


def _bake_milliseconds(triangles: Array, rounds: int) -> float:
    return statistics.median(_bake(triangles).milliseconds for _ in range(rounds))


def _time_obstacles(triangles: Array, rounds: int) -> None:
    """A crate set down at random on the floor."""
    baked, times = _bake(triangles), []
    query = MeshQuery(baked)
    for centre in np.random.default_rng(1).choice(baked.mesh.polygons["centre"], _OBSTACLES):
        began = time.perf_counter()
        query.set_obstacle("crate", Box(tuple(centre), (1, 1, 1)))
        times.append(1000 * (time.perf_counter() - began))
    taken = statistics.median(times)
    print(
        f"Moving an obstacle: {taken:.2f} ms, {taken / _bake_milliseconds(triangles, rounds):.2%} of the bake"
    )


def _time_walks(triangles: Array, rounds: int) -> None:
    """Drawing the journeys and building the level's ray tree count too. Remedies do not."""
    course = Course(_bake(triangles))

    def check() -> float:
        began = time.perf_counter()
        check_walks(course, draw_journeys(course, _JOURNEYS))
        return 1000 * (time.perf_counter() - began)

    warm_up_walks()
    job = f"Walking {_JOURNEYS:,} journeys on the town"
    race(job, "Ten of our bakes", "ms", check, lambda: 10 * _bake(triangles).milliseconds, rounds)


def _time_growth(small: Array, large: Array, rounds: int) -> None:
    times = [_bake_milliseconds(triangles, rounds) for triangles in (small, large)]
    print(f"Ten times the area: {times[0]:,.1f} ms to {times[1]:,.1f}, {times[1] / times[0]:.1f}×")


def _peak_mebibytes(level: Path) -> float:
    command = [sys.executable, str(_ROOT / "main.py"), "bake", str(level)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_maxrss / 1024


if __name__ == "__main__":
    typer.run(main)
