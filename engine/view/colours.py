"""The names of the theme's colours. Models choose one, and the theme says how it looks."""

from typing import Literal, TypeAlias

from engine.ogt.problems import Severity

Role: TypeAlias = Literal[
    "window", "panel", "raised", "hover", "sunken", "line", "selected",
    "text", "dim", "faint", "accent", "on_accent",
    "running", "success", "failure", "warning", "error",
    "blue", "teal", "green", "yellow", "orange", "red", "pink", "purple", "grey", "white", "black",
    "sky", "horizon", "level", "level_edge", "navmesh", "axis_x", "axis_y", "axis_z",
]  # fmt: skip

SEVERITY_ROLES: dict[Severity, Role] = {Severity.ERROR: "error", Severity.WARNING: "warning"}
