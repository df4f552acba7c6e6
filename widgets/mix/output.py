"""The device, its buffer, and this user's listening levels."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.audio.device import BUFFER_SIZES
from engine.editor.bindings import Binding, bind_text
from engine.editor.mix.model import MixModel
from engine.ogt.schema import Field, Kind
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.mix.controls import Knob
from widgets.mix.scales import FADER
from widgets.mix.watching import Watcher
from widgets.parts import column, label, restyle

_KNOBS_IN_ROW = 6
_DEFAULT_DEVICE = "System default"
_BUFFER = Field(
    "buffer",
    Kind.ENUM,
    0,
    "A smaller one responds sooner; a larger one is safer from underruns.",
    choices=tuple(f"{size} frames" for size in BUFFER_SIZES),
)


class OutputPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._mixing = mixing = session.model(MixModel)
        monitor = mixing.monitor
        device = bind_text(
            "device",
            "Where the sound goes.",
            lambda: monitor.device or _DEFAULT_DEVICE,
            lambda name: mixing.choose_output(None if name == _DEFAULT_DEVICE else name, monitor.buffer),
            lambda: [_DEFAULT_DEVICE, *mixing.devices],
            is_open=False,
        )
        buffer = Binding(
            _BUFFER,
            lambda: BUFFER_SIZES.index(monitor.buffer),
            lambda index, _: mixing.choose_output(monitor.device, BUFFER_SIZES[index]),
        )
        form = Form(session, (device, buffer)).watch(mixing.output_changed)
        self.status = label("", "dim", wrap=True)
        self.in_background = QCheckBox("Silence Playbench while it is in the background")
        self.in_background.setChecked(monitor.silent_in_background)
        self.in_background.toggled.connect(partial(monitor.set, "silent_in_background"))
        note = label("They are yours, not the project's, and change no render.", "dim", wrap=True)
        note.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        levels = label("Listening levels", bold=True), note, self._level_knobs(), self.in_background
        self.setLayout(column(label("Output", bold=True), form, self.status, *levels))
        self.setFixedWidth(380)
        self.watch(self._show_status, mixing.beat)
        self._show_status()
        mixing.look_for_devices()

    def _level_knobs(self) -> QGridLayout:
        monitor, grid = self._mixing.monitor, QGridLayout()
        self.levels = {bus.name: Knob(bus.name[:9], FADER, 1.0) for bus in self._mixing.editor.buses_in_use}
        for at, (name, knob) in enumerate(self.levels.items()):
            knob.show_value(monitor.levels.get(name, 1.0) if at else monitor.level)
            knob.name = knob.name if at else "Overall"
            knob.edited.connect(partial(self._set_level, name if at else None))
            grid.addWidget(knob, *divmod(at, _KNOBS_IN_ROW))
        return grid

    def _set_level(self, bus: str | None, level: float, gesture: Hashable) -> None:
        monitor = self._mixing.monitor
        monitor.set_bus_level(bus, level) if bus else monitor.set("level", level)

    def _show_status(self) -> None:
        status = self._mixing.live.status if self._mixing.live else None
        if status is None:
            text = "The mixer is loading."
        elif status.device:
            latency = f"latency {status.latency * 1000:.0f} ms"
            text = f"{status.rate / 1000:g} kHz · {latency} · underruns {status.underruns}"
        else:
            text = status.notice or "No device is open. Play something, or click the speaker."
        self.status.setText(text)
        restyle(self.status, role="warning" if status and (status.notice or status.underruns) else "dim")
