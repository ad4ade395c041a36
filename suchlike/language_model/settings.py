"""Which model to ask, where, and how often."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from suchlike.expansion.errors import SuchlikeError
from suchlike.plain_text import printable

KEY_VARIABLE = "SUCHLIKE_MODEL_KEY"
DEFAULT_REQUESTS, MOST_REQUESTS = 10, 1000
LONGEST_DESCRIPTION = 500
_OPENAI_HOST = "api.openai.com"
_URL_EXAMPLE = "as in http://localhost:11434/v1 for Ollama"


class ModelError(SuchlikeError):
    """A language model cannot be asked, or gave no answer."""


@dataclass(frozen=True)
class LanguageModel:
    """A model on a server that speaks the OpenAI chat API. The key comes from the environment."""

    name: str
    url: str = field(default="", repr=False)
    """The base address of the API. Default: $SUCHLIKE_MODEL_URL."""
    requests: int = DEFAULT_REQUESTS
    """The budget of one query."""
    timeout: float = 300
    """The seconds to wait for one reply."""

    def __post_init__(self) -> None:
        url = (self.url or os.environ.get("SUCHLIKE_MODEL_URL", "")).strip()
        object.__setattr__(self, "url", url.rstrip("/").removesuffix("/chat/completions"))
        if not self.name.strip() or self.name != printable(self.name):
            raise ModelError("Give the model's name as its server knows it, as in llama3.2.")
        if not url:
            raise ModelError(
                f"Say where the model is with --model-url or SUCHLIKE_MODEL_URL, {_URL_EXAMPLE}."
            )
        _check_address(url)
        if not 1 <= self.requests <= MOST_REQUESTS:
            raise ModelError(f"The budget must be 1 to {MOST_REQUESTS:,} requests, not {self.requests}.")
        if find_spec("openai") is None:
            raise ModelError("A language model needs the `model` extra: pip install 'PATH[model]'.")

    @property
    def is_openai(self) -> bool:
        return self.url.startswith("https:") and urlsplit(self.url).hostname == _OPENAI_HOST

    def key(self) -> str:
        """Empty if there is none. A key that was set for OpenAI goes to no other server."""
        variable = "OPENAI_API_KEY" if self.is_openai and not os.environ.get(KEY_VARIABLE) else KEY_VARIABLE
        key = os.environ.get(variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"{variable} holds a character that no key has. Set it again.")
        return key


def _check_address(url: str) -> None:
    """The messages leave the address out, as it may hold a secret."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or url != printable(url):
        raise ModelError(f"The model's address must be a whole web address, {_URL_EXAMPLE}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ModelError(f"The model's address takes no password or query. Put a key in {KEY_VARIABLE}.")
