"""The `playbench` command. A sub-command loads only its own module, so `check` stays free of Qt and Numba."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from multiprocessing import freeze_support

import typer

from app.console import refusals

COMMANDS = (
    "check",
    "bake",
    "run",
    "record",
    "attach",
    "test",
    "sweep",
    "sfx",
    "mix",
    "import",
    "convert",
    "doctor",
)

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
"""At Python's own 700, the garbage collector takes a tenth of a start."""


def main(arguments: Sequence[str] | None = None) -> None:
    freeze_support()  # in a bundle, a worker process starts here too
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches all its memory for garbage, just before it gives it up
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else ""
    command = import_module(f"app.commands.{name or 'window'}").command
    if not isinstance(command, typer.Typer):
        function, command = command, typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        command.command(context_settings={"help_option_names": ["-h", "--help"]})(function)
    try:
        with refusals(as_json="--json" in words):
            command(words, prog_name=f"playbench {name}".strip())
    except typer.Exit as end:
        sys.exit(end.exit_code)
