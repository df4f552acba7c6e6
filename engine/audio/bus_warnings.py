"""Words for the traps of buses, their effects and snapshots, once sound has passed through them."""

import math
from collections.abc import Iterator

import numpy as np

from engine.arrays import Table
from engine.audio.components import AUDIO_BUS_FX, FIRST_USER_BUS, MASTER_BUS, MAX_BUSES
from engine.audio.control.tables import ControlTables
from engine.audio.laws import distortion_curve
from engine.audio.mix.description import BUS, Mix, Values
from engine.world.records import NOBODY, PRESENT
from engine.world.warning_log import Cause
from engine.world.world import World

_NOTICED_FADER, _NOTICED_BOOST = 3.0, 12.0
"""In dB."""
_QUIET_SAMPLE = 1e-4

_Finding = tuple[int, Cause]


def lineage(routes: Table, bus: int) -> list[int]:
    """A bus and those that it passes through, ending with master."""
    return [bus] if bus == MASTER_BUS else [bus, *lineage(routes, int(routes[bus]["parent"]))]


def watch_buses(control: ControlTables, world: World, mix: Mix) -> None:
    world.warnings.poll(_Watcher(control, world, mix).warn)


class _Watcher:
    def __init__(self, control: ControlTables, world: World, mix: Mix) -> None:
        self._control, self._world, self._mix = control, world, mix
        self._first_effects = {
            entity: world.read(entity, AUDIO_BUS_FX) for entity in world.having(AUDIO_BUS_FX)
        }

    def warn(self) -> None:
        for entity, cause in self._findings():
            self._world.warnings.add(cause, entity)

    def _findings(self) -> Iterator[_Finding]:
        owners: dict[int, int] = {}
        for entity in self._world.having(AUDIO_BUS_FX):
            effects: Values = self._world.read(entity, AUDIO_BUS_FX)
            bus = (effects["userBus"] if effects["userBus"] >= FIRST_USER_BUS else effects["bus"]) % MAX_BUSES
            is_first = owners.setdefault(bus, entity) == entity
            yield from ((entity, cause) for cause in self._of_record(effects, is_first))
        yield from self._of_nodes()
        routes = self._control.routes
        for bus in sorted(
            {each for own in np.flatnonzero(routes["played"]) for each in lineage(routes, int(own))}
        ):
            entity = owners.get(bus, NOBODY)
            effects = self._mix_settings(bus) if entity == NOBODY else self._world.read(entity, AUDIO_BUS_FX)
            yield from ((entity, cause) for cause in self._of_sounding_bus(bus, entity, effects))
            yield from self._of_snapshots(bus, effects)

    def _mix_settings(self, bus: int) -> Values:
        return self._mix.buses[bus].in_effect if bus < len(self._mix.buses) else BUS.defaults()

    def _of_record(self, effects: Values, is_first: bool) -> Iterator[Cause]:
        if not is_first:
            message = "Its AudioBusFx does nothing, because an earlier entity has one for the same bus."
            yield Cause("second-bus-effects", message, "Put all of a bus's effects in one.")
            return
        if effects["makeup"] and not effects["threshold"]:
            message = "`makeup` does nothing while the compressor is off."
            yield Cause("makeup-alone", message, "Set a `threshold` below 0.")
        if effects["userBus"] >= FIRST_USER_BUS and effects["duck"]:
            message = "A user bus cannot duck, so its `duck` is ignored."
            yield Cause("user-bus-duck", message, "Give the bus a built-in `parent`, and duck that.")
        is_idle = not self._control.routes[effects["userBus"] % MAX_BUSES]["declared"]
        if effects["userBus"] >= FIRST_USER_BUS and is_idle and self._world.tick:
            message = "No AudioBusNode declares its `userBus`, and effects never fall back to `bus`."
            yield Cause("undeclared-bus", message, "Add a node with that `index`.")

    def _of_nodes(self) -> Iterator[_Finding]:
        taken = set()
        for entity in self._control.node_entities.tolist():
            index, parent, _, is_present = self._control.nodes[entity].tolist()
            if is_present and index in taken:
                message = f"Its AudioBusNode does nothing, because an earlier one has `index` {index}."
                yield entity, Cause("second-bus-node", message, "Give each node its own `index`.")
            elif is_present and parent >= index:
                message = f"Its `parent` {parent} is not below its `index` {index}, so it feeds master."
                yield entity, Cause("late-parent", message, "Give the parent the lower `index`.")
            taken |= {index} if is_present else set()

    def _of_sounding_bus(self, bus: int, entity: int, effects: Values) -> Iterator[Cause]:
        name, is_compressed = self._mix.bus_name(bus), effects["threshold"] < 0
        gain = self._fader_before(bus) if is_compressed or effects["distortion"] else 0.0
        if abs(gain) >= _NOTICED_FADER:
            insert = "compressor" if is_compressed else "distortion"
            message = (
                f"Volumes of {gain:+.1f} dB act before the {insert} on the {name} bus, so they change "
                "how hard it works, and the bus moves by less than that."
            )
            yield Cause("fader-before-effect", message, "Set the level after it, with `makeup`.", topic=bus)
        curve = distortion_curve(np.array(_QUIET_SAMPLE), effects["distortion"], effects["distortionMix"])
        boost = 20 * math.log10(curve / _QUIET_SAMPLE) + effects["makeup"] * is_compressed
        if effects["distortion"] and boost >= _NOTICED_BOOST:
            message = f"The distortion on the {name} bus raises quiet sound by {boost:.0f} dB."
            fix = "Trim it with `makeup`, `threshold -1` and `ratio 1`."
            yield Cause("distortion-boost", message, fix, topic=bus)
        if self._mix.is_late and effects != self._first_effects.get(entity, effects):
            message = (
                "Its AudioBusFx has changed during the run. Origin does not smooth that, so it may click."
            )
            yield Cause("unsmoothed-effects", message, "Move volumes and filters with an AudioSnapshot.")

    def _fader_before(self, bus: int) -> float:
        """The most, in dB, that the volumes of a bus and of those after it have moved its voices."""
        routes = self._control.routes
        faders = math.prod(self._mix_settings(each)["volume"] for each in lineage(routes, bus))
        gains = (
            routes[bus][["quietest", "loudest"]].tolist() if routes[bus]["played"] else [routes[bus]["gain"]]
        )
        return max(
            (20 * math.log10(gain * faders) for gain in gains if gain * faders > 0), key=abs, default=0.0
        )

    def _of_snapshots(self, bus: int, effects: Values) -> Iterator[_Finding]:
        for lists in self._control.snapshot_lists:
            entity = int(lists["entity"])
            snapshot, lowpass, highpass = (
                self._control.snapshots[entity],
                lists["lowpass"][bus],
                lists["highpass"][bus],
            )
            is_wider = 0 < effects["lowpass"] < lowpass or 0 < highpass < effects["highpass"]
            if is_wider and snapshot[PRESENT] and snapshot["weight"] > 0:
                message = (
                    f"A snapshot cannot open a filter, so the {self._mix.bus_name(bus)} bus keeps its own, "
                    "narrower cutoff."
                )
                fix = "Leave the bus open, and narrow it with a second snapshot."
                yield entity, Cause("snapshot-opens-filter", message, fix, topic=bus)
