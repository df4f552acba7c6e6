from itertools import combinations

from engine.view.camera import Lens
from engine.view.drawing import Label
from engine.view.labels import place_labels

CROWD = [
    Label((x * 0.8, 0, z * 0.8), f"{x} {z}", gives_way=(x, z) != (0, 0))
    for x in range(-7, 8)
    for z in range(-7, 8)
]


def placed(labels, lens, taken=()):
    return list(place_labels(labels, lens, None, lambda text: (40, 18), taken))


def test_a_throng_shows_only_the_chosen_name_until_the_camera_comes_near():
    straggler = Label((25, 0, 0), "straggler", gives_way=True)
    assert {it.label.text for it in placed([straggler, *CROWD], Lens(distance=80))} == {"0 0", "straggler"}
    lens = Lens(distance=9, pitch=1.5, width=1600, height=1000)
    near = placed(CROWD, lens)
    pixels = lens.project([label.position for label in CROWD])
    assert len(near) == ((pixels >= 0) & (pixels <= (1600, 1000))).all(1).sum() > 64
    for (left, top, *_), (other_left, other_top, *_) in combinations([it.box for it in near], 2):
        assert abs(left - other_left) >= 40 or abs(top - other_top) >= 18


def test_a_label_stands_above_its_point_or_else_beside_it():
    label = [Label((0, 0, 0), "one")]
    assert placed(label, Lens())[0].box == (380, 276, 40, 18)
    assert placed(label, Lens(), taken=[(0, 0, 800, 290)])[0].box == (412, 295, 40, 18)


def test_a_label_keeps_off_what_another_names():
    lens = Lens(pitch=0)
    _, lower = placed([Label((0, 0, 0), "lower"), Label((0, 0.4, 0), "upper")], lens)
    assert lower.box[0] > lower.point[0]
