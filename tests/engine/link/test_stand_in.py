"""The stand-in keeps to the probe's conformance scenarios, or the other tests would prove nothing."""

import json
from contextlib import contextmanager

import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests.engine.link.stand_in import stand_in

YARD = """type stage
version 1
---
entity "guard" {
  behaviour "ai/sentry.ogt"
  NavAgent
  Perception
}
entity "post"
entity "" {
  NavAgent
}
"""


@pytest.fixture
def yard(demo):
    (path := demo / "playbench/yard.ogt").write_text(
        YARD + "".join(f'entity "crate{n}"\n' for n in range(297))
    )
    return path


@contextmanager
def talking(game):
    with connect(f"ws://127.0.0.1:{game.port}/probe", proxy=None) as connection:

        def send(message):
            connection.send(json.dumps(message))
            return json.loads(connection.recv(30))

        def call(method, **params):
            reply = send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
            return reply["error"]["code"] if "error" in reply else reply["result"]

        yield send, call
        with pytest.raises(TimeoutError):  # nothing is pushed
            connection.recv(0.02)


@pytest.mark.parametrize("build", ["early", "late"])
def test_the_scenarios(yard, build):
    with stand_in(yard, build) as game, talking(game) as (send, call):
        for path, origin, status in (("/", None, 404), ("/probe", "http://localhost", 403)):
            with (
                pytest.raises(InvalidStatus, match=str(status)),
                connect(f"ws://127.0.0.1:{game.port}{path}", origin=origin, proxy=None),
            ):
                pass
        game.run(90)
        tick = {"jsonrpc": "2.0", "id": 1, "method": "tick"}
        assert send(tick) == {"jsonrpc": "2.0", "id": 1, "result": 90}
        faulty = (
            {"jsonrpc": "2.0", "method": "tick"},
            [tick],
            tick | {"params": []},
            tick | {"method": "step"},
        )
        assert [send(each)["error"]["code"] for each in faulty] == [-32600, -32600, -32602, -32601]
        assert (call("advance", steps=30), call("state")["paused"]) == (120, True)
        assert call("advance", steps=3601) == -32602
        assert call("dump", what="entity", id="nobody") is None
        patches = ("og.NavAgent.speed", 5), ("og.NavAgent.speed", 101), ("og.NavAgent.seeking", True)
        patched = [call("patch", id="guard", parameter=key, value=value) for key, value in patches]
        assert [*patched, call("patch", id="guard", parameter="NavAgent.speed", value=5)] == [True] + [
            False
        ] * 3
        call("commands", script="0.5:dump_ai:guard:a.json")
        assert (call("advance", steps=30), (game.out / "a.json").exists()) == (150, False)
        assert (call("advance", steps=1), (game.out / "a.json").exists()) == (151, True)
        first, second, *_ = [call("snapshot")["id"] for _ in range(17)]
        assert (call("restore", id=first), call("restore", id=second)) == (False, True)
        seen = call("observe", records=["og.Transform"])
        assert seen == -32601 if build == "early" else len(seen["components"]["og.Transform"]) == 256
        assert call("dump", what="entity", id="#5.1")["id"] == "#5.1"
        assert [each["id"] for each in call("state")["entities"]][:3] == ["guard", "post", "crate0"]
        game.build = "published"
        assert call("pause") == -32601
