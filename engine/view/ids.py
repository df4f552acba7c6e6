"""The names of the window's workspaces and panels. Saved layouts use them, so they never change."""

from typing import Literal, TypeAlias

WorkspaceId: TypeAlias = Literal["behaviour", "navmesh", "simulate", "mix"]

PanelId: TypeAlias = Literal[
    "project",
    "inspector",
    "problems",
    "text",
    "view",
    "graph",
    "palette",
    "blackboard",
    "bake",
    "parts",
    "report",
    "answers",
    "walks",
    "suggestions",
    "entities",
    "senses",
    "timeline",
    "rules",
    "playtests",
    "sweeps",
    "compare",
    "breakpoints",
    "console",
    "desk",
    "voices",
    "sounds",
    "waveform",
    "music",
    "events",
    "presets",
    "layers",
    "render",
    "sound_check",
]
