"""What a new behaviour file starts as."""

from collections.abc import Callable
from functools import partial

from engine.ai.grammar import FILE_TYPE
from engine.ogt.spelling import block, new_file, quote

_PATROL_AND_CHASE = """\
tree {
  selector {
    sequence attack {
      check sees
      check targetDistance below 1.5
      command attack {
        cooldown 1
      }
    }
    sequence chase {
      check sees
      chase {
        reach 1
      }
    }
    patrol beat {
      wait 1
    }
  }
}"""

_GUARD_MACHINE = """\
machine {
  initial patrol
  state patrol {
    patrol beat {
      wait 1
    }
    to chase {
      check sees
    }
  }
  state chase {
    enter {
      command alarm
    }
    chase {
      reach 1
    }
    to search {
      check sees is false
    }
  }
  state search {
    move_to lastSeen
    to chase {
      check sees
    }
    to patrol {
      after 4
    }
  }
}"""

_CORNERS = {False: ("-3 0 -3", "3 0 -3", "3 0 3", "-3 0 3"), True: ("-3 -3 0", "3 -3 0", "3 3 0", "-3 3 0")}


def _file(root: str, name: str, flat: bool = False) -> str:
    route = [block("route beat", *(f"point {corner}" for corner in _CORNERS[flat]))] if "beat" in root else []
    return new_file(FILE_TYPE, f"name {quote(name)}", *route, root)


TEMPLATES: dict[str, Callable[..., str]] = {
    "Empty tree": partial(_file, block("tree")),
    "Empty machine": partial(_file, block("machine")),
    "Patrol and chase": partial(_file, _PATROL_AND_CHASE),
    "Guard machine": partial(_file, _GUARD_MACHINE),
}
"""Each takes the behaviour's name, and whether the project is 2D."""
