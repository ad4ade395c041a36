"""Servers on loopback, each for the length of a `with` block."""

import socket
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
import uvicorn

from suchlike.web.server import make_app
from suchlike.web.workspace import Workspace

TOKEN = "0123456789abcdef+/="


@contextmanager
def serving(library, folder, token=None, model=None):
    """Gives a client whose `base_url` is the API."""
    workspace = Workspace(library, folder, demo=False, model=model)
    server = uvicorn.Server(uvicorn.Config(make_app(workspace, token), log_config=None, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/api/"
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client
        finally:
            workspace.tasks.stop(30)
            server.should_exit = True
            thread.join()


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def site_of(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def finished_task(api):
    while (task := api.get("task").json())["state"] == "running":
        time.sleep(0.05)
    return task
