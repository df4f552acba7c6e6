"""Where things happen on a stage, over many seeds. A *quarry* is an entity that can be seen."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.ai.components import PERCEIVABLE
from engine.arrays import Array
from engine.progress import Progress
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline, Track
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.play import Runner
from engine.sim.stage.references import entity_id

CAUGHT_METRES = 1.5
"""A quarry is caught when an agent that sees it is this near."""
CELL_METRES = 0.5


class Happening(NamedTuple):
    seed: int
    tick: int
    entity: str
    position: Array
    watcher: str = ""


class Places(NamedTuple):
    seeds: range
    quarries: list[str]
    cells: Array
    """The middle of each cell that a quarry stood in, at the height where it stood."""
    visits: Array
    """For each cell, in how many runs."""
    seen: list[Happening]
    """The first time in each run for each quarry and watcher, as `caught` is."""
    caught: list[Happening]
    stuck: list[Happening]


def firsts(happenings: Sequence[Happening], watcher: str | None = None) -> list[Happening]:
    """The earliest for each quarry in each run, of one watcher or of any."""
    latest_first = sorted((h for h in happenings if watcher in (None, h.watcher)), key=lambda h: -h.tick)
    return list({(each.seed, each.entity): each for each in latest_first}.values())


def find_places(loaded: LoadedStage, seeds: int, progress: Progress) -> Places:
    stage, runner = loaded.stage, Runner(loaded, explains=False)
    quarries = [
        entity_id(stage, at) for at, each in enumerate(stage.entities) if PERCEIVABLE.name in each.components
    ]
    places = Places(range(stage.seed, stage.seed + seeds), quarries, np.zeros(0), np.zeros(0), [], [], [])
    visits, heights = Counter[tuple[int, ...]](), dict[tuple[int, ...], float]()
    up, is_quarry = 2 if stage.flat else 1, set(quarries).__contains__

    def report(done: int, share: float, _doing: str) -> None:
        progress.report((done + share) / seeds)

    for done, seed in enumerate(places.seeds):
        result, timeline = runner.record(seed, Progress(partial(report, done)))
        tracks = timeline.tracks()
        walked = np.concatenate(
            [np.zeros((0, 3)), *(tracks[name].positions for name in filter(is_quarry, tracks))]
        )
        cells = dict(
            zip(
                map(tuple, np.floor(walked / CELL_METRES).astype(int).tolist()),
                walked[:, up].tolist(),
                strict=True,
            )
        )
        visits.update(cells.keys())
        heights |= cells
        _note_sightings(places, seed, timeline, tracks)
        flags = (flag for flag in result.stuck if flag.lane in tracks)
        places.stuck.extend(Happening(seed, f.start, f.lane, _at(tracks[f.lane], f.start)) for f in flags)
    middles = (np.reshape(list(visits), (-1, 3)) + 0.5) * CELL_METRES
    middles[:, up] = [heights[cell] for cell in visits]
    return places._replace(cells=middles, visits=np.array(list(visits.values())))


def _note_sightings(places: Places, seed: int, timeline: Timeline, tracks: dict[str, Track]) -> None:
    events = timeline.events.rows
    for watcher in map(timeline.names.text, np.unique(events["lane"][events["kind"] == Kind.SIGHT]).tolist()):
        seen, caught = dict[str, int](), dict[str, int]()
        for start, stop, quarry in timeline.spans(watcher, Kind.SIGHT):
            if quarry in tracks and watcher in tracks and quarry not in caught:
                seen.setdefault(quarry, start)
                ticks = tracks[quarry].ticks[(tracks[quarry].ticks >= start) & (tracks[quarry].ticks < stop)]
                gaps = np.linalg.norm(_at(tracks[quarry], ticks) - _at(tracks[watcher], ticks), axis=-1)
                if len(near := ticks[gaps <= CAUGHT_METRES]):
                    caught[quarry] = int(near[0])
        for found, ticks_by_quarry in ((places.seen, seen), (places.caught, caught)):
            found += (
                Happening(seed, t, name, _at(tracks[name], t), watcher) for name, t in ticks_by_quarry.items()
            )


def _at(track: Track, ticks: int | Array) -> Array:
    return np.stack([np.interp(ticks, track.ticks, axis) for axis in track.positions.T], axis=-1)
