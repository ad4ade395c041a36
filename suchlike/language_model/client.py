"""Requests to a server that speaks the OpenAI chat API, and the cache of their answers."""

import json
import logging
import os
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import openai
from platformdirs import user_cache_path
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from suchlike.language_model.prompt import Prompt, Reply
from suchlike.language_model.settings import KEY_VARIABLE, LanguageModel, ModelError
from suchlike.plain_text import printable
from suchlike.reports import ModelReport

_log = logging.getLogger(__name__)

# The client repeats a request after a lost connection, a timeout, or the statuses 408, 409, 429 and 5xx. It
# backs off, and obeys a Retry-After of up to two minutes.
_RETRIES = 2
_CONNECT_SECONDS = 5
_LONGEST_QUOTE = 200
_SHORTEST_SECRET = 8
_LONGEST_REPLY = 100_000
# What to ask for, best first: a format, and whether to set the temperature, which reasoning models refuse.
_DIALECTS = (
    ("json_schema", True),
    ("json_schema", False),
    ("json_object", True),
    (None, True),
    (None, False),
)
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_REPLY = TypeAdapter(Reply)


class UnusableReplyError(ModelError):
    """The server works, but this reply holds no answer. The next one may."""


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """What we need of a reply. The client's own types check nothing, or else more than servers send."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class ChatClient:
    """Counts its requests and tokens in `report`."""

    def __init__(self, model: LanguageModel, report: ModelReport) -> None:
        self._model, self._report, self._key = model, report, model.key()
        self._dialects = list(_DIALECTS)
        self._cache = Path(os.environ.get("SUCHLIKE_MODEL_CACHE") or user_cache_path("suchlike") / "answers")
        self._api = openai.OpenAI(
            base_url=model.url,
            # The client insists on a key, and would otherwise take OpenAI's from the environment.
            api_key=self._key or "none",
            max_retries=_RETRIES,
            timeout=openai.Timeout(model.timeout, connect=_CONNECT_SECONDS),
            default_headers={} if model.is_openai else dict.fromkeys(_ACCOUNT_HEADERS, openai.omit),  # type: ignore[arg-type]
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self._api.close()

    def ask(self, batch: Prompt) -> Reply:
        request = json.dumps([self._model.url, self._model.name, batch.messages()])
        path = self._cache.expanduser() / f"{sha256(request.encode()).hexdigest()}.json"
        with suppress(OSError, ValidationError):
            reply = _REPLY.validate_json(path.read_bytes())
            if len(reply.verdicts) == len(batch.questions):
                self._report.cached += 1
                return reply
        completion = self._send(batch)
        usage = completion.usage or _Usage()
        self._report.requests += 1
        self._report.input_tokens += usage.prompt_tokens or 0
        self._report.output_tokens += usage.completion_tokens or 0
        reply = self._read(batch, completion.choices[0])
        self._keep(path, reply)
        return reply

    def _send(self, batch: Prompt) -> _Completion:
        while True:
            try:
                response = self._api.chat.completions.with_raw_response.create(**self._arguments(batch))
                return _Completion.model_validate_json(response.content)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if len(self._dialects) == 1:
                    raise ModelError(self._in_words(error)) from None
                refused = self._dialects.pop(0)
                _log.debug("The server does not take %s: %s", refused, self._in_words(error))
            except openai.APIError as error:
                raise ModelError(self._in_words(error)) from None
            except ValidationError:
                raise ModelError(
                    f"{self._model.url} does not answer like the OpenAI chat API. Most addresses end in /v1."
                ) from None

    def _arguments(self, batch: Prompt) -> dict[str, Any]:
        form, is_greedy = self._dialects[0]
        response_format: dict[str, Any] = {"type": form}
        if form == "json_schema":
            response_format[form] = {"name": "review", "strict": True, "schema": batch.schema()}
        return {
            "model": self._model.name,
            "messages": batch.messages(),
            "temperature": 0 if is_greedy else openai.omit,
            "response_format": response_format if form else openai.omit,
        }

    def _read(self, batch: Prompt, choice: _Choice) -> Reply:
        name, text = self._model.name, self._hidden(choice.message.content or "")
        if reply := batch.read(text[-_LONGEST_REPLY:]):
            return reply
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise UnusableReplyError(f"{name} refused: {self._quoted(choice.message.refusal or text)}.")
        if choice.finish_reason == "length":
            raise UnusableReplyError(f"The reply of {name} was cut short. Give it a longer context window.")
        raise UnusableReplyError(f"The reply of {name} was not the JSON asked for: {self._quoted(text)}.")

    def _keep(self, path: Path, reply: Reply) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                json.dump(asdict(reply), draft)
            Path(draft.name).replace(path)
        except OSError as error:
            self._report.note(f"The answers could not be cached in {path.parent}: {error.strerror}.")

    def _in_words(self, error: openai.APIError) -> str:
        name, url = self._model.name, self._model.url
        if isinstance(error, openai.APITimeoutError):
            return f"{url} did not answer in time. Check that its server is running, or use a faster model."
        if not isinstance(error, openai.APIStatusError):
            return f"Cannot reach {url}. Check the address, and that its server is running."
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        status = f"status {error.status_code}, {self._quoted(str(said or ''))}"
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            # Servers quote a part of a wrong key.
            return f"{url} denied access (status {error.status_code}). Set {KEY_VARIABLE} to a valid key."
        if isinstance(error, openai.RateLimitError):
            return f"{url} is over its rate limit or quota ({status}). Try again later."
        if isinstance(error, openai.NotFoundError):
            return f"{url} has no model {name}, or is not the API's address ({status})."
        return f"{url} failed ({status})."

    def _quoted(self, text: str) -> str:
        return f"“{printable(self._hidden(text)).strip()[:_LONGEST_QUOTE]}”"

    def _hidden(self, text: str) -> str:
        """Servers that need no key are often given a word or letter for one, which a reply may well hold."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text
