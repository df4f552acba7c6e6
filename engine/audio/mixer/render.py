"""The mixer kernel, the same for the sound device and for offline rendering."""

import numpy as np

from engine.audio.components import MASTER_BUS
from engine.audio.memory import fence, floats_at
from engine.audio.mixer.tables import SIMULATION, SLICE, MixerTables
from engine.kernel import kernel
from engine.tables import invoke


@kernel
def render(tables: MixerTables) -> int:
    """Fill the order with stereo floats, and answer how many frames that was."""
    state, order, stages, flow = tables.state[0], tables.order[0], tables.stages[0], tables.simulation.flow[0]
    out, master, done = floats_at(order.address), tables.buses[MASTER_BUS], 0
    state.renders += 1
    fence()
    while done < order.frames:
        frames = min(order.frames - done, SLICE - state.frame % SLICE, invoke(stages.play_ticks, stages.data))
        if order.stop_when_idle and flow.ticks_read == flow.ticks_written:
            frames = min(frames, tables.lanes[SIMULATION].end - state.frame)
            if frames <= 0:
                break
        state.slice = frames
        invoke(stages.mix_voices, stages.data)
        invoke(stages.mix_buses, stages.data)
        for sample in range(2 * frames):  # adding 0 turns −0 into 0, so that silence has one spelling
            out[2 * done + sample] = np.float32(min(max(master[sample], -1.0), 1.0)) + np.float32(0)
        state.frame += frames
        done += frames
    fence()
    state.renders += 1
    return done
