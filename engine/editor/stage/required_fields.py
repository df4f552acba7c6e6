"""The game's fields that a behaviour reads, which a stage must supply in the game's stead."""

from typing import NamedTuple

from engine.ai.behaviour import Behaviour
from engine.ai.node import Value, spell_term
from engine.audio.components import BUSES
from engine.editor.stage.guesses import guess_fields
from engine.ogt.assets import Assets
from engine.ogt.document import Entry
from engine.ogt.spelling import block
from engine.project.game_fields.records import game_fields
from engine.sim.stage.records import RECORD_NAME, engine_records

_GUESS = "a guess: check this value"
_USUAL_RESOURCES = ("Tuning", "Game", "Prefs")


class RequiredField(NamedTuple):
    record: str
    field: str
    value: str
    """As it is spelt."""
    is_resource: bool
    is_guess: bool = False

    @classmethod
    def of(cls, record: str, field: str, value: Value, *, is_resource: bool) -> "RequiredField":
        return cls(record, field, spell_term(value), is_resource)

    @property
    def path(self) -> str:
        return f"{self.record}.{self.field}"

    @property
    def line(self) -> str:
        return f"{self.field} {self.value}  # {_GUESS}" if self.is_guess else f"{self.field} {self.value}"


def is_guess(line: Entry) -> bool:
    return line.document.content(line.line).rstrip().endswith(f"# {_GUESS}")


def required_by(behaviour: Behaviour, assets: Assets) -> list[RequiredField]:
    """Each has the game's default where that is known."""
    game, origins = game_fields(assets), engine_records(BUSES)
    declared = {schema.name: schema for schema in game.schemas}
    resources = {*(set(_USUAL_RESOURCES) - declared.keys()), *(each.name for each in game.resources)}
    needs = []
    for (record, name), guess in guess_fields(behaviour).items():
        if record in origins.components or record in origins.resources or not RECORD_NAME.fullmatch(record):
            continue
        field = declared[record].by_name.get(name) if record in declared else None
        value = " ".join(field.spell(field.default)) if field else spell_term(guess)
        is_guessed = field is None or f"{record}.{name}" in game.unknown_defaults
        needs.append(RequiredField(record, name, value, record in resources, is_guessed))
    return needs


def blocks_for(needs: list[RequiredField], *, resources: bool) -> list[str]:
    """The blocks of an entity's components, or of the stage's resources."""
    records = dict.fromkeys(need.record for need in needs if need.is_resource == resources)
    prefix = "resource " if resources else ""
    return [block(prefix + name, *(need.line for need in needs if need.record == name)) for name in records]


def guesses_notice(needs: list[RequiredField]) -> str:
    guessed = ", ".join(need.path for need in needs if need.is_guess)
    return f"Check the values guessed for {guessed}." if guessed else ""
