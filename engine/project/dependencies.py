"""What uses what: one graph of a project's files."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.ogt.problems import Refused
from engine.project.listing import real_path
from engine.project.references import Reference, linked_files, references
from engine.project.session import Session

_READING = "dependencies"


class Dependencies:
    """It is read in the background when files come or go, and a file again when it changes.

    A question that comes before the reading has ended waits for what it needs, so answers are always current.
    """

    def __init__(self, session: Session) -> None:
        self._session, self._project = session, session.project
        self._uses: dict[Path, set[Path]] = {}
        self._changed: set[Path] = set()
        self._users: defaultdict[Path, set[Path]] = defaultdict(set)
        self._unlinked: set[Path] = set()
        """The files whose uses are not yet in `_users`."""
        self._project.file_changed.connect(self._outdate, priority=1)  # before anyone asks
        self._project.listing_changed.connect(self._read_all, priority=1)
        self._read_all()

    def uses(self, path: Path) -> set[Path]:
        """The files that one names, links to or takes its settings from."""
        if path not in self._uses:
            self._uses[path] = used_by(path, self._project.assets)
        return self._uses[path]

    def users(self, path: Path) -> list[Path]:
        return sorted(self._users_of(path))

    def affected_by(self, paths: Iterable[Path]) -> set[Path]:
        """Some files, and all that use them by way of however many others."""
        waiting = list(paths)
        found = set(waiting)
        while waiting:
            fresh = self._users_of(waiting.pop()) - found
            found |= fresh
            waiting += fresh
        return found

    def _users_of(self, path: Path) -> set[Path]:
        for user in self._unlinked:
            for used in self.uses(user):
                self._users[used].add(user)
        self._unlinked = set()
        return self._users[real_path(path)]

    def references_to(self, path: Path) -> list[Reference]:
        """The lines that name a file."""
        assets = self._project.assets
        documents = (assets.document(user) for user in self.users(path) if is_document(user))
        return [
            each
            for document in documents
            for each in references(document, assets)
            if each.target == real_path(path)
        ]

    def _outdate(self, path: Path) -> None:
        for used in self._uses.pop(path, ()):
            self._users[used].discard(path)
        if self._project.has(path):
            self._unlinked.add(path)
        self._changed.add(path)

    def _read_all(self) -> None:
        """A name that led nowhere may lead to a new file."""
        self._uses, self._changed = {}, set()
        paths, assets = self._project.files(), self._project.assets
        self._users, self._unlinked = defaultdict(set), set(paths)
        self._session.jobs.start(
            _READING,
            "",
            lambda _: {path: used_by(path, assets) for path in paths},
            self._take,
            needs_kernels=False,
        )

    def _take(self, uses: dict[Path, set[Path]]) -> None:
        self._uses |= {path: used for path, used in uses.items() if path not in self._changed}


def used_by(path: Path, assets: Assets) -> set[Path]:
    if not is_document(path):
        return {*linked_files(path, assets), assets.settings_path(path)}
    try:
        document = assets.document(real_path(path))
        return {*document.imported_files, *(reference.target for reference in references(document, assets))}
    except Refused:  # checking the file says why
        return set()
