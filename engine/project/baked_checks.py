"""The checks that need a navmesh, and so need kernels."""

from pathlib import Path

from engine.arrays import Vec3
from engine.nav.bake.baker import Bake, bake_gathered
from engine.nav.bake.findings import review
from engine.nav.bake.gather import gather
from engine.nav.bake.summary import report_findings
from engine.nav.mesh.query import MeshQuery
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Problem, Refused, Report
from engine.project.loading import load_stage_file
from engine.sim.loaded_stage import prepare_stage
from engine.sim.stage.description import Stage


class MeshGround:
    """A bake as the behaviour lint asks about it."""

    def __init__(self, bake: Bake) -> None:
        self._query = MeshQuery(bake)

    def nearest(self, point: Vec3) -> Vec3 | None:
        spot = self._query.nearest(point)
        return spot.point if spot else None

    def connects(self, start: Vec3, end: Vec3) -> bool:
        path = self._query.find_path(start, end)
        return path is not None and path.complete


def baked_ground(assets: Assets, stage: Stage) -> MeshGround | None:
    try:
        ground = prepare_stage(stage, assets, Report()).ground
    except Refused:  # checking the navmesh itself says why
        return None
    return MeshGround(ground) if isinstance(ground, Bake) else None


def check_loading(path: Path, assets: Assets) -> list[Problem]:
    """Load a stage as `run` does, which bakes its ground and decodes its sounds."""
    report = Report()
    try:
        load_stage_file(path, assets, report)
    except Refused as refusal:
        report += refusal.problems
    return report


def check_bake(path: Path, assets: Assets) -> list[Problem]:
    """Bake each profile of a navmesh file, and warn of what its report would."""
    report = Report()
    try:
        navmesh = read_navmesh(assets.document(path), assets, report)
        geometry = gather(navmesh, assets, report)
        for index, profile in enumerate(navmesh.profiles):
            bake = bake_gathered(navmesh.for_agent(profile.name), geometry)
            report_findings(
                review(bake), profile.entry if index and profile.entry else Place(str(path)), report
            )
    except Refused as refusal:
        report += refusal.problems
    return report
