"""The scenarios that involve another system, with the real one."""

import pytest

from engine.sim.simulation import Simulation
from tests.engine.sim.projects import load, make_stage

AGENT = 'entity "imp" { behaviour "ai/imp.ogt"; Transform { position 0.5 0 0.5 }; NavAgent; Perception; %s }'
SOUND = 'entity "bell" { sound "audio/bite.ogt"; Transform { position 0.5 0 9 }; AudioSource { %s } }'


def statuses(folder, stage, node, ticks):
    simulation = Simulation(load(make_stage(folder, stage, imp=f"tree {{ {node} }}")))
    letters = ""
    for _ in range(ticks):
        simulation.advance(1)
        letters += simulation.ai.dump(0)["status"][0]
    return letters


def test_22_a_walled_off_point_fails_once_navigation_reports_it(tmp_path):
    walled = "grid { width 3; height 1; costs 1 0 1 };" + AGENT % ""
    assert statuses(tmp_path, walled, "move_to 2.5 0 0.5", 3) == "rfr"


def test_a_move_succeeds_on_arrival(tmp_path):
    assert statuses(tmp_path, AGENT % "", "move_to 2.5 0 0.5", 120).lstrip("r").startswith("s")


@pytest.mark.parametrize(
    ("stage", "answers"),
    [
        (AGENT % "" + ";" + SOUND % "spatial true; volume 1.5", "fsf"),
        (AGENT % "" + ";" + SOUND % "spatial true; volume 1", "fff"),
        (AGENT % "" + ";" + SOUND % "spatial false; volume 1.5", "fff"),
        (AGENT % (SOUND % "spatial true; volume 4"), "fff"),
    ],
    ids=["loud", "quiet", "not spatial", "its child's"],
)
def test_35_a_spatial_sound_is_heard_on_the_tick_after_it_starts(tmp_path, stage, answers):
    assert statuses(tmp_path, stage, "check heard", 3) == answers
