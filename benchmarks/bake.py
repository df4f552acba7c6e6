"""The bake and its queries against Recast and Detour.

    python -m benchmarks.bake --peers DIR

DIR holds `recast_peer`, built by ../shared/peers/build. Both sides get the same triangles, settings and
pairs, and take turns. Neither time includes reading the file.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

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
_SHARED = _ROOT.parent / "shared"
_TOWN_SIDE = 256
_PAIRS = _JOURNEYS = 1000
_OBSTACLES = 200


class Peer:
    def __init__(self, folder: Path, level: Path) -> None:
        self._program, self.level = folder / "recast_peer", level

    def run(self, job: str, *arguments: object) -> dict[str, Any]:
        command = [self._program, job, self.level, *arguments]
        return json.loads(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)


def main(
    peers: Annotated[Path, typer.Option(exists=True, file_okay=False, help="Where `recast_peer` is.")],
    rounds: Annotated[int, typer.Option(min=1)] = 5,
) -> None:
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        town = _make_town(Path(folder), _TOWN_SIDE)
        for level in (
            town,
            *(_SHARED / "corpus" / "meshes" / name for name in ("dungeon.obj", "nav_test.obj")),
        ):
            peer, triangles = Peer(peers, level), _load(level)
            print(f"{level.stem}: {len(triangles):,} triangles")
            _compare_bakes(peer, triangles, rounds)
            _compare_paths(peer, bake(triangles, BakeSettings()), Path(folder) / "pairs.txt", rounds)
        print(f"{town.stem}, on its own")
        _time_obstacles(_load(town), rounds)
        _time_walks(_load(town), rounds)
        _time_growth(_load(_make_town(Path(folder), _TOWN_SIDE / 10**0.5)), _load(town), rounds)
        print(f"  peak memory of `playbench bake`: {_peak_mebibytes(town):,.0f} MiB")


def _make_town(folder: Path, side: float) -> Path:
    path = folder / f"town-{side:.0f}.obj"
    script = _SHARED / "peers" / "make_town.py"
    subprocess.run([sys.executable, script, path, "--side", str(side)], check=True, capture_output=True)
    return path


def _load(path: Path) -> Array:
    return load_model(path, Report()).corners


def _race(title: str, unit: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    mine, peers = zip(*((ours(), theirs()) for _ in range(rounds)), strict=True)
    medians = statistics.median(mine) / statistics.median(peers)
    print(
        f"  {title}: {min(mine):,.1f} {unit} against {min(peers):,.1f}, "
        f"{min(mine) / min(peers):.2f}× at best and {medians:.2f}× by medians"
    )


def _compare_bakes(peer: Peer, triangles: Array, rounds: int) -> None:
    def race(threads: int) -> None:
        _race(
            f"bake, threads {threads}",
            "ms",
            lambda: bake(triangles, BakeSettings(), threads=threads).milliseconds,
            lambda: peer.run("bake", "--monotone", "--threads", threads)["ms"],
            rounds,
        )

    race(1)
    race(2)


def _compare_paths(peer: Peer, baked: Bake, file: Path, rounds: int) -> None:
    """Against Recast's default regions, which give Detour its best mesh."""
    pairs = np.array(peer.run("pairs", _PAIRS, "--out", file)["pairs"]).reshape(-1, 2, 3)
    ours: list[dict[str, Any]] = []
    theirs: list[dict[str, Any]] = []

    def our_turn() -> float:
        result = summarise_paths(baked, pairs)
        ours[:] = result["pairs"]
        return result["path_us"]

    def their_turn() -> float:
        result = peer.run("paths", file)
        theirs[:] = result["results"]
        return result["us_per_query"]

    _race("path", "µs", our_turn, their_turn, rounds)
    both = list(zip(ours, theirs, strict=True))
    agreed = np.mean([a["reached"] == b["reached"] for a, b in both])
    lengths = np.sum([(a["length"], b["length"]) for a, b in both if a["reached"] and b["reached"]], axis=0)
    area = surface.area(baked.mesh) / peer.run("bake")["area_m2"]
    print(
        f"  area {area:.4f}×, {agreed:.1%} of pairs agree on reached, length {lengths[0] / lengths[1]:.4f}×"
    )


def _best_bake(triangles: Array, rounds: int) -> Bake:
    return min(
        (bake(triangles, BakeSettings(), threads=1) for _ in range(rounds)), key=lambda b: b.milliseconds
    )


def _time_obstacles(triangles: Array, rounds: int) -> None:
    """A crate set down at random on the floor."""
    baked, times = _best_bake(triangles, rounds), []
    query = MeshQuery(baked)
    for centre in np.random.default_rng(1).choice(baked.mesh.polygons["centre"], _OBSTACLES):
        began = time.perf_counter()
        query.set_obstacle("crate", Box(tuple(centre), (1, 1, 1)))
        times.append(1000 * (time.perf_counter() - began))
    taken = statistics.median(times)
    print(f"  moving an obstacle: {taken:.2f} ms, {taken / baked.milliseconds:.2%} of the bake")


def _time_walks(triangles: Array, rounds: int) -> None:
    """Drawing the journeys and building the level's ray tree count too. Remedies do not."""
    course = Course(_best_bake(triangles, 1))

    def check() -> float:
        began = time.perf_counter()
        check_walks(course, draw_journeys(course, _JOURNEYS))
        return 1000 * (time.perf_counter() - began)

    warm_up_walks()
    title = f"{_JOURNEYS:,} journeys beside ten of our bakes"
    _race(title, "ms", check, lambda: 10 * _best_bake(triangles, 1).milliseconds, rounds)


def _time_growth(small: Array, large: Array, rounds: int) -> None:
    times = [_best_bake(triangles, rounds).milliseconds for triangles in (small, large)]
    print(f"  ten times the area: {times[0]:,.1f} ms to {times[1]:,.1f}, {times[1] / times[0]:.1f}×")


def _peak_mebibytes(level: Path) -> float:
    command = [sys.executable, str(_ROOT / "main.py"), "bake", str(level)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_maxrss / 1024


if __name__ == "__main__":
    typer.run(main)
