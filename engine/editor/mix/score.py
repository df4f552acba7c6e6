"""Edits to a mix's music, game states and rules for single sounds."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from engine.audio.mix.description import (
    MAIN_SECTION,
    SECTION,
    SOUND,
    STATE_BUS,
    Score,
    Section,
    State,
    Stinger,
    Values,
)
from engine.audio.mix.names import check_name, free_word
from engine.audio.mix.reader import read_mix
from engine.editor.bindings import Binding, bind_text, bind_values
from engine.editor.mix import blocks
from engine.editor.mix.editor import MixEditor
from engine.editor.stage.loop_marks import LoopMarks
from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.problems import Report
from engine.ogt.schema import Field
from engine.ogt.spelling import block, quote, spell_number
from engine.project.session import Session

_UNCHANGED = "(unchanged)"


class ScoreEditor:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._editor = session.model(MixEditor)

    @property
    def score(self) -> Score:
        return self._editor.mix.music or Score()

    def heads_of(self, section: str) -> list[str]:
        """Stems outside any section block form the section `main`."""
        document, named = self._editor.document, ["music", f"section {section}"]
        is_named = section != MAIN_SECTION or (document and blocks.find(document.root, named))
        return named if is_named else ["music"]

    def add_stem(self, section: str, path: Path) -> None:
        taken = [stem.layer for other in self.score.sections if other.name == section for stem in other.stems]
        self._add(self.heads_of(section), "stem", path, taken)

    def add_stems(self, section: str, paths: Sequence[Path]) -> None:
        with self._session.project.step("Add stems"):
            for path in paths:
                self.add_stem(section, path)

    def add_stingers(self, paths: Sequence[Path]) -> None:
        with self._session.project.step("Add stingers"):
            for path in paths:
                self.add_stinger(path)

    def replace_stem(self, section: str, lane: int, path: Path) -> None:
        """The layer and its volume stay. Loop points belong to a sound, so they become the new one's."""
        heads, loop = self.heads_of(section), self._session.model(LoopMarks).of(path)

        def change(document: Document) -> Document:
            owner = blocks.find(document.root, heads)
            assert owner
            stem = [entry for entry in owner.all("stem") if entry.name][lane]
            kept = [edits.source(line) for line in stem.children if line.key not in ("loopStart", "loopEnd")]
            lines = [*kept, *(f"{name} {spell_number(seconds)}" for name, seconds in loop.items())]
            head = f"stem {stem.name} {self._spell(path)}"
            comments = [f"# {line}" for line in stem.comment_above.splitlines()]
            return edits.apply(
                document, edits.replace(stem, "\n".join([*comments, block(head, *lines) if lines else head]))
            )

        self._editor.edit(f"Change a stem to {path.name}", change)

    def add_stinger(self, path: Path) -> None:
        self._add(["music"], "stinger", path, [stinger.name for stinger in self.score.stingers])

    def add_section(self, name: str) -> None:
        """Raises `BadValue`."""
        check_name("section", name, [section.name for section in self.score.sections])
        text = block(f"section {name}")
        self._editor.edit(
            f"Add section {name}", lambda document: blocks.with_entry(document, ["music"], text)
        )

    def rename_section(self, old: str, new: str) -> None:
        """Raises `BadValue`."""
        if new == old:
            return
        check_name("section", new, [section.name for section in self.score.sections])

        def change(document: Document) -> Document:
            document = blocks.renamed(_in_a_block(document, old), ["music", f"section {old}"], new)
            for state in self._editor.mix.states:
                document = blocks.renamed(document, [f"state {state.name}", f"section {old}"], new)
            return document

        self._editor.rename("section", old, new, [["mix", "section"]], change)

    def remove_section(self, name: str) -> None:
        self.remove(["music", f"section {name}"], partial(_in_a_block, section=name))

    def bind_section(self, name: str) -> list[Binding]:
        def write(key: str, value: Any, gesture: Hashable) -> None:
            heads = ["music", f"section {name}"]
            self._editor.edit(
                f"Change {name} {key}",
                lambda document: blocks.with_fields(
                    _in_a_block(document, name), heads, SECTION, {key: value}
                ),
                gesture,
            )

        def read() -> Values:
            section = next((each for each in self.score.sections if each.name == name), Section(name))
            return {"crossfade": section.crossfade}

        return bind_values(SECTION.fields, read, write)

    def remove(self, heads: blocks.Heads, prepare: Callable[[Document], Document] | None = None) -> None:
        """Take out a stem, a section or a stinger. The states stop naming whatever goes with it."""

        def change(document: Document) -> Document:
            document = blocks.without(prepare(document) if prepare else document, heads)
            left = read_mix(document, self._session.project.assets, Report())
            for was, now in zip(self._editor.mix.states, left.states, strict=True):
                state = [f"state {was.name}"]
                if was.layers != now.layers:
                    document = blocks.with_line(document, state, "layers", now.layers)
                for key in ("section", "stinger"):
                    if getattr(was, key) != getattr(now, key):
                        document = blocks.without(document, [*state, key])
            return document

        self._editor.remove(f"Remove {heads[-1]}", change)

    def state(self, name: str) -> State | None:
        return next((state for state in self._editor.mix.states if state.name == name), None)

    def set_state_line(self, state: str, key: str, words: list[str] | None) -> None:
        """Set a state's `layers`, `section` or `stinger`. None leaves that part of the music alone."""
        heads = [f"state {state}"]
        self._editor.edit(f"Change {state} {key}", lambda d: blocks.with_line(d, heads, key, words))

    def set_state_bus(self, state: str, bus: str, name: str, value: Any, gesture: Hashable = None) -> None:
        """A value of None gives the field back to the desk."""
        heads = [f"state {state}", f"bus {bus}"]
        spellings = None if value is None else STATE_BUS.by_name[name].spell(value)
        label = f"Change {bus} {name} in {state}"
        self._editor.edit(label, lambda d: blocks.with_line(d, heads, name, spellings), gesture)

    def bind_cues(self, state: str) -> list[Binding]:
        """The section and the stinger that a state brings."""

        def bind(key: str, help_text: str, parts: Callable[[], Iterable[Section | Stinger]]) -> Binding:
            return bind_text(
                key,
                help_text,
                lambda: getattr(self.state(state), key, None) or _UNCHANGED,
                lambda name: self.set_state_line(state, key, None if name == _UNCHANGED else [name]),
                lambda: [_UNCHANGED, *(part.name for part in parts())],
                is_open=False,
            )

        return [
            bind("section", "The music goes on to it at the next bar.", lambda: self.score.sections),
            bind("stinger", "It plays as the state begins.", lambda: self.score.stingers),
        ]

    def bind_state_bus(self, state: str, bus: str) -> list[Binding]:
        """A field that the state leaves alone shows the desk's value."""

        def own() -> Values:
            return (self.state(state) or State(state)).buses.get(bus, {})

        def bind(field: Field) -> Binding:
            name, write = field.name, partial(self.set_state_bus, state, bus, field.name)
            return Binding(
                field,
                lambda: own().get(
                    name, self._editor.mix.buses[self._editor.mix.bus_names.index(bus)].settings[name]
                ),
                write,
                is_set=lambda: name in own(),
                reset=partial(write, None),
            )

        return [*map(bind, STATE_BUS.fields)]

    def remove_state(self, state: str) -> None:
        def change(document: Document) -> Document:
            return blocks.without(blocks.without(document, [f"initial {state}"]), [f"state {state}"])

        self._editor.remove(f"Remove state {state}", change)

    def set_initial(self, state: str) -> None:
        self._editor.edit("Change the first state", lambda d: blocks.with_line(d, [], "initial", [state]))

    def set_ui_sound(self, event: str, path: Path | None) -> None:
        spellings = [self._spell(path)] if path else None
        self._editor.edit(
            f"Change the {event} sound", lambda d: blocks.with_line(d, ["ui"], event, spellings)
        )

    def set_limit(self, path: Path, limit: int, gesture: Hashable = None) -> None:
        def change(document: Document) -> Document:
            name, spelling = self._session.project.assets.name_of(path), SOUND.by_name["limit"].spell(limit)
            if entry := blocks.find(document.root, [f"sound {name}"]):
                return edits.apply(
                    document, edits.put(entry, "limit", spelling) if limit else edits.remove(entry)
                )
            return blocks.with_entry(document, [], block(f"sound {quote(name)}", f"limit {limit}"))

        if limit != self._editor.mix.limits.get(path, 0):
            self._editor.edit(f"Limit the voices of {path.name}", change, gesture)

    def _add(self, heads: list[str], key: str, path: Path, taken: Collection[str]) -> None:
        stem = free_word(path.stem, key, taken)
        line = f"{key} {stem} {self._spell(path)}"
        if key == "stem" and (loop := self._session.model(LoopMarks).of(path)):
            line = block(line, *(f"{name} {spell_number(seconds)}" for name, seconds in loop.items()))
        self._editor.edit(f"Add {key} {stem}", lambda document: blocks.with_entry(document, heads, line))

    def _spell(self, path: Path) -> str:
        return quote(self._session.project.assets.name_of(path))


def _in_a_block(document: Document, section: str) -> Document:
    """The stems outside any section form `main`. For a name or a crossfade they need a block."""
    music = document.root.first("music")
    if section != MAIN_SECTION or music is None or not (stems := music.all("stem")):
        return document
    text = block(f"section {section}", *map(edits.source, stems))
    first = music.all("stem", "section")[0]
    return edits.apply(document, edits.insert(music, text, first.index), *map(edits.remove, stems))
