"""Where compiled kernels are kept. This much is known without loading Numba."""

import os
from pathlib import Path

import platformdirs

SOURCE_ROOT = Path(__file__).parent.parent


def cache_folder() -> Path:
    """The user's own folder, because the install folder may be read-only."""
    chosen = os.environ.get("PLAYBENCH_KERNEL_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("playbench") / "kernels"
