"""The Simulate workspace."""

from app.workspace import Layout, Workspace

WORKSPACE = Workspace(
    "simulate",
    "Simulate",
    "play-circle-outline",
    Layout(
        left=(("project",),),
        centre=(("graph",), ("view",)),
        right=(("inspector",),),
        bottom=(("problems",),),
    ),
    opens=("stage",),
)
