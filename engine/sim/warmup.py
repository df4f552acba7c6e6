"""Compiles the tick's own kernels. Each system compiles its step by itself."""

import numpy as np

from engine.ai import components as ai
from engine.ai.records import AGENT, COMMAND, MEMORY, MIND
from engine.audio.control.tables import STATE, VOICE
from engine.nav.components import NAV_AGENT
from engine.sim.history.recording import lay_out_recording, record_tick
from engine.sim.playtest.judging import OPERAND, WATCH, Judging, judge_tick
from engine.sim.tick import SYSTEM, SYSTEMS, Tick, draw_number, place_entities, run_ticks
from engine.world.components import TRANSFORM, VELOCITY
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
    rows = (COMMAND, "i8", VOICE, STATE, WATCH, OPERAND, OPERAND, OPERAND, "i8")
    raised, count, voices, audio, watches, lefts, rights, places, items = (np.zeros(0, row) for row in rows)
    wants = np.zeros(1, np.int64)
    judge_tick(
        Judging(world.clock, raised, count, voices, audio, watches, lefts, rights, places, items, wants, 0)
    )
