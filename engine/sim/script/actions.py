"""Every action of a command script. Those `in_rules` are also the lines of a stage's rules."""

from typing import Literal

from engine.sim.script.verbs import Parameter, Takes, Verb, by_name

ActionName = Literal[
    "set", "add", "subtract", "teleport", "go_to", "play", "noise", "obstacle", "despawn", "restart",
    "game_state", "mix", "clip", "steer", "seed", "link", "finish_link", "finish",
    "get", "dump_ai", "dump_nav", "dump_entity", "dump_world", "listen", "help",
    "pause", "resume", "advance", "quit",
]  # fmt: skip

MAX_ADVANCE = 3600
MAX_LISTEN_SECONDS = 2

_ENTITY = Parameter("entity", Takes.ENTITY)
_FIELD = Parameter("field", Takes.FIELD)
_AMOUNT = Parameter("amount", Takes.OPERAND)
_FILE = Parameter("file", Takes.FILE, optional=True)
_WHERE = Parameter("place", Takes.PLACE, optional=True)


def _effect(name: ActionName, help: str, *parameters: Parameter, in_origin: bool = False) -> Verb[ActionName]:
    assigns = parameters[0] is _FIELD
    return Verb(name, help, parameters, changes=True, in_rules=True, assigns=assigns, extension=not in_origin)


ACTIONS: dict[str, Verb[ActionName]] = by_name(
    _effect(
        "set", "Set a field or a blackboard key.", _FIELD, Parameter("value", Takes.VALUE), in_origin=True
    ),
    _effect("add", "Add to a field or key, stopping at the ends of its range.", _FIELD, _AMOUNT),
    _effect("subtract", "Take from a field or key, stopping at the ends of its range.", _FIELD, _AMOUNT),
    _effect("teleport", "Move an entity at once.", _ENTITY, Parameter("place", Takes.PLACE), in_origin=True),
    _effect(
        "go_to",
        "Send an entity walking, in place of its behaviour.",
        _ENTITY,
        Parameter("place", Takes.PLACE),
    ),
    _effect("play", "Play a sound or an event once.", Parameter("sound", Takes.SOUND), _WHERE),
    _effect(
        "noise",
        "Make a silent noise that agents hear.",
        _WHERE,
        Parameter("loudness", Takes.NUMBER, optional=True, default=1.0, high=100),
    ),
    _effect(
        "obstacle",
        "Open or close an obstacle.",
        Parameter("obstacle", Takes.OBSTACLE),
        Parameter("change", Takes.CHOICE, choices=("open", "close", "toggle")),
    ),
    _effect(
        "link",
        "Open or close one of the navmesh's links.",
        Parameter("id", Takes.WHOLE, low=1, high=2**32 - 1),
        Parameter("change", Takes.CHOICE, choices=("open", "close", "toggle")),
    ),
    _effect("finish_link", "Put an agent that is on a link at its far end.", _ENTITY),
    _effect("despawn", "Remove an entity and its children.", _ENTITY),
    _effect("restart", "Start an agent's behaviour again.", _ENTITY),
    _effect(
        "finish",
        "End the `action` nodes that an agent is running, or those of one name.",
        _ENTITY,
        Parameter("result", Takes.CHOICE, choices=("success", "failure")),
        Parameter("name", Takes.NAME, optional=True),
    ),
    _effect("game_state", "Blend the mix to one of its game states.", Parameter("state", Takes.NAME)),
    _effect(
        "mix",
        "Do one of the mix's actions, such as `layer drums on 2` or `stinger win`.",
        Parameter("action", Takes.NAME),
        *(Parameter(f"word{number}", Takes.NAME, optional=True) for number in (1, 2, 3)),
    ),
    _effect(
        "clip",
        "Switch the animation of an entity's model.",
        _ENTITY,
        Parameter("clip", Takes.NAME),
        Parameter("playback", Takes.CHOICE, optional=True, default="loop", choices=("loop", "once")),
    ),
    Verb(
        "steer",
        "Walk an entity in a direction, in place of its behaviour; 0,0,0 stops it.",
        (_ENTITY, Parameter("direction", Takes.POINT)),
        changes=True,
        extension=True,
    ),
    Verb(
        "seed",
        "Reseed the world's random numbers.",
        (Parameter("seed", Takes.WHOLE, high=2**64 - 1),),
        changes=True,
    ),
    Verb("get", "Log a value and write it as JSON.", (Parameter("target", Takes.RECORD), _FILE)),
    Verb("dump_ai", "Write an agent's state, node, blackboard and perception.", (_ENTITY, _FILE)),
    Verb("dump_nav", "Write an agent's path.", (_ENTITY, _FILE)),
    Verb("dump_entity", "Write every field of an entity.", (_ENTITY, _FILE)),
    Verb("dump_world", "Write the tick, the hash, the resources and a census.", (_FILE,)),
    Verb(
        "listen",
        "Write the latest sound as a WAV file.",
        (_FILE, Parameter("seconds", Takes.NUMBER, optional=True, default=1.0, unit="s")),
    ),
    Verb("pause", "Hold the clock."),
    Verb("resume", "Release the clock."),
    Verb("advance", "Step some ticks now.", (Parameter("ticks", Takes.WHOLE, high=MAX_ADVANCE),)),
    Verb("quit", "End the run."),
    Verb("help", "List the actions."),
)

EFFECTS = {name: action for name, action in ACTIONS.items() if action.in_rules}
