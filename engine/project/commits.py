"""A project's files as its last Git commit has them.

Only plumbing that reads objects is used, so no hook, filter, pager or file monitor of the repository runs.
"""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path, PurePosixPath

from engine.ogt.generation import MARKERS
from engine.ogt.problems import Refused
from engine.progress import Progress
from engine.project.listing import is_shown

MAX_BYTES = 2 << 30

_READ_BY_STAGES = (".ts", ".bin", ".png", ".tsj", ".ldtkl")
_PLAIN_FILE = re.compile(rb"100\d{3} blob (\w+) +(\d+)\t([^\0]+)\0")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:(\w{64})")
_LFS_POINTER_BYTES = 1024
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
"""A partial clone would fetch what it lacks, through programs that the repository names."""


def unpack_last_commit(project: Path, folder: Path, progress: Progress) -> str:
    """Write the kinds of file that stages read into `folder`. Returns the short id. Raises `Refused`."""
    try:
        return _unpack(project, folder, progress)
    except OSError as error:
        message = f"The last commit cannot be unpacked: {error.strerror}."
        raise Refused.file(project, "no-commit", message, "Pin a run instead.") from error


def _unpack(project: Path, folder: Path, progress: Progress) -> str:
    commit = _git(project, "rev-parse", "--verify", "HEAD^{commit}").decode().strip()
    listed = (
        _PLAIN_FILE.fullmatch(line + b"\0") for line in _git(project, "ls-tree", "-rlz", commit).split(b"\0")
    )
    files = [
        (it[1], int(it[2]), os.fsdecode(it[3])) for it in listed if it and _is_wanted(os.fsdecode(it[3]))
    ]
    if sum(size for _, size, _ in files) > MAX_BYTES:
        message = f"The last commit has over {MAX_BYTES >> 30} GiB of files."
        raise Refused.file(project, "too-large", message, "Pin a run instead.")
    with tempfile.TemporaryFile() as objects:
        _git(
            project,
            "cat-file",
            "--batch",
            given=b"".join(id + b"\n" for id, _, _ in files),
            out=objects.fileno(),
        )
        objects.seek(0)
        for done, (id, size, name) in enumerate(files):
            progress.report(done / len(files), name)
            if objects.readline().split() != [id, b"blob", b"%d" % size]:
                message = f"The repository lacks the last commit's `{name}`."
                raise Refused.file(project, "no-commit", message, "Fetch it with Git, or pin a run instead.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _write(folder / name, objects.read(size + 1)[:size], project / name)
    return commit[:7]


def _is_wanted(name: str) -> bool:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or set(name) & set("\\:"):
        return False
    return is_shown(Path(name)) or path.suffix.lower() in _READ_BY_STAGES or path.name in MARKERS


def _write(path: Path, content: bytes, todays: Path) -> None:
    """Git LFS commits only a file's hash. Today's file stands in if it has that hash."""
    pointer = len(content) < _LFS_POINTER_BYTES and _LFS_POINTER.match(content)
    if pointer and todays.is_file():
        with todays.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest().encode() == pointer[1]:
                shutil.copyfile(todays, path)
                return
    path.write_bytes(content)


def _git(project: Path, *words: str, given: bytes = b"", out: int = subprocess.PIPE) -> bytes:
    program = shutil.which("git")
    if not (program and Path(program).is_absolute()):  # Windows would take one from the current folder
        raise Refused.file(project, "no-git", "Git is not installed.", "Install it, or pin a run instead.")
    ended = subprocess.run(
        [program, "--no-pager", "-c", "core.fsmonitor=false", "-C", project, *words],
        input=given,
        stdout=out,
        stderr=subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | _NO_FETCHING,
    )
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        message = f"Git finds no last commit of this project ({said})."
        raise Refused.file(project, "no-commit", message, "Commit the project, or pin a run instead.")
    return ended.stdout or b""
