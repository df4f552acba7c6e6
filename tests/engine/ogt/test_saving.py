import subprocess
import sys

import pytest

from engine.ogt.problems import Refused
from engine.ogt.saving import write_file


def test_a_save_keeps_the_mode_and_the_link_and_leaves_nothing_behind(tmp_path):
    real, link = tmp_path / "réal file.ogt", tmp_path / "link.ogt"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o640, True)
    assert set(tmp_path.iterdir()) == {real, link}


def test_a_read_only_file_is_refused_whole(tmp_path):
    path = tmp_path / "a.ogt"
    path.write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(Refused, match="read-only"):
        write_file(path, b"new")
    assert path.read_bytes() == b"old"


def test_a_write_that_runs_out_of_room_leaves_the_old_file(tmp_path):
    pytest.importorskip("resource")
    path = tmp_path / "a.ogt"
    path.write_bytes(b"old")
    script = f"""
import pathlib, resource
from engine.ogt.saving import Refused, write_file
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
try:
    write_file(pathlib.Path({str(path)!r}), bytes(5000))
except Refused as refusal:
    print(refusal)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "was not saved" in printed
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
