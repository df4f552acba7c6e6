"""Whatever a reply holds, a poll gives a frame that the panels can read, or a notice."""

import json
import random

import pytest

from engine.link.faults import CallRefused, LinkLost, Notices
from engine.link.live_run import LiveRun
from engine.link.moment import make_moment
from engine.link.probe import open_probe
from engine.link.watcher import Setting, Watcher
from engine.ogt.assets import Assets
from tests.engine.link.stand_in import stand_in

ODD = [None, True, -1, 2**63, 1e308, "", "<b>\n", [], [None, 1, 2], [[1]], {}, {"x": 1}, 99]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("build", ["early", "late"])
def test_odd_values_raise_nothing_else(demo, build):
    dice, told = random.Random(1), []

    def spoil(method, text):
        reply = json.loads(text)
        found = list(places(reply["result"])) if method in ("observe", "dump") else []
        for holder, key in dice.sample(found, len(found) // 150 + (len(found) > 0) * (dice.random() < 0.3)):
            holder[key] = dice.choice(ODD)
        return json.dumps(reply)

    behaviours = sorted((demo / "assets/ai").glob("*.ogt"))
    setting, frames = Setting(Assets.around(demo), behaviours, [], None, demo / "og-out"), 0
    with stand_in(demo / "playbench/keep.ogt", build) as game, open_probe(game.port, Notices(print)) as probe:
        game.run(5)
        watcher, game.tamper = Watcher(probe, setting, Notices(told.append)), spoil
        for _ in range(40):
            game.run(1)
            try:
                frame = watcher.poll()
            except (LinkLost, CallRefused):
                continue
            frames += 1
            LiveRun([frame], watcher.writer, 0)
            make_moment([frame], watcher.writer, 0)
    assert frames and "bad-field" in {notice.code for notice in told}
