"""Node as an outside judge of the TypeScript that Playbench reads and writes."""

import json
import shutil
import subprocess

import pytest

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

_STAND_IN = """
const file = new Proxy({}, { get: (_, kind) => (object) => ({ kind, object }) });
const ref = (id) => ({ $ogRef: id });
const defineProject = (object) => ({ kind: "project", object });
"""
_RUNNER = """
import { readFileSync } from "node:fs";
const [standIn, ...sources] = JSON.parse(readFileSync(0, "utf8"));
const url = (text) => "data:text/javascript;base64," + Buffer.from(text).toString("base64");
const author = url(standIn + "export { file, ref, defineProject };");
const made = [];
for (const source of sources) {
  made.push((await import(url(source.replace("@origingame/engine/author", author)))).default);
}
console.log(JSON.stringify(made, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
"""


def evaluated(texts):
    """What each module exports, as a kind and an object. They must have no type annotations."""
    done = subprocess.run(
        ["node", "--input-type=module", "-e", _RUNNER],
        input=json.dumps([_STAND_IN, *texts]),
        capture_output=True,
        text=True,
        encoding="utf-8",
        check=False,
    )
    assert not done.returncode, done.stderr[-2000:]
    return json.loads(done.stdout)


def as_read(declaration):
    """The same, as Playbench reads it."""
    text = json.dumps(declaration.top.value.plain, default=lambda ref: {"$ogRef": ref.id})
    return {"kind": declaration.type, "object": json.loads(text)}
