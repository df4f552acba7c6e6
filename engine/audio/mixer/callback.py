"""The function that the sound device calls, from its own thread and with no GIL, for each block."""

from functools import cache
from typing import cast

from engine.audio.memory import floats_at, viewer
from engine.audio.mixer.tables import ORDER
from engine.kernel import Kernel, kernel
from engine.scalars import i64, u32
from engine.tables import invoke
from engine.world.records import record

CONTEXT = record(
    code="i8",
    data="i8",
    order="i8",
    stereo="i8",  # where a mono device's block is mixed before it is folded down; 0 for any other device
    blocks="i8",
    underruns="i8",
)

_OUTPUT_UNDERFLOW = 4
_CONTINUE = i64(0)
_context_at, _order_at = viewer(CONTEXT), viewer(ORDER)


@kernel
def _play(recorded: int, out: int, count: int, times: int, flags: int, user_data: int) -> int:
    context, frames = _context_at(user_data), i64(u32(count))  # a C long has 32 bits on Windows
    order = _order_at(context.order)
    order.address, order.frames, order.stop_when_idle = context.stereo or out, frames, False
    invoke(context.code, context.data)
    if context.stereo:
        mono, stereo = floats_at(out), floats_at(context.stereo)
        for frame in range(frames):
            mono[frame] = (stereo[2 * frame] + stereo[2 * frame + 1]) / 2
    context.blocks += 1
    context.underruns += flags & _OUTPUT_UNDERFLOW != 0
    return _CONTINUE


@cache
def callback_address() -> int:
    """A `PaStreamCallback` whose user data is a `CONTEXT`."""
    return cast(Kernel, _play).c_function()
