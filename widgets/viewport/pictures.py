"""The 3D view without its toolbars, as a picture or a short animation."""

import io
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPixmap, QRegion
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from engine.editor.simulate.model import SimulationModel
from engine.ogt.outputs import OutputKind, check_output, write_output
from engine.ogt.problems import Refused
from widgets.viewport.panel import ViewportPanel

ANIMATION_SECONDS = 5
FRAMES_PER_SECOND = 10
ANIMATIONS = {
    ".gif": OutputKind("a GIF animation", rb"GIF8"),
    ".webp": OutputKind("a WebP animation", rb"RIFF....WEBP"),
}

_WIDEST = 960


def picture_of(panel: ViewportPanel) -> QPixmap:
    picture = panel.canvas.grab()
    panel.annotations.refresh()
    panel.annotations.render(picture, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return picture


def save_animation(panel: ViewportPanel, run: SimulationModel, path: Path) -> range | None:
    """The seconds that lead up to the cursor. Returns their ticks, or None if cancelled. Raises `Refused`."""
    from PIL import Image  # slow to import

    kind, rate = ANIMATIONS[path.suffix.lower()], run.timeline.rate if run.timeline else 1
    step = max(round(rate / FRAMES_PER_SECOND), 1)
    ticks = range(run.tick, max(run.tick - ANIMATION_SECONDS * rate, run.first_tick) - 1, -step)[::-1]
    if len(ticks) < 2:
        message = "An animation shows what leads up to the cursor, and the run begins there."
        raise Refused.file(path, "nothing-to-show", message, "Play or move the cursor to the moment's end.")
    check_output(path, kind)
    frames = [
        Image.frombytes(
            "RGB", (it.width(), it.height()), bytes(it.constBits()), "raw", "RGB", it.bytesPerLine()
        )
        for it in _pictures(panel, run, ticks)
    ]
    if len(frames) < len(ticks):
        return None
    stream, timing = io.BytesIO(), {"duration": round(1000 * step / rate), "loop": 0}
    frames[0].save(stream, path.suffix[1:].upper(), save_all=True, append_images=frames[1:], **timing)
    write_output(path, stream, kind)
    return ticks


def _pictures(panel: ViewportPanel, run: SimulationModel, ticks: range) -> Iterator[QImage]:
    """Only the window's thread can draw the view, so a dialog holds the window meanwhile."""
    waiting = QProgressDialog("Drawing the animation", "Cancel", 0, len(ticks), panel.window())
    waiting.setWindowModality(Qt.WindowModality.ApplicationModal)
    waiting.setMinimumDuration(0)
    try:
        for done, tick in enumerate(ticks):
            run.seek(tick)
            waiting.setValue(done)
            QApplication.processEvents()
            if waiting.wasCanceled():
                return
            image = picture_of(panel).toImage()
            image = image.scaledToWidth(
                min(image.width(), _WIDEST), Qt.TransformationMode.SmoothTransformation
            )
            yield image.convertToFormat(QImage.Format.Format_RGB888)
    finally:
        run.seek(ticks[-1])
        waiting.close()
        waiting.deleteLater()
