"""The app on a real loopback port: in a thread for a browser, or as the command itself."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

from wearable_vo2.web.app import create_app
from wearable_vo2.web.guard import Access
from wearable_vo2.web.server import Server, address_of, listen

TOKEN = "a-token-for-tests"


@contextmanager
def in_a_thread(home):
    """Yields the link that lets a browser in."""
    access = Access(TOKEN)
    with listen(0) as listener:
        server, link = Server(create_app(home, access)), access.link(address_of(listener))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield link
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def as_a_command(*options, **variables):
    """Yields the process, which leads a group of its own as at a terminal, and the link that it printed."""
    command = [sys.executable, "-m", "wearable_vo2", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | variables, start_new_session=True, **pipes) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition, longest_s=60):
    deadline = time.monotonic() + longest_s
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
