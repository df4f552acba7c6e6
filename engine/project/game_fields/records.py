"""The game's own components and resources, as a stage's reader takes them."""

from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.project.game_fields.reader import GameFields, read_game_fields
from engine.sim.stage.description import Records


def game_fields(assets: Assets) -> GameFields:
    """Faults in the game's sources are reported where those are checked."""
    return read_game_fields(assets.project, Report())


def declared_records(assets: Assets) -> Records:
    game = game_fields(assets)
    return Records(
        {each.name: each for each in game.components}, {each.name: each for each in game.resources}
    )
