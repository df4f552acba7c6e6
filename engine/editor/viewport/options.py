"""The layers' toggles and choices, as the user left them."""

from collections.abc import Iterable

from engine.project.session import Session
from engine.view.layer import Choice, Toggle


class ViewOptions:
    def __init__(self, session: Session) -> None:
        self._options: dict[str, Toggle | Choice] = {}
        self._stored: dict[str, bool | str] = (
            session.view_state.keep("view options", dict[str, bool | str], self._state) or {}
        )

    def keep(self, owner: object, options: Iterable[Toggle | Choice]) -> None:
        """Set each as it was left, the first time that it is given."""
        for option in options:
            name = f"{type(owner).__name__}.{option.label}"
            if name not in self._options:
                self._options[name], stored = option, self._stored.get(name)
                if isinstance(option, Toggle) and isinstance(stored, bool):
                    option.set(stored)
                elif isinstance(option, Choice) and stored in option.options:
                    option.set(option.options.index(stored))

    def _state(self) -> dict[str, bool | str]:
        now = {name: it.on if isinstance(it, Toggle) else it.chosen for name, it in self._options.items()}
        return self._stored | now
