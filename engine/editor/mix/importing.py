"""Sound files that are dropped on the window, or chosen to be imported."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from engine.audio.components import MAX_TAKES
from engine.audio.mix.reader import MAX_EVENTS
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.events import EventEditor
from engine.ogt.problems import Report, Severity
from engine.project.session import Session
from engine.project.sound_import import Arrival, add_sounds, read_sounds

LONGEST_TAKE = 10.0
"""Longer sounds that are numbered alike are more likely music or speech."""

_TAKE_MARK = re.compile(r"[\s_.-]*\(?\d+\)?$|[\s_.-]+[A-Za-z]$|(?<=[a-z])[A-Z]$")


def bring_in(
    session: Session, paths: Sequence[Path], use: Callable[[list[Path]], object] | None = None
) -> None:
    """Read files and folders in the background, then import their sounds as one undo step.

    `use` gets their paths in the project, within that step. Without it, takes become events.
    """
    assets, report = session.project.assets, Report()

    def add(arrivals: list[Arrival]) -> None:
        session.problems.publish(bring_in, [p for p in report if p.severity is Severity.ERROR])
        if not arrivals:
            first = report.errors[0]
            session.notify(f"{Path(first.file).name}: {first.message} {first.fix}", Severity.ERROR)
            return
        what = arrivals[0].source.name if len(arrivals) == 1 else f"{len(arrivals)} sounds"
        with session.complaining():
            with session.project.step(f"Import {what}"):
                added = add_sounds(session.project, arrivals)
                news = [] if use else _make_events(session, added, arrivals)
                if use:
                    use(added)
            if not (use or news):
                session.open(added[0])
            news = [f"Imported {what}.", *_faults(report), *news]
            session.notify(" ".join(news), Severity.WARNING if report.errors else None)

    if paths:
        session.jobs.start(
            object(),
            "Importing sounds",
            lambda progress: read_sounds(paths, assets, report, progress),
            add,
            needs_kernels=False,
        )


def takes_among(paths: Sequence[Path]) -> list[list[Path]]:
    """The groups whose names differ only in a last number or letter, each in the order of those."""
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in sorted(set(paths), key=lambda path: (len(path.stem), path.stem)):
        groups.setdefault((path.parent, _TAKE_MARK.sub("", path.stem).casefold()), []).append(path)
    return [group for group in groups.values() if len(group) > 1]


def _make_events(session: Session, paths: list[Path], arrivals: list[Arrival]) -> list[str]:
    """Returns sentences for the user."""
    short = [path for path, arrival in zip(paths, arrivals, strict=True) if arrival.seconds <= LONGEST_TAKE]
    events = session.model(EventEditor)
    known = {take.path for event in session.model(MixEditor).mix.events for take in event.takes}
    groups = [group for group in takes_among(short) if known.isdisjoint(group)]
    made = groups[: max(MAX_EVENTS - len(events.names), 0)]
    names = [events.add(group[:MAX_TAKES]) for group in made]
    news = []
    if names:
        news.append(f"New event: {names[0]}." if len(names) == 1 else f"{len(names)} new events.")
        session.editor_wanted.emit(made[0][0])
        session.show_panel("events")
    if any(len(group) > MAX_TAKES for group in made):
        news.append(f"An event holds only the first {MAX_TAKES} of its takes, as in Origin.")
    if len(made) < len(groups):
        news.append(f"The mix has no room for {len(groups) - len(made)} more.")
    return news


def _faults(report: Report) -> list[str]:
    converted = sum(problem.code == "converted" for problem in report)
    return [
        *[f"{len(report.errors)} could not be read: see Problems."] * bool(report.errors),
        *[f"{converted} came in as WAV, which this project's cook needs."] * bool(converted),
    ]
