"""Recording a stand-in with the real watcher, and no socket or thread between them."""

import json

from app.commands.attach import setting_of
from engine.link.driver import Driver
from engine.link.faults import Notices
from engine.link.probe import Probe
from engine.link.watcher import Watcher


class Line:
    def __init__(self, game):
        self.game = game

    def send(self, request):
        self.reply = json.dumps(self.game.answer(request)[1])

    def recv(self, timeout):
        return self.reply


def record(game, stage, ticks, *, paused=True):
    frames, notices = {}, Notices(lambda notice: None)
    watcher = Watcher(Probe(Line(game), notices), setting_of(stage, None), notices)
    driver = Driver(watcher, lambda frame: frames.update({frame.tick: frame}))
    game.paused = paused
    driver.look()
    while max(frames) < min(frames) + ticks:
        driver.step(1) if game.paused else driver.look()
    return list(frames.values()), watcher


MINDS = {
    "cook": """key hungry false
route round { point 4 0 4; point 8 0 4; point 8 0 8; point 8 0 4 }
machine {
  state work { patrol round { wait 0.3 }; to rest { after 5 } }
  state rest { steps { wait 0.7; set hungry true; move_to 2 0 2 { speed 4 }; wait 0.4 }
    to eat { check elapsed above 3 } }
  state eat { selector { sequence { check hungry; timeout 1 { wander } }; set hungry false }
    to work { after 1.5 } }
}""",
    "dog": """tree { selector {
  sequence { check sinceHeard below 1; move_to heardAt }
  sequence { check sees; check Game.open; cooldown 2 { timeout 1 { chase { reach 3; speed 3 } } } }
  steps { move_to -6 0 -6; command bark { cooldown 1 }; wait 1; move_to -6 0 2; repeat 2 { wait 0.5 } }
} }""",
    "owl": """tree { steps { parallel { policy one; wait 1; move_to 9 0 -9 }; wait 2; move_to 3 0 -3 } }""",
    "thief": """route way { point -9 0 0; point 0 0 -9; point 9 0 0; point 0 0 9 }
tree { patrol way }""",
}
YARD = """floor { size 30 30 }
resource Game { open true }
obstacle gate { center -6 1 -2; size 3 2 1; closed false }
entity thief { behaviour "ai/thief.ogt"; NavAgent; Perceivable }
entity cook { behaviour "ai/cook.ogt"; NavAgent { speed 2 }; AiAgent { thinkEvery 4 } }
entity dog { behaviour "ai/dog.ogt"; NavAgent { speed 2 }; Perception { hearing 20 }
  Transform { position -3 0 3 } }
entity owl { behaviour "ai/owl.ogt"; NavAgent; Steering { wander 0.2 }; Transform { position 3 0 -3 } }
on bark { when Game.open; set Game.open false }
"""


def yard(project):
    """A stage with every kind of state that the probe does not show."""

    def write(path, kind, text):
        lines = text.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}")
        (project / path).write_text(f"type {kind}\nversion 1\n---\n{lines}\n")

    for name, text in MINDS.items():
        write(f"assets/ai/{name}.ogt", "behaviour", f"name {name}\n{text}")
    write("playbench/yard.ogt", "stage", YARD)
    return project / "playbench/yard.ogt"


def play_the_yard(game):
    """What the game's own code does, which the project's stage knows nothing of."""
    game.plant(0, "obstacle", "gate", "close")
    for tick in range(200, 3600, 430):
        game.plant(tick, "noise", (-2, 0, 1))
