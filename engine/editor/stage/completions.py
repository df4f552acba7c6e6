"""What each argument of a rule, step or expectation could be on one stage."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from engine.ai.terms import BUILT_IN_KEYS
from engine.audio.mix.actions import VERBS as MIX_ACTIONS
from engine.editor.stage.phrases import Phrase
from engine.ogt.schema import Kind
from engine.sim.script.verbs import Mistake, Parameter, Takes, Verb
from engine.sim.stage.binding import actions_of, commands_of
from engine.sim.stage.conditions import COMPARE, FORMS
from engine.sim.stage.description import Stage
from engine.sim.stage.records import ENGINE_RECORDS
from engine.sim.stage.references import ROLES, STATE, behaviours_of, entity_id, paths_of, resolve


class Completions:
    """What a stage offers for each kind of argument."""

    def __init__(self, stage: Stage, sounds: Sequence[str], *, in_rule: bool = False) -> None:
        self._stage, self._sounds, self._in_rule = stage, sounds, in_rule
        self._indices = range(len(stage.entities))

    def example(self, verb: Verb) -> Phrase:
        """A phrase to start from: the first offer for each argument that is needed."""
        arguments: list[str] = []
        for parameter in verb.parameters:
            if not parameter.optional or verb.name == COMPARE:
                arguments.append(next(iter(self.offers(verb, parameter, arguments)), parameter.name))
        return Phrase(verb, tuple(arguments))

    def offers(self, verb: Verb, parameter: Parameter, before: Sequence[str]) -> list[str]:
        stage = self._stage
        entities = [*(ROLES if self._in_rule else ()), *(entity_id(stage, index) for index in self._indices)]
        by_kind = {
            Takes.ENTITY: lambda: entities,
            Takes.PLACE: lambda: [*reversed(entities), "0,0,0"],
            Takes.POINT: lambda: ["0,0,0"],
            Takes.FIELD: lambda: self.fields(writable=verb.name not in FORMS),
            Takes.VALUE: lambda: self._values(before),
            Takes.OPERAND: lambda: self._values(before),
            Takes.CHOICE: lambda: list(parameter.choices),
            Takes.SOUND: lambda: [*self._sounds, *stage.events],
            Takes.OBSTACLE: lambda: [obstacle.name for obstacle in stage.obstacles],
            Takes.NAME: lambda: self._names(parameter.name, before),
        }
        return by_kind.get(parameter.takes, lambda: ["1"])()

    def fields(self, *, writable: bool = False) -> list[str]:
        """States and the game's own fields come first, as they are what designers mostly want."""
        stage = self._stage
        endings: dict[Hashable, dict[str, int]] = {}  # entities of one make are ranked once
        own: dict[str, int] = {}
        for index, entity in enumerate(stage.entities):
            name, make = entity_id(stage, index), (entity.behaviour, *entity.components)
            if make not in endings:
                endings[make] = {
                    p.removeprefix(name): self._rank(p, writable) for p in paths_of(stage, index)
                }
            own |= {name + ending: rank for ending, rank in endings[make].items()}
        roles = ROLES if self._in_rule else ()
        ranks = {
            role + e: rank for role in roles for each in endings.values() for e, rank in each.items()
        } | own
        for name, schema in stage.records.resources.items():
            paths = (f"{name}.{field.name}" for field in schema.fields if field.kind is not Kind.TEXT)
            ranks |= {path: self._rank(path, writable) for path in paths}
        return sorted((path for path in ranks if ranks[path] >= 0), key=ranks.__getitem__)

    def clips(self, entity: str) -> list[str]:
        """Those of its model. A rule's `self` or `target` could be anyone, and so could its clip."""
        stage = self._stage
        indices = [stage.indices[entity]] if entity in stage.indices else self._indices
        models = filter(None, (stage.entities[index].model for index in indices))
        return list(dict.fromkeys(clip for model in models for clip in model.clips))

    def _rank(self, path: str, writable: bool) -> int:
        try:
            found = resolve(self._stage, path, in_rule=self._in_rule)
        except Mistake:
            return -1
        if found.field is None or (writable and found.field.output):
            return -1
        if found.field is STATE:
            return 0
        is_games = found.record and found.record.name not in ENGINE_RECORDS
        is_remote = found.record or (found.field.name in BUILT_IN_KEYS and found.field.kind is not Kind.BOOL)
        return 1 if is_games else 3 if is_remote else 2

    def _values(self, before: Sequence[str]) -> list[str]:
        with suppress(Mistake, IndexError):
            found = resolve(self._stage, before[0], in_rule=self._in_rule)
            behaviours = behaviours_of(self._stage, found.entity) if found.record is None else []
            if found.field is STATE:
                return [state.name for behaviour in behaviours for state in behaviour.states]
            if found.field and found.field.kind is Kind.TEXT:
                return self._names("node", [entity_id(self._stage, found.entity)])
            if found.field and found.field.kind is Kind.BOOL:
                return ["true", "false"]
            if found.field:
                return list(found.field.choices) or [",".join(["1"] * found.field.kind.lanes)]
        return ["1"]

    def _names(self, what: str, before: Sequence[str]) -> list[str]:
        stage = self._stage
        if what == "node" and before and before[0] in stage.indices:
            behaviour = stage.behaviour_of(stage.indices[before[0]])
            return list(dict.fromkeys(node.dump_name for node in behaviour.nodes)) if behaviour else []
        if what == "clip" and before:
            return self.clips(before[0])
        if what == "command":
            return sorted(commands_of(stage))
        if what == "name":
            return actions_of(stage)
        if what == "state":
            return [state.name for state in stage.mix.states]
        return list(MIX_ACTIONS) if what == "action" else []
