"""The names that the open behaviour can read, with the game's fields learnt in the background."""

from pathlib import Path

from engine.ai.grammar import FILE_TYPE
from engine.ai.operands import operand_names
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.stage.chosen import ChosenStage
from engine.ogt.schema import Field, Schema
from engine.project.game_fields.reader import is_typescript
from engine.project.game_fields.records import game_fields
from engine.project.session import Session


class Operands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._declared: tuple[Schema, ...] = ()
        session.project.file_changed.connect(self._follow_file)
        self._learn()

    @property
    def _records(self) -> list[Schema]:
        stage = self._session.model(ChosenStage).stage
        return [
            *(schema for kind in (stage.records if stage else ()) for schema in kind.values()),
            *self._declared,
        ]

    def names(self) -> dict[str, str]:
        """Each with a line of help. The game's own fields come before the engine's."""
        behaviour, records = self._session.model(BehaviourModel).behaviour, self._records
        if behaviour is None:
            return {}
        fields = {f"{record.name}.{field.name}": field for record in records for field in record.fields}
        names = operand_names(behaviour, records[::-1])
        return {name: _describe(fields[name]) if name in fields else text for name, text in names.items()}

    def subtrees(self) -> list[str]:
        """The names of the behaviours that the open one might use."""
        project, file = self._session.project, self._session.model(BehaviourModel).file
        assets = project.assets
        return [assets.name_of(path) for path in project.files(FILE_TYPE) if not file or path != file.path]

    def _follow_file(self, path: Path) -> None:
        if is_typescript(path):
            self._learn()

    def _learn(self) -> None:
        assets = self._session.project.assets
        self._session.jobs.start(
            Operands, "", lambda _: game_fields(assets).schemas, self._take, needs_kernels=False
        )

    def _take(self, schemas: tuple[Schema, ...]) -> None:
        self._declared = schemas


def _describe(field: Field) -> str:
    facts = ", ".join(filter(None, (f"Starts at {' '.join(field.spell(field.default))}", field.range_text)))
    return f"{field.help} {facts}.".strip()
