"""A loopback server that speaks the OpenAI chat API, and answers from a list of the right names.

It sees only what a real model would be sent. It knows no meanings, so what it shows is a simulation.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from statistics import mean
from threading import Thread
from typing import Any

Json = dict[str, Any]
Respond = Callable[[Json, dict[str, str]], tuple[int, Any]]
"""From a request's body and headers to a status and a body."""

_CHARACTERS_A_TOKEN = 4


@dataclass
class StandIn:
    belongs: Callable[[str], bool]
    error: float = 0.1
    """How often an answer is wrong. At 0.5 it answers at random."""
    is_stubborn: bool = False
    """Whether it repeats its mistakes, as a real model mostly does."""
    proposals: tuple[str, ...] = ()

    def __call__(self, request: Json, headers: dict[str, str]) -> tuple[int, Json]:
        content = request["messages"][-1]["content"]
        data, chance = json.loads(content), Random(content)
        answers = {}
        for question in data["questions"]:
            subject = [data["examples"], question.get("name") or question["sample"]]
            is_wrong = (Random(str(subject)) if self.is_stubborn else chance).random() < self.error
            answers[question["id"]] = "yes" if (self._share(question) > 0.5) != is_wrong else "no"
        reply: Json = {"answers": answers, "more": self.proposals}
        if readings := data.get("readings"):
            best = max(readings, key=self._share)
            others = [reading for reading in readings if reading is not best]
            is_wrong = chance.random() < self.error
            reply["reading"] = (chance.choice(others) if is_wrong else best)["id"]
        return 200, completion(request, json.dumps(reply))

    def _share(self, question: Json) -> float:
        return mean(map(self.belongs, question.get("sample") or [question.get("name", "")]))


def completion(request: Json, content: str | None, **message: str) -> Json:
    sent = sum(len(one["content"]) for one in request["messages"])
    return {
        "choices": [{"message": {"role": "assistant", "content": content, **message}}],
        "usage": {
            "prompt_tokens": sent // _CHARACTERS_A_TOKEN,
            "completion_tokens": len(content or "") // _CHARACTERS_A_TOKEN,
        },
    }


@contextmanager
def serving(respond: Respond) -> Iterator[str]:
    """Gives the base address of the API."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, reply = respond(request, {name.lower(): value for name, value in self.headers.items()})
            body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
