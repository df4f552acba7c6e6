"""Small projects on disk for the simulation's tests."""

import re
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.spelling import new_file
from engine.sim.stage.reader import open_stage

ROOT = Path(__file__).parents[3]

GUARD = """
key alert 0
route beat { point -6 0 -3; point -6 0 3 }
machine {
  state patrol { patrol beat; to alert { check sees }; to search { check heard } }
  state alert {
    enter { command alarm; set alert 1 }
    selector {
      sequence { check targetDistance below Tuning.reach; command bite { cooldown 1 } }
      chase
    }
    to search { check sees is false }
  }
  state search { wander { radius 3 }; to alert { check sees }; to patrol { after 2 } }
}
"""

CAST = """
resource Tuning { reach 1.5 }
entity "hero" { Transform { position 15 0 15 }; NavAgent; Perceivable; AudioListener; Hero { hp 100 } }
entity "guard" {
  behaviour "ai/guard.ogt"
  Transform { position -6 0 -3 }
  NavAgent { speed 2 }
  Perception { sight 9; fov 360 }
}
"""

YARD = f"""
floor {{ size 40 40; wall {{ center 0 1.5 0; size 1 3 8 }} }}
{CAST}
obstacle "gate" {{ center -6 1 0; size 3 2 0.5; closed false; solid true }}
on bite {{ add target.Hero.hp -10; play "audio/bite.ogt" {{ vary 0.08 }} }}
"""


def ogt(file_type, body):
    """A file from shorthand, where `a { b; c }` stands for four lines."""
    pieces = re.split(r'("(?:[^"\\]|\\.)*")', body)
    pieces[::2] = [text.replace("{", "{\n").replace("}", "\n}\n").replace(";", "\n") for text in pieces[::2]]
    return new_file(file_type, *filter(None, (line.strip() for line in "".join(pieces).splitlines())))


def write(path, file_type, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(ogt(file_type, body), encoding="utf-8")
    return path


def make_stage(folder, body, **behaviours):
    """A project with a guard, a bite and any other behaviours; answers the path of its stage."""
    for name, text in ({"guard": GUARD} | behaviours).items():
        write(folder / "assets" / "ai" / f"{name}.ogt", "behaviour", text)
    write(folder / "assets" / "audio" / "bite.ogt", "sfx", 'preset "hit"')
    return write(folder / "playbench" / "stage.ogt", "stage", body)


def read(path, *declared):
    report = Report()
    return open_stage(path, Assets.around(path), report, *declared), report


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


def load(path):
    """A stage's loaded stage, which must have no errors."""
    from engine.sim.loaded_stage import prepare_stage

    stage, report = read(path)
    loaded = prepare_stage(stage, Assets.around(path), report)
    assert report.errors == []
    return loaded
