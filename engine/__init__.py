"""Playbench's engine. It needs no window, so scripts can use it: see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.api import ActionEvent, Command, Mistake, Refused, Run, load_stage

__all__ = ["ActionEvent", "Command", "Mistake", "Refused", "Run", "load_stage"]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, since it loads the kernels' compiler."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("engine.api"), name)
