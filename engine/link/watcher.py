"""Polling a game for frames."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.ai.components import AI_AGENT
from engine.link.casting import Casting
from engine.link.dump_files import DumpFiles, Request
from engine.link.faults import Notices
from engine.link.framing import Framer
from engine.link.probe import Probe
from engine.link.recollection import Recollection
from engine.link.sample import Sample, is_games_own, stage_name
from engine.link.sampler import SURVEY_SECONDS, Sampler
from engine.link.stage_text import StageWriter, stage_text
from engine.nav.components import NAV_AGENT
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.tokens import excerpt
from engine.sim.frames.frame import Frame
from engine.sim.stage.description import Stage

DUMPED_AGENTS = 16
"""In a round: the selected agent, those whose behaviour is not known, and then the others in turn."""
_ROUNDS_A_SECOND = 4


@dataclass(frozen=True)
class Setting:
    """The project that a game is shown in."""

    assets: Assets
    behaviours: Sequence[Path]
    navmeshes: Sequence[Path]
    stage: Stage | None
    out: Path
    """The game's output folder."""


class Watcher:
    def __init__(self, probe: Probe, setting: Setting, notices: Notices) -> None:
        self.probe, self.notices, self.sampler = probe, notices, Sampler(probe, notices)
        rate, saved = round(self.sampler.hello.ticks_per_second), setting.assets
        saved = Assets(saved.project, saved.root)  # the game knows nothing of unsaved edits
        self.writer = StageWriter(saved, setting.stage, next(iter(setting.navmeshes), None), rate)
        self.focus: str | None = None
        self.seed: int | None = None
        self._casting = Casting(saved, setting.behaviours, setting.stage, notices)
        self._files = DumpFiles(probe, setting.out, rate, notices)
        self._known = Recollection(rate)
        self._dumped: dict[str, int] = {}
        self._stage: Stage | None = None
        self._cast: dict[str | None, object] = {}
        self._last: object = None
        self._round_tick: int | None = None
        self._checked = time.monotonic()

    @property
    def awaits_dumps(self) -> bool:
        return self._files.is_waiting

    def poll(self) -> Frame | None:
        """None if nothing has changed. Raises `LinkLost` or `CallRefused`."""
        sample = self.sampler.take()
        self.seed = sample.seed
        if time.monotonic() - self._checked >= SURVEY_SECONDS:
            self._checked = time.monotonic()
            self._casting.follow_files()
        self._known.follow(sample)
        has_news = self._collect(sample)
        self._ask(sample)
        has_news |= self._collect(sample)
        sample.resources = self._known.resources | sample.resources
        stage = self._stage_for(sample)
        if self._last == (stage, sample) and not has_news:
            return None
        self._last = stage, sample
        return Framer(stage, sample, self._tell_of_field).frame(self._known)

    def _tell_of_field(self, path: str) -> None:
        text = (
            f"The game's {excerpt(path)} holds a value that Playbench cannot read, so it shows the default."
        )
        self.notices.once("bad-field", text, path)

    def _ask(self, sample: Sample) -> None:
        since = None if self._round_tick is None else abs(sample.tick - self._round_tick)
        is_due = since is None or since >= self.writer.rate / _ROUNDS_A_SECOND
        is_behind = self.sampler.is_paused and self._dumped.get(self.focus or "", sample.tick) != sample.tick
        if self._files.is_ready and (is_due or is_behind) and "commands" in self.sampler.hello.members:
            self._round_tick = sample.tick
            self._files.ask(self._requests(sample), sample.tick)

    def _requests(self, sample: Sample) -> Iterator[Request]:
        def urgency(name: str) -> tuple[bool, bool, int]:
            agent = sample.entities[name].get(AI_AGENT.name)
            return name != self.focus, not agent or self._casting.is_named(agent), self._dumped.get(name, -1)

        self._dumped = {name: self._dumped.get(name, -1) for name in sample.entities}
        for name in sorted(sample.entities, key=urgency)[:DUMPED_AGENTS]:
            records, self._dumped[name] = sample.entities[name], sample.tick
            if records.get(AI_AGENT.name, {}).get("status"):  # one that has not thought cannot be dumped
                yield Request("dump_ai", self.sampler.ids[name])
            if records.get(NAV_AGENT.name, {}).get("status"):
                yield Request("dump_nav", self.sampler.ids[name])
        if not self.sampler.is_late:
            yield from (Request("get", name) for name in self.sampler.world.resources if is_games_own(name))

    def _collect(self, sample: Sample) -> bool:
        """Returns whether any dump has come."""
        dumps, known = list(self._files.collect(sample.tick)), self._known
        for (action, id), dump in dumps:
            name = stage_name(id)
            if action == "get":
                known.resources[id] = dump.value
            elif action == "dump_nav" and name in known.agents:
                known.agents[name].path = dump.corners
            elif agent := sample.entities.get(name, {}).get(AI_AGENT.name):
                known.learn_board(name, agent, dump, self._round_tick or 0)
                self._casting.learn(name, agent, dump)
        return bool(dumps)

    def _stage_for(self, sample: Sample) -> Stage:
        """A new one only when the last cannot describe the sample. Till then, the despawned stay in it."""
        paths = self._casting.paths(sample)
        cast: dict[str | None, object] = {
            name: (paths.get(name), set(records)) for name, records in sample.entities.items()
        }
        cast[None] = self._casting.version, set(sample.resources)
        if self._stage is None or any(self._cast.get(name) != part for name, part in cast.items()):
            text = stage_text(self.writer.entries(sample, paths))
            self._stage, self._cast = self.writer.read(text, Report()), cast
        return self._stage
