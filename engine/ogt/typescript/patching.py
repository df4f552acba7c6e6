"""The text of a declaration's values once its view has been edited.

Three things are compared: the value as it is written, the data of the old view, and that of the new. Only
where those two differ is anything written, so whatever the view leaves out stays as it is.
"""

from itertools import groupby
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.problems import Refused, Splice
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.brackets import Brackets, Cell, indent_at, reindented
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.lifting import Lifted, NodeName, all_lifted, data_of
from engine.ogt.typescript.matching import Origins
from engine.ogt.typescript.printing import Piece, Style
from engine.ogt.typescript.values import Computed, Ref, Value

CANNOT_WRITE = "cannot-write"


class Patcher:
    def __init__(self, declaration: Declaration, old: Any, origins: Origins, style: Style) -> None:
        self._declaration, self._source = declaration, declaration.source
        self._origins, self._style = origins, style
        self._old = {lifted.entry: lifted for lifted in all_lifted(old)}
        self.elsewhere: list[Splice] = []
        """Changes to the constants that only the edited value uses."""

    def text(self, value: Value, old: Any, new: Any, is_copy: bool = False) -> str:
        """What to write in place of `value.span`. A copy leaves every constant as it is."""
        source, indent = self._source, indent_at(self._source, value.span.start)
        if not self._is_same_thing(old, new):
            return self._placed(new, indent)
        old, new = data_of(old), _like(value, data_of(new))
        if old == new:
            return source[value.span]
        literal = value.literal
        is_here = literal is not None and value.span.start <= literal.span.start < value.span.stop
        is_own = literal is not None and (is_here or not (is_copy or value.is_shared))
        if isinstance(new, dict | list) and isinstance(value.data, type(new)):
            if literal is None:
                raise self._refusal(value, "is defined in another file", "Change it there.")
            patch: Any = self._object if isinstance(new, dict) else self._array
            inner = patch(
                value, old if isinstance(old, type(new)) else type(new)(), new, is_copy or not is_own
            )
        elif value.is_computed and old is None and _is_collection(new):
            return self._extended(value, new, indent)
        elif (
            is_own
            and not isinstance(value.data, dict | list)
            and isinstance(value.data, Ref) == isinstance(new, Ref)
        ):
            inner = self._placed(new.id if isinstance(new, Ref) else new, indent)
        else:
            return self._placed(new, indent)
        assert literal is not None
        if is_here:
            return (
                source.text[value.span.start : literal.span.start]
                + inner
                + source.text[literal.span.stop : value.span.stop]
            )
        if is_own:
            self.elsewhere.append(Splice(*literal.span, inner))
            return source[value.span]
        return reindented(inner, indent_at(source, literal.span.start), indent)

    def _is_same_thing(self, old: Any, new: Any) -> bool:
        """Whether `new` is `old` changed, and not another node in its place."""
        if old is None or not any(isinstance(data_of(each), dict | Computed) for each in (old, new)):
            return True
        if isinstance(old, Lifted) and isinstance(new, Lifted):
            return self._origins.of.get(new.entry) is old.entry or old == new
        return not isinstance(old, Lifted) and not isinstance(new, Lifted)

    def _origin(self, item: Any) -> tuple[Lifted, Value] | None:
        """The old data and the written value that an item came from."""
        entry = self._origins.of.get(item.entry) if isinstance(item, Lifted) else None
        if entry is None or entry not in self._old or self._old[entry].shape is not item.shape:
            return None
        return self._old[entry], self._value_of(entry)

    def _value_of(self, entry: Entry) -> Value:
        return self._declaration.rows[entry.line].value

    def _placed(self, item: Any, indent: str) -> str:
        """The text for an item at a new place: its old text if it has one."""
        origin = self._origin(item) if isinstance(data_of(item), dict | list | Computed) else None
        if origin and (origin[1].literal or origin[1].is_computed or isinstance(item.data, Computed)):
            old, value = origin
            if value.literal is None and not value.is_computed:
                raise self._refusal(value, "is defined in another file", "Change it there.")
            text = self.text(value, old, item, is_copy=True)
            return reindented(text, indent_at(self._source, value.span.start), indent)
        if isinstance(data_of(item), Computed):
            raise Refused.file(
                self._source.file, CANNOT_WRITE, "A computed node cannot be copied.", "Copy its text."
            )
        return self._style.value(item, indent, self._placed)

    def _extended(self, value: Value, new: Any, indent: str) -> str:
        """What is added to a computed collection goes after a spread of it."""
        style, deeper = self._style, indent + self._style.step
        pieces = [Piece(f"...{self._source[value.span]}")]
        if isinstance(new, dict):
            pieces += [
                Piece.of(item, style.member(name, self._placed(item, deeper))) for name, item in new.items()
            ]
        else:
            pieces += [Piece.of(item, self._placed(item, deeper)) for item in new]
        return style.brackets("{}" if isinstance(new, dict) else "[]", pieces, indent)

    def _brackets(self, value: Value) -> tuple[Brackets, dict[Any, Cell]]:
        assert value.literal is not None
        brackets = Brackets(value.literal, self._source, self._declaration.comments, self._style)
        return brackets, dict(zip(value.literal.slots, brackets.cells, strict=True))

    def _object(self, value: Value, old: dict[str, Any], new: dict[str, Any], is_copy: bool) -> str:
        brackets, cells = self._brackets(value)
        wanted: list[Cell | Piece] = list(brackets.cells)
        renamed = self._renamed(value, old, new)
        new = new | {
            name: type(data_of(item))()
            for name, item in old.items()
            if name not in new and name not in renamed.values() and _hides_some(value.members.get(name), item)
        }
        previous: Cell | Piece | None = None
        for name, item in new.items():
            was = renamed.get(name, name)
            member, before = value.members.get(was), old.get(was)
            if isinstance(item, NodeName) and isinstance(before, NodeName):
                declared: Any = member.data if member else None
                item = item.in_place_of(before, declared)
                before = declared
            if before == item and was == name:
                pass
            elif member and not member.is_spread:
                key = name if was != name or member.slot == member.span else ""  # renamed, or shorthand
                self._change(brackets, cells[member.slot], member, (before, item), is_copy, key)
            elif member and not (member.is_shared or is_copy or _is_recommented(before, item)):
                self.elsewhere.append(Splice(*member.span, self.text(member, before, item)))
            else:
                text = self._copied(member, before, item, brackets.inner)
                has_spreads = value.gaps or any(each.is_spread for each in value.members.values())
                piece = Piece.of(item, self._style.member(name, text))
                wanted.insert(
                    len(wanted) if previous is None or has_spreads else wanted.index(previous) + 1, piece
                )
                previous = piece
                continue
            previous = cells[member.slot] if member else previous
        for name in old.keys() - new.keys() - set(renamed.values()):
            if (member := value.members.get(name)) and member.is_spread:
                raise self._refusal(member, "comes from a spread", "Remove it in the text.")
            if member:
                wanted.remove(cells[member.slot])
        return brackets.joined(wanted, lambda: _literals(new) > _literals(old))

    def _renamed(self, value: Value, old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
        """The old key of each member, such as a route, that has a new one."""
        gone = {
            item.entry: name
            for name, item in old.items()
            if name not in new
            and isinstance(item, Lifted)
            and name in value.members
            and not value.members[name].is_spread
        }
        arrived = {name: item for name, item in new.items() if name not in old and isinstance(item, Lifted)}
        origins = {name: self._origins.of.get(item.entry) for name, item in arrived.items()}
        return {
            name: gone.pop(entry)
            for name, entry in origins.items()
            if entry in gone and name not in value.members
        }

    def _copied(self, value: Value | None, old: Any, new: Any, indent: str) -> str:
        if value is None or value.literal is None:
            return self._placed(new, indent)
        return reindented(
            self.text(value, old, new, is_copy=True), indent_at(self._source, value.span.start), indent
        )

    def _change(
        self,
        brackets: Brackets,
        cell: Cell,
        value: Value,
        data: tuple[Any, Any],
        is_copy: bool,
        key: str = "",
    ) -> None:
        """`data` is the old and the new. With a `key`, that is written afresh."""
        assert value.slot is not None
        old, new = data
        source, text = self._source, self.text(value, old, new, is_copy)
        lead = source.text[value.slot.start : value.span.start]
        if key and (lead or text != key):
            lead = self._style.member(key, lead.rpartition(":")[2].lstrip())
        cell.text = lead + text + source.text[value.span.stop : value.slot.stop]
        brackets.recomment(cell, Piece.of(old, ""), Piece.of(new, ""))

    def _array(self, value: Value, old: list[Any], new: list[Any], is_copy: bool) -> str:
        brackets, cells = self._brackets(value)
        pairs, shown = self._paired(value, old, new)
        arrivals: dict[Value | None, list[Any]] = {}
        staying: dict[Value, tuple[Any, Any]] = {}
        anchor = None
        for item, pair in zip(new, pairs, strict=True):
            if pair:
                anchor = pair[1]
                staying[anchor] = pair[0], item
            else:
                arrivals.setdefault(anchor, []).append(item)

        def pieces(items: list[Any]) -> list[Piece]:
            return [Piece.of(item, self._placed(item, brackets.inner)) for item in items]

        leading = pieces(arrivals.get(None, []))
        wanted: list[Cell | Piece] = [*leading] if staying else []
        spreads = {slot: list(group) for slot, group in groupby(value.items, lambda item: item.slot)}
        for slot, cell in cells.items():
            group = spreads.get(slot, [])
            changed = [each for each in group if each in staying and staying[each][0] != staying[each][1]]
            is_whole = all(each in staying or each not in shown for each in group)
            is_whole = is_whole and not any(each in arrivals for each in group[:-1])
            if group and not group[0].is_spread:
                for each in changed:
                    self._change(brackets, cell, each, staying[each], is_copy)
                wanted += [cell] * is_whole + pieces(arrivals.get(group[0], []))
            elif is_whole and not any(
                e.is_shared or is_copy or _is_recommented(*staying[e]) for e in changed
            ):
                self.elsewhere += [Splice(*each.span, self.text(each, *staying[each])) for each in changed]
                wanted += [cell, *pieces(arrivals.get(group[-1], []) if group else [])]
            else:  # the spread gives way to copies of its items
                for each in group:
                    if each not in shown:
                        raise self._refusal(each, "comes from a spread", "Change the text.")
                    if each in staying:
                        wanted.append(
                            Piece.of(staying[each][1], self._copied(each, *staying[each], brackets.inner))
                        )
                    wanted += pieces(arrivals.get(each, []))
        return brackets.joined(
            wanted if staying else [*wanted, *leading], lambda: _literals(new) > _literals(old)
        )

    def _paired(
        self, value: Value, old: list[Any], new: list[Any]
    ) -> tuple[list[tuple[Any, Value] | None], set[Value]]:
        """The old data and the value of each new item that stays in place, and all values that are shown."""
        if not any(isinstance(item, Lifted) for item in (*old, *new)):
            pairs: list[tuple[Any, Value] | None] = list(
                zip(old or [None] * len(new), value.items, strict=False)
            )
            return [*pairs, *[None] * len(new)][: len(new)], set(value.items)
        here = {item.entry: item for item in old if isinstance(item, Lifted)}
        origins = [self._origins.stayed.get(item.entry) if isinstance(item, Lifted) else None for item in new]
        pairs = [(here[entry], self._value_of(entry)) if entry in here else None for entry in origins]
        return pairs, set(map(self._value_of, here))

    def _refusal(self, value: Value, reason: str, fix: str) -> Refused:
        message = f"{excerpt(self._source[value.span][:80])} {reason}, so it cannot be changed from here."
        return Refused.at(self._source.place(value.start), CANNOT_WRITE, message, fix)


def _like(value: Value, data: Any) -> Any:
    """A line does not tell a ref from a string, nor one item from an array of it. What was there does."""
    if isinstance(value.data, Ref) and isinstance(data, str):
        return Ref(data)
    is_list = isinstance(value.data, list) and not isinstance(data, list | dict) and len(value.data) == 1
    return [data] if is_list else data


def _literals(item: Any) -> int:
    """How many objects and arrays it is written as."""
    data = data_of(item)
    if not isinstance(data, dict | list):
        return 0
    return 1 + sum(map(_literals, data.values() if isinstance(data, dict) else data))


def _is_recommented(old: Any, new: Any) -> bool:
    return Piece.of(old, "") != Piece.of(new, "")


def _is_collection(data: Any) -> bool:
    return isinstance(data, dict) or (
        isinstance(data, list) and any(isinstance(item, Lifted) for item in data)
    )


def _hides_some(value: Value | None, old: Any) -> bool:
    """Whether a collection whose entries have all gone holds more than they stood for."""
    data = data_of(old)
    if value is None or not _is_collection(data) or (isinstance(old, Lifted) and isinstance(data, dict)):
        return False
    return "kind" not in value.members and (bool(value.gaps) or len(value.members or value.items) > len(data))
