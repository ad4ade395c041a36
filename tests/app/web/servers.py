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
    # By default, the server closes an idle connection at the very moment when httpx would last use it.
    settings = {"log_config": None, "lifespan": "off", "timeout_keep_alive": 600}
    server = uvicorn.Server(uvicorn.Config(make_app(workspace, token), **settings))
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
    def do_GET(self):
        if self.server.gate:
            self.server.gate.wait(60)
        super().do_GET()

    def log_message(self, *arguments):
        pass


@contextmanager
def site_of(folder, gate=None):
    """With an event as its `gate`, the site answers only while that is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        server.gate = gate
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def finished_task(api):
    while (task := api.get("task").json())["state"] == "running":
        time.sleep(0.05)
    return task
