"""How two versions of a document differ, entry by entry. Comments and layout do not count."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from engine.ogt.document import Document, Entry

_NAMED = ("entity", "state", "obstacle", "resource", "route")
"""With another name, such an entry is another thing, not a changed one."""


class Difference(NamedTuple):
    entry: Entry
    """In the new version. For what was removed, it is the entry that held it."""
    text: str


def differences(old: Document, new: Document) -> list[Difference]:
    return [] if old.view == new.view else list(_within(old.root, new.root, ""))


def words_of(entry: Entry) -> str:
    return " ".join([entry.key, *entry.spellings])


def _within(old: Entry, new: Entry, trail: str) -> Iterator[Difference]:
    for before, after in _paired(old.children, new.children):
        if before and after:
            if words_of(before) != words_of(after):
                was, now = (" ".join(each.spellings) or "nothing" for each in (before, after))
                yield Difference(after, f"{trail}{after.key}: {was} → {now}")
            yield from _within(before, after, f"{trail}{words_of(after)} › ")
        elif after:
            yield Difference(after, f"{trail}{words_of(after)} was added")
        elif before:
            yield Difference(new, f"{trail}{words_of(before)} was removed")


def _paired(
    olds: Sequence[Entry], news: Sequence[Entry], level: int = 0
) -> Iterator[tuple[Entry | None, Entry | None]]:
    """Entries that are alike throughout pair first, then those with one heading, then those of one kind."""
    likeness = (_whole, words_of, _kind)[level]
    matcher = SequenceMatcher(None, list(map(likeness, olds)), list(map(likeness, news)))
    for verdict, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        before, after = olds[old_start:old_stop], news[new_start:new_stop]
        if verdict == "equal":
            yield from zip(before, after, strict=True) if level else ()
        elif likeness is not _kind:
            yield from _paired(before, after, level + 1)
        else:
            yield from ((entry, None) for entry in before)
            yield from ((None, entry) for entry in after)


def _whole(top: Entry) -> str:
    return "\n".join(f"{words_of(entry)} {len(entry.children)}" for entry in (top, *top.walk()))


def _kind(entry: Entry) -> str:
    return words_of(entry) if entry.key in _NAMED else entry.key
