"""Compiles the tick's own kernels. Each system compiles its step by itself."""

from functools import partial

import numpy as np

from engine.ai import components as ai
from engine.ai.records import ACTION_EVENT, AGENT, COMMAND, MEMORY, MIND, NOISE
from engine.audio.clips.bank import SoundBank
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import sound_world
from engine.audio.system import AudioSystem
from engine.nav.components import NAV_AGENT
from engine.sim.compiled.conditions import CONDITION, Conditions
from engine.sim.compiled.operands import OPERAND
from engine.sim.compiled.rules import CURSOR, LINE, MOVE, RULE, SPAN, Ruling, run_rules
from engine.sim.history.recording import lay_out_recording, record_tick
from engine.sim.playtest.judging import WATCH, Judging, judge_tick
from engine.sim.tick import SYSTEM, SYSTEMS, Tick, draw_number, place_entities, run_ticks
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.records import layout
from engine.world.world import World


def warm_up() -> None:
    world = World(0, (*ai.COMPONENTS, NAV_AGENT))
    systems = np.zeros(len(SYSTEMS), SYSTEM)
    tick = Tick(
        systems, world.clock, world.entities, world.table(TRANSFORM), world.table(VELOCITY), world.poses
    )
    run_ticks(tick, 1)
    place_entities(tick)
    draw_number(tick)
    agents, thinks, memories, raised = (np.zeros(0, row) for row in (AGENT, MIND, MEMORY, COMMAND))
    record_tick(lay_out_recording(world, agents, thinks, memories, raised, np.zeros(1, np.int64)))
    _warm_up_conditions_and_rules()


def _warm_up_conditions_and_rules() -> None:
    sound, zeros = AudioSystem(sound_world(0, Mix()), SoundBank()).tables, partial(np.zeros, 1)
    words, raised = zeros("i8"), zeros(COMMAND)
    conditions = Conditions(zeros(CONDITION), zeros(OPERAND), words, raised, words, sound.voices, sound.state)
    judge_tick(Judging(sound.clock, conditions, np.zeros(0, WATCH), words, 0))
    ruling = Ruling(
        cursor=zeros(CURSOR),
        spans=zeros(SPAN),
        endings=zeros(SPAN),
        rules=zeros(RULE),
        lines=zeros(LINE),
        moves=zeros(MOVE),
        sources=sound.own_sources,
        conditions=conditions,
        words=words,
        places=words,
        agents=zeros(AGENT),
        minds=zeros(MIND),
        memories=zeros(MEMORY),
        action_events=zeros(ACTION_EVENT),
        action_event_count=words,
        perceptions=zeros(layout(ai.PERCEPTION)),
        noises=zeros(NOISE),
        audio=sound,
    )
    run_rules(ruling)
