"""A temporary file for samples that are too many to hold in memory."""

import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from engine.ogt.problems import Refused

_IN_MEMORY_BYTES = 4 << 20


class Spool(tempfile.SpooledTemporaryFile[bytes]):
    """It lies in the user's cache, since the system's temporary folder may itself be memory."""

    def __init__(self, sound: Path) -> None:
        self._sound, self._folder = sound, platformdirs.user_cache_path("playbench")
        super().__init__(_IN_MEMORY_BYTES, dir=str(self._folder))

    def rollover(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        super().rollover()

    def write(self, data: Any) -> int:
        """Raises `Refused`."""
        try:
            return super().write(data)
        except OSError as error:
            message = f"Its samples cannot be kept in {self._folder}: {error.strerror}."
            raise Refused.file(self._sound, "no-room", message, "Make room there.") from error
