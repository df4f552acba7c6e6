"""How one user left a project looking: the selection, cameras, plots and the like."""

from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, TypeVar

import msgspec
import numpy as np

from engine.project.preferences import Preferences
from engine.project.user_data import user_folder

State = TypeVar("State")


class ViewState:
    """It is kept with the user's own data, so it never shows in version control."""

    def __init__(self, project: Path) -> None:
        self._store = Preferences(user_folder("views", project) / "state.json")
        self.unwritable = self._store.unwritable
        self._readers: dict[str, Callable[[], object]] = {}

    def keep(self, name: str, kind: type[State], read: Callable[[], State | None]) -> State | None:
        """Return what the last run left, unless that is no `kind`, and from now on store what `read` gives.

        A state is made of dataclasses, named tuples, containers, enums, paths, numbers and strings. While
        `read` gives None, as it may until something has loaded, the stored state stays.
        """
        self._readers[name] = read
        try:
            return msgspec.convert(
                self._store.get(name, dict[str, object]()).get("value"), kind, dec_hook=_decode, str_keys=True
            )
        except msgspec.ValidationError:
            return None

    def flush(self) -> None:
        for name, read in self._readers.items():
            if (state := read()) is not None:
                self._store.set(
                    name, {"value": msgspec.json.decode(msgspec.json.encode(state, enc_hook=_encode))}
                )
        self._store.flush()


def _encode(value: object) -> object:
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> object:
    if kind is Path:
        return Path(value)
    raise NotImplementedError(kind)
