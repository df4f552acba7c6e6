"""Rendering a range of the timeline, and what the result measures."""

from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QLabel, QStackedLayout

from engine.audio.analysis.levels import level_text
from engine.audio.analysis.report import SAFE_TRUE_PEAK, Answers, RenderReport
from engine.editor.mix.model import MixModel
from engine.editor.mix.rendering import Renderer
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.mix.sound_menu import ask_for_wav
from widgets.mix.watching import Watcher
from widgets.parts import (
    STRETCH,
    EmptyState,
    ShrinkingLabel,
    button,
    column,
    describe,
    holding,
    label,
    restyle,
    row,
)

_FIGURES_IN_ROW = 3


class _Finding(NamedTuple):
    text: str
    tick: int | None = None
    is_bad: bool = True


_FINDING: Column[_Finding] = Column(
    "Finding",
    lambda finding: finding.text,
    icon=lambda finding: (
        theme.icon("alert", "warning") if finding.is_bad else theme.icon("check-circle", "success")
    ),
    tip=lambda finding: "" if finding.tick is None else "Click to go to its tick.",
)


def _share(answers: Answers) -> tuple[str, bool]:
    if not answers.total:
        return "none to answer", False
    text = f"{answers.answered} of {answers.total} ({answers.answered / answers.total:.0%})"
    return text, bool(answers.unanswered)


def figures(report: RenderReport) -> dict[str, tuple[str, bool]]:
    """Each figure's text, and whether it calls for attention."""
    return {
        "Loudness": (f"{level_text(report.loudness)} LUFS", False),
        "True peak": (f"{level_text(report.true_peak)} dBTP", report.true_peak > SAFE_TRUE_PEAK),
        "Clipped samples": (f"{report.clipped_samples:,}", report.clipped_samples > 0),
        "Silent ticks": (f"{report.silent_share:.0%}", report.silent_share == 1),
        "Commands answered": _share(report.commands),
        "Inputs answered": _share(report.inputs),
    }


class RenderPanel(Watcher):
    def __init__(self, session: Session) -> None:
        from widgets.mix.wave_plots import WavePreview

        super().__init__()
        self._session = session
        self._mixing, self._renderer = session.model(MixModel), session.model(Renderer)
        self.start, self.stop = NumberField(0, None, "s"), NumberField(0, None, "s")
        for field, name in ((self.start, "From"), (self.stop, "To")):
            describe(field, name, "A time on the timeline. It may lie ahead of what has run.")
            field.setMaximumWidth(72)
            field.edited.connect(lambda: self._renderer.choose_span(self.start.value, self.stop.value))
        self.render_button = button("Render", self._renderer.render, primary=True)
        self.export = button("Export WAV…", self._export)
        self.wave = WavePreview("The render", self._play)
        self.figures: dict[str, QLabel] = {}
        self._figures = QGridLayout()
        self._figures.setVerticalSpacing(2)
        self.status = ShrinkingLabel("", "dim")
        self.findings = RowsView("Findings", RowsModel(self._findings, (_FINDING,)), wrap=True)
        self.findings.setMinimumHeight(theme.ROW_HEIGHT)
        for signal in (self.findings.picked, self.findings.chosen):
            signal.connect(self._go_to)
        self._empty = EmptyState("file-music-outline", "")
        self._pages = QStackedLayout()
        self._pages.addWidget(self._empty)
        results = column(self.status, self.wave, self._figures, self.findings, gap=theme.GAP // 2)
        for place, share in enumerate((0, 3, 0, 2)):
            results.setStretch(place, share)
        self._pages.addWidget(holding(results))
        span = label("From", "dim"), self.start, label("to", "dim"), self.stop
        self.setLayout(
            column(row(*span, self.render_button, STRETCH, self.export), self._pages, margin=theme.GAP)
        )
        simulation = self._mixing.simulation
        self.watch(self._show_span, self._renderer.changed, simulation.rebuilt, simulation.transport_changed)
        self.watch(self._show_take, self._renderer.changed)
        sources = self._mixing.editor.changed, simulation.chosen.changed, simulation.history_changed
        self.watch(self._show_status, self._renderer.changed, simulation.rebuilt, *sources)
        self.watch(self._show_playhead, self._mixing.beat)

    def _play(self, seconds: float) -> None:
        if self.wave.playhead is not None:
            self._mixing.stop_audition()
        elif take := self._renderer.take:
            self._mixing.play_render(take.waveform.clip, seconds)

    def _export(self) -> None:
        stage_path, take = self._mixing.simulation.chosen.path, self._renderer.take
        if take:
            ask_for_wav(self, self._session, stage_path.stem if stage_path else "render", take.waveform.clip)

    def _go_to(self, finding: _Finding) -> None:
        if finding.tick is not None:
            self._mixing.simulation.seek(finding.tick)

    def _findings(self) -> list[_Finding]:
        if (take := self._renderer.take) is None:
            return []
        found = [
            _Finding(message if tick is None else f"{message} First at {tick / take.tick_rate:.1f} s.", tick)
            for tick, message in take.report.findings
        ]
        return found or [_Finding("Nothing clips or goes unanswered.", is_bad=False)]

    def _show_status(self) -> None:
        if take := self._renderer.take:
            is_old, name = self._renderer.is_out_of_date, take.made_of.mix_name
            self.status.setText(
                f"Out of date: render again. It was of mix {name}." if is_old else f"Mix {name}"
            )
            restyle(self.status, role="warning" if is_old else "dim")
            for result in (self.findings, *self.figures.values()):
                result.setEnabled(not is_old)

    def _show_span(self) -> None:
        has_stage = self._mixing.simulation.chosen.stage is not None
        self.render_button.setEnabled(has_stage)
        purpose = "Render the stage through the mix, to measure it and to export it as WAV."
        self._empty.message.setText(
            purpose if has_stage else "Open a stage, and any part of its run can be rendered."
        )
        for field, seconds in zip((self.start, self.stop), self._renderer.span, strict=True):
            field.show_value(round(seconds, 2))

    def _show_take(self) -> None:
        take = self._renderer.take
        self.export.setEnabled(take is not None)
        self._pages.setCurrentIndex(take is not None)
        if take is None:
            return
        self.wave.show_waveform(take.waveform, take.ticks.start / take.tick_rate)
        for title, (text, is_bad) in figures(take.report).items():
            figure = self.figures.get(title) or self._add_figure(title)
            figure.setText(text)
            restyle(figure, role="warning" if is_bad else "text")
        self.findings.source.refresh()

    def _add_figure(self, title: str) -> QLabel:
        line, place = divmod(len(self.figures), _FIGURES_IN_ROW)
        self.figures[title], heading = ShrinkingLabel(bold=True), ShrinkingLabel(title, "dim")
        heading.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self._figures.addWidget(heading, 2 * line, place)
        self._figures.addWidget(self.figures[title], 2 * line + 1, place)
        return self.figures[title]

    def _show_playhead(self) -> None:
        self.wave.show_playhead(
            self._mixing.playhead(self.wave.waveform.clip if self.wave.waveform else None)
        )
