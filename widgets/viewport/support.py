"""Whether this machine can draw the view, found out before any widget depends on it."""

from functools import cache

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

VERSION = 3, 3
SAMPLES = 4
_GL_RENDERER = 0x1F01
_WITHOUT_GL_WIDGETS = ("offscreen", "minimal")  # they may give a context, but cannot show it
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software")


def wanted_format() -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(*VERSION)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    return wanted


@cache
def driver() -> str | None:
    """The name of the GL driver, or None if it lacks OpenGL 3.3."""
    if QGuiApplication.platformName() in _WITHOUT_GL_WIDGETS:
        return None
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(wanted_format())
    surface.setFormat(wanted_format())
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return None
    name = str(context.functions().glGetString(_GL_RENDERER))
    context.doneCurrent()
    found = context.format().majorVersion(), context.format().minorVersion()
    return name if found >= VERSION and not context.isOpenGLES() else None


def surface_format() -> QSurfaceFormat:
    """Multisampled, unless every sample would cost processor time."""
    wanted, name = wanted_format(), (driver() or "").lower()
    wanted.setSamples(0 if any(word in name for word in _SOFTWARE) else SAMPLES)
    return wanted
