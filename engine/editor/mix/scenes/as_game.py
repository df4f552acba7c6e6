"""A stage whose sound is only what an export gives the game."""

from dataclasses import replace

from engine.audio.components import AUDIO, AUDIO_LISTENER, AUDIO_SOURCE, REVERB_ZONE
from engine.audio.mix.description import Mix
from engine.audio.mix.export.fitting import ancestry, fit_to_game
from engine.editor.mix.editor import buses_played_on
from engine.editor.mix.scenes.stage_sounds import OWN_MIXING, own_audio_block
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import Condition
from engine.sim.stage.description import Stage, StageEntity, Values


def as_game(stage: Stage, desk: Mix) -> Stage:
    """`desk` gives the faders and effects. What the game's own code is left to play, such as steps, stays."""
    mix, block = stage.mix.with_desk(desk), own_audio_block(stage)
    shared = {
        name: value
        for name, value in stage.resources.get(AUDIO.name, {}).items()
        if not (block and block.first(name))
    }
    fitted = replace(
        stage,
        mix=fit_to_game(mix, mix.is_late, buses_played_on(stage)).mix,
        entities=tuple(_entity(each, stage, mix) for each in stage.entities),
        resources={**stage.resources, AUDIO.name: shared},
    )
    return _without_loose_lines(fitted)


def _entity(entity: StageEntity, stage: Stage, mix: Mix) -> StageEntity:
    def in_game(name: str, values: Values) -> Values:
        if name in (AUDIO_SOURCE.name, AUDIO_LISTENER.name):
            fields = stage.records.components[name].by_name
            return {key: value for key, value in values.items() if not fields[key].extension}
        if name == REVERB_ZONE.name and "bus" in values:
            return {**values, "bus": ancestry(mix, values["bus"])[-1]}
        return values

    left_out = [schema.name for schema in OWN_MIXING if entity.entry.file == stage.file]
    components = {name: in_game(name, own) for name, own in entity.components.items() if name not in left_out}
    return replace(entity, components=components)


def _without_loose_lines(stage: Stage) -> Stage:
    """Those that name a record which was left out."""

    def binds(phrase: Step | Condition, in_rule: bool = False) -> bool:
        try:
            bind(stage, phrase, in_rule=in_rule)
        except Mistake:
            return False
        return True

    rules = (
        rule._replace(lines=tuple(line for line in rule.lines if binds(line.step, in_rule=True)))
        for rule in stage.rules
        if all(binds(condition, in_rule=True) for condition in rule.conditions)
    )
    return replace(
        stage,
        rules=tuple(rules),
        steps=tuple(each for each in stage.steps if binds(each.step)),
        expectations=tuple(each for each in stage.expectations if binds(each.condition)),
        measures=tuple(each for each in stage.measures if binds(each.condition)),
    )
