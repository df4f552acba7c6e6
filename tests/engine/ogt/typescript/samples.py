"""Declarations for the tests."""

from engine.ogt.parser import loads

HEAD = 'import { file, ref } from "@origingame/engine/author";\n'


def declared(kind, literal, before="", file="a.ts"):
    """The literal starts on line 2, or 3 with something before it."""
    return loads(f"{HEAD}{before}{before and chr(10)}export default file.{kind}({literal});\n", file)


def tree(node, before="", file="a.ts"):
    return declared("behaviour", f'{{ name: "a", root: {{ kind: "tree", node: {node} }} }}', before, file)


def action(members):
    return f'{{ kind: "action", action: {{ {members} }} }}'


def body(document):
    """The view without its header, on one line."""
    return "; ".join(line.strip() for line in document.lines[3:] if line.strip())


TREE = """\
import { file } from '@origingame/engine/author';

const PAUSE = 0.50;
const BITE = { kind: 'command', name: 'bite', args: [], cooldown: 0 };

// About the file, with an accent: é
export default file.behaviour({
  name: 'wolf',
  keys: { alert: 0 },    // aligned
  routes: { beat: [[1.50, 0, 0]] },
  root: {
    kind: 'tree',
    node: {
      kind: 'selector', name: 'selector main', children: [
        // Above the branch
        {
          kind: 'sequence', name: 'The hunt',
          children: [
            { kind: 'check', name: 'is alert', check: { operand: 'alert', op: 'is', value: 1 } }, // beside it
            { kind: 'cooldown', seconds: 2.0, child: { kind: 'action', action: BITE } },
          ],
        },

        // A loose remark

        { kind: 'utility', inertia: 0, options: [{ name: 'rest', scores: [{ kind: 'constant', value: 0.2 }],
          children: [{ kind: 'action', action: BITE }] }] },
        {
          kind: 'parallel', all: false,
          children: [
            { kind: 'action', action: { kind: 'wait', seconds: 4 / 2 } },
            { kind: 'action', name: 'patrol beat', action: {
              kind: 'patrol', route: 'beat',
              wait: PAUSE,  // a pause
              loops: true
            } }
          ]
        },
        { kind: 'action', action: { kind: 'stop' } },
      ],
    },
  },
});
"""
MACHINE = """\
import * as og from "@origingame/engine/author";

const SHARED = { kind: "action", action: { kind: "chase", key: "target", reach: 1 } };
const EXITS = [{ to: "calm", after: 2 }, { to: "angry" }];

export default og.file["behaviour"]({
    "name": "guard",
    "keys": { "alert": 0 },
    "routes": { "beat": [[0, 0, 0]] },
    "root": {
        "kind": "machine",
        "initial": "calm",
        "states": [
            /* At ease */
            {
                "name": "calm",
                "enter": [{ "kind": "set", "key": "alert", "value": 0 }],
                "body": { ...SHARED, "name": "mine" },
                "transitions": [
                    { "to": "angry", "checks": [{ "operand": "alert", "op": "truthy" }] } // beside
                ]
            },
            {
                "name": "angry",
                "body": {
                    "kind": "selector",
                    "children": [{ "kind": "subtree", "source": og.ref("base/ai/other") }, SHARED]
                },
                "transitions": [...EXITS]
            },
            { "name": "idle" }
        ]
    }
});
"""


def write_project(folder, files, members=""):
    """A TypeScript project. A pair is a declaration's kind and literal, and anything else is content."""
    files = {
        "og-project.json": '{ "version": 1, "engine": "0.9.0", "name": "Sample" }',
        "project.ts": 'import { defineProject } from "@origingame/engine/author";\n'
        f'export default defineProject({{ id: "x", entry: "src/main.ts", {members} }});',
        **files,
    }
    for name, content in files.items():
        text = declared(*content).text if isinstance(content, tuple) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder
