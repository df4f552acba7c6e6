"""Edits to a mix's events: sounds with several takes."""

import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from psygnal import Signal

from engine.audio.components import FOOTSTEPS, MAX_TAKES, RANDOM
from engine.audio.mix.description import EVENT, TAKE, Event, Values
from engine.audio.mix.names import check_name, free_word
from engine.audio.mix.reader import MAX_EVENTS
from engine.editor.bindings import Binding, bind_text
from engine.editor.mix import blocks
from engine.editor.mix.editor import MixEditor
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.stage.templates import Template
from engine.nav.components import NAV_AGENT
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Severity
from engine.ogt.schema import BadValue
from engine.ogt.spelling import block, quote
from engine.project.session import Session

_VARIED = ("order shuffle", "volumeJitter 1.5", "pitchJitter 1")
_FOOTFALL = {"spatial": True, "refDistance": 2.0}


class EventEditor:
    changed = Signal()
    """`event` is another, or reads differently."""

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(MixEditor)
        self._chosen = ""
        self._editor.changed.connect(self.changed)

    @property
    def names(self) -> list[str]:
        return [event.name for event in self._editor.mix.events]

    @property
    def event(self) -> Event | None:
        """The one on show."""
        events = self._editor.mix.events
        return next((event for event in events if event.name == self._chosen), events[0] if events else None)

    def choose(self, name: str) -> None:
        self._chosen = name
        self.changed.emit()

    def add(self, paths: Sequence[Path], name: str = "") -> str:
        """An event of these takes, which varies from the start. With no name, it gets what theirs share."""
        shared = os.path.commonprefix([path.stem for path in paths]).rstrip("0123456789 _-.")  # noqa: RUF071
        name = name or free_word(shared or (paths[0].stem if paths else "event"), "event", self.names)
        check_name("event", name, self.names)
        if len(self.names) >= MAX_EVENTS:
            raise Refused.file(self._editor.path, "too-many", f"A mix has at most {MAX_EVENTS} events.")
        text = block(f"event {name}", *self._take_lines(paths, 0), *_VARIED)
        self._editor.edit(f"Add event {name}", lambda document: blocks.with_entry(document, [], text))
        self.choose(name)
        return name

    def add_takes(self, paths: Sequence[Path]) -> None:
        """To the event on show. With none, they become the first."""
        if (event := self.event) is None:
            self.add(paths)
        elif lines := self._take_lines(paths, len(event.takes)):
            self._change(
                f"Add takes to {event.name}",
                lambda own: edits.insert(
                    own, "\n".join(lines), own.all("take")[-1].index + 1 if event.takes else 0
                ),
            )

    def remove_takes(self, places: Sequence[int]) -> None:
        def remove(own: Entry) -> edits.Edit:
            return [splice for place in places for splice in edits.remove(own.all("take")[place])]

        self._change("Remove take", remove)

    def bind_weight(self, place: int) -> Binding:
        field = TAKE.by_name["weight"]

        def write(weight: float, gesture: Hashable) -> None:
            spelling = field.spell(field.checked(weight))
            self._change(
                "Change weight", lambda own: edits.put(own.all("take")[place], "weight", spelling), gesture
            )

        def read() -> float:
            return (
                self.event.takes[place].weight
                if self.event and place < len(self.event.takes)
                else field.default
            )

        return Binding(field, read, write)

    def chances(self) -> list[float]:
        """Each take's share of the plays. Only `order random` heeds the weights."""
        takes, is_weighted = (
            (self.event.takes, self.event.settings["order"] == RANDOM) if self.event else ((), False)
        )
        weights = [take.weight * bool(take.path) * is_weighted for take in takes]
        weights = weights if any(weights) else [float(bool(take.path)) for take in takes]
        return [weight / (sum(weights) or 1) for weight in weights]

    def set(self, values: Values, gesture: Hashable = None) -> None:
        if event := self.event:
            self._editor.set_fields([f"event {event.name}"], self._editor.mix.schema(EVENT), values, gesture)

    def bindings(self) -> list[Binding]:
        if (event := self.event) is None:
            return []
        name = bind_text("name", "What rules, steps and footsteps call it.", lambda: event.name, self.rename)
        return [name, *self._editor.bind([f"event {event.name}"], self._editor.mix.schema(EVENT))]

    def rename(self, name: str) -> None:
        if (event := self.event) is None or name == event.name:
            return
        try:
            check_name("event", name, self.names)
        except BadValue as error:
            self._session.notify(str(error), Severity.WARNING)
            return
        self._chosen, heads = name, [f"event {event.name}"]
        self._editor.rename(
            "event", event.name, name, [["play"], ["event"]], lambda d: blocks.renamed(d, heads, name)
        )

    def remove(self) -> None:
        if event := self.event:
            heads = [f"event {event.name}"]
            self._editor.remove(f"Remove {heads[0]}", lambda document: blocks.without(document, heads))

    @property
    def walkers(self) -> list[StageItem]:
        stage = self._session.model(StageEditor)
        return [
            item
            for item in stage.entities
            if (own := stage.entity(item)) and NAV_AGENT.name in own.components
        ]

    def use_as_footsteps(self, walker: StageItem) -> None:
        """In place of any footsteps that it has."""
        stage = self._session.model(StageEditor)
        if (event := self.event) is None or stage.stage is None:
            return
        index = stage.index_of(walker)
        feet = [
            item
            for at, (item, entity) in enumerate(zip(stage.entities, stage.stage.entities, strict=False))
            if index in (at, entity.parent) and FOOTSTEPS.name in entity.components
        ]
        with self._session.complaining(), self._session.project.step(f"Give {walker.name} footsteps"):
            if not event.settings["spatial"]:
                self.set(_FOOTFALL)
            if feet:
                stage.set_fields(feet, FOOTSTEPS, {"event": event.name})
            else:
                lines = (block(FOOTSTEPS.name, f"event {event.name}"),)
                stage.add(Template(f"{walker.name}-feet", lines), (0, 0, 0), walker)

    def _take_lines(self, paths: Sequence[Path], present: int) -> list[str]:
        room, assets = max(MAX_TAKES - present, 0), self._session.project.assets
        if left := [path.name for path in paths[room:]]:
            message = f"An event has at most {MAX_TAKES} takes, so these were not added: {', '.join(left)}."
            self._session.notify(message, Severity.WARNING)
        return [f"take {quote(assets.name_of(path))}" for path in paths[:room]]

    def _change(self, label: str, change: Callable[[Entry], edits.Edit], gesture: Hashable = None) -> None:
        def apply(document: Document) -> Document:
            own = blocks.find(document.root, [f"event {self.event.name}"]) if self.event else None
            return edits.apply(document, change(own)) if own else document

        self._editor.edit(label, apply, gesture)
