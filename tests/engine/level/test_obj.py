import pytest

from engine.level.models import load_model
from engine.ogt.problems import Report
from tests.engine.level.samples import codes, refusal

CORNERS = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\n"


def load(folder, text, encoding="utf-8", report=None):
    (folder / "Level.OBJ").write_bytes(text.encode(encoding))
    return load_model(folder / "Level.OBJ", Report() if report is None else report)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CORNERS + "f 1 2 3\nf 1 3 4", "utf-8"),
        (CORNERS + "vt 0 0\nvn 0 1 0\nusemtl a\nl 1 2\nf 1/1/1 2//1 3/1 4  # floor\n", "utf-8-sig"),
        (
            "o Étage\r\n"
            + CORNERS.replace(" ", "\t").replace("\n", " 1 0 0\r\n")
            + "f -4 -3 \\\r\n -2 -1\r\n",
            "cp1252",
        ),
    ],
)
def test_a_floor_however_it_is_written(tmp_path, text, encoding):
    mesh = load(tmp_path, text, encoding)
    assert (mesh.area, mesh.normals().tolist()) == (4, [[0, 1, 0]] * 2)


@pytest.mark.parametrize(("face", "facing"), [("1 2 3 4 5 6", 1), ("6 5 4 3 2 1", -1)])
def test_a_concave_face_is_not_filled_in(tmp_path, face, facing):
    ell = [(2, 1), (2, 0), (0, 0), (0, 2), (1, 2), (1, 1)]
    mesh = load(tmp_path, "".join(f"v {x} 0 {z}\n" for x, z in ell[1:] + ell[:1]) + f"f {face}")
    assert (mesh.area, set(mesh.normals()[:, 1])) == (3, {facing})


@pytest.mark.parametrize(
    "line", ["v 1 nan 0", "v 1e40 0 0", "v 1,5 0 0", "v 1 2", "f 1 2", "f 1 2 9", "f 0 1 2", "f -5 1 2"]
)
def test_a_faulty_line_is_named(tmp_path, line):
    assert refusal(load, tmp_path, CORNERS + line).line == 5


def test_utf16_and_no_faces_are_explained(tmp_path):
    assert "UTF-8" in refusal(load, tmp_path, CORNERS, "utf-16").fix
    report = Report()
    assert (len(load(tmp_path, CORNERS, report=report)), codes(report)) == (0, ["empty-model"])


def test_recasts_demo_levels(corpus):
    sizes = [len(load_model(corpus / "meshes" / name, Report())) for name in ("dungeon.obj", "nav_test.obj")]
    assert sizes == [10133, 1612]
