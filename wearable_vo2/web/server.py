"""Listening on loopback, and stopping at once."""

import asyncio
import errno
import socket

import uvicorn
from fastapi import FastAPI

from wearable_vo2.errors import InputError

_LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Connections wait on it until `Server` runs. Port 0 is any free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = "is in use, perhaps by another `wearable-vo2 serve`" if error.errno == errno.EADDRINUSE else "is barred"
        raise InputError(f"port {port} {cause}; choose another with --port, or any free one with --port 0") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer would wait 40 ms
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}"


class Server(uvicorn.Server):
    """It keeps no access log, since the first request of a visit holds the token."""

    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(app, ws="none", lifespan="off", proxy_headers=False, access_log=False, log_level="warning")
        )
        self._stop_jobs = app.state.stop_jobs

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        """Windows' default loop would print a traceback whenever a browser drops a connection."""
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(sockets))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Wait for no upload or training to finish, but let each clear up after itself."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await asyncio.gather(asyncio.to_thread(self._stop_jobs), super().shutdown(sockets))
