"""Random graph edits, made both on the text and on a plain tree of lists, must agree."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ai.editing import machines, names, nodes, values
from engine.ai.editing.structure import Holds, Slot, holds, members
from engine.ai.reader import read_behaviour
from engine.ai.terms import Dialect
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.project.open_file import OpenFile

TREE = """\
# About the file
type behaviour
version 1
---
key   alert   0    # aligned
route beat {
  point 1.50 0 0
}
oddity "kept"

tree {
  selector main {
    # Above the branch
    sequence hunt {   # beside it
      check alert   is 1
      cooldown 2.0 {
        command bite
      }
    }

    utility mood {
      option rest {
        score 0.2
      }
    }
    parallel {
      policy one
      wait 1
      patrol beat {
        wait    0.50  # a pause
      }
    }
    stop
  }
}
"""
MACHINE = """\
type behaviour
version 1
---
key alert 0
route beat {
  point 0 0 0
}
machine {
  initial calm
  # At ease
  state calm {
    enter {
      set alert 0
    }
    patrol beat
    to angry {
      check alert   # beside
    }
  }
  state angry {
    selector {
      use "ai/other.ogt"
      chase
    }
    to calm {
      after 2
    }
    to angry
  }
  state idle
}
"""


@dataclass
class Item:
    key: str
    values: list
    comment: str = ""
    children: list = field(default_factory=list)


def plain(entry):
    comment = values.comment_of(entry) if entry.parent else ""
    return Item(entry.key, list(entry.spellings), comment, [plain(child) for child in entry.children])


def every(item):
    return [item, *(inner for child in item.children for inner in every(child))]


class Mirror:
    """The expected graph. Each edit gives the real change, and the entries whose lines it may touch."""

    def __init__(self, behaviour, chance):
        self.behaviour, self.chance, self.root = behaviour, chance, plain(behaviour.document.root)
        self.items = dict(zip(behaviour.document.root.walk(), every(self.root)[1:], strict=True))
        self.cards, waiting = [], [behaviour.entry]
        while waiting:
            self.cards.append(entry := waiting.pop())
            waiting += [*members(entry), *(entry.all("to") if holds(entry) is Holds.STATE_PARTS else ())]

    def pick(self, *keys):
        found = [card for card in self.cards[1:] if not keys or card.key in keys]
        if not found:
            raise Refused()
        return self.chance.choice(found)

    def slot(self):
        holder = self.chance.choice([card for card in self.cards if holds(card) is not Holds.NOTHING])
        return Slot(holder, self.chance.randint(0, len(holder.children)))

    def swap(self, entry, *replacements):
        siblings = self.items[entry.parent].children
        at = next(index for index, item in enumerate(siblings) if item is self.items[entry])
        siblings[at : at + 1] = replacements

    def add(self):
        slot, keyword = self.slot(), "Sequence" if self.behaviour.dialect is Dialect.LATER else "steps"
        change = nodes.insert(self.behaviour, slot, "# New\nsteps x {\nwait 2\n}")
        made = Item(keyword, ["x"], "New", [Item("wait", ["2"])])
        self.items[slot.holder].children.insert(slot.position, made)
        return change, [] if slot.holder.has_block else [slot.holder]

    def move(self):
        entry, slot = self.pick(), self.slot()
        change = nodes.move([entry], slot)
        self.items[slot.holder].children.insert(slot.position, deepcopy(self.items[entry]))
        self.swap(entry)
        return change, [entry] if slot.holder.has_block else [entry, slot.holder]

    def delete(self):
        entry = self.pick()
        pointers = [e for e in self.items if entry.key == "state" and e.key in ("to", "initial")]
        gone = [*(e for e in pointers if e.name == entry.name), entry]
        for each in gone:
            self.swap(each)
        return nodes.remove([entry]), gone

    def duplicate(self):
        entry = self.pick("wait", "check", "parallel", "utility", "use", "to", "command")
        self.swap(entry, self.items[entry], deepcopy(self.items[entry]))
        return nodes.duplicate(self.behaviour, [entry]), []

    def wrap(self):
        entry = self.pick()
        self.swap(entry, Item("timeout", ["3"], "", [self.items[entry]]))
        return nodes.wrap([entry], "timeout 3"), [entry]

    def unwrap(self):
        entry = self.pick()
        self.swap(entry, *(child for child in self.items[entry].children if child.key != "policy"))
        return nodes.unwrap(entry), [entry]

    def change_kind(self):
        entry = self.pick("patrol", "chase", "stop", "wander")
        item = self.items[entry]
        item.key, item.values = "flee", ["lastSeen"]
        item.children = [child for child in item.children if child.key == "speed"]
        return values.change_kind(self.behaviour, entry, "flee lastSeen", keep_values=False), [entry]

    def option(self):
        entry = self.pick("patrol", "chase", "flee")
        if written := entry.first("speed"):
            self.swap(written)
        else:
            self.items[entry].children.append(Item("speed", ["alert"]))
        return values.set_option(entry, "speed", None if written else ["alert"]), [entry]

    def comment(self):
        entry, comment = self.pick(), self.chance.choice(["", "é <b>", "two\nlines"])
        self.items[entry].comment = comment
        return values.set_comment(entry, comment), [entry]

    def connect(self):
        source, target = self.pick("state"), self.pick("state")
        at = max((e.index + 1 for e in source.all("to")), default=len(source.children))
        self.items[source].children.insert(at, Item("to", [target.name]))
        return machines.connect(self.behaviour, source, target.name), [] if source.has_block else [source]

    def rename_state(self):
        state = self.pick("state")
        users = [e for e in self.items if e.key in ("state", "to", "initial") and e.name == state.name]
        for user in users:
            self.items[user].values = [state.name + "_x"]
        return names.rename(state, state.name + "_x"), users


EDITS = [name for name in vars(Mirror) if name[0] != "_" and name not in ("pick", "slot", "swap")]
HABITS = [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n  ", "\n\t").replace("\t  ", "\t\t"),
    lambda text: text.rstrip(),
    lambda text: "\ufeff" + text,
    lambda text: (
        text.replace("selector", "ReactiveFallback")
        .replace("sequence", "ReactiveSequence")
        .replace("enter", "entry")
    ),
]
STEPS = 8


@settings(max_examples=120)
@given(st.sampled_from([TREE, MACHINE]), st.sets(st.sampled_from(range(len(HABITS)))), st.integers(0, 10**6))
def test_text_follows_any_edits_and_undo_restores_it(text, habits, seed):
    for habit in sorted(habits):
        text = HABITS[habit](text)
    file, chance = OpenFile(Path("a.ogt"), loads(text)), Random(seed)
    dialect = read_behaviour(file.document, Report()).dialect
    for _ in range(4 * STEPS):
        before = file.document
        mirror = Mirror(replace(read_behaviour(before, Report()), dialect=dialect), chance)
        try:
            change, touched = getattr(mirror, chance.choice(EDITS))()
        except Refused:
            continue
        file.replace(change.label, change.apply(before)[0])
        assert not file.document.problems.errors
        assert plain(file.document.root) == mirror.root
        free = {line for entry in touched for line in range(entry.first_line, entry.last_line + 1)}
        remaining = iter(file.document.lines)
        assert all(line in remaining for number, line in enumerate(before.lines, 1) if number not in free)
        assert file.document.text.count("\r") in (0, file.document.text.count("\n"))
        if len(file.history.done) == STEPS:
            break
    while file.history.done:
        file.history.undo()
    assert file.document.text == text
    assert not file.modified
