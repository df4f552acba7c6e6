"""Options that name what a stage does not have, or are malformed."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.console import MISUSED, refusals
from engine.ogt.problems import Refused
from engine.sim.script.verbs import Mistake


@contextmanager
def mistakes(file: object, code: str, as_json: bool) -> Iterator[None]:
    """End the command as misused if a `Mistake` is raised inside."""
    try:
        yield
    except Mistake as mistake:
        with refusals(as_json, MISUSED):
            raise Refused.file(file, code, mistake.message, mistake.fix) from None
