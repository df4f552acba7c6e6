"""The Mix workspace."""

from functools import partial

from app.workspace import Host, Layout, Panel, WindowAction, Workspace
from engine.editor.mix.editor import SIDES, MixEditor
from engine.editor.mix.layer import SoundLayer
from engine.editor.mix.listener import Listener
from engine.editor.mix.loudness import LoudnessMatch
from engine.editor.mix.model import MixModel
from engine.editor.mix.recipes import RECIPES, MixRecipe, Recipes
from engine.editor.mix.rendering import SoundCheck
from engine.editor.simulate.layers.actors import ActorLayer
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.viewport.layers.level import LevelLayer
from engine.editor.viewport.layers.mesh import ObstacleLayer
from engine.view.ids import PanelId
from widgets.mix.browser import SoundBrowser
from widgets.mix.check_panel import SoundCheckPanel
from widgets.mix.clip_panel import ClipPanel
from widgets.mix.desk import DeskPanel
from widgets.mix.events_panel import EventsPanel
from widgets.mix.export_dialog import ExportDialog
from widgets.mix.layers_panel import LayersPanel
from widgets.mix.master_meter import MasterMeter
from widgets.mix.music_panel import MusicPanel
from widgets.mix.pads_panel import PadsPanel
from widgets.mix.pages import sound_page
from widgets.mix.render_panel import RenderPanel
from widgets.mix.voices_panel import VoicesPanel


def _show(panel: PanelId, host: Host) -> None:
    host.show_panel(panel, "mix")


def _new_mix(host: Host) -> None:
    host.session.model(MixEditor).create()
    _show("desk", host)


def _compare(host: Host) -> None:
    editor = host.session.model(MixEditor)
    editor.switch_to(SIDES[editor.side == SIDES[0]])


def _ask_for_target(host: Host) -> None:
    _show("desk", host)
    host.panel("desk").target.click()


def _listen_from_camera(host: Host) -> None:
    hearing = host.session.model(Listener)
    hearing.use_camera(not hearing.from_camera)


def _check_sound(host: Host) -> None:
    host.session.model(SoundCheck).run()
    _show("sound_check", host)


def _recipe_action(recipe: MixRecipe) -> WindowAction:
    return WindowAction(
        recipe.title,
        lambda host: host.session.model(Recipes).toggle(recipe),
        id=f"mix.recipe.{recipe.title.lower().replace(' ', '_')}",
        menu="Mix/Recipes",
        checked=lambda session: session.model(Recipes).is_in(recipe),
    )


ACTIONS = (
    WindowAction("Mix", _new_mix, id="mix.new", menu="File/New", icon="tune-vertical"),
    WindowAction(
        "Sound from a preset",
        partial(_show, "presets"),
        id="mix.new_sound",
        menu="File/New",
        icon="sine-wave",
    ),
    WindowAction(
        "Mix as a scene…",
        lambda host: ExportDialog(host.session, host.window()).show(),
        id="mix.export",
        menu="File/Export",
    ),
    WindowAction("Sound of the run as WAV…", partial(_show, "render"), id="mix.render", menu="File/Export"),
    WindowAction(
        "Sound on",
        lambda host: host.session.model(MixModel).toggle_sound(),
        id="mix.sound",
        menu="Mix",
        shortcut="Ctrl+M",
        checked=lambda session: session.model(MixModel).is_audible,
    ),
    WindowAction(
        "Listen from the camera",
        _listen_from_camera,
        id="mix.camera",
        menu="Mix",
        checked=lambda session: session.model(Listener).from_camera,
    ),
    WindowAction(
        "Switch between mix A and B", _compare, id="mix.compare", menu="Mix", shortcut="Ctrl+Shift+B"
    ),
    WindowAction(
        "Match A and B in loudness",
        lambda host: host.session.model(LoudnessMatch).toggle(),
        id="mix.match",
        menu="Mix",
        checked=lambda session: session.model(LoudnessMatch).is_on,
    ),
    WindowAction(
        "As the game will play it",
        lambda host: host.session.model(MixModel).toggle_as_game(),
        id="mix.as_game",
        menu="Mix",
        checked=lambda session: session.model(MixModel).as_game,
    ),
    WindowAction("Loudness target…", _ask_for_target, id="mix.target", menu="Mix"),
    *map(_recipe_action, RECIPES),
    WindowAction(
        "Run the sound check", _check_sound, id="mix.check", menu="Mix", group="check", icon="stethoscope"
    ),
)

WORKSPACE = Workspace(
    "mix",
    "Mix",
    "tune-vertical",
    Layout(
        left=(("voices", "sounds"),),
        centre=(("view",), ("music", "events", "waveform", "presets", "render")),
        right=(("inspector", "project"),),
        bottom=(("desk", "layers", "timeline", "problems", "sound_check"),),
        centre_shares=(0.46, 0.54),
        bottom_height=0.48,
        wide_bottom=True,
    ),
    panels=(
        Panel("desk", "Desk", DeskPanel),
        Panel("voices", "Voices", VoicesPanel),
        Panel("sounds", "Sounds", SoundBrowser),
        Panel("waveform", "Waveform", ClipPanel),
        Panel("music", "Music", MusicPanel),
        Panel("events", "Events", EventsPanel),
        Panel("presets", "Presets", PadsPanel),
        Panel("layers", "Layers", LayersPanel),
        Panel("render", "Render", RenderPanel),
        Panel("sound_check", "Sound check", SoundCheckPanel),
    ),
    actions=ACTIONS,
    pages=(sound_page,),
    layers=(LevelLayer, ObstacleLayer, ActorLayer, StagingLayer, SoundLayer),
    kernels=("audio",),
    opens=("mix", "sfx", "sound"),
    top_bar=MasterMeter,
)
