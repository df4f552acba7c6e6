"""Files that ship with Playbench: shaders, the style sheet, the icon and the demo projects."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEMO = FOLDER / "demo"
CROSSING = FOLDER / "crossing"
ICON = FOLDER / "icon.svg"
DEMO_STAGE = DEMO / "playbench" / "keep.ogt"
