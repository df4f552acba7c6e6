"""The folder that a script writes to, and never leaves."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath

from engine.ogt.problems import Refused
from engine.ogt.tokens import excerpt
from engine.sim.script.verbs import Mistake

DEFAULT_NAME = "og-out"


class OutFolder:
    def __init__(self, folder: Path, warn: Callable[[str], object]) -> None:
        self.folder = folder
        self.written: list[Path] = []
        self._warn = warn
        self._uses: dict[Path, int] = {}

    def write(self, name: str, writer: Callable[[Path], object]) -> None:
        """Raises `Mistake` for a name that is not allowed, or a file that cannot be written."""
        try:
            path = self._unused(self._inside(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            writer(path)
        except (OSError, Refused) as error:
            reason = error.problems[0].message if isinstance(error, Refused) else f"{error.strerror}."
            raise Mistake(
                f"{excerpt(name)} cannot be written: {reason}", "Check the output folder."
            ) from None
        self.written.append(path)

    def _inside(self, name: str) -> Path:
        parts = name.replace("\\", "/").split("/")
        is_plain = name.isprintable() and not PureWindowsPath(name).anchor
        if not is_plain or any(not part or part.startswith(".") for part in parts):
            fix = "Give a relative name with no part that begins with a dot."
            raise Mistake(f"{excerpt(name)} is not a name inside the output folder.", fix)
        return self.folder / PurePosixPath(*parts)

    def _unused(self, wanted: Path) -> Path:
        path = wanted
        while path in self._uses:
            self._uses[wanted] += 1
            path = wanted.with_stem(f"{wanted.stem}-{self._uses[wanted]}")
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise Mistake(
                f"{excerpt(path.name)} is a link that leaves the output folder.", "Use another name."
            )
        if path != wanted:
            self._warn(f"{excerpt(wanted.name)} is already used, so this one is {excerpt(path.name)}.")
        self._uses[path] = 1
        return path
