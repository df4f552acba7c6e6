"""A TypeScript file's comments, and which member or item each belongs to."""

import re
from bisect import bisect_left

from engine.ogt.typescript.source import Source, Span

_BLANK = re.compile(r"\s*")
_DECORATION = re.compile(r"^\s*\*+ ?")


class Comments:
    """One belongs to what stands directly below it, or to what ends its own line. The rest are loose."""

    def __init__(self, source: Source) -> None:
        self._source = source
        text = source.text
        found = source.find("(comment) @found") if "//" in text or "/*" in text else []
        self.all = [Span(start, stop - (text[stop - 1] == "\r")) for start, stop in found]
        self._above: dict[int, list[Span]] = {}
        """By the start of what follows. Each list runs upwards."""
        self._beside: dict[int, Span] = {}
        follower: dict[int, int] = {}
        for comment in reversed(self.all):
            after = next(_BLANK.finditer(text, comment.stop)).end()
            breaks = text.count("\n", comment.stop, after)
            before = comment.start
            while before and text[before - 1] in " \t,":
                before -= 1
            if breaks and before > source.line_start(comment.start):
                self._beside[before] = comment
            elif breaks < 2:
                follower[comment.start] = follower.get(after, after)
                self._above.setdefault(follower[comment.start], []).append(comment)

    def above(self, slot: Span) -> list[Span]:
        return self._above.get(slot.start, [])[::-1]

    def beside(self, slot: Span) -> Span | None:
        return self._beside.get(slot.stop)

    def within(self, start: int, stop: int) -> list[Span]:
        return self.all[bisect_left(self.all, (start,)) : bisect_left(self.all, (stop,))]

    def lines(self, comment: Span) -> list[str]:
        """Its text without its marks."""
        text = self._source[comment]
        if text.startswith("//"):
            return [text[2:].removeprefix(" ").rstrip()]
        inner = text[2:].removesuffix("*/").strip("* \t\r\n")
        return [_DECORATION.sub("", line).strip() for line in inner.split("\n")]
