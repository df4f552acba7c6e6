"""Files that ship with Playbench: shaders, the style sheet, the icon and the demo project."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEMO = FOLDER / "demo"
ICON = FOLDER / "icon.svg"
DEMO_STAGE = DEMO / "playbench" / "keep.ogt"
