"""The files that mark a project, in each generation."""

import json
import re

from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.generation import Generation
from engine.ogt.project_file import ProjectSettings
from engine.ogt.spelling import block, quote


def marker_text(name: str) -> str:
    """An `og-project.json`."""
    members = {"version": 1, "engine": Generation.TYPESCRIPT.engine, "name": name}
    return json.dumps(members, indent=2, ensure_ascii=False) + "\n"


def for_generation(project: Document, settings: ProjectSettings, generation: Generation) -> Document:
    """A `project.ogt` with the lines that a generation wants. For TypeScript, less those of its marker."""
    form, is_typescript = quote("2d" if settings.flat else "3d"), generation is Generation.TYPESCRIPT
    unwanted = ["profile"] if generation.is_late else ["create"]
    unwanted += ["name", "engine"] if is_typescript else ["module", "schema"]
    while lines := project.root.all(*unwanted):
        line = lines[0]
        comments = "\n".join(f"# {text}" for text in line.comment_above.splitlines())
        project = edits.apply(project, edits.replace(line, comments))
    needed = [block("create", f"form {form}") if generation.is_late else f"profile {form}"]
    if is_typescript:
        needed += [
            f"id {quote(re.sub(r'[^a-z0-9]+', '-', settings.name.lower()).strip('-') or 'game')}",
            'entry "src/main.ts"',
        ]
    else:
        needed += [f"name {quote(settings.name)}"]
        project = edits.apply(project, edits.put(project.root, "engine", [quote(generation.engine)]))
    missing = "\n".join(text for text in needed if not project.root.first(text.split()[0]))
    project = edits.apply(project, edits.insert(project.root, missing))
    needs_form = settings.flat and generation.is_late  # an old `create` block may lack it
    return (
        edits.apply(project, edits.put(project.root, ["create", "form"], [form])) if needs_form else project
    )
