"""The fields of the engine's records that scenes may give by name. A name's place is its number."""

_BUSES = ("master", "music", "sfx", "ui")

NAMED_ENUMS: dict[str, dict[str, tuple[str, ...]]] = {
    "Collider": {
        "shape": (
            "box",
            "sphere",
            "capsule",
            "cylinder",
            "convex",
            "trimesh",
            "heightfield",
            "diamond",
            "hexagon",
        )
    },
    "RigidBody": {"kind": ("dynamic", "fixed", "kinematic")},
    "Audio": {"resampler": ("linear", "sinc")},
    "AudioSource": {"bus": _BUSES},
    "AudioEvent": {"bus": _BUSES, "order": ("random", "roundRobin", "shuffle")},
    "AudioBusFx": {"bus": _BUSES, "duckBus": _BUSES},
    "ReverbZone": {"bus": _BUSES},
    "AudioListener": {"panningModel": ("equalpower", "hrtf")},
}
