"""The mix's music: stems as lanes on a bar grid, with its layers, sections and stingers at hand."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QMenu, QStackedLayout, QWidget

from engine.audio.mix.description import MAIN_SECTION, SCORE, STEM, STINGER, Section, Stem
from engine.editor.mix.model import MixModel
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.waveforms import Waveforms
from engine.ogt.schema import Schema
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.mix.chips import Chip, PlayButton
from widgets.mix.dropping import DropHint, SoundDrops
from widgets.mix.lanes import RULER_HEIGHT, Lanes, lane_role
from widgets.mix.sound_menu import fill_with_sounds
from widgets.mix.watching import Watcher, refill
from widgets.parts import (
    STRETCH,
    EmptyState,
    ShrinkingLabel,
    column,
    holding,
    icon_button,
    label,
    row,
    scrolling,
)
from widgets.popups import NamePrompt, menu_button, pop_up

_HEAD_WIDTH = 116


class MusicPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._score = session, session.model(ScoreEditor)
        self._mixing = mixing = session.model(MixModel)
        self.play = PlayButton(
            "Play the music", lambda: mixing.perform("music", "off" if mixing.is_music_heard else "on")
        )
        self.position, self.tempo = label(bold=True), ShrinkingLabel("", "dim")
        self.position.setMinimumWidth(108)
        self.lanes = Lanes(session.model(Waveforms))
        self.layers: dict[str, Chip] = {}
        self.sections: dict[str, Chip] = {}
        self.stingers: dict[str, Chip] = {}
        self._heads, self._sections, self._stingers = column(gap=0), row(gap=2), row(gap=2)
        self._heads.setContentsMargins(0, RULER_HEIGHT, 0, 0)
        self._section = Section(MAIN_SECTION)
        self._picked: str | None = None
        self._shown: object = None
        self.clock = icon_button("metronome", "Tempo, metre and fades", self._edit_clock)
        self.add = menu_button("plus", "Add", self._fill_additions)
        head = row(self.play, self.position, self.tempo, self.clock, self.add)
        self.edit_cues = menu_button(
            "pencil-outline", "Edit sections and stingers", self._fill_cues, text=False
        )
        self._stingers_title = label("Stingers", "dim")
        cues = row(label("Sections", "dim"), self._sections, self._stingers_title, self._stingers, STRETCH)
        cue_strip = scrolling(holding(cues))
        cue_strip.setFixedHeight(theme.ROW_HEIGHT + theme.GAP)
        self.new_lane = DropHint("Drop sounds here for new lanes")
        stems = row(self._heads, self.lanes, gap=theme.GAP // 2)
        lanes = scrolling(holding(column(stems, self.new_lane, gap=theme.GAP // 2)))
        SoundDrops(
            session,
            self,
            lambda paths, _: self._score.add_stems(self._section.name, paths),
            self.new_lane.hover,
        )
        SoundDrops(
            session,
            self.lanes,
            self._drop_on_lane,
            lambda at: self.lanes.mark_target(None if at is None else self.lanes.lane_at(at.y())),
        )
        SoundDrops(session, cue_strip, lambda paths, _: self._score.add_stingers(paths))
        first_stem = menu_button("plus", "Add a stem", partial(self._fill_stems, MAIN_SECTION))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            holding(column(head, lanes, row(cue_strip, self.edit_cues), margin=theme.GAP, gap=theme.GAP - 2))
        )
        self._pages.addWidget(
            EmptyState(
                "music", "Music is made of stems: loops that play in step. Drop sounds here.", first_stem
            )
        )
        self.watch(self._show_score, mixing.editor.changed)
        self.watch(self.lanes.redraw, session.model(Waveforms).loaded)
        self.watch(self._show_progress, mixing.beat)

    def _drop_on_lane(self, paths: list[Path], at: QPointF) -> None:
        lane = self.lanes.lane_at(at.y())
        if lane is not None and len(paths) == 1:
            self._score.replace_stem(self._section.name, lane, paths[0])
        else:
            self._score.add_stems(self._section.name, paths)

    def _fill_stems(self, section: str, menu: QMenu) -> None:
        fill_with_sounds(menu, self._session, partial(self._score.add_stem, section))

    def _fill_additions(self, menu: QMenu) -> None:
        def add_section(name: str) -> None:
            self._picked = name
            self._score.add_section(name)

        self._fill_stems(self._section.name, menu.addMenu("Stem"))
        fill_with_sounds(menu.addMenu("Stinger"), self._session, self._score.add_stinger)
        question = "A new section: stems that take over from the others on a bar line."
        menu.addAction("Section…", lambda: pop_up(self.add, NamePrompt(question, add_section)))

    def _fill_cues(self, menu: QMenu) -> None:
        score = self._score.score
        for section in score.sections:
            cue = menu.addMenu(f"Section {section.name}")
            cue.addAction("Rename…", partial(self._ask_for_name, section.name))
            cue.addAction("Crossfade…", partial(self._edit_section, section.name))
            cue.addAction("Remove", partial(self._score.remove_section, section.name))
        for stinger in score.stingers:
            cue, heads = menu.addMenu(f"Stinger {stinger.name}"), ["music", f"stinger {stinger.name}"]
            cue.addAction("Volume and timing…", partial(self._edit_block, heads, STINGER, self.edit_cues))
            cue.addAction("Remove", partial(self._score.remove, heads))

    def _ask_for_name(self, section: str) -> None:
        def rename(name: str) -> None:
            self._picked = name if self._section.name == section else self._picked
            self._score.rename_section(section, name)

        pop_up(self.edit_cues, NamePrompt(f"A new name for {section}. States and stages follow it.", rename))

    def _edit_section(self, section: str) -> None:
        form = Form(self._session, self._score.bind_section(section))
        pop_up(self.edit_cues, form.watch(self._mixing.editor.changed))

    def _edit_clock(self) -> None:
        self._edit_block(["music"], SCORE, self.clock)

    def _edit_block(self, heads: list[str], schema: Schema, anchor: QWidget) -> None:
        editor = self._mixing.editor
        pop_up(anchor, Form(self._session, editor.bind(heads, schema)).watch(editor.changed))

    def _toggle_layer(self, layer: str) -> None:
        if self._mixing.is_music_heard or not self.layers[layer].lit:
            self._mixing.perform_in_music("layer", layer, "off" if self.layers[layer].lit > 0.5 else "on")
        else:
            self._mixing.perform("music", "on")

    def _queue(self, section: str) -> None:
        self._picked = section
        if self._mixing.is_music_heard:
            self._mixing.perform("section", section)
        self._show_score()

    def _fill_stem_menu(self, stem: Stem, menu: QMenu) -> None:
        for other in [layer for layer in self.layers if layer != stem.layer]:
            menu.addAction(
                f"Crossfade from {other}",
                partial(self._mixing.perform_in_music, "crossfade", other, stem.layer),
            )
        menu.addSeparator()
        heads = [*self._score.heads_of(self._section.name), f"stem {stem.layer}"]
        edit = partial(self._edit_block, heads, STEM, self.clock)
        menu.addAction("Volume and loop…", edit)
        menu.addAction("Remove stem", partial(self._score.remove, heads))

    def _lane_head(self, index: int, stem: Stem) -> QWidget:
        chip = Chip(
            stem.layer,
            partial(self._toggle_layer, stem.layer),
            lane_role(index),
            "",
            "Fade this layer in or out.",
        )
        chip.setFixedWidth(_HEAD_WIDTH - 28)
        self.layers[stem.layer] = chip
        more = menu_button(
            "dots-vertical", f"More for {stem.layer}", partial(self._fill_stem_menu, stem), text=False
        )
        return holding(row(chip, more, gap=2))

    def _show_score(self) -> None:
        score, music = self._score.score, self._mixing.music
        self._pages.setCurrentIndex(not score.sections)
        wanted = music.section if music and self._mixing.is_music_heard else self._picked
        self._section = next(
            (s for s in score.sections if s.name == wanted), (*score.sections, Section(MAIN_SECTION))[0]
        )
        self.tempo.setText(f"{score.settings['bpm']:g} bpm · {score.settings['beatsPerBar']} beats a bar")
        if self._shown == (score, self._section):
            return
        self._shown, self.layers = (score, self._section), {}
        self.lanes.show_stems(self._section.stems, score.settings["bpm"], score.settings["beatsPerBar"])
        refill(self._heads, *(self._lane_head(index, stem) for index, stem in enumerate(self._section.stems)))
        self.sections = {
            s.name: Chip(s.name, partial(self._queue, s.name), help_text="Go on to it at the next bar.")
            for s in score.sections
        }
        self.stingers = {
            s.name: Chip(
                s.name,
                partial(self._mixing.perform_in_music, "stinger", s.name),
                "running",
                "flash",
                "Queue it in time with the music.",
            )
            for s in score.stingers
        }
        refill(self._sections, *self.sections.values())
        refill(self._stingers, *self.stingers.values())
        self._stingers_title.setVisible(bool(self.stingers))

    def _show_progress(self) -> None:
        music, is_heard = self._mixing.music, self._mixing.is_music_heard
        if music is None:
            return
        if is_heard and music.section != self._section.name:
            self._show_score()
        self.play.show_playing(is_heard)
        self.position.setText(f"Bar {music.bar}, beat {music.beat}" if music.bar else "Stopped")
        levels = {layer: round(music.layers.get(layer, 0), 2) for layer in self.layers}
        is_this = music.playing and music.section == self._section.name
        self.lanes.show_progress(
            max(music.seconds, 0) if is_this else None,
            [levels[s.layer] if is_this else 1 for s in self.lanes.stems],
        )
        for layer, chip in self.layers.items():
            chip.light(levels[layer])
        waited = music.beat / (self._score.score.settings["beatsPerBar"] + 1)
        for name, chip in self.sections.items():
            chip.light(waited if name == music.queued else name == self._section.name)
        for name, chip in self.stingers.items():
            chip.light(name in music.stingers)
