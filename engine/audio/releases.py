"""What came after Origin 0.1.0, and the records of sound as each release has them."""

from dataclasses import dataclass, fields, replace
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.project_file import ProjectSettings
from engine.ogt.schema import Field, Schema

LATER_RECORDS = ("AudioBusNode", "AudioSnapshot", "AudioEvent", "Volume")


@dataclass(frozen=True)
class LaterField(Field):
    """A field that later releases have. Its `default` leaves a 0.1.0 project sounding as 0.1.0 does."""

    later_default: Any = None


def later(field: Field, default: Any = None) -> LaterField:
    """`default` is that of later releases, where it differs."""
    members = {member.name: getattr(field, member.name) for member in fields(field)}
    members["extension"] = True
    return LaterField(**members, later_default=field.default if default is None else default)


def for_release(schema: Schema, is_late: bool) -> Schema:
    """A record, or a block of the mix, with the defaults and ranges of the project's release."""
    if not is_late:
        return schema

    def of_later(field: Field) -> Field:
        if isinstance(field, LaterField):
            return replace(field, default=field.later_default, extension=False)
        return replace(field, low=None) if (schema.name, field.name) == ("Music", "start") else field

    is_extension = schema.extension and schema.name not in LATER_RECORDS
    return replace(schema, fields=tuple(map(of_later, schema.fields)), extension=is_extension)


def warn_of_later(project: ProjectSettings, line: Entry, what: str, report: Report) -> None:
    """Warn if the project names a release that lacks something."""
    if project.engine and not project.generation.is_late:
        message = f"Origin {project.engine} has no {what}. Playbench plays it as a later release would."
        report.warning(line, "other-release", message, "Name a later `engine` in project.ogt, or remove it.")
