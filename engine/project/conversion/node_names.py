"""A node's name in dumps may change with its generation, and the stages that ask about it must follow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from engine.ai.reader import read_behaviour
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.spelling import quote


def changed_names(behaviours: Iterable[tuple[Document, str]], assets: Assets) -> dict[str, str]:
    """From each old behaviour and its new `.ogt` text. A name that became several is left out."""
    found = defaultdict[str, set[str]](set)
    for document, text in behaviours:
        old, new = read_behaviour(document, Report(), assets), read_behaviour(loads(text), Report())
        if len(old.own_nodes) == len(new.own_nodes):
            for was, now in zip(old.own_nodes, new.own_nodes, strict=True):
                found[was.dump_name].add(now.dump_name)
    return {old: new for old, (new, *others) in found.items() if not others and new != old}


def following(stage: Document, names: Mapping[str, str]) -> Iterator[edits.Edit]:
    """In `running guard NAME` and `guard.node is NAME`, the name comes last."""
    for line in stage.root.walk():
        words = [value.text for value in line.values[-3:]]
        if len(words) == 3 and (words[0] == "running" or words[0].endswith(".node")) and words[2] in names:
            yield edits.set_value(line, len(line.values) - 1, quote(names[words[2]]))
