"""Origin's `.ogt` text: a lossless syntax tree, edits on it, and the problems found in it."""

from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.parser import dumps, load, loads
from engine.ogt.problems import Problem, Refused, Severity

__all__ = ["Document", "Entry", "Problem", "Refused", "Severity", "dumps", "edits", "load", "loads"]
