"""The waveform editor."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLayout, QScrollBar, QStackedLayout

from engine.audio.analysis.levels import decibels, level_text
from engine.audio.clips.clip import Clip
from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.model import MixModel
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.mix.chips import Chip, PlayButton
from widgets.mix.scales import clock_text
from widgets.mix.watching import Watcher
from widgets.parts import (
    STRETCH,
    EmptyState,
    ShrinkingLabel,
    button,
    column,
    describe,
    holding,
    icon_button,
    label,
    restyle,
    row,
)

_NO_SOUNDS = "Drop WAV, FLAC, Ogg or MP3 files on the window, or make a sound under Presets."


def clip_facts(clip: Clip) -> str:
    facts = [
        clock_text(clip.seconds, 2),
        f"{clip.rate / 1000:g} kHz",
        "mono" if clip.channels == 1 else "stereo",
    ]
    return " · ".join([*facts, f"streams in {clip.chunks} chunks"] if clip.chunks else facts)


class ClipPanel(Watcher):
    def __init__(self, session: Session) -> None:
        from widgets.mix.wave_plots import WaveView

        super().__init__()
        self._session, self._editor = session, session.model(ClipEditor)
        editor = self._editor
        self.wave = WaveView(editor)
        self.play = PlayButton("Play the sound", editor.toggle_play)
        self.title, self.facts, self.seam = label(bold=True), ShrinkingLabel("", "dim"), ShrinkingLabel()
        self.facts.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.spectrogram = Chip("Spectrogram", self._toggle_spectrogram)
        self.scroller = QScrollBar(Qt.Orientation.Horizontal)
        self.scroller.actionTriggered.connect(
            lambda: editor.look_at(self.scroller.sliderPosition(), len(editor.view))
        )
        zooms = [
            icon_button("magnify-minus-outline", "Zoom out", lambda: editor.zoom(1 / 3, self._zoom_centre())),
            icon_button("magnify-plus-outline", "Zoom in", lambda: editor.zoom(3, self._zoom_centre())),
            icon_button("arrow-expand-horizontal", "Show all", editor.fit),
        ]
        head = row(self.play, self.title, STRETCH, self.spectrogram, row(*zooms, gap=0))
        self._empty = EmptyState("waveform", _NO_SOUNDS)
        self._pages = QStackedLayout(self)
        self.refusal = ShrinkingLabel("", "warning")
        self.mend = Chip("Import", editor.make_cookable)
        describe(self.mend, "Import", "Declare the file, or put a copy that Origin can cook beside it.")
        self._refusal_row = holding(row(self.refusal, self.mend))
        facts = column(self.facts, self._refusal_row, gap=2)
        picture = column(self.wave, self.scroller, gap=0)
        self._pages.addWidget(
            holding(column(head, facts, picture, *self._loop_rows(), margin=theme.GAP, gap=theme.GAP // 2))
        )
        self._pages.addWidget(self._empty)
        self.watch(self._show_clip, editor.changed)
        self.watch(self._show_refusal, editor.chosen, session.project.listing_changed)
        self.watch(self._show_view, editor.view_changed)
        self.watch(self._show_playhead, session.model(MixModel).beat)

    def _loop_rows(self) -> list[QLayout]:
        editor = self._editor
        self.looping = Chip("Loop", lambda: editor.set_looping(not editor.looping), "green", "repeat")
        self.snapping = Chip("Snap", lambda: editor.set_snapping(not editor.snapping), glyph="magnet")
        describe(self.snapping, "Snap", "Loop points move to where the wave rises through zero.")
        self.points = {point: NumberField(0, None, "s") for point in ("start", "stop")}
        for title, (point, field) in zip(("Loop start", "Loop end"), self.points.items(), strict=True):
            describe(field, title)
            field.setMaximumWidth(88)
            field.edited.connect(partial(self._type_point, point))
        self.apply = button("Apply", editor.apply_loop)
        copy = icon_button("content-copy", "Copy the loop as an AudioSource block", self._copy)
        return [
            row(self.looping, *self.points.values(), self.snapping, STRETCH, self.apply, copy, gap=4),
            row(self.seam),
        ]

    def _zoom_centre(self) -> float:
        view, cursor = self._editor.view, self._editor.cursor
        return cursor if cursor in view[1:] else (view.start + view.stop) / 2

    def _toggle_spectrogram(self) -> None:
        self.wave.has_spectrogram ^= True
        self._show_view()

    def _type_point(self, point: str, seconds: float, gesture: Hashable) -> None:
        if clip := self._editor.clip:
            self._editor.move_loop_point(point, round(seconds * clip.rate), exact=gesture is None)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._editor.loop_text)
        self._session.notify("The loop is on the clipboard.")

    def _show_clip(self) -> None:
        editor, waveform = self._editor, self._editor.waveform
        self._pages.setCurrentIndex(waveform is None)
        if waveform is None or editor.path is None:
            self._empty.message.setText(
                editor.fault or (f"Reading {editor.path.name}…" if editor.path else _NO_SOUNDS)
            )
            return
        self.title.setText(self.fontMetrics().elidedText(editor.path.name, Qt.TextElideMode.ElideMiddle, 160))
        self.facts.setText(
            f"{clip_facts(waveform.clip)} · peak {level_text(decibels(waveform.pyramid.peak))} dB"
        )
        self.looping.light(editor.looping)
        self.snapping.light(editor.snapping)
        for point, field in self.points.items():
            field.show_value(getattr(editor.loop, point) / waveform.clip.rate)
        users = editor.users
        self.apply.setEnabled(bool(users) and editor.looping)
        where = (
            f"Write the loop to {', '.join(users)}."
            if users
            else "Nothing plays this sound yet. A new source or stem of it will have this loop."
        )
        describe(self.apply, "Apply", where)
        self._show_seam()
        self.wave.show_marks()

    def _show_refusal(self) -> None:
        self.refusal.setText(self._editor.cook_fault)
        self._refusal_row.setVisible(bool(self.refusal.text()))

    def _show_seam(self) -> None:
        editor = self._editor
        if not editor.looping:
            role, text = "dim", "Drag a flag to set a loop. What comes before it plays once."
        elif editor.seam_click:
            jump = level_text(decibels(editor.seam_click))
            role, text = "warning", f"⚠ The seam will click: it jumps by {jump} dB. Move a flag."
        else:
            role, text = (
                "success",
                f"✓ The seam is clean. Frames {editor.loop.start:,} to {editor.loop.stop:,}.",
            )
        self.seam.setText(text)
        restyle(self.seam, role=role)

    def _show_view(self) -> None:
        view, clip = self._editor.view, self._editor.clip
        self.scroller.setRange(0, clip.frames - len(view) if clip else 0)
        self.scroller.setPageStep(len(view))
        self.scroller.setValue(view.start)
        self.spectrogram.light(self.wave.has_spectrogram)
        self.wave.show_view()

    def _show_playhead(self) -> None:
        seconds = self._editor.playhead
        self.play.show_playing(seconds is not None)
        self.wave.show_playhead(seconds)
