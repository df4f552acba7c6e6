"""The transport's commands that are more than moving the cursor or starting the clock."""

from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session


def play_or_pause(session: Session) -> None:
    run = session.model(SimulationModel)
    (run.pause if run.playing else run.play)()


def seek_change(session: Session, direction: int) -> None:
    """The next or the last change of the selected agent's state or node; with none selected, of anyone's."""
    run = session.model(SimulationModel)
    if timeline := run.timeline:
        find = timeline.next_change if direction > 0 else timeline.previous_change
        if (tick := find(None if run.agent is None else session.selection.entity, run.tick)) is not None:
            run.seek(tick)


def reset(session: Session) -> None:
    """A new run of the same seed, without the recorded inputs. A recording goes back to its start."""
    run = session.model(SimulationModel)
    if run.history:
        start_over(session, run.history.tape.seed)
    else:
        run.seek(0)


def start_over(session: Session, seed: int | None = None) -> None:
    """With no seed, a run of the stage as it is written."""
    run = session.model(SimulationModel)
    run.pause()
    if run.history and (stage := run.chosen.path) and session.may_start_afresh(stage):
        if run.history:
            run.loader.begin_again(run.history.loaded, seed)
        else:  # the inputs went into the stage, which is being loaded again
            run.start(stage, seed)
