"""What a game tells only in files: behaviours' names, blackboards, paths, an early build's resources."""

import re
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.link.faults import Notices
from engine.link.probe import MAX_REPLY_BYTES, Probe
from engine.link.replies import AiDump, NavDump, ResourceDump, Scheduled
from engine.sim.script.steps import Step

_OWN_NAME = re.compile(r"playbench-[0-9a-f]{8}-[0-9]+\.json")
_LEFTOVER_SECONDS = 60
_TYPES: dict[str, Any] = {"dump_ai": AiDump, "dump_nav": NavDump, "get": ResourceDump}


class Request(NamedTuple):
    action: str
    id: str


class DumpFiles:
    """Playbench chooses every file's name, so no reply can lead it out of the folder."""

    def __init__(self, probe: Probe, folder: Path, patience: int, notices: Notices) -> None:
        """`patience` is the ticks after which a file that has not come is given up."""
        self._probe, self._folder, self._patience, self._notices = probe, folder, patience, notices
        self._prefix = f"playbench-{secrets.token_hex(4)}"
        self._waiting: dict[Path, Request] = {}
        self._count = self._asked_at = 0
        self._has_worked = self._is_given_up = False
        _remove_leftovers(folder)

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    @property
    def is_ready(self) -> bool:
        return not (self._waiting or self._is_given_up)

    def ask(self, requests: Iterable[Request], tick: int) -> None:
        for request in requests:
            self._count += 1  # the game never writes one name twice
            self._waiting[self._folder / f"{self._prefix}-{self._count}.json"] = request
        if self._waiting:
            steps = (Step(action, (id, path.name)) for path, (action, id) in self._waiting.items())
            self._probe.call("commands", Scheduled | None, script=";".join(f"0:{step}" for step in steps))
            self._asked_at = tick

    def collect(self, tick: int) -> Iterator[tuple[Request, Any]]:
        """The dumps that have arrived. Each file is removed once it is read."""
        for path, request in list(self._waiting.items()):
            if (dump := _read(path, _TYPES[request.action])) is not None:
                del self._waiting[path]
                self._has_worked = True
                yield request, dump
        if self._waiting and abs(tick - self._asked_at) > self._patience:
            self._waiting.clear()
            if not self._has_worked:
                self._is_given_up = True
                text = (
                    f"The game's dumps do not arrive in {self._folder}, so there are no blackboards or whole "
                    "paths, and behaviours are taken from the stage unchecked. Give the game's output folder."
                )
                self._notices.once("no-dumps", text)


def _remove_leftovers(folder: Path) -> None:
    """The game still writes what was asked for just before a link ended. Fresh ones may be another link's."""
    with suppress(OSError):
        for path in folder.iterdir():
            if _OWN_NAME.fullmatch(path.name) and time.time() - path.lstat().st_mtime > _LEFTOVER_SECONDS:
                path.unlink()


def _read(path: Path, kind: Any) -> Any:
    with suppress(OSError, msgspec.DecodeError, UnicodeError, RecursionError):  # not yet written whole
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_REPLY_BYTES:
            dump = msgspec.json.decode(path.read_bytes(), type=kind)
            path.unlink()
            return dump
    return None
