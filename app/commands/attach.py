"""`playbench attach`: watch a running game, with no window."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from app.console import FAILED, JsonFlag, print_json
from engine.ai.components import AI_AGENT
from engine.editor.attach.saving import writer_of
from engine.editor.sharing.recording_format import RECORDING, Opening
from engine.link import live_run
from engine.link.comparing.comparison import Comparison, compare_from
from engine.link.driver import POLL_SECONDS, Driver
from engine.link.faults import CallRefused, LinkLost, Notice, Notices
from engine.link.live_run import LiveRun
from engine.link.probe import DEFAULT_PORT, MAX_PORT, open_probe
from engine.link.watcher import Setting, Watcher
from engine.ogt.outputs import check_output
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.game_fields.records import declared_records
from engine.project.listing import is_shown, kind_on_disk, project_of, real_path, walk_files
from engine.sim.frames.frame import Frame
from engine.sim.script.out_folder import DEFAULT_NAME
from engine.sim.stage.reader import FILE_TYPE, open_stage
from engine.world.components import TRANSFORM

_POLLS_FOR_DUMPS = 5


def command(
    path: Annotated[
        Path, typer.Argument(exists=True, help="The game's project, or the stage that lends its ground.")
    ] = Path(),
    port: Annotated[int, typer.Option(min=1, max=MAX_PORT, help="As given to `og dev`.")] = DEFAULT_PORT,
    ticks: Annotated[int, typer.Option(min=0, help="Watch this many ticks. A paused game is stepped.")] = 0,
    every_tick: Annotated[bool, typer.Option("--every-tick", help="Hold the game, and step it.")] = False,
    compare: Annotated[bool, typer.Option("--compare", help="Fail if the prediction parts from it.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="RECORDING", help="Save what was polled.")] = None,
    game_out: Annotated[Path | None, typer.Option(help="The game's output folder. Default: og-out.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Watch the game that `og dev` runs on this machine, and list its agents."""
    if out:
        check_output(out, RECORDING)
    watching = _Watching(ticks, every_tick)
    fault = watching.watch(port, setting_of(path, game_out))
    if (live := watching.live) is None:
        raise Refused.file(path, *(fault or Notice("interrupted", "Nothing was recorded.")))
    if out:
        typer.echo(writer_of(live, Opening(live.tick), out)(Progress()), err=True)
    comparison = compare_from(live.frames, live.writer, live.seed, Progress()) if compare else None
    _print(live, comparison, as_json)
    is_unproven = comparison and (comparison.parting or comparison.is_empty)
    raise typer.Exit(FAILED if fault or is_unproven else 0)


def setting_of(path: Path, game_out: Path | None) -> Setting:
    assets, kinds = project_of(path), dict[str, list[Path]]()
    for file in sorted(filter(is_shown, walk_files(assets.project))):
        kinds.setdefault(kind_on_disk(file), []).append(real_path(file))
    stages = [real_path(path)] if path.is_file() else kinds.get(FILE_TYPE, [])
    stage = open_stage(stages[0], assets, Report(), declared_records(assets)) if stages else None
    folder = game_out or assets.project / DEFAULT_NAME
    return Setting(assets, kinds.get("behaviour", []), kinds.get("navmesh", []), stage, folder)


class _Watching:
    def __init__(self, ticks: int, every_tick: bool) -> None:
        self._ticks, self._every_tick = ticks, every_tick
        self.live: LiveRun | None = None
        self._notices: list[Notice] = []

    def watch(self, port: int, setting: Setting) -> Notice | None:
        """Returns what ended it early, if anything did."""
        fault, notices = None, Notices(self._notices.append)
        try:
            with open_probe(port, notices) as probe:
                self._watcher = Watcher(probe, setting, notices)
                self._drive(Driver(self._watcher, self._take))
        except LinkLost as lost:
            fault = lost.notice
        except CallRefused as refusal:
            fault = Notice("refused", str(refusal))
        except KeyboardInterrupt:
            fault = Notice("interrupted", "The watch was interrupted.")
        for notice in filter(None, [*self._notices, fault]):
            if self.live:
                self.live.note(notice)
        return fault

    def _drive(self, driver: Driver) -> None:
        was_paused = self._watcher.probe.call("state", dict[str, Any]).get("paused")
        is_held = self._every_tick and not was_paused
        try:
            (driver.pause if is_held else driver.look)()
            assert self.live
            end = self.live.tick + self._ticks
            while self.live.tick < end:
                if driver.is_running:
                    time.sleep(POLL_SECONDS)
                    driver.look()
                else:
                    driver.step(1)
            for _ in range(_POLLS_FOR_DUMPS):
                if driver.is_running and self._watcher.awaits_dumps:
                    time.sleep(POLL_SECONDS)
                    driver.look()
        except LinkLost:
            is_held = False
            raise
        finally:
            if is_held:
                self._watcher.probe.call("resume", bool)

    def _take(self, frame: object) -> None:
        assert isinstance(frame, Frame)
        if self.live is None:
            self.live = LiveRun([frame], self._watcher.writer, self._watcher.seed)
        elif frame.tick < self.live.tick:
            raise LinkLost("restarted", f"The game has started again from tick {frame.tick}.")
        elif self.live.size > live_run.MAX_BYTES:
            raise LinkLost("full", f"The recording has reached {live_run.MAX_BYTES >> 20} MB.")
        else:
            self.live.append(frame)
        while self._notices:
            self.live.note(self._notices.pop(0))


def _agent(frame: Frame, index: int) -> dict[str, Any]:
    behaviour, trace = frame.behaviour(index), frame.trace(index)
    return {
        "id": frame.name(index),
        "behaviour": behaviour and behaviour.name,
        "state": trace and (trace.state.name if trace.state else ""),
        "node": trace and (trace.path[-1].dump_name if trace.path else ""),
        "position": frame.read(index, TRANSFORM)["position"],
    }


def _print(live: LiveRun, comparison: Comparison | None, as_json: bool) -> None:
    frame = live.frames[-1]
    agents = [_agent(frame, index) for index in frame.living(AI_AGENT).tolist()]
    for problem in live.warnings:
        typer.echo(f"{problem.sentence} [{problem.code}]", err=True)
    if as_json:
        result = {"tick": frame.tick, "agents": agents, "frames": len(live.frames)}
        result["problems"] = [problem.as_json() for problem in live.warnings]
        if comparison:
            parting = comparison.parting and comparison.parting._asdict()
            result["comparison"] = {
                "parting": parting,
                "compared": comparison.compared,
                "led": comparison.led,
                "unknown": comparison.unknown,
                "unsure": [each._asdict() for each in comparison.unsure],
            }
        print_json(result)
        return
    for agent in agents:
        doing = ": ".join(filter(None, [agent["behaviour"], agent["state"], agent["node"]])) or "unknown"
        place = " ".join(f"{part:.2f}" for part in agent["position"])
        name = agent["id"] if agent["id"].isprintable() else repr(agent["id"])
        typer.echo(f"{name}  {doing}  at {place}")
    typer.echo("\n".join([f"tick {frame.tick}", *([comparison.sentence] if comparison else [])]))
