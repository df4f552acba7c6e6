"""The components of minds and senses."""

from engine.ai.terms import FAR, Status
from engine.ogt.schema import Field, Kind, Schema

_ORIGIN = (0.0, 0.0, 0.0)
_EYE_HEIGHT = Field("eyeHeight", Kind.F32, 0.0, "How far up its eyes are.", low=-10, high=10, unit="m")
_ANSWERS = tuple(answer.name.lower() for answer in Status)

AI_AGENT = Schema(
    "AiAgent",
    "Runs a behaviour.",
    (
        Field("behaviour", Kind.U32, 0, "Which of the loaded behaviours, from 1; 0 is none."),
        Field("active", Kind.BOOL, True, "An inactive agent perceives and walks on, but does not think."),
        Field(
            "thinkEvery",
            Kind.U32,
            1,
            "Ticks from one think to the next.",
            low=1,
            high=600,
            unit="ticks",
            new_name="thinkEveryTicks",
        ),
        Field("status", Kind.ENUM, 0, "The last think's answer.", choices=_ANSWERS, output=True),
        Field("state", Kind.U32, 0, "The index of its machine's state.", output=True),
        Field("node", Kind.U32, 0, "The index of the node that it reports.", output=True),
        Field("changes", Kind.U32, 0, "How often the state or the node has changed.", output=True),
    ),
)

PERCEPTION = Schema(
    "Perception",
    "Lets an agent see Perceivables of other teams, and hear noises.",
    (
        Field("sight", Kind.F32, 8.0, "How far it sees, from eye to eye.", low=0, high=500, unit="m"),
        Field("fov", Kind.F32, 120.0, "The whole width of its cone.", low=0, high=360, unit="°"),
        _EYE_HEIGHT,
        Field("occlude", Kind.BOOL, True, "Walls and colliders hide what is behind them."),
        Field(
            "occluders",
            Kind.U32,
            0,
            "The layers that hide things, a bit each; 0 is all.",
            new_name="occluderMask",
        ),
        Field("hearing", Kind.F32, 6.0, "How far it hears a noise of loudness 1.", low=0, high=500, unit="m"),
        Field("memory", Kind.F32, 3.0, "How long a lost target stays its target.", low=0, high=600, unit="s"),
        Field("team", Kind.U32, 0, "It ignores Perceivables of this team."),
        Field("forward", Kind.VEC3, _ORIGIN, "Where it looks; 0 0 0 is the way that it walks."),
        Field("target", Kind.ENTITY, 0, "Whom it sees or remembers.", output=True),
        Field("sees", Kind.BOOL, False, "It sees its target now.", output=True),
        Field("lastSeen", Kind.VEC3, _ORIGIN, "Where the target's eyes last were.", unit="m", output=True),
        Field("sinceSeen", Kind.F32, FAR, "How long ago that was.", unit="s", output=True),
        Field("heard", Kind.BOOL, False, "It hears a noise on this tick.", output=True),
        Field("heardAt", Kind.VEC3, _ORIGIN, "Where the last noise was.", unit="m", output=True),
        Field("sinceHeard", Kind.F32, FAR, "How long ago that was.", unit="s", output=True),
    ),
)

PERCEIVABLE = Schema(
    "Perceivable",
    "Can be seen by agents of other teams.",
    (Field("team", Kind.U32, 1, "Agents of this team ignore it."), _EYE_HEIGHT),
)

LOUDNESS = Field("loudness", Kind.F32, 1.0, "Multiplies the distance that a noise carries.", low=0, high=100)

COMPONENTS = (AI_AGENT, PERCEPTION, PERCEIVABLE)
RESOURCES: tuple[Schema, ...] = ()
