"""Turn a few examples into the whole set.

import suchlike

library = suchlike.Library("my-library")
library.add(["saved-pages/"])
print(library.expand(["Ohio", "Texas", "Oregon"]).members)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from suchlike.candidates import Candidate
    from suchlike.dictionary.api import Dictionary
    from suchlike.expansion.errors import SuchlikeError
    from suchlike.expansion.options import Options
    from suchlike.extract import read_lists
    from suchlike.extraction.html.page import extract_lists
    from suchlike.language_model.settings import LanguageModel
    from suchlike.library import Library
    from suchlike.results import Result

__version__ = "0.2.0"
__all__ = [
    "Candidate",
    "Dictionary",
    "LanguageModel",
    "Library",
    "Options",
    "Result",
    "SuchlikeError",
    "extract_lists",
    "read_lists",
]

_HOMES = {
    "Candidate": "candidates",
    "Dictionary": "dictionary.api",
    "LanguageModel": "language_model.settings",
    "Library": "library",
    "Options": "expansion.options",
    "Result": "results",
    "SuchlikeError": "expansion.errors",
    "extract_lists": "extraction.html.page",
    "read_lists": "extract",
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that importing the package loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'suchlike' has no attribute {name!r}")
    return getattr(import_module(f"suchlike.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
