"""From `.ogt` entries to the data that a declaration holds."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.spelling import spell_number
from engine.ogt.tokens import Token
from engine.ogt.typescript.values import Ref


@dataclass(frozen=True)
class Number:
    """It keeps its spelling and, unlike a float, never equals a boolean."""

    value: float
    spelling: str = field(default="", compare=False)

    def __str__(self) -> str:
        digits = self.spelling.lstrip("-")
        is_legal = digits and not (digits[0] == "0" and digits[1:2].isdigit())
        return self.spelling if is_legal else spell_number(self.value)


@dataclass(frozen=True)
class NodeName:
    """What `.ogt` calls a node in dumps. A declaration may call it anything, or nothing."""

    text: str
    label: str = ""

    def in_place_of(self, old: "NodeName", declared: Any) -> Any:
        """The `name` of an edited node: one that followed the node's words goes on doing so."""
        if declared == old.text:
            return self.text
        if self.label == old.label:
            return declared
        return self.label if self.label and declared == old.label else self.text


@dataclass(frozen=True)
class Lifted:
    """The data that stands for an entry: a bool, str, `Number`, `Ref` or `NodeName`, or a list or dict."""

    data: Any
    entry: Entry = field(compare=False)
    shape: object = field(default=None, compare=False)
    above: str = ""
    beside: str = ""


def data_of(item: Any) -> Any:
    return item.data if isinstance(item, Lifted) else item


def meaning(item: Any) -> Any:
    """Data without its entries, comments and node names."""
    data = data_of(item)
    if isinstance(data, dict):
        return {name: meaning(each) for name, each in data.items() if not isinstance(each, NodeName)}
    return [meaning(each) for each in data] if isinstance(data, list) else data


def all_lifted(item: Any) -> Iterator[Lifted]:
    """Parents come first."""
    waiting = [item]
    while waiting:
        if isinstance(item := waiting.pop(), Lifted):
            yield item
        data = data_of(item)
        waiting += reversed(
            data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
        )


class Lifter:
    """Notes which entries and values have been taken, so that none is dropped unnoticed."""

    def __init__(self, game_records: Collection[str] = ()) -> None:
        self.game_records = game_records
        """All other records are the engine's, and get its prefix."""
        self.taken: set[Entry] = set()
        self._values_taken = Counter[Entry]()

    def restart(self) -> None:
        self.taken.clear()
        self._values_taken.clear()

    def take(self, entry: Entry, data: Any, shape: object = None) -> Lifted:
        self.taken.add(entry)
        return Lifted(data, entry, shape, *self.comments(entry))

    def comments(self, entry: Entry) -> tuple[str, str]:
        return entry.comment_above, entry.comment_beside

    def values(self, entry: Entry, count: int | None = None) -> Sequence[Token]:
        """The next values of an entry's line, or all the rest."""
        values = entry.values[self._values_taken[entry] :][:count]
        self._values_taken[entry] += len(values)
        return values

    def ref(self, name: str) -> Ref:
        return Ref(name)

    def raw_path(self, name: str) -> str:
        return name

    def left_over(self, root: Entry) -> list[Entry]:
        """The outermost entries that nothing took."""
        return [
            e for e in root.walk() if e not in self.taken and (e.parent is root or e.parent in self.taken)
        ]
