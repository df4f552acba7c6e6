"""Which of the project's behaviours each of the game's agents runs, and whether the file matches."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.ai.behaviour import Behaviour
from engine.ai.components import AI_AGENT
from engine.ai.reader import read_behaviour
from engine.link.faults import Notices
from engine.link.replies import AiDump, Fields
from engine.link.sample import Sample
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.tokens import excerpt
from engine.sim.stage.description import Stage


class Casting:
    """The game gives only a handle. Until a dump names it, the stage's entity of the same name is trusted."""

    def __init__(self, assets: Assets, paths: Sequence[Path], stage: Stage | None, notices: Notices) -> None:
        self._assets, self._paths, self._notices = assets, paths, notices
        self._guesses = {each.name: each.behaviour for each in stage.entities} if stage else {}
        self._named: dict[str, Path | None] = {}
        self._wrong = set[str]()
        self.version = 0
        self._read()

    def follow_files(self) -> None:
        if self._stamps != (stamps := self._stamp()):
            names = ", ".join(path.name for path in stamps if stamps[path] != self._stamps.get(path))
            text = (
                f"{names} changed, which `og dev` reloads. Whether running agents take it up is unconfirmed."
            )
            self._notices.say("reloaded", f"{text} Playbench checks the nodes that they report against it.")
            self._read()

    def is_named(self, agent: Fields) -> bool:
        return _handle(agent) in self._named

    def learn(self, name: str, agent: Fields, dump: AiDump) -> None:
        handle = _handle(agent)
        if handle not in self._named:
            self._named[handle] = self._find(name, dump)
            self._wrong.discard(handle)  # the guess may have been at fault
        path = self._named[handle]
        if path and not _matches(self._behaviours[path], agent, dump):
            self._reject(handle, path, f"{excerpt(name)} reports {excerpt(dump.node or dump.state)}")

    def paths(self, sample: Sample) -> dict[str, Path]:
        """By agent. One whose file does not match is left out, so that no wrong card lights."""
        found = {}
        for name, records in sample.entities.items():
            if (agent := records.get(AI_AGENT.name)) and agent.get("behaviour"):
                path = self._named.get(_handle(agent), self._guesses.get(name))
                if path in self._behaviours and path:
                    found[name] = _handle(agent), path
                    if not _fits(self._behaviours[path], agent):
                        self._reject(
                            _handle(agent), path, f"{excerpt(name)} reports a node that is not there"
                        )
        return {name: path for name, (handle, path) in found.items() if handle not in self._wrong}

    def _find(self, name: str, dump: AiDump) -> Path | None:
        named = [
            path
            for path, each in self._behaviours.items()
            if dump.behaviour in (each.name, self._assets.name_of(path))
        ]
        named.sort(key=lambda path: (not _has(self._behaviours[path], dump), path != self._guesses.get(name)))
        if not named:
            text = (
                f"{excerpt(name)} runs {excerpt(dump.behaviour)}, and no sound behaviour here has that name."
            )
            self._notices.once("unknown-behaviour", text, dump.behaviour)
        return named[0] if named else None

    def _reject(self, handle: str, path: Path, evidence: str) -> None:
        self._wrong.add(handle)
        text = f"The game's behaviour does not match {path.name}: {evidence}. No card is lit for it."
        self._notices.once("mismatch", f"{text} Save the file and restart the game.", (path, self.version))

    def _read(self) -> None:
        self._behaviours: dict[Path, Behaviour] = {}
        for path in self._paths:
            with suppress(Refused):  # an agent that runs it gets the notice `unknown-behaviour`
                document = self._assets.document(path)
                report = Report(document.problems)
                behaviour = read_behaviour(document, report, self._assets)
                report.refuse_errors()
                self._behaviours[path] = behaviour
        self._stamps = self._stamp()
        self._named.clear()
        self._wrong.clear()
        self.version += 1

    def _stamp(self) -> dict[Path, int]:
        stamps = dict.fromkeys(self._paths, 0)
        for path in self._paths:
            with suppress(OSError):
                stamps[path] = path.stat().st_mtime_ns
        return stamps


def _handle(agent: Fields) -> str:
    """Its form may differ between releases, so it is only ever compared."""
    return repr(agent.get("behaviour"))


def _fits(behaviour: Behaviour, agent: Fields) -> bool:
    """Whether the file has the indices that an AiAgent reports."""
    state, node = agent.get("state", 0), agent.get("node", 0)
    if type(state) is not int or type(node) is not int:
        return False
    return state in range(len(behaviour.states) or 1) and node in range(len(behaviour.nodes) or 1)


def _has(behaviour: Behaviour, dump: AiDump) -> bool:
    states, nodes = [each.name for each in behaviour.states], [each.dump_name for each in behaviour.nodes]
    return dump.state in (states or [""]) and dump.node in (nodes or [""])


def _matches(behaviour: Behaviour, agent: Fields, dump: AiDump) -> bool:
    if not (_has(behaviour, dump) and _fits(behaviour, agent)):
        return False
    if agent.get("changes") != dump.changes:  # the indices are of another moment than the names
        return True
    state = behaviour.states[agent.get("state", 0)].name if behaviour.states else ""
    node = behaviour.nodes[agent.get("node", 0)].dump_name if behaviour.nodes else ""
    return (state, node) == (dump.state, dump.node)
