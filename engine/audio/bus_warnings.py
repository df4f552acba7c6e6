"""Words for the traps of buses, their effects and snapshots."""

import math

from engine.arrays import Table
from engine.audio.components import AUDIO_BUS_FX, AUDIO_BUS_NODE, MAX_BUSES
from engine.audio.control import tables as traps
from engine.audio.control.tables import BUS_TRAPS
from engine.audio.mix.description import Mix
from engine.world.warning_log import Cause, Incident
from engine.world.world import World


def watch_buses(world: World, mix: Mix) -> Table:
    """The table in which `check_buses` notes its traps."""
    places = max(MAX_BUSES, len(world.having(AUDIO_BUS_FX)), len(world.having(AUDIO_BUS_NODE)))
    return world.warnings.watch(places * BUS_TRAPS, lambda incident: _explain(incident, mix))


def _explain(incident: Incident, mix: Mix) -> Cause:
    bus, trap = divmod(incident.subject, BUS_TRAPS)
    name = mix.bus_name(bus)
    if trap in (traps.FADER_BEFORE_COMPRESSOR, traps.FADER_BEFORE_DISTORTION):
        insert = "compressor" if trap == traps.FADER_BEFORE_COMPRESSOR else "distortion"
        message = (
            f"The game's volumes are at {20 * math.log10(incident.value):+.1f} dB before the {insert} on the "
            f"{name} bus, so they change how hard it works, and the bus moves by less than that."
        )
        return Cause("fader-before-effect", message, "Set the level after it, with `makeup`.", topic=bus)
    causes = {
        traps.SECOND_EFFECTS: (
            "second-bus-effects",
            "Its AudioBusFx does nothing, because an earlier entity has one for the same bus.",
            "Put all of a bus's effects in one.",
        ),
        traps.MAKEUP_ALONE: (
            "makeup-alone",
            "`makeup` does nothing while the compressor is off.",
            "Set a `threshold` below 0.",
        ),
        traps.USER_BUS_DUCK: (
            "user-bus-duck",
            "A user bus cannot duck, so its `duck` is ignored.",
            "Give the bus a built-in `parent`, and duck that.",
        ),
        traps.EFFECTS_WITHOUT_NODE: (
            "undeclared-bus",
            "No AudioBusNode declares its `userBus`, and effects never fall back to `bus`.",
            "Add a node with that `index`.",
        ),
        traps.SECOND_NODE: (
            "second-bus-node",
            f"Its AudioBusNode does nothing, because an earlier one has `index` {bus}.",
            "Give each node its own `index`.",
        ),
        traps.LATE_PARENT: (
            "late-parent",
            f"Its `parent` {incident.value:g} is not below its `index` {bus}, so it feeds master.",
            "Give the parent the lower `index`.",
        ),
        traps.DISTORTION_BOOST: (
            "distortion-boost",
            f"The distortion on the {name} bus raises quiet sound by {incident.value:.0f} dB.",
            "Trim it with `makeup`, `threshold -1` and `ratio 1`.",
        ),
        traps.UNSMOOTHED: (
            "unsmoothed-effects",
            "Its AudioBusFx has changed during the run. Origin does not smooth that, so it may click.",
            "Move volumes and filters with an AudioSnapshot.",
        ),
        traps.OPENS_FILTER: (
            "snapshot-opens-filter",
            f"A snapshot cannot open a filter, so the {name} bus keeps its own, narrower cutoff.",
            "Leave the bus open, and narrow it with a second snapshot.",
        ),
    }
    return Cause(*causes[trap], topic=bus)
