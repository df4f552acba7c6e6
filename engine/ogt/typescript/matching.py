"""Which entry of a view each entry of the edited view came from."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate

from engine.ogt.document import Document, Entry
from engine.ogt.problems import Splice


class Origins:
    """So that a node which is moved, wrapped or copied keeps its text, and all that the view leaves out."""

    def __init__(self, old: Document, new: Document, splices: Sequence[Splice]) -> None:
        self.stayed = _stayed(old, new, splices)
        """The entries whose lines were not taken out."""
        self.of = dict(self.stayed)
        self._contents: dict[Entry, int] = {}
        numbers: dict[Hashable, int] = {}
        before, after = list(old.root.walk()), list(new.root.walk())
        for entry in reversed([*before, *after]):
            content = entry.key, entry.spellings, tuple(self._contents[child] for child in entry.children)
            self._contents[entry] = numbers.setdefault(content, len(numbers))
        self._claimed = set(self.of.values())
        self.of[new.root] = old.root
        self._match(before, after, self._contents.get, whole=True)
        self._match(before, after, lambda entry: (entry.key, entry.spellings))
        self._match(
            before, after, lambda entry: (entry.key, entry.parent and self.of.get(entry.parent, entry.parent))
        )
        firsts = {self._contents[entry]: entry for entry in reversed(before)}
        for entry in after:
            if entry not in self.of and entry.children and self._contents[entry] in firsts:
                self._pair(entry, firsts[self._contents[entry]], whole=True)

    def _match(
        self,
        before: list[Entry],
        after: list[Entry],
        likeness: Callable[[Entry], Hashable],
        whole: bool = False,
    ) -> None:
        gone: defaultdict[Hashable, deque[Entry]] = defaultdict(deque)
        for entry in before:
            if entry not in self._claimed:
                gone[likeness(entry)].append(entry)
        for entry in after:
            alike = deque() if entry in self.of else gone[likeness(entry)]
            while alike and alike[0] in self._claimed:
                alike.popleft()
            if alike:
                self._pair(entry, alike.popleft(), whole)

    def _pair(self, new: Entry, old: Entry, whole: bool) -> None:
        for entry, origin in ((new, old), *(zip(new.walk(), old.walk(), strict=True) if whole else ())):
            self.of.setdefault(entry, origin)
            self._claimed.add(origin)


def _stayed(old: Document, new: Document, splices: Sequence[Splice]) -> dict[Entry, Entry]:
    """A line is followed by its ending, which an edit of its key or values leaves alone."""
    starts = [splice.start for splice in splices]
    growth = list(accumulate((len(s.text) - (s.stop - s.start) for s in splices), initial=0))
    by_ending = {new.offset(entry.line + 1) - 1: entry for entry in new.root.walk()}
    stayed = {}
    for entry in old.root.walk():
        ending = old.offset(entry.line + 1) - 1
        count = bisect_right(starts, ending)
        if not (count and splices[count - 1].stop > ending) and ending + growth[count] in by_ending:
            stayed[by_ending[ending + growth[count]]] = entry
    return stayed
