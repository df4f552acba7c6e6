"""JSON-RPC calls to a game on this machine. Every call blocks, so none belongs on the window's thread."""

import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import msgspec

from engine.link.faults import CallRefused, LinkLost, Notices
from engine.link.replies import Envelope
from engine.ogt.tokens import excerpt

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

HOST = "127.0.0.1"
DEFAULT_PORT = 47800
MAX_PORT = 65535
MAX_REPLY_BYTES = 16 << 20
SLOW_SECONDS = 2.0
SILENT_SECONDS = 15.0

_TOO_BIG = 1009


@contextmanager
def open_probe(port: int, notices: Notices) -> Iterator["Probe"]:
    """Raises `LinkLost`."""
    from websockets import WebSocketException  # opening a project loads no network library
    from websockets.sync.client import connect

    with ExitStack() as stack:
        try:
            # Given a socket, the library can use no proxy and follow no redirect. It sends no Origin header.
            line = stack.enter_context(socket.create_connection((HOST, port), SILENT_SECONDS))
            line.settimeout(None)
            connection = stack.enter_context(
                connect(
                    f"ws://{HOST}:{port}/probe",
                    sock=line,
                    proxy=None,
                    compression=None,
                    open_timeout=SILENT_SECONDS,
                    close_timeout=1,
                    ping_interval=None,
                    max_size=MAX_REPLY_BYTES,
                )
            )
        except ConnectionRefusedError:
            text = f"No game is listening on port {port}. Start it with `og dev`, or give its port."
            raise LinkLost("no-game", text) from None
        except (OSError, ValueError, WebSocketException):
            text = f"What listens on port {port} does not answer as an Origin game does. Check the port."
            raise LinkLost("not-a-game", text) from None
        yield Probe(connection, notices)


class Probe:
    def __init__(self, connection: "ClientConnection", notices: Notices) -> None:
        self._connection, self._notices, self._id = connection, notices, 0

    def call(self, method: str, returns: Any, **params: object) -> Any:
        """The result, as the type `returns`. Raises `CallRefused` or `LinkLost`."""
        self._id += 1
        request = {"jsonrpc": "2.0", "id": self._id, "method": method, "params": params}
        try:
            reply = msgspec.json.decode(self._exchange(msgspec.json.encode(request).decode()), type=Envelope)
            if reply.error:
                raise CallRefused(f"The game refused `{method}`: {excerpt(reply.error.message)}.")
            if reply.id == self._id:
                return msgspec.json.decode(reply.result, type=returns)
            reason = "It belongs to another call"
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            reason = excerpt(str(error))
        raise LinkLost("bad-reply", f"The game's reply to `{method}` cannot be read. {reason}.")

    def _exchange(self, request: str) -> str | bytes:
        from websockets import ConnectionClosed

        began = time.monotonic()
        try:
            self._connection.send(request)
            reply = self._connection.recv(SILENT_SECONDS)
        except TimeoutError:
            raise LinkLost("silent", f"The game has not answered for {SILENT_SECONDS:g} s.") from None
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == _TOO_BIG:
                text = f"The game sent a reply of more than {MAX_REPLY_BYTES / 2**20:g} MB."
                raise LinkLost("huge-reply", text) from None
            raise LinkLost("closed", "The game has quit or restarted. Attach again once it runs.") from None
        if time.monotonic() - began > SLOW_SECONDS:
            self._notices.once("slow", "The game is slow to answer, so the recording has gaps.")
        return reply
