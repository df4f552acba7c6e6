"""TypeScript from the clipboard, as the `.ogt` that editors take."""

import re
from dataclasses import replace

from engine.ogt import edits
from engine.ogt.problems import Report, Severity
from engine.ogt.typescript import COMPUTED
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.printing import AUTHOR_MODULE

_HEAD = f'import {{ file, ref }} from "{AUTHOR_MODULE}"; export default file.behaviour({{ name: "", root: '
_AS_NODES = _HEAD + '{ kind: "tree", node: { kind: "steps", children: [\n%s\n] } } });'
_AS_STATES = _HEAD + '{ kind: "machine", initial: "", states: [\n%s\n] } });'
_IS_NODE = re.compile(r"""(?:\s|//.*+)*+\{[^{}\[]*?\bkind["']?\s*:""")


def pasted_behaviour(text: str) -> str:
    """A whole `file.behaviour`, or some nodes or states with commas between. Raises `Refused`."""
    is_whole = "export default" in text
    source = text if is_whole else (_AS_NODES if _IS_NODE.match(text) else _AS_STATES) % text
    document = Declaration(source, "")
    lacking = [replace(p, severity=Severity.ERROR) for p in document.problems if p.code == COMPUTED]
    Report([*document.problems, *lacking]).refuse_errors()
    if is_whole:
        return document.view
    holder = document.root.children[-1]
    entries = holder.children[0].children if holder.key == "tree" else holder.all("state")
    return "\n".join(map(edits.source, entries))
