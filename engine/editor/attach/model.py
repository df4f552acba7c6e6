"""The link to a running game: its frames go to the panels, and the transport and the desk go to it."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from psygnal import Signal

from engine.audio.components import AUDIO, ORIGIN_BUSES
from engine.editor.mix.editor import MixEditor
from engine.editor.simulate.breakpoints import StageBreakpoints
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.link import live_run
from engine.link.driver import Driver, Restored
from engine.link.faults import Notice
from engine.link.link import Clock, Ended, Link
from engine.link.live_run import LiveRun
from engine.link.probe import DEFAULT_PORT
from engine.link.replies import Snapshot
from engine.link.watcher import Setting, Watcher
from engine.link.writes import Write
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.history.breakpoints import Breakpoints, Stop
from engine.sim.script.out_folder import DEFAULT_NAME

KEPT_SNAPSHOTS = 16
"""As many as the game keeps."""
_CLOSING_SECONDS = 0.5


@dataclass
class Address:
    port: int = DEFAULT_PORT
    out: str = DEFAULT_NAME
    """The game's output folder, from the project's."""


class Attachment:
    """Nothing connects until `attach` is called."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self.address: Address = session.view_state.keep("attach", Address, lambda: self.address) or Address()
        self.link: Link | None = None
        self.live: LiveRun | None = None
        """The latest recording, which grows while there is a link."""
        self.earlier: list[LiveRun] = []
        self.snapshots: list[Snapshot] = []
        self.every_tick = False
        self._watcher: Watcher | None = None
        self._is_running = False
        self._early_notices: list[Notice] = []
        self._levels: dict[str, float] = {}
        self._inspected: LiveRun | None = None
        session.model(StageBreakpoints)  # it tells of those that a game cannot stop at
        self._run.source_changed.connect(self._inspect_again)
        session.frame.connect(self._take_news)
        self.changed.connect(session.wake)
        session.closing.connect(self._close)
        session.selection.entity_changed.connect(self._send_focus)
        self._run.transport_changed.connect(self._send_transport)
        self._run.breakpoints.changed.connect(self._send_breakpoints)

    @property
    def is_attached(self) -> bool:
        return self.live is not None and self.live.link is not None

    @property
    def shown(self) -> LiveRun | None:
        return self._run.source if isinstance(self._run.source, LiveRun) else None

    def attach(self) -> None:
        self.detach()
        project, mix = self._session.project, self._session.model(MixEditor)
        files = project.files("behaviour"), project.files("navmesh")
        out = project.assets.project / self.address.out
        self.link = Link(self.address.port, Setting(project.assets, *files, self._run.chosen.stage, out))
        self._levels, self._early_notices = self._faders(), []
        mix.changed.connect(self._send_levels, unique=True)
        self._send_focus()
        self._send_breakpoints()
        self.record_every_tick(self.every_tick)

    def detach(self) -> None:
        """The game is left running or paused, as it is."""
        if link := self.link:
            link.close()
            self.link, self.snapshots = None, []
            if self.live:
                self.live.link = None
                if self.shown is self.live:
                    self._run.pause()
                    self._run.source_changed.emit()
                    self._run.refresh()
                    self._run.transport_changed.emit()
            self.changed.emit()

    def show(self, run: LiveRun) -> None:
        link, self.link = self.link, None  # changing the source stops the clock, but not the game's
        self._run.show_source(run)
        self.link = link
        self._follow_clock()
        self.changed.emit()

    def record_every_tick(self, wanted: bool) -> None:
        self.every_tick = wanted
        if self.link:
            self.link.order(partial(Driver.record_every_tick, wanted=wanted))
        self.changed.emit()

    def take_snapshot(self) -> None:
        if self.link:
            self.link.order(Driver.snapshot)

    def go_back(self, snapshot: Snapshot) -> None:
        if self.link:
            self.link.order(partial(Driver.restore, snapshot=snapshot))

    def _inspect_again(self) -> None:
        """The game's guard has another page than the stage's, whose edits would go to the file."""
        if self.shown is not self._inspected:
            self._inspected = self.shown
            self._session.selection.subject_changed.emit()

    def _close(self) -> None:
        if self.link:
            self.link.close(_CLOSING_SECONDS)  # time to let a held game run on

    def _take_news(self) -> None:
        if not (link := self.link):
            return
        self._session.wake()
        latest = self.live and self.live.frames[-1]
        for item in takewhile(lambda _: self.link is link, link.news()):
            self._take(item, link)
        if self.live and self.shown is self.live and self.live.frames[-1] is not latest:
            self._run.refresh()

    def _take(self, item: object, link: Link) -> None:
        match item:
            case Watcher():
                self._watcher = item
            case Frame():
                self._take_frame(item)
            case Notice():
                self._tell(item)
            case Clock(is_running, done) if done == link.orders_given:
                self._is_running = is_running
                self._follow_clock()
            case Stop() if self.live:
                self._is_running = False
                self.live.seek(item.tick)
                if self.shown is not self.live:
                    self.show(self.live)
                self._run.refresh()
                self._run.stop_at(item)
            case Snapshot():
                self.snapshots = [*self.snapshots, item][-KEPT_SNAPSHOTS:]
                self._session.notify(f"The game keeps a snapshot of tick {item.tick}.")
            case Restored(Frame() as frame) if self.live:
                self._begin([*(each for each in self.live.frames if each.tick < frame.tick), frame])
                self._session.notify(f"The game is back at tick {frame.tick}. The later recording is kept.")
            case Ended(notice):
                if notice and self.is_attached:
                    self._tell(notice._replace(text=f"{notice.text} What was recorded is kept."))
                elif notice:
                    self._session.notify(notice.text, Severity.WARNING)
                self.detach()

    def _take_frame(self, frame: Frame) -> None:
        live = self.live if self.is_attached else None
        if live and frame.tick >= live.timeline.last_tick:
            live.append(frame)
            if live.size > live_run.MAX_BYTES:
                text = f"The recording has reached {live_run.MAX_BYTES >> 20} MB, so Playbench has detached."
                self._tell(Notice("full", f"{text} Save it, and attach again."))
                self.detach()
            return
        self._begin([frame])
        if live:
            self.snapshots = []
            text = f"The game has started again from tick {frame.tick}. The earlier recording is kept."
            self._tell(Notice("restarted", text))
        else:
            self._greet(frame)

    def _begin(self, frames: list[Frame]) -> None:
        assert self._watcher
        watcher, before = self._watcher, self.live
        if before:
            before.link = None
            self.earlier.append(before)
        self.live = LiveRun(frames, watcher.writer, watcher.seed)
        self.live.link = self.link
        self._is_running = self._is_running and not watcher.sampler.is_paused
        self.show(self.live)

    def _greet(self, first: Frame) -> None:
        assert self._watcher
        if name := self._session.selection.entity:  # the stage's own page would edit the file, not the game
            self._session.model(StageEditor).select(StageItem(ENTITY, name))
        self._session.notify(f"Attached to {self._watcher.sampler.hello.engine[:60]} at tick {first.tick}.")
        notices, self._early_notices = self._early_notices, []
        for notice in notices:
            self._tell(notice)

    def _tell(self, notice: Notice) -> None:
        if self.live and self.is_attached:
            self.live.note(notice)
            self._session.notify(notice.text, Severity.WARNING)
        else:
            self._early_notices.append(notice)  # they follow the first frame, and stay on its timeline

    def _follow_clock(self) -> None:
        if self.is_attached and self.shown is self.live and self._run.playing != self._is_running:
            (self._run.play if self._is_running else self._run.pause)()

    def _send_transport(self) -> None:
        if (
            self.link
            and self.is_attached
            and self.shown is self.live
            and self._run.playing != self._is_running
        ):
            self._is_running = self._run.playing
            self.link.order(Driver.resume if self._is_running else Driver.pause)

    def _send_focus(self) -> None:
        if self.link:
            name = self._session.selection.entity
            self.link.order(lambda driver: setattr(driver.watcher, "focus", name), "focus")

    def _send_breakpoints(self) -> None:
        if self.link:
            copy = Breakpoints()
            copy.replace(self._run.breakpoints.scopes)
            self.link.order(lambda driver: setattr(driver, "breakpoints", copy), "breakpoints")

    def _faders(self) -> dict[str, float]:
        return {bus.name: bus.settings["volume"] for bus in self._session.model(MixEditor).mix.buses}

    def _send_levels(self) -> None:
        if not (self.live and self.is_attached):
            return
        before, self._levels = self._levels, self._faders()
        for bus, level in self._levels.items():
            if level != before.get(bus, level) and bus in ORIGIN_BUSES:
                self.live.send(Write(None, AUDIO.name, AUDIO.by_name[bus], level))
            elif level != before.get(bus, level):
                text = f"The game takes levels only for {', '.join(ORIGIN_BUSES)}. Export the mix for {bus}."
                self._session.notify(text, Severity.WARNING)
