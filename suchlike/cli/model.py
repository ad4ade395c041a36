"""The options that bring in a language model."""

from typing import Annotated

import typer

import suchlike

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", envvar="SUCHLIKE_MODEL", metavar="NAME", help="A language model to do the review."
    ),
]
ModelUrlOption = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Its server's OpenAI-style API. Default: $SUCHLIKE_MODEL_URL."),
]
RequestsOption = Annotated[int, typer.Option(metavar="N", help="The most requests to the model for a query.")]
AboutOption = Annotated[
    str | None, typer.Option(metavar="TEXT", help="What the class is, in a few words for the model.")
]


def open_model(
    name: str | None, url: str | None, requests: int, about: str | None = None
) -> "suchlike.LanguageModel | None":
    if not name and (url or about):
        raise suchlike.SuchlikeError(f"{'--model-url' if url else '--about'} needs --model NAME.")
    return suchlike.LanguageModel(name, url or "", requests) if name else None
